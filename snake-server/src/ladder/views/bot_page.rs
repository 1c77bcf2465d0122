//! One player's page: its statistics, rating history, rivals and losses in one season.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;
use snake_shared::Cause;

use super::{Standing, standings};
use crate::{
    contest::name_key,
    ladder::persistence::{Lineup, PlayerStats, SeasonState},
    ladder::ratings::Rating,
    store::{Reader, Scope, StoreError, StoredGame},
};

const LOSSES_SHOWN: usize = 20;

/// All that is public about one player's season.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BotPage {
    #[serde(flatten)]
    pub standing: Standing,
    pub season: u32,
    #[serde(flatten)]
    pub conduct: Conduct,
    /// Evenly spaced over its games, from before the first to the latest. At most 257 points.
    pub history: Vec<RatingPoint>,
    /// The most frequent rival comes first.
    pub head_to_head: Vec<HeadToHead>,
    /// The entrant's other versions in this season.
    pub versions: Vec<Standing>,
    /// Newest first. Its seat is its index in each game's `detail.players`, as names can change.
    pub losses: Vec<StoredGame>,
}

/// How a player's games went, beyond their ranks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Conduct {
    /// Every cause is listed, even with a count of zero.
    pub deaths: BTreeMap<Cause, u64>,
    /// Games that it ended alive.
    pub survived: u64,
    /// Games in which it crashed, hung or left.
    pub faults: u64,
    /// Ticks that it lived, and those that it left unanswered.
    pub ticks: u64,
    pub late: u64,
    /// Over the answers that came in time.
    pub thinking_mean_ms: f64,
    /// The mean, over its games, of each game's 99th percentile.
    pub thinking_p99_ms: f64,
    pub thinking_max_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RatingPoint {
    /// The games that it had played by then.
    pub games: u64,
    pub rating: f64,
    pub uncertainty: f64,
}

/// How a player ranked against one rival in the games that they shared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HeadToHead {
    pub player: u32,
    pub name: String,
    pub version: Option<String>,
    pub above: u64,
    pub level: u64,
    pub below: u64,
}

/// `None` if the player has no part in this season.
pub fn bot_page(
    db: Reader<'_>,
    season: &SeasonState,
    player: u32,
) -> Result<Option<BotPage>, StoreError> {
    let mut versions = standings(season);
    let Some(index) = versions.iter().position(|standing| standing.player == player) else {
        return Ok(None);
    };
    let standing = versions.remove(index);
    let key = name_key(&standing.name);
    versions.retain(|other| name_key(&other.name) == key);
    let mut losses =
        db.recent(Scope::Losses(season.contest, player), season.end(), LOSSES_SHOWN)?;
    losses.retain(|game| game.detail().is_ok_and(|lineup: Lineup| lineup.season == season.number));
    Ok(Some(BotPage {
        standing,
        season: season.number,
        conduct: Conduct::of(season.stats(player)),
        history: history(season.stats(player), season.ratings().get(player)),
        head_to_head: head_to_head(season, player),
        versions,
        losses,
    }))
}

/// The most frequent rival comes first.
pub fn head_to_head(season: &SeasonState, player: u32) -> Vec<HeadToHead> {
    let mut rivals = Vec::new();
    for (&player, &[above, level, below]) in &season.stats(player).rivals {
        let Some(rival) = season.players.get(player).cloned() else { continue };
        let (name, version) = (rival.name, rival.version);
        rivals.push(HeadToHead { player, name, version, above, level, below });
    }
    rivals.sort_by_key(|rival| Reverse(rival.above + rival.level + rival.below));
    rivals
}

fn history(stats: &PlayerStats, latest: Rating) -> Vec<RatingPoint> {
    let earlier = (0..).step_by(1 << stats.history_halvings).zip(&stats.history);
    let points = earlier.chain([(stats.tally.games, &latest)]).map(|(games, rating)| RatingPoint {
        games,
        rating: rating.mean,
        uncertainty: rating.uncertainty,
    });
    points.collect()
}

impl Conduct {
    pub fn of(stats: &PlayerStats) -> Self {
        let PlayerStats { tally, conduct, .. } = stats;
        let deaths = |cause| conduct.deaths.get(cause).copied().unwrap_or(0);
        let mean_ms = |total_us: u64, count: u64| total_us as f64 / count.max(1) as f64 / 1000.0;
        Self {
            deaths: Cause::ALL.iter().map(|cause| (*cause, deaths(cause))).collect(),
            survived: tally.games - conduct.deaths.values().sum::<u64>(),
            faults: conduct.faults,
            ticks: conduct.ticks,
            late: conduct.late,
            thinking_mean_ms: mean_ms(stats.thinking_us, stats.answers),
            thinking_p99_ms: mean_ms(stats.p99_us, tally.games),
            thinking_max_ms: stats.max_us as f64 / 1000.0,
        }
    }
}
