//! Compares the champion with its rivals in a head-on collision.

use std::cmp::Ordering;

use snake_client::HeadOn;

use super::{bitboard::Bitboard, search_stack::SearchStack};
use crate::pathfinder::leads;

/// The length of the longest living rival.
#[inline]
pub fn longest_rival<B: Bitboard>(stack: &SearchStack<B>) -> u32 {
    (1..stack.seats()).map(|seat| stack.snake(seat).length()).fold(stack.distant.longest, u32::max)
}

/// Who would survive a head-on: `Greater` for the champion, `Less` for a rival, `Equal` for
/// neither.
#[inline(always)]
pub fn strength<B: Bitboard>(stack: &SearchStack<B>) -> Ordering {
    compare(stack, stack.snake(0).length(), longest_rival(stack))
}

/// The same under `score`, where a head-on that kills both is a win for the snake that leads a duel.
pub fn strength_under_score<B: Bitboard>(stack: &SearchStack<B>) -> Ordering {
    let is_duel = stack.distant.count == 0 && stack.seats() == 2;
    let wins = is_duel && leads(&stack.now().pit, stack.snake(0));
    strength(stack).then(if wins { Ordering::Greater } else { Ordering::Less })
}

/// `Greater` if a snake of `length` would survive a head-on with one of `other`.
#[inline]
pub fn compare<B: Bitboard>(stack: &SearchStack<B>, length: u32, other: u32) -> Ordering {
    match stack.now().pit.rules().head_on {
        HeadOn::LongerWins => length.cmp(&other),
        _ => Ordering::Equal,
    }
}
