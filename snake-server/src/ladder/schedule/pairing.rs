//! Chooses a game's players: the one who has played least, and rivals drawn at random.

use rand::{Rng, RngExt, seq::SliceRandom};

use crate::ladder::ratings::win_probability;

/// A rival's weight in the draw is 1 at an equal rating, and falls to this when far apart. It is
/// above zero so that every pair goes on meeting, and the field cannot split.
const MIN_WEIGHT: f64 = 0.1;
/// Each game that a rival is ahead of the median bot multiplies its weight by this.
const PER_GAME_AHEAD: f64 = 0.2;
/// A larger lead or lag counts as this many games. Otherwise newcomers would meet only each other.
const MAX_GAMES_AHEAD: f64 = 3.0;
const MAX_GAMES_BEHIND: f64 = 1.0;

/// A bot that could play now.
#[derive(Clone, Copy, Debug)]
pub struct FreePlayer {
    pub player: u32,
    pub rating: f64,
    pub game_count: u64,
}

/// Up to `seats` players in a random order: the one with the fewest games of those that
/// `may_be_first`, and rivals that are likely to be close to it in rating and to have few games.
pub fn pair(
    free: &[FreePlayer],
    may_be_first: impl Fn(u32) -> bool,
    seats: usize,
    rng: &mut impl Rng,
) -> Vec<u32> {
    let eligible = free.iter().filter(|bot| may_be_first(bot.player));
    let drawn = eligible.map(|bot| ((bot.game_count, rng.next_u32()), bot));
    let Some((_, first)) = drawn.min_by_key(|&(key, _)| key) else { return Vec::new() };
    let mut counts: Vec<_> = free.iter().map(|bot| bot.game_count).collect();
    let median = *counts.select_nth_unstable(free.len() / 2).1;
    let rivals = free.iter().filter(|bot| bot.player != first.player).map(|rival| {
        let chance = win_probability(first.rating - rival.rating);
        let closeness = (4.0 * chance * (1.0 - chance)).max(MIN_WEIGHT);
        let ahead = rival.game_count as f64 - median as f64;
        let weight =
            closeness * PER_GAME_AHEAD.powf(ahead.clamp(-MAX_GAMES_BEHIND, MAX_GAMES_AHEAD));
        // Sorting by an exponential variate over the weight is a weighted draw without replacement.
        (-(1.0 - rng.random::<f64>()).ln() / weight, rival.player)
    });
    let mut rivals: Vec<_> = rivals.collect();
    rivals.sort_by(|a, b| a.0.total_cmp(&b.0));
    let rivals = rivals.into_iter().map(|(_, player)| player);
    let mut players: Vec<_> = [first.player].into_iter().chain(rivals).take(seats).collect();
    players.shuffle(rng);
    players
}
