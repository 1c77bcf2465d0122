use serde_json::json;

use super::raw_client::{RawClient, open, settings};

#[tokio::test(start_paused = true)]
async fn anything_before_hello_closes_the_connection() {
    let arena = open(settings(2));
    for opening in [&b"{\"type\":\"ready\"}\n"[..], b"GET / HTTP/1.1\r\n", b"\xff\xfe\n"] {
        let mut client = RawClient::connect(&arena);
        client.write(opening).await;
        client.closed_with("bad_message").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_bad_message_leaves_the_connection_open() {
    let arena = open(settings(2));
    let mut client = RawClient::log_in(&arena, json!({})).await;
    for line in [
        &b"nonsense"[..],
        b"{\"type\":\"name\",\"name\":\"\xff\"}",
        br#"{"type":"hello","protocol":1}"#,
        br#"{"type":"turn","to":"left"}"#,
        br#"{"type":"turn","to":"left","game":1,"tick":0}"#,
    ] {
        client.write(&[line, b"\n"].concat()).await;
        client.refused("bad_message").await;
    }
    client.assert_open().await;
}

#[tokio::test(start_paused = true)]
async fn a_bad_name_is_refused_wherever_it_is_given_and_may_be_tried_again() {
    let arena = open(settings(2));
    for name in [" ", &"a".repeat(25), "a\u{1b}[2J", "a\u{202E}b"] {
        let mut client = RawClient::send_hello(&arena, json!({"name": name})).await;
        client.refused("bad_name").await;
        client.say_hello(json!({"name": "Ada"})).await;
        client.expect("welcome").await;
        for (kind, key) in [("name", "name"), ("ready", "pit"), ("watch", "pit")] {
            client.send(json!({"type": kind, key: name})).await;
            client.refused("bad_name").await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn another_protocol_is_told_which_this_server_speaks() {
    let client = RawClient::send_hello(&open(settings(2)), json!({"protocol": 2})).await;
    assert_eq!(client.closed_with("bad_protocol").await, "this server speaks protocol 1, not 2");
}

#[tokio::test(start_paused = true)]
async fn a_wrong_token_or_resume_is_denied_without_being_repeated() {
    let arena = open(settings(2));
    for hello in [json!({"token": "hunter2"}), json!({"resume": "hunter2"})] {
        assert!(
            !RawClient::send_hello(&arena, hello)
                .await
                .closed_with("denied")
                .await
                .contains("hunter2")
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_stopping_server_tells_everyone() {
    let arena = open(settings(1));
    let [playing] = RawClient::seated(&arena).await;
    let (idle, silent) = (RawClient::log_in(&arena, json!({})).await, RawClient::connect(&arena));
    arena.close().await;
    for client in [playing, idle, silent] {
        client.closed_with("shutdown").await;
    }
}
