//! One step of the rules, beside the crate battlesnake-game-types.

mod short_criterion;

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use battlesnake_game_types::{
    compact_representation::StandardCellBoard4Snakes11x11 as PeerBoard,
    types::{
        HeadGettableGame, HealthGettableGame, Move, SimulableGame, SimulatorInstruments, SnakeId,
        build_snake_id_map,
    },
};
use criterion::{Bencher, Criterion, criterion_group, criterion_main};
use serde_json::json;
use snake_benches::rings::Rings;
use snake_bot::Strategy;
use snake_client::in_process::InProcessPlayer;
use snake_shared::{Direction, Game, Pit, Rules, Seed};

/// Snakes starve after 100 ticks, so both engines start again after this many laps of 8.
const LAPS_PER_ROUND: usize = 12;

/// A pit, and the moves that were made from it.
type Position = (Pit, Vec<Direction>);

/// Runs `steps_in_a_round` steps at a time, and reports the time for `iterations` of them.
fn in_rounds(bencher: &mut Bencher<'_>, steps_per_round: usize, mut round: impl FnMut()) {
    bencher.iter_custom(|iterations| {
        let (rounds, began) = (iterations.div_ceil(steps_per_round as u64), Instant::now());
        (0..rounds).for_each(|_| round());
        began.elapsed().mul_f64(iterations as f64 / (rounds * steps_per_round as u64) as f64)
    });
}

fn ours(bencher: &mut Bencher<'_>, rings: &Rings) {
    let (mut pit, ticks) = (rings.pit.clone(), LAPS_PER_ROUND * rings.lap.len());
    in_rounds(bencher, ticks, || {
        pit.clone_from(&rings.pit);
        for _ in 0..LAPS_PER_ROUND {
            rings.lap.iter().for_each(|directions| black_box(&mut pit).step(directions));
        }
    });
    rings.assert_back_at_start(&pit);
}

fn peer(bencher: &mut Bencher<'_>, rings: &Rings) {
    #[derive(Debug)]
    struct NoInstruments;

    impl SimulatorInstruments for NoInstruments {
        fn observe_simulation(&self, _: Duration) {}
    }

    // Its y grows upwards, so this is our game in a mirror.
    let direction =
        |direction: Direction| [Move::Down, Move::Right, Move::Up, Move::Left][direction as usize];
    let ids = [0, 1, 2, 3].map(SnakeId);
    let lap = rings.lap.iter().map(|directions| ids.map(|id| (id, [direction(directions[0])])));
    let (lap, start): (Vec<_>, _) = (lap.collect(), peer_board(&rings.pit));
    let mut board = start;
    in_rounds(bencher, LAPS_PER_ROUND * lap.len(), || {
        board = start;
        for moves in lap.iter().cycle().take(LAPS_PER_ROUND * lap.len()) {
            let next =
                black_box(&board).simulate_with_moves(&NoInstruments, *moves).next().unwrap().1;
            board = next;
        }
    });
    for id in &ids {
        assert_eq!(board.get_head_as_position(id), start.get_head_as_position(id));
        assert_eq!(board.get_health(id), 4);
    }
}

fn peer_board(pit: &Pit) -> PeerBoard {
    let snakes = pit.snakes().map(|snake| {
        let body: Vec<_> = snake.body().map(|cell| json!({"x": cell.x, "y": cell.y})).collect();
        json!({"id": snake.id().to_string(), "name": "", "head": body[0], "body": body, "health": 100})
    });
    let snakes: Vec<_> = snakes.collect();
    let game = json!({
        "game": {"id": "", "ruleset": {"name": "standard", "version": ""}, "timeout": 500},
        "board": {"width": 11, "height": 11, "food": [], "hazards": [], "snakes": snakes},
        "you": snakes[0],
        "turn": 0,
    });
    let game = serde_json::from_value(game).unwrap();
    let ids = build_snake_id_map(&game);
    PeerBoard::convert_from_game(game, &ids).unwrap()
}

/// Every position of 100 games between two pathfinders and two greedy bots. Also the apples eaten
/// and the deaths in all.
fn real_games() -> (Vec<Position>, (u32, usize)) {
    let (mut positions, mut apples, mut deaths) = (Vec::new(), 0, 0);
    for seed in (0..100).map(Seed) {
        let mut game = Game::new(Rules::BATTLESNAKE, 4, seed).unwrap();
        let mut seats = [1, 2, 3, 4].map(|id| {
            let bot = if id <= 2 { Strategy::Pathfinder } else { Strategy::Greedy };
            InProcessPlayer::in_pit(bot.player(), game.pit(), id, seed.bot_seed(id))
        });
        while !game.pit().is_over() {
            let directions = seats.each_mut().map(|seat| seat.direction(game.pit(), None));
            positions.push((game.pit().clone(), directions.into()));
            game.step(&directions);
        }
        apples += total_score(game.pit());
        deaths += 4 - game.pit().living().count();
    }
    (positions, (apples, deaths))
}

fn total_score(pit: &Pit) -> u32 {
    pit.snakes().map(|snake| snake.score()).sum()
}

fn real_positions(bencher: &mut Bencher<'_>, positions: &[Position]) {
    let mut pit = positions[0].0.clone();
    in_rounds(bencher, positions.len(), || {
        for (position, directions) in positions {
            pit.clone_from(position);
            black_box(&mut pit).step(directions);
        }
    });
}

/// The apples eaten and the deaths in one step from each position.
fn events(positions: &[Position]) -> (u32, usize) {
    positions.iter().fold((0, 0), |(apples, deaths), (before, directions)| {
        let mut after = before.clone();
        after.step(directions);
        let died = before.living().count() - after.living().count();
        (apples + total_score(&after) - total_score(before), deaths + died)
    })
}

fn step(criterion: &mut Criterion) {
    let (mut group, classic) = (criterion.benchmark_group("step"), Rings::classic());
    group.bench_function("ring", |bencher| ours(bencher, &classic));
    group.bench_function("ring in battlesnake-game-types", |bencher| peer(bencher, &classic));
    group.bench_function("ring, copying the pit first", |bencher| {
        let mut pit = classic.pit.clone();
        bencher.iter(|| {
            pit.clone_from(black_box(&classic.pit));
            pit.step(&classic.lap[0]);
        });
        assert_eq!((pit.tick(), pit.living().count()), (1, 4));
    });
    let (positions, (apples, deaths)) = real_games();
    assert_eq!(events(&positions), (apples, deaths));
    println!("Real games: {} positions, {apples} apples eaten, {deaths} deaths", positions.len());
    group.bench_function("real games, copying the pit first", |b| real_positions(b, &positions));
    for snakes in [4, 16, 64] {
        for length in [10, 1000] {
            let rings = Rings::winding(snakes, 32, length);
            group.bench_function(format!("{snakes} snakes of {length}"), |b| ours(b, &rings));
        }
    }
}

criterion_group! {
    name = benches;
    config = short_criterion::short_criterion();
    targets = step
}
criterion_main!(benches);
