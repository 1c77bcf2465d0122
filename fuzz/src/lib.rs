//! The properties that each parser must keep, whatever its input. None of these items is public
//! API.
#![doc(hidden)]

use std::{fs, path::PathBuf};

use snake_server::{contest::FestFile, contest::qualification::CheckSuite};
use snake_shared::{
    Direction, Drawing, GameId, Pit, Rules,
    draw::{DrawingsFile, MAX_DRAWING_BYTES},
    names,
    replay::Replay,
    wire::{
        ClientMessage, Encoding, Frame, MAGIC, MAX_CLIENT_MESSAGE, Reader, ServerMessage,
        encode_snapshot,
    },
};
use tempfile::TempDir;

/// Panics if a property is broken, and otherwise says whether it accepted the input.
pub type Parser = fn(&[u8]) -> bool;

/// Each has a folder of that name in `samples`.
pub const PARSERS: [(&str, Parser); 9] = [
    ("from-client", from_client),
    ("from-server", from_server),
    ("bodies", bodies),
    ("replay", replay),
    ("draw", draw),
    ("drawings", drawings),
    ("board", board),
    ("roster", roster),
    ("positions", positions),
];

/// The messages are the same wherever the stream is split, and each is unchanged by encoding and
/// decoding it again.
fn from_client(input: &[u8]) -> bool {
    let read = |bytes: &[u8], piece: usize| {
        let mut reader = Reader::of_client();
        let mut messages = Vec::new();
        for piece in bytes.chunks(piece) {
            reader.push(piece);
            while let Some(frame) = reader.next_frame().transpose() {
                let Ok(frame) = frame else { return messages };
                messages.push(ClientMessage::decode(frame));
            }
            assert!(reader.unfinished().len() <= MAX_DRAWING_BYTES + 5);
        }
        messages
    };
    let messages = read(input, usize::MAX);
    assert_eq!(messages, read(input, 1 + input.len() % 7));
    for message in messages.iter().flatten().flatten() {
        let mut bytes = MAGIC.to_vec();
        message.encode(Encoding::Binary, &mut bytes);
        // A heat map's bounds may come back a last digit off, so `draw` has a target of its own.
        if bytes.len() <= MAX_CLIENT_MESSAGE && !matches!(message, ClientMessage::Draw { .. }) {
            assert_eq!(read(&bytes, usize::MAX), [Ok(Some(message.clone()))]);
        }
    }
    messages.iter().any(|message| matches!(message, Ok(Some(_))))
}

/// A client can show and step whatever it accepts, under the rules that it was last told.
fn from_server(input: &[u8]) -> bool {
    let mut reader = Reader::of_server(Encoding::Binary);
    let mut rules = Rules::default();
    let mut accepted = false;
    reader.push(input);
    while let Ok(Some(frame)) = reader.next_frame() {
        match ServerMessage::decode(frame) {
            Ok(Some(ServerMessage::Start(start))) => rules = start.rules,
            Ok(Some(ServerMessage::Snapshot(it))) => {
                accepted |= it.to_pit(rules).map(exercise).is_ok()
            }
            _ => {}
        }
    }
    accepted
}

/// The payload of a binary snapshot.
fn bodies(input: &[u8]) -> bool {
    let read = |frame: Frame<'_>| match ServerMessage::decode(frame) {
        Ok(Some(ServerMessage::Snapshot(snapshot))) => snapshot.to_pit(Rules::default()).ok(),
        _ => None,
    };
    let Some(pit) = read(Frame::snapshot(Encoding::Binary, input)) else { return false };
    for encoding in [Encoding::Binary, Encoding::Json] {
        let mut bytes = Vec::new();
        let mut reader = Reader::of_server(encoding);
        encode_snapshot(GameId(1), &pit, None, encoding, &mut bytes);
        reader.push(&bytes);
        assert_eq!(read(reader.next_frame().unwrap().unwrap()).as_ref(), Some(&pit));
    }
    exercise(pit);
    true
}

/// A replay without its checksum, which is added so that the input gets past it.
fn replay(input: &[u8]) -> bool {
    let whole = [input, &crc32fast::hash(input).to_le_bytes()].concat();
    let Ok(replay) = Replay::from_bytes(&whole) else { return false };
    assert!(replay.start().snakes.iter().all(|snake| names::check(&snake.name).is_ok()));
    replay.verify().map(exercise).is_ok()
}

/// A `draw` message is safe to show, and once it is cut to its limit a server takes all of it.
fn draw(input: &[u8]) -> bool {
    let Ok(Some(ClientMessage::Draw { answering, mut drawing })) =
        ClientMessage::decode(Frame::json(input))
    else {
        return false;
    };
    assert_safe_to_show(&drawing);
    drawing.shrink_to_limit();
    let mut bytes = Vec::new();
    ClientMessage::Draw { answering, drawing: drawing.clone() }.encode(Encoding::Json, &mut bytes);
    let mut reader = Reader::of_client();
    reader.push(&bytes);
    let read = ClientMessage::decode(reader.next_frame().unwrap().unwrap());
    let Ok(Some(ClientMessage::Draw { drawing: read, .. })) = read else { panic!("{read:?}") };
    assert_eq!((read.marks, read.paths, read.notes), (drawing.marks, drawing.paths, drawing.notes));
    true
}

/// Every tick of a `.drawings` file can be found and is safe to show, as is every error.
fn drawings(input: &[u8]) -> bool {
    let file = match DrawingsFile::read(input) {
        Ok(file) => file,
        Err(error) => return assert_printable_error(&error.to_string()),
    };
    for snake in &file.snakes {
        for tick in &snake.ticks {
            assert_eq!(snake.at(tick.tick), Some(tick));
            assert_safe_to_show(&tick.drawing);
            assert!(tick.printed.iter().all(|line| names::printable(line) == *line));
        }
    }
    true
}

fn assert_safe_to_show(drawing: &Drawing) {
    assert!(drawing.notes.iter().all(|note| names::printable(note) == *note));
    if let Some(heat) = &drawing.heat {
        assert!(heat.min().is_finite() && heat.max().is_finite());
        assert!((0..64).all(|at| heat.level([at % 8, at / 8].into()) <= Some(9)));
    }
}

fn board(input: &[u8]) -> bool {
    let Ok(pit) = Pit::from_text(Rules::BATTLESNAKE, &String::from_utf8_lossy(input)) else {
        return false;
    };
    assert_eq!(Pit::from_text(Rules::BATTLESNAKE, &pit.to_string()).as_ref(), Ok(&pit));
    exercise(pit);
    true
}

/// Every entrant has a name that can be shown, and every error is safe to print.
fn roster(input: &[u8]) -> bool {
    scratch_file("roster.csv", input);
    match FestFile::load(&scratch_file("fest.toml", b"name = 'Fest'\nroster = 'roster.csv'")) {
        Ok(file) => {
            assert!(file.entrants.iter().all(|it| names::check(&it.name) == Ok(&it.name)));
            true
        }
        Err(error) => assert_printable_error(&error.to_string()),
    }
}

/// A host's file of positions for `check`.
fn positions(input: &[u8]) -> bool {
    let suite = CheckSuite::new(Rules::default(), 4, 100, Some(&scratch_file("tests.txt", input)));
    suite.map_or_else(|error| assert_printable_error(&error.to_string()), |_| true)
}

fn assert_printable_error(error: &str) -> bool {
    assert!(error.lines().all(|line| names::printable(line) == line), "{error:?}");
    false
}

/// Checks that any accepted pit can be ranked and stepped, and is still a valid position
/// afterwards.
fn exercise(mut pit: Pit) {
    for tick in 0..4 {
        assert!(pit.ends_at() >= pit.tick());
        assert!(pit.snakes().any(|snake| pit.rank(snake.id()) == 1));
        let directions = pit.snakes().map(|snake| Direction::ALL[(snake.id() + tick) % 4]);
        pit.step(&directions.collect::<Vec<_>>());
    }
    let snakes: Vec<_> = pit.snakes().map(|snake| snake.state()).collect();
    assert_eq!(Pit::new(*pit.rules(), pit.tick(), &snakes, pit.apples()).as_ref(), Ok(&pit));
}

fn scratch_file(name: &str, contents: &[u8]) -> PathBuf {
    thread_local! {
        static FOLDER: TempDir = TempDir::new().unwrap();
    }
    let path = FOLDER.with(|folder| folder.path().join(name));
    fs::write(&path, contents).unwrap();
    path
}
