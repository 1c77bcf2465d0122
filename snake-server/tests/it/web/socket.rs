use serde_json::json;
use tungstenite::Message;

use super::WebServer;

#[test]
fn a_message_may_span_lines_and_a_bad_one_leaves_the_socket_open() {
    let web = WebServer::start("");
    let mut socket = web.join("Ada");
    for bad in [Message::text("\0SNK"), Message::binary(vec![0xff])] {
        socket.0.send(bad).unwrap();
        assert_eq!(socket.receive()["code"], "bad_message");
    }
    socket.0.send(Message::text(format!("{:#}", json!({ "type": "ready" })))).unwrap();
    assert_eq!(socket.receive()["type"], "lobby");
}

#[test]
fn the_limits_of_tcp_hold_for_a_websocket() {
    let web = WebServer::start("");
    let mut large = web.join("Ada");
    large.send(json!({ "type": "name", "name": "x".repeat(5000) }));
    assert_eq!(large.receive()["code"], "too_large");
    assert!(large.0.read().unwrap().is_close());

    let mut fast = web.join("Bo");
    (0..1000).for_each(|_| fast.0.write(Message::Ping("".into())).unwrap());
    fast.0.flush().unwrap();
    let response = std::iter::repeat_with(|| fast.0.read().unwrap()).find(|it| !it.is_pong());
    assert!(response.unwrap().to_text().unwrap().contains("too_fast"));
}

#[test]
fn the_console_counts_the_ticks_that_a_bot_left_unanswered() {
    let web = WebServer::start("");
    let mut ada = web.join("Ada");
    ada.send(json!({ "type": "ready" }));
    while ada.receive()["type"] != "snapshot" {}
    // A press moves a lockstep game on, and is no answer.
    for to in ["right", "right", "right"] {
        ada.send(json!({ "type": "turn", "to": to }));
        ada.receive();
    }
    for tick in [1, 3] {
        ada.send(json!({ "type": "turn", "to": "right", "game": 1, "tick": tick }));
    }
    assert_eq!(ada.receive()["tick"], 4);
    assert_eq!(
        web.request("GET /api/host", &[&web.bearer()], "").json()["clients"],
        json!([{
            "name": "Ada", "entrant": false, "human": false, "playing": 1,
            "ticks": 4, "late": 3, "most_behind": 2,
        }])
    );
}

#[test]
fn a_spectator_that_stops_reading_skips_whole_snapshots_and_holds_nobody_up() {
    let web = WebServer::with_apples(1000, "");
    let mut spectator = web.join("Bo");
    spectator.send(json!({ "type": "watch", "pit": "main" }));
    // The error for this message shows that the server has handled the `watch` before it.
    spectator.send(json!({ "type": "nudge" }));
    assert_eq!(spectator.receive()["code"], "bad_message");
    let (played, end) = web.join("Ada").play(300);

    assert_eq!(spectator.receive()["type"], "start");
    let seen =
        Vec::from_iter(std::iter::repeat_with(|| spectator.receive()).take_while(|it| *it != end));
    assert!(seen.len() < played.len() / 2 && seen.last() == played.last(), "{}", seen.len());
    assert!(seen.iter().all(|it| played[it["tick"].as_u64().unwrap() as usize] == *it));
    assert!(seen.is_sorted_by(|a, b| a["tick"].as_u64() <= b["tick"].as_u64()));
}
