//! Which snakes are searched move by move.

use snake_client::{Pit, Snake};

use super::{
    bitboard::{Bitboard, Packed},
    nets::GameKind,
};
use crate::pathfinder::rivals;

/// The most rivals that are searched.
pub const MAX_NEAR_RIVALS: usize = 3;

/// The most under `score`, where each extra one triples the move combinations of a tick.
pub const SCORE_NEAR_RIVALS: usize = 2;

/// A rival whose head is farther than this is not searched.
const NEAR_DISTANCE: u32 = 6;

/// Replaces `NEAR_DISTANCE` in a duel under `survival`, where every move of the rival matters, and in
/// a crowd on a board of up to 11×11. There a search sees much farther than a forecast holds.
const SURVIVAL_NEAR_DISTANCE: u32 = 24;

/// Replaces it in a duel under `score`. Farther off, a rival is better expected to go for its apple.
const SCORE_DUEL_NEAR_DISTANCE: u32 = 12;

/// Splits the living rivals of `own` into those to search, nearest first, and the rest.
pub fn near_and_distant<'a>(pit: &'a Pit, own: Snake<'a>) -> (Vec<Snake<'a>>, Vec<Snake<'a>>) {
    let gap = |rival: &Snake| own.head().zip(rival.head()).map_or(0, |(a, b)| a.distance(b));
    let mut near: Vec<_> = rivals(pit, own).collect();
    near.sort_by_key(gap);
    let (max_count, max_distance) = match GameKind::of(pit) {
        Some(GameKind::Crowd) if !Packed::holds(pit.size()) => (MAX_NEAR_RIVALS, NEAR_DISTANCE),
        Some(GameKind::Crowd | GameKind::Duel) => (MAX_NEAR_RIVALS, SURVIVAL_NEAR_DISTANCE),
        _ if near.len() == 1 => (1, SCORE_DUEL_NEAR_DISTANCE),
        _ => (SCORE_NEAR_RIVALS, NEAR_DISTANCE),
    };
    let count = near.iter().take(max_count).filter(|rival| gap(rival) <= max_distance).count();
    let distant = near.split_off(count);
    (near, distant)
}

#[cfg(test)]
mod tests {
    use snake_client::Rules;

    use super::*;

    #[test]
    fn a_survival_crowd_on_a_small_board_has_three_rivals_searched_however_far_off() {
        let searched = |rules, extra_rows: usize| {
            let drawing = "> A . . . . . . . . .
                           . . . . . . . . . . .
                           > C . . . . . . . . .
                           . . . . . . . . . . .
                           > D . . . . . . . E <
                           . . . . . . . . . . .
                           . . . . . . . . . B <"
                .to_owned()
                + &"\n. . . . . . . . . . .".repeat(extra_rows);
            let pit = Pit::from_text(rules, &drawing).unwrap();
            let (near, distant) = near_and_distant(&pit, pit.snake(1));
            assert_eq!(near.len() + distant.len(), 4);
            Vec::from_iter(near.iter().map(|snake| snake.id()))
        };
        assert_eq!(searched(Rules::BATTLESNAKE, 4), [3, 4, 5]);
        assert_eq!(searched(Rules::BATTLESNAKE, 5), [3, 4]);
        assert_eq!(searched(Rules::SNAKES, 4), [3, 4]);
    }
}
