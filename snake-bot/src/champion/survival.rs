//! The estimate under `survival`: what the net makes of room, apples, health and length.

use super::{
    half::Half,
    judge::{self, Value},
    line::Line,
    net::Net,
    territory::{self, Claim},
};

/// How many ticks ahead tails are followed.
const HORIZON: u32 = 24;

/// The worth of eating a tick sooner. No apples fall in a search, so without it a snake that is
/// sure of an apple would put off eating for ever.
const EAGERNESS: i32 = 10;

/// The worth of one rival fewer, where there are several.
const RIVAL_DEAD: i32 = 1_500;

const SIDE_FEATURES: usize = 20;
const SHARED_FEATURES: usize = 4;
pub const FEATURES: usize = 2 * SIDE_FEATURES + SHARED_FEATURES;

/// The champion's, its rivals', then those of both. Each stays near 0 to 1 on any board.
pub type Features = [f32; FEATURES];

pub fn estimate<H: Half>(line: &Line<H>, net: &Net) -> Value {
    let odds = net.output(&net.hidden(&features(line)));
    let dead = line.seats() - 1 - line.rivals().count();
    let haste = fed_for(line, 0) as Value
        - line.rivals().next().map_or(0, |seat| fed_for(line, seat)) as Value;
    (1000.0 * odds) as Value + RIVAL_DEAD * dead as Value + EAGERNESS * haste
}

/// The ticks since a snake ate, if it has in this line.
#[inline]
fn fed_for<H: Half>(line: &Line<H>, seat: usize) -> u32 {
    let snake = line.snake(seat);
    let has_eaten = snake.score() != line.pit_at(0).snake(seat + 1).score();
    u32::from(has_eaten) * (line.now().pit.rules().health - snake.health().unwrap_or(0))
}

#[inline(always)]
pub fn features<H: Half>(line: &Line<H>) -> Features {
    let strength = judge::strength(line);
    let now = territory::divide(line, strength, 0);
    let later = territory::divide(line, strength, HORIZON);
    // The nearest rival speaks for all. Once the near ones are dead, the champion stands in.
    let rival = line.rivals().next().unwrap_or(0);
    let rivals = (line.rivals().count() as u32 + line.far.count).max(1);
    let (own_length, rival_length) = (line.snake(0).length(), judge::longest_rival(line));
    let lead = own_length as f32 - rival_length as f32;
    let gap = line.head(0).cell.distance(line.head(rival).cell);

    let mut features = [0.0; FEATURES];
    let (sides, shared) = features.split_at_mut(2 * SIDE_FEATURES);
    sides[..SIDE_FEATURES].copy_from_slice(&side(line, [0, rival], 1, &now[0], &later[0]));
    sides[SIDE_FEATURES..].copy_from_slice(&side(line, [rival, 0], rivals, &now[1], &later[1]));
    shared.copy_from_slice(&[
        strength as i8 as f32,
        lead.clamp(-3.0, 3.0) / 3.0,
        lead.clamp(-16.0, 16.0) / 8.0,
        if gap == 0 { 0.0 } else { 2.0 / gap as f32 },
    ]);
    features
}

/// `now` is what the side claims with every body standing still, and `later` as tails move.
#[inline(always)]
fn side<H: Half>(
    line: &Line<H>,
    [seat, other]: [usize; 2],
    snakes: u32,
    now: &Claim<H>,
    later: &Claim<H>,
) -> [f32; SIDE_FEATURES] {
    let (snake, head, size) = (line.snake(seat), line.head(seat), line.now().pit.size());
    let cell = 2.0 / (line.frame.area() * snakes) as f32;
    let soon = |ticks: Option<u32>| ticks.map_or(0.0, |ticks| 4.0 / (3 + ticks) as f32);
    let flag = |holds: bool| f32::from(u8::from(holds));

    let (even, odd) = (now.cells.0[0].count(), now.cells.0[1].count());
    // A path alternates colours, so a surplus of one colour is of no use.
    let usable = (2 * even.min(odd) + u32::from(even != odd)) as f32;
    let exit_in = later.exit_in.unwrap_or(HORIZON + 1) as f32;
    let border = now.cells.beside();
    let borders_tail = |seat| line.body(seat).first().is_some_and(|tail| border.has(tail.spot));
    let first_moves = {
        let mut heads = H::NONE;
        heads.add(head.spot.bit);
        heads.beside(head.spot.colour & 1).and(&later.cells.0[!head.spot.colour & 1])
    };

    let health =
        snake.health().map_or(100, |health| (health + fed_for(line, seat)).min(100)) as f32;
    let spare_health = health - later.apple_in.unwrap_or(20).min(40) as f32;
    let from_side = head.cell.x.min(size.x - 1 - head.cell.x);
    let from_end = head.cell.y.min(size.y - 1 - head.cell.y);
    [
        later.cells.count() as f32 * cell,
        (even + odd) as f32 * cell,
        now.cells.and(&line.frame.inland).count() as f32 * cell,
        (usable * cell).sqrt(),
        first_moves.and(&line.open().0[!head.spot.colour & 1]).count() as f32 / 2.0,
        exit_in / 12.0,
        ((usable - exit_in) / 8.0).clamp(-1.0, 1.5),
        flag(later.shut_in.is_some()),
        soon(later.shut_in),
        flag(borders_tail(seat)),
        flag(borders_tail(other)),
        later.cells.and(&line.now().apples).count().min(6) as f32 / 3.0,
        soon(later.apple_in),
        health / 100.0,
        (1.0 - spare_health / 25.0).clamp(0.0, 2.0),
        (snake.length() as f32 * 3.0 / line.frame.area() as f32).min(1.5),
        flag(snake.length() % 2 == 1),
        flag(snake.growth() > 0),
        from_side.min(from_end).min(2) as f32 / 2.0,
        (from_side + from_end) as f32 * 2.0 / (size.x + size.y) as f32,
    ]
}
