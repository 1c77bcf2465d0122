use serde::{Deserialize, Serialize, Serializer};

use super::{Answering, BadMessage, Encoding, Frame, binary, write_json};
use crate::{Coordinate, Death, Direction, GameId, Pit, PositionError, Rules, SnakeState};

/// A snapshot as it arrived, not yet checked against the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub game: GameId,
    pub tick: u32,
    pub due_in_ms: Option<u32>,
    pub ends_at: u32,
    pub apples: Vec<Coordinate>,
    pub snakes: Vec<SnakeState>,
}

impl Snapshot {
    /// The game and tick, if `frame` is a snapshot as this version writes it. The rest is not read.
    pub fn peek(frame: Frame<'_>) -> Option<Answering> {
        if frame.kind == binary::SNAPSHOT {
            return binary::peek_at_snapshot(frame.payload);
        }
        let rest = frame.payload.strip_prefix(br#"{"type":"snapshot","game":"#)?;
        let mut fields = rest.split(|&byte| byte == b',').map(str::from_utf8);
        let game = GameId(fields.next()?.ok()?.parse().ok()?);
        let tick = fields.next()?.ok()?.strip_prefix(r#""tick":"#)?.parse().ok()?;
        Some(Answering { game, tick })
    }

    /// The position that it shows.
    pub fn to_pit(&self, rules: Rules) -> Result<Pit, PositionError> {
        Pit::new(rules, self.tick, &self.snakes, &self.apples)
    }
}

/// Appends a snapshot of `pit` to `out`.
pub fn encode_snapshot(
    game: GameId,
    pit: &Pit,
    due_in_ms: Option<u32>,
    encoding: Encoding,
    out: &mut Vec<u8>,
) {
    if encoding == Encoding::Binary {
        return binary::write_snapshot(game, pit, due_in_ms, out);
    }
    let snakes = pit.snakes().map(|snake| JsonSnake {
        id: snake.id(),
        alive: snake.is_alive(),
        score: snake.score(),
        heading: snake.heading(),
        growth: snake.growth(),
        health: snake.health(),
        body: List(snake.body()),
        death: snake.death(),
    });
    let (tick, ends_at, apples) = (pit.tick(), pit.ends_at(), pit.apples());
    let snapshot = JsonSnapshot { game, tick, due_in_ms, ends_at, apples, snakes: List(snakes) };
    write_json(&snapshot, encoding, out);
}

pub(super) fn read_json(text: &str) -> Result<Snapshot, BadMessage> {
    type Cells = Vec<Coordinate>;
    let JsonSnapshot::<Cells, Vec<JsonSnake<Cells>>> {
        game,
        tick,
        due_in_ms,
        ends_at,
        apples,
        snakes,
    } = serde_json::from_str(text)?;
    let state = |JsonSnake { score, heading, growth, health, body, death, .. }| SnakeState {
        body,
        heading,
        growth,
        health,
        score,
        death,
    };
    Ok(Snapshot {
        game,
        tick,
        due_in_ms,
        ends_at,
        apples,
        snakes: snakes.into_iter().map(state).collect(),
    })
}

/// Generic so that one shape is both written straight from a pit and read into vectors.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename = "snapshot")]
struct JsonSnapshot<Apples, Snakes> {
    game: GameId,
    tick: u32,
    due_in_ms: Option<u32>,
    ends_at: u32,
    apples: Apples,
    snakes: Snakes,
}

#[derive(Serialize, Deserialize)]
struct JsonSnake<Body> {
    id: usize,
    alive: bool,
    score: u32,
    heading: Direction,
    growth: u32,
    health: Option<u32>,
    body: Body,
    #[serde(skip_serializing_if = "Option::is_none")]
    death: Option<Death>,
}

struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}
