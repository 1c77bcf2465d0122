//! Which snakes are searched move by move.

use snake_client::{Pit, Snake, Winner};

/// Each one more triples the moves of a tick.
pub const MOST_NEAR: usize = 2;

/// A rival whose head is farther than this is not searched.
const NEAR: u32 = 6;

/// The same in a duel to the death, where every move of the rival matters.
const NEAR_IN_A_DUEL: u32 = 24;

/// Splits the living rivals of `own` into those to search, nearest first, and the rest.
pub fn near_and_far<'a>(pit: &'a Pit, own: Snake<'a>) -> (Vec<Snake<'a>>, Vec<Snake<'a>>) {
    let gap = |rival: &Snake| own.head().zip(rival.head()).map_or(0, |(a, b)| a.distance(b));
    let mut near: Vec<_> = pit.living().filter(|snake| snake.id() != own.id()).collect();
    near.sort_by_key(gap);
    let reach = match pit.rules().winner {
        Winner::Survival if near.len() == 1 => NEAR_IN_A_DUEL,
        _ => NEAR,
    };
    let count = near.iter().take(MOST_NEAR).filter(|rival| gap(rival) <= reach).count();
    let far = near.split_off(count);
    (near, far)
}
