//! What holds in every game.

use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use snake_shared::{Cause, Direction, Game, Layout, Pit, Rules, Seed, Turn};

use crate::{plain::Plain, wandering::Wanderer};

#[test]
fn the_engine_agrees_with_the_plain_rules() {
    let mut seen = BTreeSet::new();
    for seed in 0..2000 {
        let mut wanderer = Wanderer::new(seed);
        let mut game = wanderer.game();
        let mut plain = Plain::of(game.pit());
        while !game.pit().is_over() {
            let (headings, mut bare) = (wanderer.headings(game.pit()), game.pit().clone());
            plain.step(&headings);
            bare.step(&headings);
            assert_eq!(Plain::of(&bare), plain, "seed {seed}, from {:?}", game.pit());
            game.step(&headings);
            let pit = game.pit();
            plain.apples = pit.apples().to_vec();
            assert_eq!(Plain::of(pit), plain, "seed {seed}");
            assert_eq!(pit.is_over(), plain.is_over(), "seed {seed}, {pit:?}");
        }
        let pit = game.pit();
        let ranks: Vec<_> = pit.snakes().map(|snake| pit.rank(snake.id())).collect();
        assert_eq!(ranks, plain.ranks(), "seed {seed}");
        seen.extend(pit.snakes().filter_map(|snake| Some(snake.death()?.cause)));
    }
    assert_eq!(Vec::from_iter(seen), Cause::ALL, "the games must try every rule");
}

#[test]
fn apples_fall_only_on_free_cells_and_make_up_the_number() {
    for seed in 0..500 {
        for pair in Wanderer::new(seed).positions().windows(2) {
            let (before, pit, rules) = (&pair[0], &pair[1], pair[1].rules());
            let covered: usize = pit.snakes().map(|snake| snake.body().len()).sum();
            let free = (rules.width * rules.height) as usize - covered;
            assert!(pit.apples().iter().all(|&a| pit.has_apple(a) && pit.snake_at(a).is_none()));
            assert!(pit.apples().len() <= (before.apples().len() + 1).max(rules.apples as usize));
            if rules.layout == Layout::Spread {
                assert!(pit.apples().len() >= free.min(rules.apples as usize), "seed {seed}");
            }
        }
    }
}

#[test]
fn the_order_of_snakes_never_matters() {
    for seed in 0..500 {
        let mut wanderer = Wanderer::new(seed);
        let mut pit = wanderer.game().pit().clone();
        let mut order: Vec<_> = (1..=pit.snakes().len()).collect();
        order.shuffle(&mut wanderer.0);
        let shuffle = |pit: &Pit| {
            let mut snakes: Vec<_> = order.iter().map(|&id| pit.snake(id).state()).collect();
            for death in snakes.iter_mut().filter_map(|snake| snake.death.as_mut()) {
                death.by = death.by.map(|by| order.iter().position(|&id| id == by).unwrap() + 1);
            }
            Pit::new(*pit.rules(), pit.tick(), &snakes, pit.apples()).unwrap()
        };
        let mut shuffled = shuffle(&pit);
        while !pit.is_over() {
            let headings = wanderer.headings(&pit);
            pit.step(&headings);
            shuffled.step(&order.iter().map(|id| headings[id - 1]).collect::<Vec<_>>());
            assert_eq!(shuffled, shuffle(&pit), "seed {seed}");
        }
        assert!(shuffled.is_over(), "seed {seed}");
        assert!((1..).zip(&order).all(|(new, &old)| shuffled.rank(new) == pit.rank(old)));
    }
}

#[test]
fn a_seed_repeats_a_game_and_another_seed_does_not() {
    for seed in 0..100 {
        assert_eq!(Wanderer::new(seed).positions(), Wanderer::new(seed).positions(), "seed {seed}");
    }
    let apples = |seed| Game::new(Rules::default(), 2, Seed(seed)).unwrap().pit().apples().to_vec();
    assert!((0..50).map(apples).collect::<BTreeSet<_>>().len() > 45);
}

#[test]
fn stepping_and_copying_allocate_nothing() {
    let mut rules = Rules::default();
    (rules.growth, rules.apples) = (0, 400);
    let mut game = Game::new(rules, 4, Seed(7)).unwrap();
    let (mut copy, mut headings) = (game.pit().clone(), [Direction::North; 4]);
    let mut tick = |game: &mut Game| {
        for snake in game.pit().snakes() {
            let turn = if game.pit().tick() % 4 == 3 { Turn::Right } else { Turn::Straight };
            headings[snake.id() - 1] = snake.heading().turned(turn);
        }
        copy.clone_from(game.pit());
        copy.step(&headings);
        game.step(&headings);
    };
    let eaten = |game: &Game| game.pit().snakes().map(|snake| snake.score()).sum::<u32>();
    while eaten(&game) == 0 {
        tick(&mut game);
    }
    let before = eaten(&game);
    let allocations = allocation_counter::measure(|| (0..1000).for_each(|_| tick(&mut game)));
    assert_eq!(allocations.count_total, 0);
    assert!(eaten(&game) > before && game.pit().living().count() == 4);
}
