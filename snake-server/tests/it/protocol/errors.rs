use serde_json::json;

use super::guest::{Guest, open, settings};

#[tokio::test(start_paused = true)]
async fn anything_before_hello_closes_the_connection() {
    let arena = open(settings(2));
    for opening in [&b"{\"type\":\"ready\"}\n"[..], b"GET / HTTP/1.1\r\n", b"\xff\xfe\n"] {
        let mut guest = Guest::connect(&arena);
        guest.write(opening).await;
        guest.closed_with("bad_message").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_bad_message_leaves_the_connection_open() {
    let arena = open(settings(2));
    let mut guest = Guest::enter(&arena, json!({})).await;
    for line in [
        &b"nonsense"[..],
        b"{\"type\":\"name\",\"name\":\"\xff\"}",
        br#"{"type":"hello","protocol":1}"#,
        br#"{"type":"turn","to":"left"}"#,
        br#"{"type":"turn","to":"left","game":1,"tick":0}"#,
    ] {
        guest.write(&[line, b"\n"].concat()).await;
        guest.refused("bad_message").await;
    }
    guest.assert_heard().await;
}

#[tokio::test(start_paused = true)]
async fn a_bad_name_is_refused_wherever_it_is_given_and_may_be_tried_again() {
    let arena = open(settings(2));
    for name in [" ", &"a".repeat(25), "a\u{1b}[2J", "a\u{202E}b"] {
        let mut guest = Guest::knock(&arena, json!({"name": name})).await;
        guest.refused("bad_name").await;
        guest.say_hello(json!({"name": "Ada"})).await;
        guest.expect("welcome").await;
        for (kind, key) in [("name", "name"), ("ready", "pit"), ("watch", "pit")] {
            guest.send(json!({"type": kind, key: name})).await;
            guest.refused("bad_name").await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn another_protocol_is_told_which_this_server_speaks() {
    let guest = Guest::knock(&open(settings(2)), json!({"protocol": 2})).await;
    assert_eq!(guest.closed_with("bad_protocol").await, "this server speaks protocol 1, not 2");
}

#[tokio::test(start_paused = true)]
async fn a_wrong_token_or_resume_is_denied_without_being_repeated() {
    let arena = open(settings(2));
    for hello in [json!({"token": "hunter2"}), json!({"resume": "hunter2"})] {
        assert!(!Guest::knock(&arena, hello).await.closed_with("denied").await.contains("hunter2"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_stopping_server_tells_everyone() {
    let arena = open(settings(1));
    let [playing] = Guest::seated(&arena).await;
    let (idle, silent) = (Guest::enter(&arena, json!({})).await, Guest::connect(&arena));
    arena.close().await;
    for guest in [playing, idle, silent] {
        guest.closed_with("shutdown").await;
    }
}
