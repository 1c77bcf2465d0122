//! Which snakes are searched move by move.

use snake_client::{Pit, Snake, Winner};

use crate::pathfinder::rivals;

/// The most rivals that are searched. Each extra one triples the move combinations of a tick.
pub const MAX_NEAR_RIVALS: usize = 2;

/// A rival whose head is farther than this is not searched.
const NEAR_DISTANCE: u32 = 6;

/// Replaces `NEAR_DISTANCE` in a duel under `survival`, where every move of the rival matters.
const DUEL_NEAR_DISTANCE: u32 = 24;

/// Replaces it in a duel under `score`. Farther off, a rival is better expected to go for its apple.
const SCORE_DUEL_NEAR_DISTANCE: u32 = 12;

/// Splits the living rivals of `own` into those to search, nearest first, and the rest.
pub fn near_and_distant<'a>(pit: &'a Pit, own: Snake<'a>) -> (Vec<Snake<'a>>, Vec<Snake<'a>>) {
    let gap = |rival: &Snake| own.head().zip(rival.head()).map_or(0, |(a, b)| a.distance(b));
    let mut near: Vec<_> = rivals(pit, own).collect();
    near.sort_by_key(gap);
    let max_distance = match pit.rules().winner {
        Winner::Survival if near.len() == 1 => DUEL_NEAR_DISTANCE,
        _ if near.len() == 1 => SCORE_DUEL_NEAR_DISTANCE,
        _ => NEAR_DISTANCE,
    };
    let count =
        near.iter().take(MAX_NEAR_RIVALS).filter(|rival| gap(rival) <= max_distance).count();
    let distant = near.split_off(count);
    (near, distant)
}
