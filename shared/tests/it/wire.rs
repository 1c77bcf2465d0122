//! The bytes on the wire, which are promised.

use snake_shared::{
    Cause, GameId, Pit, Rules, Turn,
    wire::{
        Answering, ClientMessage, Encoding, ErrorCode, Frame, MAGIC, MAX_CLIENT_MESSAGE, Reader,
        ServerMessage, Steer, encode_snapshot,
    },
};

use crate::{
    boards::{after_moves, board},
    random_games::RandomGames,
};

const BINARY_SNAPSHOT: &[u8] = &[
    31, 0, 0, 0, 1, // the payload's length, and its kind
    7, 1, 1, 100, 101, 1, 2, // game, tick, due_in_ms, ends_at, apples, snakes
    4, 4, // the apple
    0, 2, 0, 0, 0, 4, 2, 2,
    0b11_11_00, // score, heading, growth, health, death, cells, head, links
    251, 44, 1, 2, 0, 0, 1, 1, 1, 0, 0, 0, 0, // the dead snake
];

fn example() -> Pit {
    let pit = board(
        ". . . . .
         > > A . .
         . . . . .
         . . . . .
         > > B . *
         A: growth 1
         B: score 300",
    );
    after_moves(pit, "SS")
}

fn snapshot(pit: &Pit, encoding: Encoding) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_snapshot(GameId(7), pit, Some(100), encoding, &mut bytes);
    bytes
}

fn from_server(encoding: Encoding, bytes: &[u8]) -> Vec<ServerMessage> {
    let mut reader = Reader::of_server(encoding);
    let mut messages = Vec::new();
    reader.push(bytes);
    while let Some(frame) = reader.next_frame().unwrap() {
        messages.extend(ServerMessage::decode(frame).unwrap());
    }
    messages
}

fn from_client<'a>(pushes: impl IntoIterator<Item = &'a [u8]>) -> Vec<ClientMessage> {
    let mut reader = Reader::of_client();
    let mut messages = Vec::new();
    for bytes in pushes {
        reader.push(bytes);
        while let Some(frame) = reader.next_frame().unwrap() {
            messages.extend(ClientMessage::decode(frame).unwrap());
        }
    }
    messages
}

fn left_at_tick_3() -> ClientMessage {
    let answering = Some(Answering { game: GameId(7), tick: 3 });
    ClientMessage::Turn { to: Steer::Relative(Turn::Left), answering }
}

#[test]
fn a_json_snapshot_has_the_promised_shape() {
    let expected = concat!(
        r#"{"type":"snapshot","game":7,"tick":1,"due_in_ms":100,"ends_at":101,"apples":[[4,4]],"snakes":["#,
        r#"{"id":1,"alive":true,"score":0,"heading":"south","growth":0,"health":null,"body":[[2,2],[2,1],[1,1],[0,1]]},"#,
        r#"{"id":2,"alive":false,"score":300,"heading":"south","growth":0,"health":null,"body":[],"#,
        r#""death":{"tick":1,"cause":"wall","by":null}}]}"#,
        "\n"
    );
    assert_eq!(String::from_utf8(snapshot(&example(), Encoding::Json)).unwrap(), expected);
}

#[test]
fn binary_frames_have_the_promised_bytes() {
    assert_eq!(snapshot(&example(), Encoding::Binary), BINARY_SNAPSHOT);
    let mut turn = Vec::new();
    left_at_tick_3().encode(Encoding::Binary, &mut turn);
    assert_eq!(turn, [4, 0, 0, 0, 2, 5, 1, 7, 3]);
    assert_eq!(&MAGIC, b"\0SNK");
}

#[test]
fn every_position_survives_both_encodings() {
    for seed in 0..100 {
        for pit in RandomGames::new(seed).positions() {
            for encoding in [Encoding::Json, Encoding::Binary] {
                let messages = from_server(encoding, &snapshot(&pit, encoding));
                let [ServerMessage::Snapshot(read)] = &messages[..] else { panic!("seed {seed}") };
                assert_eq!(read.to_pit(*pit.rules()).as_ref(), Ok(&pit), "seed {seed}");
                assert_eq!(read.ends_at, pit.ends_at());
            }
        }
    }
}

#[test]
fn a_client_accepts_unknown_messages_and_fields_from_a_newer_server() {
    let lines = r#"{"type":"chat","text":[1]}
        {"type":"error","code":"paused","message":"tea","retry":3}
        {"type":"start","game":1,"you":1,"pace":"swing","tick_ms":5,"bot_seed":1,"rules":{"portals":2,"layout":"maze"},"snakes":[]}
        {"type":"end","game":1,"seed":"18446744073709551615","ticks":3,"results":[{"id":1,"name":"a","rank":1,"score":0,"late":0,"death":{"tick":3,"cause":"lava","by":null}}]}
    "#;
    let messages = from_server(Encoding::Json, lines.as_bytes());
    let [ServerMessage::Error(error), ServerMessage::Start(start), ServerMessage::End(end)] =
        &messages[..]
    else {
        panic!("{messages:?}")
    };
    assert_eq!((error.code, start.rules), (ErrorCode::Unknown, Rules::default()));
    assert_eq!((end.seed.0, end.results[0].death.unwrap().cause), (u64::MAX, Cause::Unknown));
}

#[test]
fn binary_readers_skip_unknown_kinds_and_trailing_bytes() {
    let mut longer = [BINARY_SNAPSHOT, &[9, 9]].concat();
    longer[0] += 2;
    let stream = [&[2, 0, 0, 0, 77, 1, 2], &longer[..]].concat();
    assert_eq!(
        from_server(Encoding::Binary, &stream),
        from_server(Encoding::Binary, BINARY_SNAPSHOT)
    );
    let turn = [&MAGIC[..], &[0, 0, 0, 0, 77], &[5, 0, 0, 0, 2, 5, 1, 7, 3, 9]];
    assert_eq!(from_client(turn), [left_at_tick_3()]);
}

#[test]
fn lines_are_read_however_they_are_written_and_cut() {
    let text = "\u{FEFF}{\"type\":\"ready\",\"mood\":{}}\r\n\r\n \n\
                { \"tick\": 3, \"to\": \"l\\u0065ft\", \"game\": 7, \"type\": \"turn\" }\n";
    for size in 1..text.len() {
        let expected = [ClientMessage::ready(None), left_at_tick_3()];
        assert_eq!(from_client(text.as_bytes().chunks(size)), expected, "in pieces of {size}");
    }
}

#[test]
fn a_client_message_may_be_four_kibibytes_and_no_more() {
    for (length, fits) in [(MAX_CLIENT_MESSAGE, true), (MAX_CLIENT_MESSAGE + 1, false)] {
        let line = format!("{:length$}\r\n", r#"{"type":"ready"}"#).into_bytes();
        let frame = [&MAGIC[..], &(length as u32).to_le_bytes(), &[0], &line].concat();
        for bytes in [line, frame] {
            let mut reader = Reader::of_client();
            reader.push(&bytes);
            assert_eq!(reader.next_frame().is_ok_and(|frame| frame.is_some()), fits);
        }
    }
}

#[test]
fn a_bad_message_names_its_cause() {
    for (line, cause) in [
        (&br#"{"type":"turn","to":"lfet"}"#[..], r#"unknown turn "lfet": use left, right"#),
        (br#"{"type":"turn","to":"left","tick":3}"#, "both game and tick"),
        (br#"{"type":"jump"}"#, r#"unknown type "jump""#),
        (br#"{"type":"name"}"#, "missing field `name`"),
        (br#"{"type":"ready""#, "not JSON"),
        (b"left", "a JSON object"),
        (b"{\xff}", "not UTF-8"),
    ] {
        let error = ClientMessage::decode(Frame::json(line)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
