//! Chooses a game's players: those who have played least, and are close in rating.

use rand::{Rng, RngExt, seq::SliceRandom};

/// One class is the gap in rating at which the better bot wins about two games in three.
const RATING_CLASS: f64 = 25.0 / 6.0;
/// Rivals further apart than this many classes count as no further, so that they still meet at times.
const MAX_GAP: f64 = 3.0;
/// The random part of a choice, in classes. Without it the same neighbours would meet for ever.
const NOISE: f64 = 2.0;
/// What being one game ahead counts for, in classes.
const PER_GAME_AHEAD: f64 = 0.5;

/// A bot that could play now.
#[derive(Clone, Copy, Debug)]
pub struct FreePlayer {
    pub player: u32,
    pub rating: f64,
    pub game_count: u64,
}

/// Up to `seats` players in a random order: the one with the fewest games of those that
/// `may_be_first`, and rivals that are close to it in rating and have few games themselves.
pub fn pair(
    free: &[FreePlayer],
    may_be_first: impl Fn(u32) -> bool,
    seats: usize,
    rng: &mut impl Rng,
) -> Vec<u32> {
    let eligible = free.iter().filter(|bot| may_be_first(bot.player));
    let drawn = eligible.map(|bot| ((bot.game_count, rng.next_u32()), bot));
    let Some((_, first)) = drawn.min_by_key(|&(key, _)| key) else { return Vec::new() };
    let rivals = free.iter().filter(|bot| bot.player != first.player).map(|rival| {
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
