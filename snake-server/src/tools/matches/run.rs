//! Plays a match. Each job is a thread with its own copy of each bot, playing one game at a time.

use std::{thread, time::Instant};

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::future::try_join_all;
use indicatif::ProgressBar;
use tokio_util::sync::CancellationToken;

use super::{MatchPlan, MatchReport, coordinator::Coordinator, output_files, schedule::Schedule};
use crate::{
    bots::{BotLog, BotPool, DESCRIPTORS_PER_PROCESS},
    game::{GameSetup, Timing},
    play::{GamePlan, KeepDrawings, Player, play_game},
};

/// The files that a runtime has open, with some to spare.
const FILES_PER_JOB: usize = 12;

/// Returns once every bot's process has ended. Cancelling `stop` ends the match early, with the
/// results so far.
pub fn play(
    plan: &MatchPlan,
    progress: &ProgressBar,
    stop: &CancellationToken,
) -> Result<MatchReport> {
    let programs = plan.bots.iter().filter(|bot| !bot.spec.is_built_in()).count();
    let files =
        (plan.jobs * (FILES_PER_JOB + programs * DESCRIPTORS_PER_PROCESS) + FILES_PER_JOB) as u64;
    let allowed = rlimit::increase_nofile_limit(files).unwrap_or(files);
    ensure!(
        allowed >= files,
        "too many --jobs: they need {files} open files, and `ulimit -n` allows {allowed}"
    );
    let first_game = plan.replays.as_deref().map_or(Ok(1), output_files::first_free_game)?;
    let logs = output_files::open_logs(plan.logs.as_deref(), &plan.bots)?;
    let schedule = Schedule {
        seed: plan.seed,
        bots: plan.bots.len(),
        first_game,
        rotates: plan.from.is_none(),
    };
    let coordinator = Coordinator::new(plan, schedule, stop.child_token());
    let began = Instant::now();
    thread::scope(|scope| {
        for number in 0..plan.jobs {
            let job = MatchJob { number, plan, schedule, coordinator: &coordinator };
            let thread = thread::Builder::new().name(format!("job {}", number + 1));
            if let Err(error) = thread.spawn_scoped(scope, || job.run(&logs)) {
                coordinator.stop(anyhow!(error).context("too many --jobs"));
            }
        }
        coordinator.show_progress_until_stopped(progress);
    });
    let (results, is_complete, error) = coordinator.finish();
    let error = match error {
        Some(error) if results.games == 0 => return Err(error),
        error => error.map(|error| format!("{error:#}")),
    };
    let elapsed = began.elapsed();
    Ok(MatchReport {
        plan: plan.clone(),
        first_game,
        results,
        elapsed,
        interrupted: !is_complete,
        error,
    })
}

struct MatchJob<'a> {
    number: usize,
    plan: &'a MatchPlan,
    schedule: Schedule,
    coordinator: &'a Coordinator<'a>,
}

impl MatchJob<'_> {
    /// A runtime of its own keeps a game and its bots' pipes on one thread, so that an answer
    /// reaches the referee without waking another thread.
    fn run(self, logs: &[BotLog]) {
        let runtime = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => runtime,
            Err(error) => return self.coordinator.stop(anyhow!(error).context("too many --jobs")),
        };
        let pool = BotPool::default();
        for (bot, log) in self.plan.bots.iter().zip(logs) {
            pool.insert(&bot.name, bot.spec.clone(), log.sibling());
        }
        runtime.block_on(async {
            let playing = self.coordinator.stopped.run_until_cancelled(self.play_games(&pool));
            if let Some(Err(error)) = playing.await {
                self.coordinator.stop(error);
            }
            pool.close().await;
        });
    }

    async fn play_games(&self, pool: &BotPool) -> Result<()> {
        let lease =
            |bot: usize| pool.lease(&self.plan.bots[bot].name).expect("all are in the pool");
        let starts = (0..self.plan.bots.len()).map(async |bot| lease(bot).prepare().await);
        try_join_all(starts).await?;
        self.coordinator.all_started.wait().await;
        while let Some(index) = self.coordinator.next_game().await {
            let id = self.schedule.id(index);
            let timing = Timing::headless(self.plan.tick_ms);
            let setup =
                GameSetup { id, seed: self.schedule.seed(index), rules: self.plan.rules, timing };
            let players = self.schedule.seating(index).map(|bot| Player::Bot(lease(bot)));
            let game = GamePlan {
                from: self.plan.from.clone(),
                drawings: if self.plan.replays.is_some() {
                    KeepDrawings::All
                } else {
                    KeepDrawings::None
                },
                ..GamePlan::new(setup, players.collect())
            };
            self.coordinator.set_current_game(self.number, game.control.clone());
            let finished =
                play_game(game).await.with_context(|| format!("game {id} has no result"))?;
            self.coordinator.add_result(index, finished);
        }
        Ok(())
    }
}
