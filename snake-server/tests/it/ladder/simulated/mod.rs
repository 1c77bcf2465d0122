//! The real pairing and ratings, run on simulated bots whose strength is known.
//! The ladder's benchmark includes this folder too.

mod field;
mod weng_lin;

use rand::{SeedableRng, rngs::ChaCha12Rng, seq::index};
use snake_server::ladder::{
    ratings::{Rating, Ratings, TableOrder},
    schedule::{FreePlayer, pair},
};

pub use field::{Field, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Ladder,
    /// The ladder's ratings, with rivals drawn evenly.
    RandomPairing,
    /// The baseline: a running update, with the nearest rivals.
    WengLin,
}

pub struct Simulation<'a> {
    field: &'a Field,
    method: Method,
    bots: Vec<FreePlayer>,
    fitted: Ratings,
    running: Vec<Rating>,
    seats_filled: usize,
    rng: ChaCha12Rng,
}

impl<'a> Simulation<'a> {
    pub fn new(field: &'a Field, method: Method, seed: u64) -> Self {
        let bot = |player| FreePlayer { player, rating: 0.0, game_count: 0 };
        Self {
            field,
            method,
            bots: (0..field.truth.len() as u32).map(bot).collect(),
            fitted: Ratings::default(),
            running: vec![Rating::default(); field.truth.len()],
            seats_filled: 0,
            rng: ChaCha12Rng::seed_from_u64(seed),
        }
    }

    pub fn rating(&self, bot: usize) -> Rating {
        match self.method {
            Method::WengLin => self.running[bot],
            _ => self.fitted.get(bot as u32),
        }
    }

    /// Plays one game, and returns its players.
    pub fn play(&mut self) -> Vec<u32> {
        for bot in 0..self.bots.len() {
            self.bots[bot].rating = self.rating(bot).mean;
        }
        let (seats, rng) = (self.field.seats, &mut self.rng);
        let players = match self.method {
            Method::Ladder => pair(&self.bots, |_| true, seats, rng),
            Method::WengLin => weng_lin::pair(&self.bots, seats, rng),
            Method::RandomPairing => {
                index::sample(rng, self.bots.len(), seats).iter().map(|bot| bot as u32).collect()
            }
        };
        let ranked = self.field.play(&players, rng);
        if self.method == Method::WengLin {
            weng_lin::rate(&mut self.running, &ranked);
        } else {
            self.fitted.add(&ranked);
            self.fitted.refit_if_due();
        }
        players.iter().for_each(|&bot| self.bots[bot as usize].game_count += 1);
        self.seats_filled += players.len();
        players
    }

    /// Plays on until the bots have had a mean of `games` each.
    pub fn play_until(&mut self, games: usize) {
        while self.seats_filled < games * self.bots.len() {
            self.play();
        }
    }

    /// The rank correlation of the table with the truth. Bots of equal strength may come in any
    /// order. It is given twice: with ties in the table put in the wrong order, and in the right one.
    fn correlations(&self) -> [f64; 2] {
        let bots = 0..self.bots.len();
        [self.correlation(bots.clone().rev().collect()), self.correlation(bots.collect())]
    }

    fn correlation(&self, mut order: Vec<usize>) -> f64 {
        let truth = &self.field.truth;
        let true_rank = |bot: usize| {
            let below = truth.partition_point(|&other| other < truth[bot]);
            (below + truth.partition_point(|&other| other <= truth[bot]) - 1) as f64 / 2.0
        };
        let rated = |bot: usize| (self.rating(bot), self.bots[bot].game_count);
        let table = TableOrder::new((0..truth.len()).map(rated));
        if self.method == Method::WengLin {
            order.sort_by(|&a, &b| self.rating(a).floor().total_cmp(&self.rating(b).floor()));
        } else {
            order.sort_by_key(|&bot| table.key(rated(bot).0, rated(bot).1));
        }
        let middle = (truth.len() - 1) as f64 / 2.0;
        let product = |a, b| (true_rank(a) - middle) * (true_rank(b) - middle);
        let found: f64 = order.iter().enumerate().map(|(place, &bot)| product(place, bot)).sum();
        found / (0..truth.len()).map(|bot| product(bot, bot)).sum::<f64>()
    }
}

/// The percentage of bots whose true rating is within two deviations, after each count of `games`.
pub fn coverage(field: &Field, method: Method, games: &[usize], seeds: u64) -> Vec<f64> {
    let mut covered = vec![0; games.len()];
    for seed in 0..seeds {
        let mut simulation = Simulation::new(field, method, seed);
        for (&games, covered) in games.iter().zip(&mut covered) {
            simulation.play_until(games);
            let is_covered = |&(bot, truth): &(usize, &f64)| {
                let rating = simulation.rating(bot);
                (rating.mean - truth).abs() <= 2.0 * rating.uncertainty
            };
            *covered += field.truth.iter().enumerate().filter(is_covered).count();
        }
    }
    let total = seeds as f64 * field.truth.len() as f64;
    covered.into_iter().map(|covered| 100.0 * covered as f64 / total).collect()
}

/// The games for each bot until the table has a rank correlation of 0.95 with the truth.
#[derive(Clone, Debug)]
pub struct GamesToOrder {
    /// For each seed, until it first does. Ties in the table count as wrong.
    pub first: Vec<usize>,
    /// Until the mean over the seeds does, which an order that is right only by luck does not hasten.
    pub on_average: usize,
}

impl GamesToOrder {
    pub fn measure(field: &Field, method: Method, seeds: u64) -> Self {
        let mut runs: Vec<_> =
            (0..seeds).map(|seed| (Simulation::new(field, method, seed), None)).collect();
        let mut on_average = None;
        for games in 1..=2000 {
            let mut sum = 0.0;
            for (simulation, first) in &mut runs {
                if first.is_none() || on_average.is_none() {
                    simulation.play_until(games);
                    let [worst, best] = simulation.correlations();
                    *first = first.or((worst >= 0.95).then_some(games));
                    sum += (worst + best) / 2.0;
                }
            }
            on_average = on_average.or((sum / seeds as f64 >= 0.95).then_some(games));
            let first = runs.iter().map(|&(_, first)| first).collect();
            if let (Some(first), Some(on_average)) = (first, on_average) {
                return Self { first, on_average };
            }
        }
        panic!("{method:?} did not find the order");
    }

    pub fn mean_first(&self) -> f64 {
        self.first.iter().sum::<usize>() as f64 / self.first.len() as f64
    }
}
