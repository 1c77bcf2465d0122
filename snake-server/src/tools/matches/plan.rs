//! What a match is to play.

use std::path::PathBuf;

use snake_shared::{Rules, Seed, replay::Playback};

use crate::{
    play::{CpuBudget, SeatLoad},
    tools::{NamedSpec, Sprt},
};

#[derive(Clone, Debug)]
pub struct MatchPlan {
    pub bots: Vec<NamedSpec>,
    /// Checked for that many snakes.
    pub rules: Rules,
    /// A stored game to play on from. It has these rules, and a snake for each bot.
    pub from: Option<Playback>,
    pub seed: Seed,
    /// The time to answer, or 0 for no limit.
    pub tick_ms: u32,
    /// In all, and at least 1. An SPRT may stop sooner.
    pub games: u64,
    /// How many games are played at once, and at least 1.
    pub jobs: usize,
    pub sprt: Option<Sprt>,
    pub replays: Option<PathBuf>,
    pub logs: Option<PathBuf>,
}

/// As many games at once as leave a core for each bot that is thinking. Built-in bots that play only
/// each other share one core, but beside any other bot each has a thread of its own.
pub fn default_jobs(bots: &[NamedSpec]) -> usize {
    let all_built_in = bots.iter().all(|bot| bot.spec.is_built_in());
    let load = |bot: &NamedSpec| {
        if all_built_in { SeatLoad::of(&bot.spec) } else { SeatLoad::Local(None) }
    };
    CpuBudget::of_this_machine().games_at_once(bots.iter().map(load))
}
