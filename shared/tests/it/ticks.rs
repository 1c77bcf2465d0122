//! One tick, rule by rule.

use snake_shared::{Coordinate, Direction, Game, Seed};

use crate::boards::{after_moves, assert_drawn, board, board_with, fates};

const LONGER_WINS: &[(&str, &str)] = &[("head_on", "longer_wins")];

#[test]
fn an_apple_scores_and_the_snake_lengthens_at_the_neck() {
    let pit = board(
        ". . . . . . .
         > > A * . . .
         . . . . . . .
         . . . . . . .
         . . . . . . .",
    );
    let fed = after_moves(pit, "E");
    assert_eq!((fed.snake(1).score(), fed.snake(1).growth(), fed.snake(1).length()), (1, 3, 6));
    assert_drawn(
        &after_moves(fed, "E S S W"),
        ". . . . . . .
         . . > > v . .
         . . . . v . .
         . . . A < . .
         . . . . . . .",
    );
}

#[test]
fn a_wall_kills_and_the_dead_leave_the_board_with_their_score() {
    let pit = board(
        ". . > > A
         . . . . .
         . . . . .
         . . . . .
         . . . . .
         A: score 4",
    );
    let pit = after_moves(pit, "E");
    let snake = pit.snake(1);
    assert_eq!(fates(&pit), ["wall"]);
    assert_eq!((snake.score(), snake.body().len(), snake.heading()), (4, 0, Direction::East));
    assert_eq!(snake.death().unwrap().tick, 1);
    assert_eq!(pit.snake_at(Coordinate::new(3, 0)), None);
}

#[test]
fn a_cell_that_a_tail_has_just_left_is_safe_unless_growth_is_owed() {
    let ring = ". . . . .
                . > v . .
                . A < . .
                . . . . .
                . . . . .";
    for (note, safe, fate) in [("", true, "alive"), ("\nA: growth 1", false, "self")] {
        let pit = board(&format!("{ring}{note}"));
        assert_eq!(pit.is_safe(Coordinate::new(1, 1)), safe);
        assert_eq!(fates(&after_moves(pit, "N")), [fate]);
    }
}

#[test]
fn a_snake_that_reverses_runs_into_its_own_neck() {
    let pit = board(
        ". . . . .
         > > A . .
         . . . . .
         . . . . .
         . . . . .",
    );
    assert_eq!(fates(&after_moves(pit, "W")), ["self"]);
}

#[test]
fn heads_that_swap_cells_both_die_whatever_their_lengths() {
    let text = ". . . . . . .
                > > > A B < <
                . . . . . . .
                . . . . . . .
                . . . . . . .";
    assert_eq!(
        fates(&after_moves(board_with(LONGER_WINS, text), "EW")),
        ["body by 2", "body by 1"]
    );
}

#[test]
fn two_heads_on_one_apple_both_eat_and_only_that_apple_goes() {
    let pit = board(
        "* . . . . . .
         > > A * B < <
         . . . . . . .
         . . . . . . .
         . . . . . . *",
    );
    let pit = after_moves(pit, "EW");
    assert_eq!(fates(&pit), ["head_on by 2", "head_on by 1"]);
    assert_eq!((pit.snake(1).score(), pit.snake(2).score()), (1, 1));
    assert_eq!(pit.apples(), [Coordinate::new(0, 0), Coordinate::new(6, 4)]);
}

#[test]
fn under_longer_wins_only_a_strictly_longest_snake_lives_counting_growth_owed() {
    let crossroads = ". . . . . . .
                      > > A . B < <
                      . . . C . . .
                      . . . ^ . . .
                      . . . ^ . . .";
    for (notes, expected) in [
        ("", ["head_on", "head_on", "head_on"]),
        ("\nB: growth 1", ["head_on by 2", "alive", "head_on by 2"]),
        ("\nA: growth 1\nB: growth 1", ["head_on by 2", "head_on by 1", "head_on"]),
    ] {
        let pit = board_with(LONGER_WINS, &format!("{crossroads}{notes}"));
        assert_eq!(fates(&after_moves(pit, "EWN")), expected, "{notes}");
    }
}

#[test]
fn a_snake_that_collides_still_blocks_but_one_that_dies_alone_does_not() {
    let pit = board(
        "> > > A .
         . . B . .
         . . ^ . .
         . . ^ . .
         . . . . .",
    );
    assert_eq!(fates(&after_moves(pit.clone(), "WN")), ["self", "body by 1"]);
    assert_eq!(fates(&after_moves(pit, "NN")), ["wall", "alive"]);
}

#[test]
fn hunger_kills_before_a_wall_and_an_apple_saves_at_the_last_moment() {
    let pit = board_with(
        &[("health", "50")],
        "> > A * .
         . . . . .
         . . . . .
         . . . . .
         . . . . .
         A: health 1",
    );
    assert_eq!(fates(&after_moves(pit.clone(), "N")), ["starved"]);
    assert_eq!(after_moves(pit, "E").snake(1).health(), Some(50));
}

#[test]
fn a_game_replaces_an_eaten_apple_in_the_same_tick_and_a_bare_pit_does_not() {
    let pit = board_with(
        &[("apples", "1")],
        "> > A * .
         . . . . .
         . . . . .
         . . . . .
         . . . . .",
    );
    let mut game = Game::from_pit(pit.clone(), Seed(1));
    game.step(&[Direction::East]);
    assert_eq!((game.pit().apples().len(), after_moves(pit, "E").apples().len()), (1, 0));
}

#[test]
fn every_free_cell_is_as_likely_to_get_the_apple_on_a_crowded_board() {
    let pit = board_with(
        &[("apples", "1")],
        "> > > > v
         v < < < <
         > > > > v
         v < < < <
         A . . . .
         A: growth 5",
    );
    let mut counts = [0; 5];
    for seed in 0..3000 {
        let mut game = Game::from_pit(pit.clone(), Seed(seed));
        game.step(&[Direction::East]);
        counts[game.pit().apples()[0].x as usize] += 1;
    }
    // 1,000 each, with a standard deviation of 26.
    assert!(counts[2..].iter().all(|count| (900..1100).contains(count)), "{counts:?}");
}

#[test]
fn the_chance_of_an_extra_apple_is_in_percent() {
    let pit = board_with(
        &[("apples", "0"), ("apple_chance", "15")],
        "> > A . .
         . . . . .
         . . . . .
         . . . . .
         . . . . .",
    );
    let fallen = (0..4000).map(|seed| {
        let mut game = Game::from_pit(pit.clone(), Seed(seed));
        game.step(&[Direction::East]);
        game.pit().apples().len()
    });
    // 600, with a standard deviation of 23.
    assert!((520..680).contains(&fallen.sum::<usize>()));
}
