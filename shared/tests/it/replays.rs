//! The `.replay` format.

use snake_shared::{
    Game, GameId, Outcome, Pit, Rules, Seed, Turn,
    replay::{Recorder, Replay, ReplayError},
    wire::Pace,
};

use crate::random_games::RandomGames;

/// A duel in format version 1. It must open in every later release.
const VERSION_1: &[u8] = include_bytes!("version-1.replay");

struct Recording {
    positions: Vec<Pit>,
    outcome: Outcome,
    recorder: Recorder,
}

fn record(mut game: Game, mut steer: impl FnMut(&mut Game)) -> Recording {
    let mut recorder = Recorder::new(&game);
    let mut positions = vec![game.pit().clone()];
    while !game.pit().is_over() {
        steer(&mut game);
        recorder.record(&game);
        positions.push(game.pit().clone());
    }
    let names = game.pit().snakes().map(|snake| format!("{:🐍<24}", snake.id())).collect();
    let outcome = Outcome::of(GameId(u64::MAX), Seed(u64::MAX), game.pit(), names);
    Recording { positions, outcome, recorder }
}

fn record_random_game(seed: u64) -> Recording {
    let mut games = RandomGames::new(seed);
    record(games.game(), |game| game.step(&games.directions(game.pit())))
}

#[test]
fn a_replay_gives_back_every_position_and_the_result() {
    for seed in 0..300 {
        let Recording { positions, mut outcome, recorder } = record_random_game(seed);
        outcome.results[0].late = 7;
        outcome.results[0].fault = Some("crashed".into());
        let replay = Replay::from_bytes(&recorder.finish(Pace::Lockstep, 500, &outcome)).unwrap();
        assert_eq!((replay.outcome(), replay.start().tick_ms), (&outcome, 500), "seed {seed}");
        let mut playback = replay.play();
        for (tick, pit) in positions.iter().enumerate() {
            assert_eq!(playback.pit(), pit, "seed {seed}");
            assert_eq!(playback.advance(), Ok(tick + 1 < positions.len()));
        }
        assert_eq!(replay.verify().as_ref(), Ok(playback.pit()));
    }
}

#[test]
fn four_snakes_take_at_most_four_bytes_a_tick_and_a_kibibyte() {
    // An apple falls on every tick of the largest board, and every name and fault is the longest.
    let mut rules = Rules::default();
    rules.width = 256;
    rules.height = 256;
    rules.growth = 0;
    rules.apple_chance = 100;
    rules.max_ticks = 600;
    let circle = |game: &mut Game| {
        let turned = game.pit().snakes().map(|snake| snake.heading().turned(Turn::Left));
        game.step(&turned.collect::<Vec<_>>());
    };
    let Recording { mut outcome, recorder, .. } =
        record(Game::new(rules, 4, Seed(1)).unwrap(), circle);
    outcome.results.iter_mut().for_each(|placing| placing.fault = Some("x".repeat(100)));
    let bytes = recorder.finish(Pace::Fixed, 100, &outcome).len();
    assert!(outcome.ticks == 600 && bytes <= 4 * 600 + 1024, "{bytes}");
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    for length in 0..VERSION_1.len() {
        assert!(Replay::read(&VERSION_1[..length]).is_err(), "cut at {length}");
    }
    for bit in 0..8 * VERSION_1.len() {
        let mut damaged = VERSION_1.to_vec();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(Replay::from_bytes(&damaged).is_err(), "bit {bit}");
    }
}

#[test]
fn a_later_version_is_refused_by_name() {
    let mut later = VERSION_1.to_vec();
    later[8] = 2;
    assert_eq!(Replay::from_bytes(&later).unwrap_err(), ReplayError::FromTheFuture(2));
}

#[test]
fn an_endless_stream_of_something_else_is_refused_at_once() {
    assert_eq!(Replay::read(std::io::repeat(0)).unwrap_err(), ReplayError::NotAReplay);
}

#[test]
fn a_result_that_the_moves_do_not_give_fails_to_verify() {
    let forgeries: [fn(&mut Outcome); 2] =
        [|outcome| outcome.results[0].score += 1, |outcome| outcome.ticks -= 1];
    for forge in forgeries {
        let Recording { mut outcome, recorder, .. } = record_random_game(1);
        forge(&mut outcome);
        let replay = Replay::from_bytes(&recorder.finish(Pace::Fixed, 100, &outcome)).unwrap();
        assert!(matches!(replay.verify(), Err(ReplayError::Mismatch(_))));
    }
}

#[test]
fn version_1_still_opens() {
    let replay = Replay::from_bytes(VERSION_1).unwrap();
    let pit = replay.verify().unwrap();
    let results = replay.outcome().results.iter().map(|r| (r.name.as_str(), r.rank, r.score));
    assert_eq!((pit.tick(), Vec::from_iter(results)), (96, vec![("Ada", 1, 14), ("greedy", 2, 8)]));
}

#[test]
fn each_tick_has_the_directions_that_lead_to_the_next_position() {
    for seed in 0..50 {
        let Recording { positions, outcome, recorder } = record_random_game(seed);
        let replay = Replay::from_bytes(&recorder.finish(Pace::Lockstep, 0, &outcome)).unwrap();
        let ticks: Vec<_> = replay.ticks().map(Result::unwrap).collect();
        assert_eq!(ticks.len() + 1, positions.len(), "seed {seed}");
        let snakes = |pit: &Pit| pit.snakes().map(|snake| snake.state()).collect::<Vec<_>>();
        for ((mut pit, directions), pair) in ticks.into_iter().zip(positions.windows(2)) {
            assert_eq!(pit, pair[0], "seed {seed}");
            pit.step(&directions);
            assert_eq!(snakes(&pit), snakes(&pair[1]), "seed {seed}");
        }
    }
}
