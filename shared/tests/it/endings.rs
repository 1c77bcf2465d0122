//! When a game ends, and how it is ranked.

use snake_shared::Pit;

use crate::boards::{after_moves, board_with};

const THREE: &str = "> > A . . . . .
                     . . . . . . . .
                     > > B . . . . .
                     . . . . . . . .
                     > > C . . . . .";

fn three(settings: &[(&str, &str)], [a, b, c]: [u32; 3]) -> Pit {
    board_with(settings, &format!("{THREE}\nA: score {a}\nB: score {b}\nC: score {c}"))
}

fn ranks(pit: &Pit) -> Vec<usize> {
    pit.snakes().map(|snake| pit.rank(snake.id())).collect()
}

#[test]
fn a_lone_survivor_that_is_not_behind_has_won() {
    let pit = after_moves(three(&[], [2, 2, 0]), "NES");
    assert!(pit.is_over());
    assert_eq!(ranks(&pit), [2, 1, 3]);
}

#[test]
fn a_survivor_that_is_behind_plays_on_until_its_last_stand_and_loses_to_the_dead() {
    let pit = after_moves(three(&[("last_stand", "2")], [5, 2, 0]), "EES NEE EEE");
    assert_eq!((pit.is_over(), pit.ends_at()), (false, 4));
    let pit = after_moves(pit, "EEE");
    assert!(pit.is_over());
    assert_eq!(ranks(&pit), [1, 2, 3]);
}

#[test]
fn a_last_stand_of_zero_lasts_to_max_ticks() {
    assert_eq!(after_moves(three(&[("last_stand", "0")], [5, 2, 0]), "NES").ends_at(), 1800);
}

#[test]
fn survival_ranks_by_the_later_death_alone() {
    let pit = after_moves(three(&[("winner", "survival")], [5, 0, 9]), "EES NEE");
    assert!(pit.is_over());
    assert_eq!(ranks(&pit), [2, 1, 3]);
}

#[test]
fn equals_share_a_rank_at_max_ticks() {
    let pit = after_moves(three(&[("max_ticks", "2")], [1, 0, 1]), "EEE");
    assert!(!pit.is_over());
    let pit = after_moves(pit, "EEE");
    assert!(pit.is_over());
    assert_eq!(ranks(&pit), [1, 3, 1]);
}

#[test]
fn a_snake_alone_plays_until_it_fills_the_board() {
    let pit = board_with(
        &[],
        "> > > > v
         v < < < <
         > > > > v
         v < < < <
         > > > A .
         A: growth 1",
    );
    assert!(!pit.is_over());
    let pit = after_moves(pit, "E");
    assert!(pit.is_over() && pit.snake(1).is_alive());
}
