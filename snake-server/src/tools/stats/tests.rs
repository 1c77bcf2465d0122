use std::{cmp::Ordering, collections::HashMap};

use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng};

use super::{elo::*, *};

/// Two bots whose true difference is known.
#[derive(Clone, Copy, Debug)]
struct Rivals {
    elo: f64,
    /// The share of seeds on which the better seat wins, whoever is in it.
    seat_decides: f64,
    /// The share of the other games that are drawn.
    draws: f64,
}

impl Rivals {
    fn play(self, pairs: &mut Pairs, random: &mut ChaCha12Rng) {
        if random.random_bool(self.seat_decides) {
            return pairs.add([Ordering::Greater, Ordering::Less]);
        }
        let edge = (score_of(self.elo) - 0.5) / (1.0 - self.seat_decides) / (1.0 - self.draws);
        pairs.add([(); 2].map(|()| match random.random_bool(self.draws) {
            true => Ordering::Equal,
            false if random.random_bool(0.5 + edge) => Ordering::Greater,
            false => Ordering::Less,
        }));
    }
}

#[test]
fn the_interval_covers_the_true_difference_95_times_in_100() {
    const MATCHES: usize = 1_000;
    let mut random = ChaCha12Rng::seed_from_u64(1);
    let mut intervals = HashMap::new();
    for (elo, seat_decides, draws, seeds) in [
        (0.0, 0.0, 0.0, 10),
        (0.0, 0.8, 0.0, 100),
        (30.0, 0.5, 0.3, 50),
        (-100.0, 0.0, 0.2, 25),
        (400.0, 0.0, 0.0, 50),
    ] {
        let rivals = Rivals { elo, seat_decides, draws };
        let covers = |_: &usize| {
            let mut pairs = Pairs::default();
            (0..seeds).for_each(|_| rivals.play(&mut pairs, &mut random));
            let interval = intervals.entry(pairs.0).or_insert_with(|| pairs.elo().unwrap());
            (interval.low..=interval.high).contains(&elo)
        };
        let covered = (0..MATCHES).filter(covers).count();
        // An interval that ignored the pairing would cover every time where the seat decides.
        assert!((930..=980).contains(&covered), "{rivals:?}: {covered} of {MATCHES}");
    }
}

#[test]
fn the_sprt_errs_at_most_5_times_in_100_each_way() {
    const MATCHES: usize = 600;
    let sprt = Sprt { elo: 80.0 };
    let mut random = ChaCha12Rng::seed_from_u64(2);
    let mut conclusions = HashMap::new();
    for (seat_decides, draws) in [(0.0, 0.0), (0.4, 0.2)] {
        for (elo, wrong) in [(0.0, Conclusion::Better), (sprt.elo, Conclusion::NoBetter)] {
            let rivals = Rivals { elo, seat_decides, draws };
            let errs = |_: &usize| {
                let mut pairs = Pairs::default();
                loop {
                    rivals.play(&mut pairs, &mut random);
                    match *conclusions.entry(pairs.0).or_insert_with(|| sprt.conclusion(&pairs)) {
                        Conclusion::Undecided => {}
                        conclusion => return conclusion == wrong,
                    }
                }
            };
            // 30 are allowed on average, and 40 is two standard deviations more. None at all
            // would mean a test that plays far longer than it needs to.
            let errors = (0..MATCHES).filter(errs).count();
            assert!((3..=40).contains(&errors), "{rivals:?}: {errors} of {MATCHES}");
        }
    }
}

#[test]
fn pairs_that_are_only_won_or_lost_give_wilsons_interval() {
    // Wilson's interval for 81 of 263 is 0.2553 to 0.3662.
    let elo = Pairs([182, 0, 0, 0, 81]).elo().unwrap();
    assert!((score_of(elo.low) - 0.2553).abs() < 1e-4, "{elo:?}");
    assert!((score_of(elo.high) - 0.3662).abs() < 1e-4, "{elo:?}");
}

#[test]
fn three_wins_in_four_is_191_elo() {
    assert_eq!(Pairs([0, 0, 5, 0, 5]).elo().unwrap().difference.round(), 191.0);
    assert_eq!(Pairs::default().elo(), None);
}

#[test]
fn a_sweep_is_bounded_on_one_side_and_draws_on_both() {
    let sweep = Pairs([0, 0, 0, 0, 50]).elo().unwrap();
    assert_eq!((sweep.low.round(), sweep.high), (446.0, f64::INFINITY));
    let swept = Pairs([50, 0, 0, 0, 0]).elo().unwrap();
    assert_eq!((swept.low, swept.high.round()), (f64::NEG_INFINITY, -446.0));
    let draws = Pairs([0, 0, 50, 0, 0]).elo().unwrap();
    assert_eq!((draws.low.round(), draws.difference, draws.high.round()), (-25.0, 0.0, 25.0));
}

#[test]
fn the_sprt_stops_even_when_every_pair_ends_alike() {
    let conclusion = |pairs| Sprt { elo: 20.0 }.conclusion(&Pairs(pairs));
    assert_eq!(conclusion([0; 5]), Conclusion::Undecided);
    assert_eq!(conclusion([0, 0, 0, 0, 5]), Conclusion::Undecided);
    assert_eq!(conclusion([0, 0, 0, 0, 60]), Conclusion::Better);
    assert_eq!(conclusion([0, 0, 60, 0, 0]), Conclusion::NoBetter);
    assert_eq!(conclusion([60, 0, 0, 0, 0]), Conclusion::NoBetter);
}
