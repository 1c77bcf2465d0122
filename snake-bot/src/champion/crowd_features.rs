//! Describes a `survival` position with several rivals: the features of a duel, and who else is near.

use std::cmp::Ordering;

use super::{
    bitboard::Bitboard,
    features as duel, head_on,
    search_stack::SearchStack,
    territory::{self, Territory},
};

const CROWD_FEATURES: usize = 15;

pub const FEATURES: usize = duel::FEATURES + CROWD_FEATURES;

#[inline(always)]
pub fn features<B: Bitboard>(stack: &SearchStack<B>) -> [f32; FEATURES] {
    let strength = head_on::strength(stack);
    let now = territory::divide(stack, strength, 0);
    describe(stack, strength, &now, &territory::divide(stack, strength, duel::HORIZON))
}

/// `now` is each side's territory with every body standing still, and `later` as tails move.
#[inline(always)]
pub fn describe<B: Bitboard>(
    stack: &SearchStack<B>,
    strength: Ordering,
    now: &[Territory<B>; 2],
    later: &[Territory<B>; 2],
) -> [f32; FEATURES] {
    let (head, length) = (stack.head(0).cell, stack.snake(0).length());
    let (exits, exit_count) = stack.safe_directions(0);
    let exits = exits.map(|direction| head.step(direction));
    let (mut count, mut longer, mut total_length, mut shortest) = (0.0, 0.0, 0.0, u32::MAX);
    // By whether the rival would lose a head-on, share it or win it.
    let (mut nearness, mut nearest) = ([0.0; 3], [0.0_f32; 3]);
    let mut is_threatened = [false; 3];
    for rival in stack.all_rivals() {
        let threat = head_on::compare(stack, rival.length, length);
        let side = (threat as i8 + 1) as usize;
        let near = 2.0 / head.distance(rival.head).max(2) as f32;
        (nearness[side], nearest[side]) = (nearness[side] + near * near, nearest[side].max(near));
        count += 1.0;
        longer += f32::from(u8::from(rival.length >= length));
        total_length += rival.length as f32;
        shortest = shortest.min(rival.length);
        for (is_threatened, exit) in is_threatened.iter_mut().zip(exits) {
            *is_threatened |= threat != Ordering::Less && exit.distance(rival.head) == 1;
        }
    }
    let free_exits = is_threatened[..exit_count].iter().filter(|&&threatened| !threatened).count();
    let flag = |holds: bool| f32::from(u8::from(holds));
    let crowd = [
        flag(count < 2.0),
        flag(count > 2.0),
        f32::min(longer, 3.0) / 2.0,
        (length as f32 - total_length / f32::max(count, 1.0)).clamp(-8.0, 8.0) / 4.0,
        (length as f32 - shortest as f32).clamp(-3.0, 3.0) / 3.0,
        nearness[0],
        nearness[1],
        nearness[2],
        nearest[0],
        nearest[1],
        nearest[2],
        flag(free_exits == 0),
        flag(free_exits == 1),
        exit_count as f32 / 3.0,
        (total_length * 2.0 / stack.window.area() as f32).min(1.5),
    ];
    let mut features = [0.0; FEATURES];
    features[..duel::FEATURES].copy_from_slice(&duel::describe(stack, strength, now, later));
    features[duel::FEATURES..].copy_from_slice(&crowd);
    features
}
