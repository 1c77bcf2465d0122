//! Every message of release 0.1.0, as its clients and servers write it. wire.rs has the bytes of a
//! whole snapshot, and snake-server's release tests have whole conversations.

use serde_json::{Value, json};
use snake_shared::wire::{ClientMessage, Encoding, Frame, MAGIC, Reader, ServerMessage};

/// Asserts that `written` has each field of `released`. It may have more.
#[track_caller]
fn assert_kept(released: &Value, written: &[u8]) {
    let written: Value = serde_json::from_slice(written).unwrap();
    for (key, value) in released.as_object().unwrap() {
        assert_eq!(written.get(key), Some(value), "{key} of {released}");
    }
}

fn from_client(message: &Value) -> ClientMessage {
    ClientMessage::decode(Frame::json(message.to_string().as_bytes())).unwrap().unwrap()
}

#[test]
fn every_client_message_is_read_and_written_with_its_fields() {
    for released in [
        json!({"type": "hello", "protocol": 1}),
        json!({"type": "hello", "protocol": 1, "name": "Ada", "human": true, "token": "t", "resume": "r"}),
        json!({"type": "name", "name": "Ada"}),
        json!({"type": "ready"}),
        json!({"type": "ready", "pit": "side"}),
        json!({"type": "turn", "to": "left"}),
        json!({"type": "turn", "to": "north", "game": 7, "tick": 3}),
        json!({"type": "watch"}),
        json!({"type": "watch", "game": 7}),
        json!({"type": "watch", "pit": "side"}),
    ] {
        let mut written = Vec::new();
        from_client(&released).encode(Encoding::Json, &mut written);
        assert_kept(&released, &written);
    }
}

#[test]
fn every_turn_keeps_its_binary_code_as_a_key_press_and_as_an_answer() {
    for (code, to) in (0..).zip(["north", "east", "south", "west", "straight", "left", "right"]) {
        let press = (json!({"type": "turn", "to": to}), vec![2, 0, 0, 0, 2, code, 0]);
        let answer = (
            json!({"type": "turn", "to": to, "game": 70000, "tick": 300}),
            vec![10, 0, 0, 0, 2, code, 1, 252, 112, 17, 1, 0, 251, 44, 1],
        );
        for (message, bytes) in [press, answer] {
            let (message, mut written) = (from_client(&message), Vec::new());
            message.encode(Encoding::Binary, &mut written);
            assert_eq!(written, bytes);
            let mut reader = Reader::of_client();
            reader.push(&[&MAGIC[..], &bytes].concat());
            assert_eq!(
                ClientMessage::decode(reader.next_frame().unwrap().unwrap()),
                Ok(Some(message))
            );
        }
    }
}

#[test]
fn every_error_code_is_read_and_written_with_its_name() {
    let codes = "bad_message not_found bad_name bad_protocol denied replaced too_large too_fast \
                 timeout full shutdown";
    for code in codes.split(' ') {
        let released = json!({"type": "error", "code": code, "message": "why"});
        let (line, mut written) = (released.to_string(), Vec::new());
        let message = ServerMessage::decode(Frame::json(line.as_bytes())).unwrap().unwrap();
        message.encode(Encoding::Json, &mut written);
        assert_kept(&released, &written);
    }
}

#[test]
fn every_cause_of_death_keeps_its_binary_code_and_its_name() {
    for (code, cause) in (0..).zip(["starved", "wall", "self", "body", "head_on"]) {
        // Game 7 at tick 1, with no apples and one snake, which snake 1 killed at tick 1.
        let frame = [18, 0, 0, 0, 1, 7, 1, 0, 1, 0, 1, 0, 2, 0, 0, 1, 1, code, 1, 1, 0, 0, 0];
        let mut reader = Reader::of_server(Encoding::Binary);
        reader.push(&frame);
        let message = ServerMessage::decode(reader.next_frame().unwrap().unwrap());
        let Ok(Some(ServerMessage::Snapshot(snapshot))) = message else { panic!("{message:?}") };
        let death = serde_json::to_vec(&snapshot.snakes[0].death).unwrap();
        assert_kept(&json!({"tick": 1, "cause": cause, "by": 1}), &death);
    }
}
