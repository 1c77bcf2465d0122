use snake_client::{Cause, Game, Rules, Seed, Winner, in_process::InProcessPlayer};

use super::*;
use crate::Strategy;

/// Pathfinders play, but snake 1 takes any barrier that it finds.
#[test]
fn a_route_is_never_cut_and_a_closed_barrier_without_risk_always_holds() {
    let mut rules = Rules::SNAKES;
    (rules.width, rules.height, rules.max_ticks) = (18, 13, 500);
    let mut held_to_the_end = 0;
    for seed in 0..200 {
        let snakes = 2 + seed as usize % 2;
        let mut game = Game::new(rules, snakes, Seed(seed)).unwrap();
        let seat = |id| InProcessPlayer::in_pit(Strategy::Pathfinder.player(), game.pit(), id, 0);
        let mut seats: Vec<_> = (1..=snakes).map(seat).collect();
        let mut barrier = Barrier::default();
        let mut scores_when_sealed = None;
        while !game.pit().is_over() && game.pit().snake(1).is_alive() {
            let (pit, own) = (game.pit(), game.pit().snake(1));
            let mut directions: Vec<_> =
                seats.iter_mut().map(|it| it.direction(pit, None)).collect();
            let scores: Vec<_> = pit.snakes().map(Snake::score).collect();
            let choice = barrier.choose(pit, own, Budget::of_work(500));
            let is_on_route = choice.is_some();
            if let Some((direction, risk)) = choice {
                let cell = own.head().unwrap().step(direction);
                assert!(pit.is_safe(cell) && !pit.has_apple(cell), "seed {seed}:\n{pit}");
                directions[0] = direction;
                let is_closed = barrier.route().all(|cell| pit.snake_at(cell) == Some(1));
                if is_closed && risk == 0.0 {
                    scores_when_sealed.get_or_insert(scores.clone());
                }
            }
            if let Some(sealed) = &scores_when_sealed {
                let still_leads = scores[1..].iter().all(|&score| score < scores[0]);
                assert!(scores[0] == sealed[0] && still_leads, "seed {seed}:\n{pit}");
            }
            game.step(&directions);
            if let Some(death) = game.pit().snake(1).death().filter(|_| is_on_route) {
                let wins_duel = snakes == 2 && game.pit().rank(1) == 1;
                assert!(wins_duel || death.cause == Cause::HeadOn && snakes > 2, "seed {seed}");
            }
        }
        held_to_the_end += usize::from(scores_when_sealed.is_some() && game.pit().tick() == 500);
    }
    assert!(held_to_the_end >= 3, "only {held_to_the_end} games had a barrier to check");
}

#[test]
fn is_used_only_where_circling_can_win() {
    let drawing = |facts: &str| {
        format!(
            ". . . . A . . . . *
             . . . . ^ . . . . .
             . B . . ^ . . . . .
             . ^ . . ^ . . . . *
             . ^ . . ^ . . . . .
             . . . . ^ . . . . *
             {facts}"
        )
    };
    let choice = |facts, change: fn(&mut Rules)| {
        let mut rules = Rules::SNAKES;
        change(&mut rules);
        let pit = Pit::from_text(rules, &drawing(facts)).unwrap();
        Barrier::default().choose(&pit, pit.snake(1), Budget::of_work(500))
    };
    let leading = "A: growth 6, score 1";
    assert_eq!(choice(leading, |_| {}), Some((Direction::East, 0.0)));
    assert_eq!(choice("A: growth 6", |_| {}), None);
    assert_eq!(choice("A: growth 7, score 1", |_| {}), None);
    assert_eq!(choice("A: growth 2, score 1", |_| {}), None);
    assert_eq!(choice(leading, |rules| rules.health = 100), None);
    assert_eq!(choice(leading, |rules| rules.apple_chance = 1), None);
    assert_eq!(choice(leading, |rules| rules.winner = Winner::Survival), None);
    assert_eq!(choice(leading, |rules| rules.max_ticks = MAX_TICKS_LEFT + 1), None);
}

#[test]
fn is_given_up_when_a_trapped_rival_would_meet_it_head_on_unless_that_wins() {
    let choice = |below_b: &str, last_row: &str| {
        let drawing = format!(
            ". > B v A . . *
             {below_b} v ^ . . .
             . . . v ^ . . .
             . . . v ^ . . *
             . . . v ^ . . .
             {last_row} > ^ . . *
             A: score 1
             B: growth 4"
        );
        let pit = Pit::from_text(Rules::SNAKES, &drawing).unwrap();
        Barrier::default().choose(&pit, pit.snake(1), Budget::of_work(500))
    };
    let (trapped, free) = (". ^ <", ". ^ .");
    let (crowd, duel) = ("> C .", ". . .");
    assert_eq!(choice(trapped, crowd), None);
    assert_eq!(choice(free, crowd), Some((Direction::West, 0.0)));
    assert_eq!(choice(trapped, duel), Some((Direction::West, 0.0)));
}
