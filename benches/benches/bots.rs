//! How long each built-in bot takes to decide, and how fast the champion searches.

use std::{hint::black_box, time::Duration};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use snake_bot::{Strategy, internal};
use snake_client::{Direction, Game, Pit, Rules, Seed, in_process::InProcessPlayer};

const POSITIONS_PER_SEARCH: u64 = 50_000;
const TICKS_BETWEEN_SEARCHES: usize = 20;

/// Every position of a duel between two pathfinders in which both still live.
fn duel(rules: Rules, seed: Seed) -> Vec<Pit> {
    let mut game = Game::new(rules, 2, seed).unwrap();
    let player = || Strategy::Pathfinder.player();
    let mut seats =
        [1, 2].map(|id| InProcessPlayer::in_pit(player(), game.pit(), id, seed.bot_seed(id)));
    let mut pits = Vec::new();
    while !game.pit().is_over() && game.pit().living().count() == 2 {
        pits.push(game.pit().clone());
        let directions = seats.each_mut().map(|seat| seat.direction(game.pit(), None));
        game.step(&directions);
    }
    pits
}

/// Snake 1 must take a safe direction whenever it has one.
fn assert_safe(pit: &Pit, direction: Direction) {
    let is_safe = |direction| pit.is_safe(pit.snake(1).head().unwrap().step(direction));
    assert!(
        is_safe(direction) || !Direction::ALL.into_iter().any(is_safe),
        "{direction} in\n{pit}"
    );
}

/// One iteration is every tick of three duels, so the rate is of decisions.
fn decisions(criterion: &mut Criterion) {
    let duels = [1, 2, 3].map(|seed| duel(Rules::SNAKES, Seed(seed)));
    let mut group = criterion.benchmark_group("decision");
    group.throughput(Throughput::Elements(duels.iter().flatten().count() as u64));
    for &bot in Strategy::ALL {
        group.bench_function(bot.name(), |bencher| {
            bencher.iter(|| {
                for pits in &duels {
                    let mut seat = InProcessPlayer::in_pit(bot.player(), &pits[0], 1, 0);
                    pits.iter()
                        .for_each(|pit| assert_safe(pit, seat.direction(black_box(pit), None)));
                }
            });
        });
    }
    group.finish();
}

/// One iteration searches positions from all through a duel, so the rate is of positions searched.
fn searches(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("champion_search");
    for (name, rules) in [("battlesnake", Rules::BATTLESNAKE), ("snakes", Rules::SNAKES)] {
        let pits: Vec<_> =
            duel(rules, Seed(1)).into_iter().step_by(TICKS_BETWEEN_SEARCHES).collect();
        let search = || internal::search(black_box(&pits), POSITIONS_PER_SEARCH);
        let (directions, positions) = search();
        pits.iter().zip(&directions).for_each(|(pit, &direction)| assert_safe(pit, direction));
        group.throughput(Throughput::Elements(positions));
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(search(), (directions.clone(), positions)))
        });
    }
    group.finish();
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(3));
    targets = decisions, searches
}
criterion_main!(benches);
