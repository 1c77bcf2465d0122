//! Who meets whom.

use rand::{Rng, RngExt, seq::SliceRandom};

/// The gap in rating at which the better bot wins about two games in three.
const CLASS: f64 = 25.0 / 6.0;
/// Rivals further apart than this many classes count as no further, so that they still meet at times.
const FARTHEST: f64 = 3.0;
/// Luck, in classes. Without it the same neighbours would meet for ever.
const LUCK: f64 = 2.0;
/// What being one game ahead counts for, in classes.
const PER_TURN: f64 = 0.5;

/// A bot that could play now.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub player: u32,
    pub rating: f64,
    /// The games that it has had, as far as they count against its having more.
    pub turns: u64,
}

/// Up to `seats` players in a random order: whoever is most due of those that `may_lead`, and the
/// rivals that are nearest to it in rating and most due themselves.
pub fn pair(
    candidates: &[Candidate],
    may_lead: impl Fn(u32) -> bool,
    seats: usize,
    luck: &mut impl Rng,
) -> Vec<u32> {
    let leaders = candidates.iter().filter(|it| may_lead(it.player));
    let drawn = leaders.map(|it| ((it.turns, luck.next_u32()), it));
    let Some((_, leader)) = drawn.min_by_key(|&(key, _)| key) else { return Vec::new() };
    let rivals = candidates.iter().filter(|it| it.player != leader.player).map(|rival| {
        let gap = ((rival.rating - leader.rating).abs() / CLASS).min(FARTHEST);
        let ahead = rival.turns as f64 - leader.turns as f64;
        (gap + PER_TURN * ahead + LUCK * luck.random::<f64>(), rival.player)
    });
    let mut rivals: Vec<_> = rivals.collect();
    rivals.sort_by(|a, b| a.0.total_cmp(&b.0));
    let rivals = rivals.into_iter().map(|(_, player)| player);
    let mut players: Vec<_> = [leader.player].into_iter().chain(rivals).take(seats).collect();
    players.shuffle(luck);
    players
}
