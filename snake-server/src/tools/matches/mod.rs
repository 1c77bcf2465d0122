//! A match: the same bots play many headless games, and their results are compared.

mod folders;
mod job;
mod ledger;
mod report;
mod schedule;
mod tally;

use std::{path::PathBuf, thread, time::Instant};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use snake_shared::{Rules, Seed};
use tokio_util::sync::CancellationToken;

pub use self::report::Report;
use self::{job::Job, ledger::Ledger, schedule::Schedule};
use super::{Entry, Sprt};
use crate::bots::BotSpec;

/// Everything that makes a match.
#[derive(Clone, Debug)]
pub struct Plan {
    pub bots: Vec<Entry>,
    /// Checked for that many snakes.
    pub rules: Rules,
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

/// As many jobs as leave a core for each bot that is thinking, so that none is made late by
/// another. Built-in bots that play only each other take turns on one.
pub fn default_jobs(bots: &[Entry]) -> usize {
    let cores = crate::cores();
    let take_turns = bots.iter().all(|bot| matches!(bot.spec, BotSpec::BuiltIn(_)));
    if take_turns { cores } else { (cores / bots.len()).max(1) }
}

/// Plays the match, and returns once every bot's process has ended. Cancelling `stop` ends it
/// early, with the results so far.
pub fn play(plan: &Plan, progress: &ProgressBar, stop: &CancellationToken) -> Result<Report> {
    let first_game = plan.replays.as_deref().map_or(Ok(1), folders::first_free_game)?;
    let logs = folders::open_logs(plan.logs.as_deref(), &plan.bots)?;
    let schedule = Schedule { seed: plan.seed, bots: plan.bots.len(), first_game };
    let ledger = Ledger::new(plan, schedule, progress, stop.child_token());
    let began = Instant::now();
    thread::scope(|scope| {
        for number in 0..plan.jobs {
            let bots = plan.bots.iter().zip(&logs).map(|(bot, log)| bot.bot(log.sibling()));
            let job = Job { number, plan, schedule, ledger: &ledger, bots: bots.collect() };
            let thread = thread::Builder::new().name(format!("job {}", number + 1));
            if let Err(error) = thread.spawn_scoped(scope, || job.run()).context("too many --jobs")
            {
                ledger.close(Some(error));
            }
        }
        ledger.oversee();
    });
    let (tally, ran_its_course) = ledger.finish()?;
    let (elapsed, interrupted) = (began.elapsed(), !ran_its_course);
    Ok(Report { plan: plan.clone(), first_game, tally, elapsed, interrupted })
}
