//! How good the ratings are, and what they cost, on simulated bots.

#[path = "../../../snake-server/tests/it/ladder/simulated/mod.rs"]
mod simulated;

use std::time::Instant;

use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng, seq::index};
use snake_server::ladder::ratings::Ratings;

use self::simulated::{Field, GamesToOrder, Method, Shape, coverage};

const BOTS: [usize; 4] = [5, 20, 50, 200];
const SEATS: [usize; 3] = [2, 4, 8];
/// Games for each bot.
const GAMES: [usize; 3] = [30, 100, 400];
/// Each figure is over at least this many bots, from as many seeds as that takes.
const SAMPLE: usize = 2000;

fn grid() -> impl Iterator<Item = (usize, usize)> {
    BOTS.into_iter().flat_map(|bots| SEATS.map(|seats| (bots, seats)))
}

pub fn print_coverage() {
    println!("\n% of bots within two deviations of the truth, after {GAMES:?} games each");
    for shape in [Shape::Equal, Shape::Spread, Shape::Clustered, Shape::RockPaperScissors] {
        for (bots, seats) in grid() {
            let field = Field::new(shape, bots, seats);
            let [ladder, baseline] = [Method::Ladder, Method::WengLin]
                .map(|method| coverage(&field, method, &GAMES, (SAMPLE / bots) as u64));
            println!(
                "{shape:?} {bots:>3} bots {seats} seats: {ladder:5.1?}, Weng-Lin {baseline:5.1?}"
            );
        }
    }
}

pub fn print_convergence() {
    println!(
        "\nGames for each bot until the mean rank correlation is 0.95 (and until it first is)"
    );
    let shapes = [Shape::Spread, Shape::Clustered].into_iter();
    let fields = shapes.flat_map(|shape| grid().map(move |(bots, seats)| (shape, bots, seats)));
    for (shape, bots, seats) in
        fields.chain([0.2, 0.1, 0.05].map(|it| (Shape::NormalSteps(it), 32, 4)))
    {
        let field = Field::new(shape, bots, seats);
        let [ladder, baseline, random] = [Method::Ladder, Method::WengLin, Method::RandomPairing]
            .map(|method| GamesToOrder::measure(&field, method, (2 * SAMPLE / bots) as u64))
            .map(|games| format!("{} ({:.1})", games.on_average, games.mean_first()));
        println!(
            "{shape:?} {bots:>3} bots {seats} seats: {ladder}, Weng-Lin {baseline}, random pairing {random}"
        );
    }
}

/// Rates games of four, while one bot after another is replaced by a new version.
pub fn print_cost() {
    const ALL_GAMES: u32 = 1_000_000;
    println!("\nRating {ALL_GAMES} games");
    for (bots, old_versions) in [(32, 0), (200, 0), (200, 3000)] {
        let mut rng = ChaCha12Rng::seed_from_u64(0);
        let mut active: Vec<u32> = (0..bots).collect();
        let mut next_version = bots;
        let mut ratings = Ratings::default();
        let (mut in_games, mut in_refits, mut slowest) = (0.0, 0.0, 0.0_f64);
        for game in 1..=ALL_GAMES {
            if old_versions > 0 && game % (ALL_GAMES / old_versions) == 0 {
                active[rng.random_range(0..bots as usize)] = next_version;
                next_version += 1;
            }
            let drawn = index::sample(&mut rng, active.len(), 4);
            let seats: Vec<_> = drawn.iter().map(|bot| active[bot]).zip(1..).collect();
            let began = Instant::now();
            ratings.add(&seats);
            in_games += began.elapsed().as_secs_f64();
            let began = Instant::now();
            ratings.refit_if_due();
            let took = began.elapsed().as_secs_f64();
            in_refits += took;
            slowest = slowest.max(took);
        }
        println!(
            "{bots} bots, {old_versions} old versions: {in_games:.1} s in games, {in_refits:.1} s in full refits, the slowest {:.0} ms",
            1000.0 * slowest
        );
    }
}
