//! The estimate under `score`, or with no rival near: apples eaten and within reach, the sooner the better.

use std::cmp::Ordering;

use super::{
    half::Half,
    judge::{self, Value},
    line::Line,
    territory::{self, Claim},
};

/// How many ticks ahead tails are followed.
const HORIZON: u32 = 48;

const APPLE: f32 = 1000.0;
/// An apple is worth half as much after this many ticks.
const PATIENCE: f32 = 20.0;
/// So that a distant apple still draws, it gains this for each tick that it is within `SIGHT`.
const PULL: f32 = 4.0;
const SIGHT: usize = 60;
/// The worth of the nearest apple that a side reaches first, as a share of one eaten then.
const NEXT_APPLE: f32 = 0.9;
/// The same for each further one, whenever it is reached.
const LATER_APPLE: f32 = 0.1;
/// How much the rivals' apples count against the champion, shared among them.
const ENVY: f32 = 0.4;

/// The worth of being first to the whole board, where the next apples fall. Much more, and the
/// snake would rather guard the middle than eat.
const BOARD: f32 = 530.0;
/// The cost of each cell between the head and the middle of the board.
const OFF_CENTRE: f32 = 2.5;
/// The cost of being beside a wall.
const EDGE: f32 = 13.0;
/// The worth of the death of every rival.
const RIVALS_DEAD: f32 = 4000.0;

/// The cost of having no way out.
const TRAPPED: f32 = 8000.0;
/// The cost of being first to no cell that a tail leaves.
const NO_EXIT: f32 = 100.0;
/// The share of a pocket's cells that a snake can expect to use.
const PACKING: f32 = 0.5;
/// The cost of having no room. It fades out at `ELBOW_ROOM` cells more than the snake's length.
const CRAMPED: f32 = 2100.0;
const ELBOW_ROOM: f32 = 28.0;
/// The worth of leaving the rivals no room.
const SQUEEZE: f32 = 3600.0;
/// The cost of a next move to a cell that a rival outside the search could also reach.
const CROWDED: f32 = 2500.0;

pub fn estimate<H: Half>(line: &Line<H>) -> Value {
    let [own, rivals] = territory::divide(line, strength(line), HORIZON);
    let count = (line.seats() as u32 - 1 + line.far.count).max(1) as f32;
    let theirs =
        (1..line.seats()).map(|seat| eaten(line, seat)).sum::<f32>() + prospects(line, &rivals);
    let apples = eaten(line, 0) + prospects(line, &own) - ENVY / count * theirs;

    let (room, their_room) = (own.cells.count() as f32, rivals.cells.count() as f32 / count);
    let dead = (line.seats() - 1 - line.rivals().count()) as f32;
    let pressure = SQUEEZE * cramp(their_room, judge::longest_rival(line)) + RIVALS_DEAD * dead;
    let standing = BOARD * room / line.frame.area() as f32 + pressure / count
        - remoteness(line)
        - CRAMPED * cramp(room, line.snake(0).length())
        - if own.exit_in.is_none() { NO_EXIT } else { 0.0 };
    // Room is worth only the apples that there is still time to find in it.
    let future = (line.ticks_left() as f32 / HORIZON as f32).min(1.0);
    (apples + future * standing - danger(line, &own, room) - crowding(line)) as Value
}

/// A head-on that kills both is as good as a win to the snake that leads a duel.
fn strength<H: Half>(line: &Line<H>) -> Ordering {
    let leads =
        || line.now().pit.snakes().skip(1).all(|rival| rival.score() < line.snake(0).score());
    let is_duel = line.far.count == 0 && line.seats() == 2;
    judge::strength(line).then(if is_duel && leads() { Ordering::Greater } else { Ordering::Less })
}

fn apple_after(ticks: usize) -> f32 {
    APPLE / (1.0 + ticks as f32 / PATIENCE) + PULL * SIGHT.saturating_sub(ticks) as f32
}

fn eaten<H: Half>(line: &Line<H>, seat: usize) -> f32 {
    let score = |ply| line.pit_at(ply).snake(seat + 1).score();
    (1..=line.ply()).filter(|&ply| score(ply) > score(ply - 1)).map(apple_after).sum()
}

fn prospects<H: Half>(line: &Line<H>, claim: &Claim<H>) -> f32 {
    let Some(ticks) = claim.apple_in.filter(|&ticks| ticks <= line.ticks_left()) else {
        return 0.0;
    };
    let later = (claim.cells.and(&line.now().apples).count() - 1).min(3);
    NEXT_APPLE * apple_after(line.ply() + ticks as usize) + LATER_APPLE * APPLE * later as f32
}

fn remoteness<H: Half>(line: &Line<H>) -> f32 {
    let (head, size) = (line.head(0), line.now().pit.size());
    let half_cells = (2 * head.cell.x + 1 - size.x).abs() + (2 * head.cell.y + 1 - size.y).abs();
    OFF_CENTRE * half_cells as f32 / 2.0 + if line.frame.inland.has(head.spot) { 0.0 } else { EDGE }
}

fn cramp(room: f32, length: u32) -> f32 {
    (1.0 - room / (length as f32 + ELBOW_ROOM)).max(0.0).powi(2)
}

/// The risk that the champion's room runs out before its tail comes by or the game ends.
fn danger<H: Half>(line: &Line<H>, claim: &Claim<H>, room: f32) -> f32 {
    // With room for its whole length, it can circle behind its own tail.
    let usable = if claim.exit_in.is_some() { room } else { room * PACKING };
    if usable > line.snake(0).length() as f32 || line.ticks_left() == 0 {
        return 0.0;
    }
    if claim.shut_in.is_some_and(|ticks| ticks <= line.ticks_left()) {
        return TRAPPED * (1.0 + 1.0 / room);
    }
    let (border, body) = (claim.cells.beside(), line.body(0));
    let passing = body.iter().position(|mark| border.has(mark.spot)).unwrap_or(body.len());
    let wait = (passing as u32 + line.snake(0).growth()).min(line.ticks_left());
    TRAPPED * (1.0 - room * PACKING / wait.max(1) as f32).max(0.0)
}

fn crowding<H: Half>(line: &Line<H>) -> f32 {
    let is_shared = |&ply: &usize| line.far.could_reach(line.head_at(0, ply).spot, ply);
    (1..=line.ply()).filter(is_shared).map(|ply| CROWDED / (ply * ply) as f32).sum()
}
