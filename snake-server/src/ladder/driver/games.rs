//! The games in progress: starts them, and records how they ended.

use std::collections::{HashMap, VecDeque};

use tokio::task::{self, JoinSet};

use super::state::LadderState;
use crate::{
    game::{Aborted, NamedSeat, now},
    ladder::{
        Job, JobError, JobResult,
        job::HandInRef,
        persistence::Lineup,
        schedule::{BotFault, Location, think_time},
        views::SetAsideView,
    },
    play::RunningGames,
    session::SessionSeat,
    store::StoreError,
};

/// How many of the games that were given up the view lists.
const MAX_SET_ASIDE: usize = 10;
/// A bot's first answers include its start-up time, so they are not measured.
const FIRST_MEASURED_TICK: u32 = 2;

#[derive(Default)]
pub(super) struct Games {
    tasks: JoinSet<JobResult>,
    jobs: HashMap<task::Id, Job>,
    /// The latest games that were given up, newest first.
    pub set_aside: VecDeque<SetAsideView>,
}

impl Games {
    /// Starts as many games as the scheduler allows.
    pub async fn start_due(
        &mut self,
        state: &mut LadderState,
        running: &RunningGames,
    ) -> Result<(), StoreError> {
        if state.why_paused().is_none() {
            state.entrants.start_tests(state.options.cpu.cores().div_ceil(2));
        }
        // Otherwise the first two bots to pass could play all of a given number of games.
        if state.options.games.is_some() && state.entrants.is_testing_host_run_bots() {
            return Ok(());
        }
        let limits = state.limits();
        let target = state.options.games.unwrap_or(u64::MAX);
        state.entrants.refresh(&state.season);
        while state.why_paused().is_none()
            && state.writer.games_stored() + (self.jobs.len() as u64) < target
            && let Some(pairing) = state.entrants.scheduler.next(&limits, now())
        {
            let id = state.writer.store().next_game_id().await;
            let Some(game) = state.writer.tolerate(id)? else { break };
            let file = state.watcher.file();
            let name = |player| state.entrants.by_player[player].name.clone();
            let hand_in = |player| {
                let entrant = &state.entrants.by_player[player];
                let upload = entrant
                    .bot
                    .as_ref()?
                    .upload()
                    .filter(|_| pairing.location == Location::Workers)?;
                Some((
                    entrant.name.clone(),
                    HandInRef { file_name: upload.file_name.clone(), hash: upload.hash() },
                ))
            };
            let job = Job {
                hand_ins: pairing.players.iter().filter_map(hand_in).collect(),
                game,
                seed: file.seed.unwrap_or(state.secret).derive("ladder game", game.0),
                rules: file.rules,
                tick_ms: file.tick_ms,
                names: pairing.players.iter().map(name).collect(),
                lineup: Lineup { season: state.season.number, players: pairing.players.clone() },
            };
            let task = match (pairing.location, state.workers.clone()) {
                (Location::Workers, Some(workers)) => self.tasks.spawn(workers.play(job.clone())),
                _ => self.tasks.spawn(play_locally(state, running.clone(), job.clone())),
            };
            self.jobs.insert(task.id(), job);
            state.entrants.scheduler.begin(game, pairing, &limits, now());
        }
        Ok(())
    }

    /// The next game to end. `None` if none is running. It is safe to use in `select!`.
    pub async fn next_ended(&mut self) -> Option<(Job, JobResult)> {
        let joined = self.tasks.join_next_with_id().await?;
        let (task, result) =
            joined.unwrap_or_else(|error| (error.id(), Err(JobError::failed(Aborted::Panicked))));
        Some((self.jobs.remove(&task)?, result))
    }

    /// Records how a game ended. Fails if the store has refused it for good.
    pub fn record(
        &mut self,
        state: &mut LadderState,
        job: Job,
        result: JobResult,
    ) -> Result<(), StoreError> {
        let location = state.entrants.scheduler.end(job.game, now());
        match result {
            Ok(game) => state.entrants.record_game(&job, game),
            Err(JobError::Store(error)) => return Err(error),
            Err(JobError::Cancelled) => {}
            Err(error) => {
                if location == Some(Location::Workers) || matches!(error, JobError::Failed { .. }) {
                    let Job { game, names, .. } = job.clone();
                    let reason = error.to_string();
                    let players = names.join(", ");
                    state.tell_host(format!("Game {game} ({players}) is set aside: {reason}"));
                    self.set_aside.push_front(SetAsideView { game, names, reason });
                    self.set_aside.truncate(MAX_SET_ASIDE);
                }
                if let JobError::BotDidNotStart { name, log } = error
                    && let Some(seat) = job.names.iter().position(|seated| *seated == name)
                {
                    let fault = BotFault { reason: "could not start".into(), log };
                    state.entrants.record_fault(job.lineup.players[seat], fault, true);
                }
            }
        }
        Ok(())
    }

    /// Measures the bots in games that are still running, since one game may take many minutes.
    pub fn sample_think_times(&self, state: &mut LadderState, running: &RunningGames) {
        for job in self.jobs.values() {
            let live = running.get(job.game).map(|listed| listed.game);
            let Some(live) = live.filter(|live| live.tick() >= FIRST_MEASURED_TICK) else {
                continue;
            };
            for (player, answer) in job.lineup.players.iter().zip(live.thinking_times()) {
                let bot = state.entrants.scheduler.players.get_mut(player);
                if let (Some(bot), Some(answer)) = (bot, answer) {
                    bot.think_time = Some(think_time::with_answer(bot.think_time, answer));
                }
            }
        }
    }

    pub async fn cancel_all(&mut self, state: &mut LadderState) {
        self.tasks.shutdown().await;
        for (_, job) in self.jobs.drain() {
            state.entrants.scheduler.end(job.game, now());
        }
    }
}

/// Takes the connected bots' seats before it returns, so that no other game is given them.
fn play_locally(
    state: &LadderState,
    running: RunningGames,
    job: Job,
) -> impl Future<Output = JobResult> + use<> {
    let mut seats = HashMap::new();
    let mut sessions = Vec::new();
    for entrant in job.lineup.players.iter().map(|player| &state.entrants.by_player[player]) {
        if let Some(session) = &entrant.session {
            // The session keeps its first spelling of the name, and the job has the current one.
            let seat = NamedSeat { name: entrant.name.clone(), ..SessionSeat::named(session) };
            seats.insert(entrant.name.clone(), seat);
            sessions.push(session.clone());
        }
    }
    let bots = state.entrants.bots.clone();
    let storage = (state.writer.clone(), job.lineup.meta(state.season.contest, job.game));
    async move {
        let result = job.play(|name| bots.lease(name), seats, &running, Some(storage)).await;
        if let Err(JobError::BotDidNotStart { .. } | JobError::Cancelled) = result {
            // The connected bots were never told of this game, so they would not ask for another.
            for session in sessions.iter().filter(|session| session.status().connected) {
                session.mark_ready();
            }
        }
        result
    }
}
