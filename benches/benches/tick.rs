//! A whole tick with no sockets, and the snapshot's two encodings.

mod short_criterion;

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use snake_benches::{instant_player::InstantPlayer, rings::Rings};
use snake_server::{
    game::{GameSetup, Timing},
    play::{GamePlan, Player, play_game},
};
use snake_shared::{
    GameId, Rules, Seed,
    wire::{Encoding, Reader, ServerMessage, encode_snapshot},
};

const ENCODINGS: [(&str, Encoding); 2] = [("binary", Encoding::Binary), ("json", Encoding::Json)];
/// Long enough for a game's start and end to cost little beside its ticks.
const TICKS_PER_GAME: u32 = 5_000;

fn whole_tick(criterion: &mut Criterion) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let mut group = criterion.benchmark_group("tick");
    for (snakes, (name, encoding)) in [4, 8, 64].into_iter().flat_map(|n| ENCODINGS.map(|e| (n, e)))
    {
        let connect = |_| runtime.block_on(InstantPlayer::connect(encoding));
        let players: Vec<_> = (0..snakes).map(connect).collect();
        group.bench_function(format!("{snakes} players, {name}"), |bencher| {
            bencher.iter_custom(|ticks| {
                let games = ticks.div_ceil(TICKS_PER_GAME.into());
                let elapsed: Duration = (0..games).map(|_| runtime.block_on(play(&players))).sum();
                elapsed.mul_f64(ticks as f64 / (games * u64::from(TICKS_PER_GAME)) as f64)
            });
        });
    }
}

/// Times one game in lockstep, and checks that every snake lived and was sent every tick.
async fn play(players: &[InstantPlayer]) -> Duration {
    let mut rules = Rules::default();
    (rules.width, rules.height, rules.apples) = (80, 80, 0);
    (rules.start_length, rules.max_ticks) = (7, TICKS_PER_GAME);
    let setup = GameSetup { id: GameId(1), seed: Seed(1), rules, timing: Timing::headless(60_000) };
    let plan = GamePlan::new(setup, players.iter().map(|it| Player::Seat(it.seat())).collect());
    let began = Instant::now();
    let outcome = play_game(plan).await.unwrap().outcome;
    let elapsed = began.elapsed();
    assert!(outcome.results.iter().all(|it| it.death.is_none() && it.late == 0), "{outcome:?}");
    assert!(players.iter().all(|player| player.take_messages() > TICKS_PER_GAME.into()));
    elapsed
}

fn snapshots(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("snapshot");
    for (snakes, length) in [(4, 30), (64, 500)] {
        let pit = Rings::winding(snakes, if length > 30 { 32 } else { 16 }, length).pit;
        for (name, encoding) in ENCODINGS {
            let mut bytes = Vec::new();
            let encode = |bytes: &mut Vec<u8>| {
                bytes.clear();
                encode_snapshot(GameId(1), black_box(&pit), Some(100), encoding, bytes);
            };
            let decode = |reader: &mut Reader| match ServerMessage::decode(
                reader.next_frame().unwrap().unwrap(),
            ) {
                Ok(Some(ServerMessage::Snapshot(read))) => read.to_pit(*pit.rules()).unwrap(),
                other => panic!("{other:?}"),
            };
            let arrived = |bytes: &[u8]| {
                let mut reader = Reader::of_server(encoding);
                reader.push(bytes);
                reader
            };
            encode(&mut bytes);
            assert_eq!(decode(&mut arrived(&bytes)), pit);
            let title = format!("{snakes} snakes of {length}, {name}, {} bytes", bytes.len());
            group.bench_function(format!("encode {title}"), |b| b.iter(|| encode(&mut bytes)));
            group.bench_function(format!("decode {title}"), |bencher| {
                bencher.iter_batched_ref(|| arrived(&bytes), decode, BatchSize::LargeInput);
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = short_criterion::short_criterion();
    targets = whole_tick, snapshots
}
criterion_main!(benches);
