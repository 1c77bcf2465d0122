//! Hands games out to a match's jobs, and counts their results in the schedule's order.
//!
//! Games finish in any order. Counting them in order is what makes the totals, and the game at
//! which an SPRT stops, the same for any number of jobs.

use std::{collections::BTreeMap, time::Duration};

use anyhow::Error;
use indicatif::ProgressBar;
use parking_lot::{Condvar, Mutex, MutexGuard};
use tokio::sync::{Barrier, Semaphore};
use tokio_util::sync::CancellationToken;

use super::{
    MatchPlan,
    output_files::{save_drawings, save_replay},
    results::MatchResults,
    schedule::Schedule,
};
use crate::{
    game::{FinishedGame, GameControl},
    tools::stats::Conclusion,
};

/// How far, for each job, play may run ahead of the oldest unfinished game. This bounds memory.
const MAX_LEAD: usize = 64;
const REDRAW_EVERY: Duration = Duration::from_millis(100);

pub(super) struct Coordinator<'a> {
    plan: &'a MatchPlan,
    /// No game starts until every job's bots have, so that start-up slows nobody's first move.
    pub all_started: Barrier,
    lead: Semaphore,
    /// Cancelled once no more results are wanted.
    pub stopped: CancellationToken,
    stopping: Condvar,
    state: Mutex<State>,
}

struct State {
    handed_out: u64,
    /// Games that finished before an earlier one.
    early: BTreeMap<u64, FinishedGame>,
    results: MatchResults,
    /// Each job's newest game.
    current_games: Vec<Option<GameControl>>,
    complete: bool,
    error: Option<Error>,
}

impl<'a> Coordinator<'a> {
    pub fn new(plan: &'a MatchPlan, schedule: Schedule, stopped: CancellationToken) -> Self {
        let state = Mutex::new(State {
            handed_out: 0,
            early: BTreeMap::new(),
            results: MatchResults::new(schedule, plan.bots.iter().map(|bot| bot.name.clone())),
            current_games: vec![None; plan.jobs],
            complete: false,
            error: None,
        });
        let (all_started, lead) = (Barrier::new(plan.jobs), Semaphore::new(MAX_LEAD * plan.jobs));
        Self { plan, all_started, lead, stopped, stopping: Condvar::new(), state }
    }

    /// The index of a game to play, or `None` once there are no more.
    pub async fn next_game(&self) -> Option<u64> {
        self.lead.acquire().await.ok()?.forget();
        let mut state = self.state.lock();
        state.handed_out += 1;
        let wanted = state.handed_out <= self.plan.games && !self.stopped.is_cancelled();
        wanted.then_some(state.handed_out - 1)
    }

    /// Notes a job's game, to cancel it if the match stops. An inline game never yields, so
    /// dropping its future is not possible.
    pub fn set_current_game(&self, job: usize, game: GameControl) {
        let mut state = self.state.lock();
        if self.stopped.is_cancelled() {
            game.cancel();
        }
        state.current_games[job] = Some(game);
    }

    pub fn add_result(&self, index: u64, finished: FinishedGame) {
        let state = &mut *self.state.lock();
        state.early.insert(index, finished);
        while !self.stopped.is_cancelled()
            && let Some(finished) = state.early.remove(&state.results.games)
        {
            if let Some(folder) = &self.plan.replays {
                state.error = save_replay(folder, &finished).err();
                state.results.replays += u64::from(state.error.is_none());
                if state.error.is_none() {
                    state.error = save_drawings(folder, &finished.drawings).err();
                }
            }
            let completes_pair = state.results.add(&finished);
            let sprt = self.plan.sprt.filter(|_| completes_pair);
            let conclusion =
                sprt.map_or(Conclusion::Undecided, |sprt| sprt.conclusion(&state.results.pairs));
            state.complete =
                conclusion != Conclusion::Undecided || state.results.games == self.plan.games;
            if state.complete || state.error.is_some() {
                self.stopped.cancel();
                self.stopping.notify_one();
            }
            self.lead.add_permits(1);
        }
    }

    /// Stops the match. Games that are under way do not count.
    pub fn stop(&self, error: Error) {
        let state = &mut *self.state.lock();
        if !self.stopped.is_cancelled() {
            state.error = Some(error);
        }
        self.stopped.cancel();
        self.stopping.notify_one();
    }

    /// Shows the progress until the match stops, then cancels the games that are under way.
    pub fn show_progress_until_stopped(&self, progress: &ProgressBar) {
        let mut state = self.state.lock();
        while !self.stopped.is_cancelled() {
            let (games, bots) = (state.results.games, state.results.bots.iter());
            let wins: Vec<_> = bots.map(|bot| format!("{} {}", bot.name, bot.tally.wins)).collect();
            MutexGuard::unlocked(&mut state, || {
                progress.set_position(games);
                progress.set_message(format!("wins: {}", wins.join(", ")));
            });
            if !self.stopped.is_cancelled() {
                self.stopping.wait_for(&mut state, REDRAW_EVERY);
            }
        }
        state.current_games.iter().flatten().for_each(|game| game.cancel());
    }

    /// The results so far, whether the match was played to its end, and any error that stopped it.
    pub fn finish(self) -> (MatchResults, bool, Option<Error>) {
        let State { results, complete, error, .. } = self.state.into_inner();
        (results, complete, error)
    }
}
