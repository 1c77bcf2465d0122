//! The baseline that the ladder is measured against, which is the method of version 0.1.0: Weng-Lin
//! ratings with drift, and the nearest rivals after bounded noise.

use rand::{Rng, RngExt, seq::SliceRandom};
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};
use snake_server::ladder::{ratings::Rating, schedule::FreePlayer};

const DRIFT: f64 = 0.02;
const MAX_RIVALS: f64 = 3.0;
const RATING_CLASS: f64 = 25.0 / 6.0;
const MAX_GAP: f64 = 3.0;
const NOISE: f64 = 2.0;
const PER_GAME_AHEAD: f64 = 0.5;

pub fn rate(ratings: &mut [Rating], seats: &[(u32, usize)]) {
    let drifted = |&(bot, _): &(u32, usize)| {
        let Rating { mean, uncertainty } = ratings[bot as usize];
        [WengLinRating { rating: mean, uncertainty: uncertainty.hypot(DRIFT) }]
    };
    let before: Vec<_> = seats.iter().map(drifted).collect();
    let ranked = before.iter().zip(seats);
    let teams: Vec<_> =
        ranked.map(|(team, &(_, rank))| (&team[..], MultiTeamOutcome::new(rank))).collect();
    let after = weng_lin_multi_team(&teams, &WengLinConfig::new());
    let weight = (MAX_RIVALS / (seats.len() as f64 - 1.0)).min(1.0);
    let step = |from: f64, to: f64| from + weight * (to - from);
    for (([old], new), &(bot, _)) in before.iter().zip(&after).zip(seats) {
        ratings[bot as usize] = Rating {
            mean: step(old.rating, new[0].rating),
            uncertainty: step(old.uncertainty.powi(2), new[0].uncertainty.powi(2)).sqrt(),
        };
    }
}

pub fn pair(bots: &[FreePlayer], seats: usize, rng: &mut impl Rng) -> Vec<u32> {
    let drawn = bots.iter().map(|bot| ((bot.game_count, rng.next_u32()), bot));
    let (_, first) = drawn.min_by_key(|&(key, _)| key).unwrap();
    let rivals = bots.iter().filter(|bot| bot.player != first.player).map(|rival| {
        let gap = ((rival.rating - first.rating).abs() / RATING_CLASS).min(MAX_GAP);
        let ahead = rival.game_count as f64 - first.game_count as f64;
        (gap + PER_GAME_AHEAD * ahead + NOISE * rng.random::<f64>(), rival.player)
    });
    let mut rivals: Vec<_> = rivals.collect();
    rivals.sort_by(|a, b| a.0.total_cmp(&b.0));
    let rivals = rivals.into_iter().map(|(_, player)| player);
    let mut players: Vec<_> = [first.player].into_iter().chain(rivals).take(seats).collect();
    players.shuffle(rng);
    players
}
