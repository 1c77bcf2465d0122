//! Properties that hold in every game.

use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use snake_shared::{Cause, Direction, Game, Layout, Pit, Rules, Seed, Turn};

use crate::{random_games::RandomGames, reference::ReferencePit};

#[test]
fn the_engine_agrees_with_the_reference_rules() {
    let mut seen = BTreeSet::new();
    for seed in 0..2000 {
        let mut games = RandomGames::new(seed);
        let mut game = games.game();
        let mut reference = ReferencePit::of(game.pit());
        while !game.pit().is_over() {
            let directions = games.directions(game.pit());
            let mut bare = game.pit().clone();
            reference.step(&directions);
            bare.step(&directions);
            assert_eq!(ReferencePit::of(&bare), reference, "seed {seed}, from {:?}", game.pit());
            game.step(&directions);
            let pit = game.pit();
            reference.apples = pit.apples().to_vec();
            assert_eq!(ReferencePit::of(pit), reference, "seed {seed}");
            assert_eq!(pit.is_over(), reference.is_over(), "seed {seed}, {pit:?}");
        }
        let pit = game.pit();
        let ranks: Vec<_> = pit.snakes().map(|snake| pit.rank(snake.id())).collect();
        assert_eq!(ranks, reference.ranks(), "seed {seed}");
        seen.extend(pit.snakes().filter_map(|snake| Some(snake.death()?.cause)));
    }
    assert_eq!(Vec::from_iter(seen), Cause::ALL, "the games must try every rule");
}

#[test]
fn apples_fall_only_on_free_cells_and_make_up_the_number() {
    for seed in 0..500 {
        for pair in RandomGames::new(seed).positions().windows(2) {
            let before = &pair[0];
            let pit = &pair[1];
            let rules = pair[1].rules();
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
        let mut games = RandomGames::new(seed);
        let mut pit = games.game().pit().clone();
        let mut order: Vec<_> = (1..=pit.snakes().len()).collect();
        order.shuffle(&mut games.0);
        let shuffle = |pit: &Pit| {
            let mut snakes: Vec<_> = order.iter().map(|&id| pit.snake(id).state()).collect();
            for death in snakes.iter_mut().filter_map(|snake| snake.death.as_mut()) {
                death.by = death.by.map(|by| order.iter().position(|&id| id == by).unwrap() + 1);
            }
            Pit::new(*pit.rules(), pit.tick(), &snakes, pit.apples()).unwrap()
        };
        let mut shuffled = shuffle(&pit);
        while !pit.is_over() {
            let directions = games.directions(&pit);
            pit.step(&directions);
            shuffled.step(&order.iter().map(|id| directions[id - 1]).collect::<Vec<_>>());
            assert_eq!(shuffled, shuffle(&pit), "seed {seed}");
        }
        assert!(shuffled.is_over(), "seed {seed}");
        assert!((1..).zip(&order).all(|(new, &old)| shuffled.rank(new) == pit.rank(old)));
    }
}

#[test]
fn a_seed_repeats_a_game_and_another_seed_does_not() {
    for seed in 0..100 {
        assert_eq!(
            RandomGames::new(seed).positions(),
            RandomGames::new(seed).positions(),
            "seed {seed}"
        );
    }
    let apples = |seed| Game::new(Rules::default(), 2, Seed(seed)).unwrap().pit().apples().to_vec();
    assert!((0..50).map(apples).collect::<BTreeSet<_>>().len() > 45);
}

#[test]
fn stepping_and_copying_allocate_nothing() {
    let mut rules = Rules::default();
    rules.growth = 0;
    rules.apples = 400;
    let mut game = Game::new(rules, 4, Seed(7)).unwrap();
    let mut copy = game.pit().clone();
    let mut directions = [Direction::North; 4];
    let mut tick = |game: &mut Game| {
        for snake in game.pit().snakes() {
            let turn = if game.pit().tick() % 4 == 3 { Turn::Right } else { Turn::Straight };
            directions[snake.id() - 1] = snake.heading().turned(turn);
        }
        copy.clone_from(game.pit());
        copy.step(&directions);
        game.step(&directions);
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
