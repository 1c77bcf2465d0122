//! The binary encoding, and the only use of bincode. Golden bytes in the tests pin it.
//!
//! A frame is the payload's length (four bytes, little-endian), a kind, and the payload. No memory
//! is allocated from a count in the input until the items that it counts are known to be there.

use bincode::{BorrowDecode, Decode, Encode, config};

use super::{Answering, BadMessage, Snapshot, Steer};
use crate::{Cause, Coordinate, Death, Direction, GameId, MAX_SNAKES, Pit, Snake, SnakeState};

pub(super) const HEADER: usize = 5;
pub(super) const JSON: u8 = 0;
pub(super) const SNAPSHOT: u8 = 1;
pub(super) const TURN: u8 = 2;

/// The cells of the largest board: no snapshot has more apples, or more body cells in all.
const MAX_CELLS: u32 = 256 * 256;
const LINKS_PER_BYTE: usize = 4;

/// Followed by the apples, as an x and a y byte each, then by the snakes.
#[derive(Encode, Decode)]
struct WireSnapshot {
    game: u64,
    tick: u32,
    due_in_ms: Option<u32>,
    ends_at: u32,
    apples: u32,
    snakes: u8,
}

/// Followed by two bits for each cell behind the head, lowest first: its direction from the cell
/// before.
#[derive(Encode, Decode)]
struct WireSnake {
    score: u32,
    heading: u8,
    growth: u32,
    health: Option<u32>,
    death: Option<(u32, u8, Option<u8>)>,
    cells: u32,
    head: [u8; 2],
}

#[derive(Encode, Decode)]
struct WireTurn {
    to: u8,
    answering: Option<(u64, u32)>,
}

pub(super) fn write_frame(kind: u8, out: &mut Vec<u8>, payload: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend([0, 0, 0, 0, kind]);
    payload(out);
    let length = (out.len() - start - HEADER) as u32;
    out[start..start + 4].copy_from_slice(&length.to_le_bytes());
}

pub(super) fn write_turn(to: Steer, answering: Option<Answering>, out: &mut Vec<u8>) {
    let answering = answering.map(|Answering { game, tick }| (game.0, tick));
    write_frame(TURN, out, |out| put(WireTurn { to: to.code() as u8, answering }, out));
}

pub(super) fn read_turn(mut payload: &[u8]) -> Result<(Steer, Option<Answering>), BadMessage> {
    let WireTurn { to, answering } = take(&mut payload)?;
    let &(to, _) = Steer::ALL.get(usize::from(to)).ok_or_else(|| malformed("an unknown turn"))?;
    let answering = answering.map(|(game, tick)| Answering { game: GameId(game), tick });
    Ok((to, answering))
}

pub(super) fn write_snapshot(game: GameId, pit: &Pit, due_in_ms: Option<u32>, out: &mut Vec<u8>) {
    let apples = pit.apples().len() as u32;
    let snakes = pit.snakes().len() as u8;
    let game = game.0;
    let tick = pit.tick();
    let ends_at = pit.ends_at();
    write_frame(SNAPSHOT, out, |out| {
        put(WireSnapshot { game, tick, due_in_ms, ends_at, apples, snakes }, out);
        out.extend(pit.apples().iter().copied().flat_map(pack));
        pit.snakes().for_each(|snake| write_snake(snake, out));
    });
}

pub(super) fn read_snapshot(mut payload: &[u8]) -> Result<Snapshot, BadMessage> {
    let WireSnapshot { game, tick, due_in_ms, ends_at, apples, snakes } = take(&mut payload)?;
    if apples > MAX_CELLS || usize::from(snakes) > MAX_SNAKES {
        return Err(malformed("more than a pit holds"));
    }
    let (apples, _) = take_bytes(&mut payload, 2 * apples as usize)?.as_chunks();
    let apples = apples.iter().copied().map(unpack).collect();
    let mut cells_left = MAX_CELLS;
    let snakes =
        (0..snakes).map(|_| read_snake(&mut payload, &mut cells_left)).collect::<Result<_, _>>()?;
    Ok(Snapshot { game: GameId(game), tick, due_in_ms, ends_at, apples, snakes })
}

pub(super) fn peek_at_snapshot(mut payload: &[u8]) -> Option<Answering> {
    let WireSnapshot { game, tick, .. } = take(&mut payload).ok()?;
    Some(Answering { game: GameId(game), tick })
}

fn write_snake(snake: Snake<'_>, out: &mut Vec<u8>) {
    let mut links = snake.links();
    let cells = links.len();
    let death = |death: Death| (death.tick, death.cause.code(), death.by.map(|id| id as u8));
    let header = WireSnake {
        score: snake.score(),
        heading: snake.heading() as u8,
        growth: snake.growth(),
        health: snake.health(),
        death: snake.death().map(death),
        cells: cells as u32,
        head: pack(snake.head().unwrap_or_default()),
    };
    put(header, out);
    let count = cells.saturating_sub(1);
    out.extend((0..count).step_by(LINKS_PER_BYTE).map(|done| {
        let four = links.by_ref().take(LINKS_PER_BYTE.min(count - done));
        four.enumerate().fold(0, |byte, (place, link)| byte | (link as u8) << (2 * place))
    }));
}

fn read_snake(payload: &mut &[u8], cells_left: &mut u32) -> Result<SnakeState, BadMessage> {
    let WireSnake { score, heading, growth, health, death, cells, head } = take(payload)?;
    *cells_left =
        cells_left.checked_sub(cells).ok_or_else(|| malformed("more than a pit holds"))?;
    let links = take_bytes(payload, (cells as usize).saturating_sub(1).div_ceil(LINKS_PER_BYTE))?;
    let mut cell = unpack(head);
    let body = (0..cells as usize).map(|index| {
        if let Some(link) = index.checked_sub(1) {
            let bits = links[link / LINKS_PER_BYTE] >> (2 * (link % LINKS_PER_BYTE));
            cell = cell.step(Direction::from_bits(bits));
        }
        cell
    });
    let death = death
        .map(|(tick, cause, by)| Death::new(tick, Cause::from_code(cause), by.map(usize::from)));
    Ok(SnakeState {
        body: body.collect(),
        heading: Direction::from_bits(heading),
        growth,
        health,
        score,
        death,
    })
}

fn pack(cell: Coordinate) -> [u8; 2] {
    [cell.x as u8, cell.y as u8]
}

fn unpack([x, y]: [u8; 2]) -> Coordinate {
    Coordinate::new(x.into(), y.into())
}

fn put(value: impl Encode, out: &mut Vec<u8>) {
    bincode::encode_into_std_write(value, out, config::standard())
        .expect("a vector takes any bytes");
}

/// No wire struct holds a collection, so none comes near this limit.
fn take<'a, T: BorrowDecode<'a, ()>>(payload: &mut &'a [u8]) -> Result<T, BadMessage> {
    let (value, used) =
        bincode::borrow_decode_from_slice(payload, config::standard().with_limit::<256>())
            .map_err(|_| malformed("a field that is cut short or out of range"))?;
    *payload = &payload[used..];
    Ok(value)
}

fn take_bytes<'a>(payload: &mut &'a [u8], count: usize) -> Result<&'a [u8], BadMessage> {
    payload.split_off(..count).ok_or_else(|| malformed("a list that is cut short"))
}

fn malformed(what: &str) -> BadMessage {
    BadMessage(format!("a binary frame holds {what}"))
}
