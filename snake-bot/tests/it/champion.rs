//! Positions and games that only the champion gets right. It is snake A.

use std::time::Instant;

use snake_bot::Strategy::{self, Champion, Greedy, Pathfinder};
use snake_client::{
    Direction::{self, East, North, South, West},
    Game, Pit, Rules, Seed, Winner,
    in_process::InProcessPlayer,
};

use crate::simulation::{answer, game, play, wins};

fn champion_move(rules: Rules, drawing: &str) -> Direction {
    answer(Champion, &Pit::from_text(rules, drawing).unwrap(), 0)
}

/// Plays with every deadline already past, which leaves the champion only its first, shallowest
/// search. Checks that it never dies where a direction was safe from walls and bodies.
fn play_with_no_time(rules: Rules, rival: Strategy, snakes: usize, seed: u64, until: u32) -> Pit {
    let mut game = Game::new(rules, snakes, Seed(seed)).unwrap();
    let bot = |id| if id == 1 { Champion } else { rival }.player();
    let mut seats: Vec<_> = (1..=snakes)
        .map(|id| InProcessPlayer::in_pit(bot(id), game.pit(), id, Seed(seed).bot_seed(id)))
        .collect();
    while !game.pit().is_over() && game.pit().tick() < until {
        let pit = game.pit();
        let directions: Vec<_> =
            seats.iter_mut().map(|seat| seat.direction(pit, Some(Instant::now()))).collect();
        let is_safe =
            |direction| pit.snake(1).head().is_some_and(|head| pit.is_safe(head.step(direction)));
        assert!(
            is_safe(directions[0]) || !Direction::ALL.into_iter().any(is_safe),
            "seed {seed}:\n{pit}"
        );
        game.step(&directions);
    }
    game.pit().clone()
}

#[test]
fn beats_the_pathfinder_on_score() {
    let mut rules = Rules::SNAKES;
    (rules.width, rules.height, rules.max_ticks) = (18, 13, 400);
    let won = |&seed: &u64| wins(&game(rules, &[Champion, Pathfinder], seed, u32::MAX), 1);
    let won = (0..16).filter(won).count();
    assert!(won >= 13, "won {won} of 16");
}

#[test]
fn circles_to_keep_a_rival_from_the_apples_only_while_it_leads() {
    let scores = |score: u32| {
        let drawing = format!(
            ". . . . A . . . . *
             . . . . ^ . . . . .
             . B . . ^ . . . . .
             . ^ . . ^ . . . . *
             . ^ . . ^ . . . . .
             . . . . ^ . . . . *
             A: growth 6, score {score}"
        );
        let game = Game::from_pit(Pit::from_text(Rules::SNAKES, &drawing).unwrap(), Seed(0));
        let end = play(game, &[Champion, Pathfinder], Seed(0), 100);
        [1, 2].map(|id| end.snake(id).score())
    };
    assert_eq!(scores(1), [1, 0]);
    assert!(scores(0)[0] > 0);
}

#[test]
fn outlives_the_pathfinder_even_with_no_time_to_think() {
    let won = |&seed: &u64| {
        wins(&play_with_no_time(Rules::BATTLESNAKE, Pathfinder, 2, seed, u32::MAX), 1)
    };
    let won = (0..40).filter(won).count();
    assert!(won >= 30, "won {won} of 40");
}

#[test]
fn plays_any_board_with_any_number_of_snakes() {
    let pits = [
        (5, 5, 1),
        (5, 5, 2),
        (11, 12, 3),
        (12, 11, 4),
        (5, 256, 4),
        (256, 5, 4),
        (65, 33, 8),
        (40, 30, 64),
        (256, 256, 64),
    ];
    for (width, height, snakes) in pits {
        for winner in [Winner::Score, Winner::Survival] {
            let mut rules = Rules::SNAKES;
            rules.width = width;
            rules.height = height;
            rules.winner = winner;
            let end = play_with_no_time(rules, Greedy, snakes, 1, 60);
            let lasted = end.snake(1).death().map_or(u32::MAX, |death| death.tick);
            assert!(lasted > 5, "died at tick {lasted} among {snakes} on {width}×{height}");
        }
    }
}

#[test]
fn finds_its_food_before_it_starves() {
    for side in [7, 11, 19, 25] {
        let mut rules = Rules::BATTLESNAKE;
        (rules.width, rules.height) = (side, side);
        let end = play_with_no_time(rules, Greedy, 1, 1, 220);
        assert!(end.snake(1).is_alive(), "{:?} on a board of {side}", end.snake(1).death());
    }
}

#[test]
fn alone_it_fills_any_even_board_however_it_grows() {
    for (width, height, growth, apples, apple_chance) in
        [(6, 6, 1, 1, 0), (12, 10, 1, 1, 0), (8, 14, 3, 3, 0), (10, 10, 1, 1, 30), (6, 8, 7, 2, 0)]
    {
        let mut rules = Rules::SNAKES;
        (rules.width, rules.height, rules.growth) = (width, height, growth);
        (rules.apples, rules.apple_chance, rules.max_ticks) = (apples, apple_chance, 100_000);
        for seed in 0..4 {
            for end in [
                game(rules, &[Champion], seed, u32::MAX),
                play_with_no_time(rules, Greedy, 1, seed, u32::MAX),
            ] {
                assert_eq!(end.snake(1).body().len() as u32, width * height, "seed {seed}:\n{end}");
            }
        }
    }
}

#[test]
fn fills_the_board_in_under_half_the_ticks_of_a_fixed_cycle() {
    let mut rules = Rules::SNAKES;
    (rules.width, rules.height, rules.growth, rules.apples, rules.max_ticks) =
        (16, 16, 1, 1, 100_000);
    // On a fixed cycle, an apple is on average half of the free cells away.
    let fixed_cycle = 256 * 256 / 4;
    let ticks = game(rules, &[Champion], 1, u32::MAX).tick();
    assert!(ticks < fixed_cycle / 2, "{ticks}");
}

#[test]
fn alone_in_a_drawn_position_it_makes_no_detour() {
    let drawing = ". . * . . .
                   > > A . . .
                   . . . . . .
                   . . . . . .
                   . . . . . .
                   . . . . . .";
    assert_eq!(champion_move(Rules::SNAKES, drawing), North);
}

#[test]
fn wins_more_than_its_share_against_three_pathfinders_even_with_no_time_to_think() {
    let won = |&seed: &u64| {
        wins(&play_with_no_time(Rules::BATTLESNAKE, Pathfinder, 4, seed, u32::MAX), 1)
    };
    let won = (0..150).filter(won).count();
    // An equal would win a quarter.
    assert!(won >= 54, "won {won} of 150");
}

#[test]
fn in_a_crowd_it_eats_although_its_rivals_could_join_forces_later() {
    let drawing = ". . . . . . . . . . .
                   . . > C . . . . * . .
                   . . ^ < . . . . . . .
                   > v . . . D . . . . .
                   B < . . . ^ < < . . .
                   . . . . . * . ^ . . .
                   . . . . . . . . . . .
                   . . . . > v . . . . .
                   . . . . . v . . . . .
                   . . . . . A . . . . .
                   . . . . . * . . . . .
                   A: health 90
                   B: health 90
                   C: health 90
                   D: health 93";
    assert_eq!(champion_move(Rules::BATTLESNAKE, drawing), South);
}

#[test]
fn shuts_a_rival_in_against_the_wall_and_leaves_the_apple() {
    let drawing = "> > > > B . . . .
                   > > > > > A . . .
                   . . . . . * . . .
                   . . . . . . . . .
                   . . . . . . . . .
                   . . . . . . . . .
                   A: score 1";
    for rules in [Rules::SNAKES, Rules::BATTLESNAKE] {
        let pit = Pit::from_text(rules, drawing).unwrap();
        assert_eq!(answer(Champion, &pit, 0), North);
        assert!(wins(&play(Game::from_pit(pit, Seed(0)), &[Champion; 2], Seed(0), 2), 1));
    }
}

#[test]
fn takes_an_apple_in_a_dead_end_once_the_game_ends_there() {
    let drawing = "* . A . . . .
                   > > ^ . . . .
                   ^ . . . . . .
                   ^ . . . . . .
                   ^ . . . . . .
                   ^ < < . . . .";
    let mut rules = Rules::SNAKES;
    assert_eq!(champion_move(rules, drawing), East);
    rules.max_ticks = 2;
    assert_eq!(champion_move(rules, drawing), West);
}

#[test]
fn risks_a_head_on_for_an_apple_only_when_it_would_starve() {
    let drawing = ". . . . . . . . .
                   . . . . . . . . .
                   . > > A * B < < <
                   . . . . . . . . .
                   . . . . . . . . .";
    assert!([North, South].contains(&champion_move(Rules::BATTLESNAKE, drawing)));
    assert_eq!(champion_move(Rules::BATTLESNAKE, &format!("{drawing}\nA: health 1")), East);
}
