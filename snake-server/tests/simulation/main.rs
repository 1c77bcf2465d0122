//! The real lobby, referee and contests on a virtual clock, with clients that delay, drop, resume,
//! repeat and send nonsense. Everything follows from a seed.
//!
//! `SNAKE_SEEDS=500..600` chooses the seeds, and a failure names its own.

mod client;
mod client_log;
mod connection;
mod invariants;
mod scenario;

use std::{collections::BTreeMap, ops::Range, panic::catch_unwind};

use snake_shared::wire::ErrorCode;

use self::{invariants::Coverage, scenario::History};

fn seeds() -> Range<u64> {
    let seeds = std::env::var("SNAKE_SEEDS").unwrap_or("0..300".into());
    let (from, to) = seeds.split_once("..").expect("SNAKE_SEEDS is FROM..TO");
    from.parse().unwrap()..to.parse().unwrap()
}

fn simulate(seed: u64) -> History {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().start_paused(true).build().unwrap().block_on(scenario::run(seed))
}

#[test]
fn whatever_clients_do_the_invariants_hold() {
    let (mut total, mut errors) = (Coverage::default(), BTreeMap::<String, u64>::new());
    for seed in seeds() {
        let Ok((history, coverage)) = catch_unwind(|| {
            let history = simulate(seed);
            let coverage =
                invariants::check(&history).unwrap_or_else(|violation| panic!("{violation}"));
            (history, coverage)
        }) else {
            panic!("seed {seed} fails: repeat it with SNAKE_SEEDS={seed}..{}", seed + 1);
        };
        total.add(coverage);
        history.log.errors().for_each(|code| *errors.entry(code.name()).or_default() += 1);
    }
    println!("{total:?}\n{errors:?}");
    if seeds().count() >= 100 {
        assert!(total.is_varied(), "the clients must try everything");
        for code in [ErrorCode::BadMessage, ErrorCode::Replaced, ErrorCode::TooFast] {
            assert!(errors.contains_key(&code.name()), "{code:?} never came up");
        }
    }
}

#[test]
fn a_seed_repeats_a_simulation() {
    let results = |seed| {
        let games = simulate(seed).games.into_iter();
        games.map(|replay| replay.outcome().clone()).collect::<Vec<_>>()
    };
    for seed in 0..8 {
        assert_eq!(results(seed), results(seed), "seed {seed}");
    }
}

#[test]
fn the_checks_notice_each_broken_invariant() {
    type Corruption = fn(&mut History);
    let corruptions: [(Corruption, &str); 4] = [
        (|it| it.log.turns.iter_mut().for_each(|turn| turn.sender.push('?')), "nobody chose"),
        (|it| it.log.turns.iter_mut().for_each(|turn| turn.ticks.clear()), "nobody chose"),
        (|it| it.games.push(it.games[0].clone()), "stored twice"),
        (|it| it.games.clear(), "never stored"),
    ];
    for (corrupt, expected) in corruptions {
        let mut history = simulate(0);
        corrupt(&mut history);
        let violation = invariants::check(&history).unwrap_err();
        assert!(violation.contains(expected), "{violation}");
    }
}
