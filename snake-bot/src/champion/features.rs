//! Describes a duel under `survival` as the numbers that its net takes.

use std::cmp::Ordering;

use super::{
    bitboard::Bitboard,
    head_on,
    search_stack::SearchStack,
    territory::{self, Territory},
};

/// How many ticks ahead tails are followed.
pub const HORIZON: u32 = 24;

const SIDE_FEATURES: usize = 20;

const SHARED_FEATURES: usize = 4;

pub const FEATURES: usize = 2 * SIDE_FEATURES + SHARED_FEATURES;

/// The net's inputs: the champion's features, its rivals', then the shared ones. Each stays near 0
/// to 1 on any board.
pub type Features = [f32; FEATURES];

/// The ticks since a snake ate, or 0 if it has not eaten since the search's root.
#[inline]
pub fn ticks_since_eating<B: Bitboard>(stack: &SearchStack<B>, seat: usize) -> u32 {
    let snake = stack.snake(seat);
    let has_eaten = snake.score() != stack.pit_at(0).snake(seat + 1).score();
    u32::from(has_eaten) * (stack.now().pit.rules().health - snake.health().unwrap_or(0))
}

#[inline(always)]
pub fn features<B: Bitboard>(stack: &SearchStack<B>) -> Features {
    let strength = head_on::strength(stack);
    let now = territory::divide(stack, strength, 0);
    describe(stack, strength, &now, &territory::divide(stack, strength, HORIZON))
}

/// `now` is each side's territory with every body standing still, and `later` as tails move.
#[inline(always)]
pub fn describe<B: Bitboard>(
    stack: &SearchStack<B>,
    strength: Ordering,
    now: &[Territory<B>; 2],
    later: &[Territory<B>; 2],
) -> Features {
    // The nearest rival represents all of them. If no near rival is alive, the champion's own snake
    // is used in its place.
    let rival = stack.rivals().next().unwrap_or(0);
    let rivals = stack.rivals_alive().max(1);
    let own_length = stack.snake(0).length();
    let rival_length = head_on::longest_rival(stack);
    let lead = own_length as f32 - rival_length as f32;
    let gap = stack.head(0).cell.distance(stack.head(rival).cell);

    let mut features = [0.0; FEATURES];
    let (sides, shared) = features.split_at_mut(2 * SIDE_FEATURES);
    sides[..SIDE_FEATURES].copy_from_slice(&side_features(
        stack,
        [0, rival],
        1,
        &now[0],
        &later[0],
    ));
    sides[SIDE_FEATURES..].copy_from_slice(&side_features(
        stack,
        [rival, 0],
        rivals,
        &now[1],
        &later[1],
    ));
    shared.copy_from_slice(&[
        strength as i8 as f32,
        lead.clamp(-3.0, 3.0) / 3.0,
        lead.clamp(-16.0, 16.0) / 8.0,
        if gap == 0 { 0.0 } else { 2.0 / gap as f32 },
    ]);
    features
}

#[inline(always)]
fn side_features<B: Bitboard>(
    stack: &SearchStack<B>,
    [seat, other]: [usize; 2],
    snakes: u32,
    now: &Territory<B>,
    later: &Territory<B>,
) -> [f32; SIDE_FEATURES] {
    let snake = stack.snake(seat);
    let head = stack.head(seat);
    let size = stack.now().pit.size();
    let cell = 2.0 / (stack.window.area() * snakes) as f32;
    let soon = |ticks: Option<u32>| ticks.map_or(0.0, |ticks| 4.0 / (3 + ticks) as f32);
    let flag = |holds: bool| f32::from(u8::from(holds));

    let (even, odd) = (now.cells.0[0].count(), now.cells.0[1].count());
    // A path alternates colours, so a surplus of one colour is of no use.
    let usable = (2 * even.min(odd) + u32::from(even != odd)) as f32;
    let exit_in = later.exit_in.unwrap_or(HORIZON + 1) as f32;
    let border = now.cells.neighbours();
    let borders_tail =
        |seat| stack.body(seat).first().is_some_and(|tail| border.has(tail.cell_bit));
    let first_moves = {
        let mut heads = B::NONE;
        heads.add(head.cell_bit.bit);
        heads.neighbours(head.cell_bit.colour & 1).and(&later.cells.0[!head.cell_bit.colour & 1])
    };

    let health =
        snake.health().map_or(100, |health| (health + ticks_since_eating(stack, seat)).min(100))
            as f32;
    let spare_health = health - later.apple_in.unwrap_or(20).min(40) as f32;
    let from_side = head.cell.x.min(size.x - 1 - head.cell.x);
    let from_end = head.cell.y.min(size.y - 1 - head.cell.y);
    [
        later.cells.count() as f32 * cell,
        (even + odd) as f32 * cell,
        now.cells.and(&stack.window.interior).count() as f32 * cell,
        (usable * cell).sqrt(),
        first_moves.and(&stack.open().0[!head.cell_bit.colour & 1]).count() as f32 / 2.0,
        exit_in / 12.0,
        ((usable - exit_in) / 8.0).clamp(-1.0, 1.5),
        flag(later.trapped_in.is_some()),
        soon(later.trapped_in),
        flag(borders_tail(seat)),
        flag(borders_tail(other)),
        later.cells.and(&stack.now().apples).count().min(6) as f32 / 3.0,
        soon(later.apple_in),
        health / 100.0,
        (1.0 - spare_health / 25.0).clamp(0.0, 2.0),
        (snake.length() as f32 * 3.0 / stack.window.area() as f32).min(1.5),
        flag(snake.length() % 2 == 1),
        flag(snake.growth() > 0),
        from_side.min(from_end).min(2) as f32 / 2.0,
        (from_side + from_end) as f32 * 2.0 / (size.x + size.y) as f32,
    ]
}
