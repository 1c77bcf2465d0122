//! Encodes snapshots, and decodes their JSON.

use serde::Deserialize;

use super::{Answering, BadMessage, Encoding, Frame, Snapshot, binary};
use crate::{Coordinate, Death, Direction, GameId, Pit, SnakeState};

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
    // Written out by hand, which is several times quicker than serde: this is on every tick's path.
    let mut json = Json(out);
    json.text(r#"{"type":"snapshot","game":"#).number(game.0);
    json.text(r#","tick":"#).number(pit.tick());
    json.text(r#","due_in_ms":"#).optional(due_in_ms);
    json.text(r#","ends_at":"#).number(pit.ends_at());
    json.text(r#","apples":"#).cells(pit.apples().iter().copied());
    json.text(r#","snakes":"#).list(pit.snakes(), |json, snake| {
        json.text(r#"{"id":"#).number(snake.id());
        json.text(if snake.is_alive() { r#","alive":true"# } else { r#","alive":false"# });
        json.text(r#","score":"#).number(snake.score());
        json.text(r#","heading":""#).text(snake.heading().name());
        json.text(r#"","growth":"#).number(snake.growth());
        json.text(r#","health":"#).optional(snake.health());
        json.text(r#","body":"#).cells(snake.body());
        if let Some(death) = snake.death() {
            let out = &mut *json.text(r#","death":"#).0;
            serde_json::to_writer(out, &death).expect("a death has only text keys");
        }
        json.text("}");
    });
    json.text("}\n");
}

struct Json<'a>(&'a mut Vec<u8>);

impl Json<'_> {
    #[inline]
    fn text(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        // For a digit or two, pushing bytes is faster than a call to `memcpy`.
        itoa::Buffer::new().format(number).bytes().for_each(|digit| self.0.push(digit));
        self
    }

    fn optional(&mut self, number: Option<u32>) -> &mut Self {
        match number {
            Some(number) => self.number(number),
            None => self.text("null"),
        }
    }

    fn cells(&mut self, cells: impl Iterator<Item = Coordinate>) {
        self.list(cells, |json, cell| {
            json.text("[").number(cell.x).text(",").number(cell.y).text("]");
        });
    }

    fn list<T>(&mut self, items: impl Iterator<Item = T>, write: impl Fn(&mut Self, T)) {
        self.text("[");
        for (index, item) in items.enumerate() {
            if index > 0 {
                self.text(",");
            }
            write(self, item);
        }
        self.text("]");
    }
}

pub(super) fn read_json(text: &str) -> Result<Snapshot, BadMessage> {
    let JsonSnapshot { game, tick, due_in_ms, ends_at, apples, snakes } =
        serde_json::from_str(text)?;
    let state = |JsonSnake { score, heading, growth, health, body, death }| SnakeState {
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

#[derive(Deserialize)]
struct JsonSnapshot {
    game: GameId,
    tick: u32,
    due_in_ms: Option<u32>,
    ends_at: u32,
    apples: Vec<Coordinate>,
    snakes: Vec<JsonSnake>,
}

#[derive(Deserialize)]
struct JsonSnake {
    score: u32,
    heading: Direction,
    growth: u32,
    health: Option<u32>,
    body: Vec<Coordinate>,
    death: Option<Death>,
}
