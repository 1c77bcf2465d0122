//! Hands games out to a match's jobs, and counts their results in the schedule's order.
//!
//! Games finish in any order. Counting them in order is what makes the tally, and the game at
//! which an SPRT stops, the same for any number of jobs.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use anyhow::{Error, Result};
use indicatif::ProgressBar;
use parking_lot::{Condvar, Mutex, MutexGuard};
use tokio::sync::{Barrier, Semaphore};
use tokio_util::sync::CancellationToken;

use super::{Plan, Schedule, folders::save_replay, tally::Tally};
use crate::{
    bots::BotLog,
    game::{FinishedGame, LiveGame},
    tools::stats::Finding,
};

/// How far, for each job, play may run ahead of the oldest unfinished game. This bounds memory.
const LEAD: usize = 64;
const LINES_WITH_A_RESTART: usize = 12;
const REDRAW: Duration = Duration::from_millis(100);

pub(super) struct Ledger<'a> {
    plan: &'a Plan,
    progress: &'a ProgressBar,
    /// No game starts until every job's bots have, so that start-up slows nobody's first move.
    pub start_line: Barrier,
    lead: Semaphore,
    /// Cancelled once no more results are wanted.
    pub closed: CancellationToken,
    closing: Condvar,
    state: Mutex<State>,
}

struct State {
    handed_out: u64,
    /// Games that finished before an earlier one.
    early: BTreeMap<u64, FinishedGame>,
    tally: Tally,
    /// Each job's newest game.
    playing: Vec<Option<Arc<LiveGame>>>,
    complete: bool,
    error: Option<Error>,
}

impl<'a> Ledger<'a> {
    pub fn new(
        plan: &'a Plan,
        schedule: Schedule,
        progress: &'a ProgressBar,
        closed: CancellationToken,
    ) -> Self {
        let state = Mutex::new(State {
            handed_out: 0,
            early: BTreeMap::new(),
            tally: Tally::new(schedule, plan.bots.iter().map(|bot| bot.name.clone())),
            playing: vec![None; plan.jobs],
            complete: false,
            error: None,
        });
        let (start_line, lead) = (Barrier::new(plan.jobs), Semaphore::new(LEAD * plan.jobs));
        Self { plan, progress, start_line, lead, closed, closing: Condvar::new(), state }
    }

    /// The index of a game to play, or `None` once there are no more.
    pub async fn next_game(&self) -> Option<u64> {
        self.lead.acquire().await.ok()?.forget();
        let mut state = self.state.lock();
        state.handed_out += 1;
        let wanted = state.handed_out <= self.plan.games && !self.closed.is_cancelled();
        wanted.then_some(state.handed_out - 1)
    }

    /// Notes a job's game, to call it off if the match closes: an inline game never yields.
    pub fn playing(&self, job: usize, game: Arc<LiveGame>) {
        let mut state = self.state.lock();
        if self.closed.is_cancelled() {
            game.abandon();
        }
        state.playing[job] = Some(game);
    }

    pub fn enter(&self, index: u64, finished: FinishedGame) {
        let state = &mut *self.state.lock();
        state.early.insert(index, finished);
        while !self.closed.is_cancelled()
            && let Some(finished) = state.early.remove(&state.tally.games)
        {
            if let Some(folder) = &self.plan.replays {
                state.error = save_replay(folder, &finished).err();
            }
            let paired = state.tally.add(&finished);
            let sprt = self.plan.sprt.filter(|_| paired);
            let finding = sprt.map_or(Finding::Undecided, |sprt| sprt.finding(&state.tally.pairs));
            state.complete = finding != Finding::Undecided || state.tally.games == self.plan.games;
            if state.complete || state.error.is_some() {
                self.closed.cancel();
                self.closing.notify_one();
            }
            self.lead.add_permits(1);
        }
    }

    /// Notes that a bot's process has been started again. One that crashes once its snake is dead
    /// is at fault in no game, and its author still wants to know.
    pub fn restarted(&self, bot: usize, log: &BotLog) {
        let (count, first) = &mut self.state.lock().tally.bots[bot].restarts;
        *count += 1;
        if *count == 1 {
            *first = log.last(LINES_WITH_A_RESTART);
        }
    }

    /// Stops the match. Games that are under way do not count.
    pub fn close(&self, error: Option<Error>) {
        let state = &mut *self.state.lock();
        if !self.closed.is_cancelled() {
            state.error = error;
        }
        self.closed.cancel();
        self.closing.notify_one();
    }

    /// Shows the progress until the match closes, then calls off the games that are under way.
    pub fn oversee(&self) {
        let mut state = self.state.lock();
        while !self.closed.is_cancelled() {
            let (games, bots) = (state.tally.games, state.tally.bots.iter());
            let wins: Vec<_> = bots.map(|bot| format!("{} {}", bot.name, bot.wins)).collect();
            MutexGuard::unlocked(&mut state, || {
                self.progress.set_position(games);
                self.progress.set_message(format!("wins: {}", wins.join(", ")));
            });
            if !self.closed.is_cancelled() {
                self.closing.wait_for(&mut state, REDRAW);
            }
        }
        state.playing.iter().flatten().for_each(|game| game.abandon());
    }

    /// The results, and whether the match ran its course.
    pub fn finish(self) -> Result<(Tally, bool)> {
        let State { tally, complete, error, .. } = self.state.into_inner();
        error.map_or(Ok((tally, complete)), Err)
    }
}
