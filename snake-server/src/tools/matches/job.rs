//! One of a match's jobs: a thread with its own copy of each bot, playing one game at a time.

use anyhow::{Context, Result, anyhow};
use futures_util::future::{join_all, try_join_all};

use super::{Plan, ledger::Ledger, schedule::Schedule};
use crate::{
    bots::Bot,
    game::{Runner, Setup, Timing},
};

pub(super) struct Job<'a> {
    pub number: usize,
    pub plan: &'a Plan,
    pub schedule: Schedule,
    pub ledger: &'a Ledger<'a>,
    pub bots: Vec<Bot>,
}

impl Job<'_> {
    /// A runtime of its own keeps a game and its bots' pipes on one thread, so that an answer
    /// reaches the referee without waking another.
    pub fn run(mut self) {
        let ledger = self.ledger;
        let runtime = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => runtime,
            Err(error) => return ledger.close(Some(anyhow!(error).context("too many --jobs"))),
        };
        runtime.block_on(async {
            if let Some(Err(error)) = ledger.closed.run_until_cancelled(self.play()).await {
                ledger.close(Some(error));
            }
            join_all(self.bots.iter_mut().map(Bot::retire)).await;
        });
    }

    async fn play(&mut self) -> Result<()> {
        try_join_all(self.bots.iter_mut().map(Bot::prepare)).await?;
        self.ledger.start_line.wait().await;
        while let Some(index) = self.ledger.next_game().await {
            let mut contenders = Vec::with_capacity(self.bots.len());
            for number in self.schedule.seating(index) {
                let bot = &mut self.bots[number];
                let restarts = bot.restarts();
                contenders.push(bot.contender().await);
                if bot.restarts() > restarts {
                    self.ledger.restarted(number, bot.log());
                }
            }
            let (id, seed) = (self.schedule.id(index), self.schedule.seed(index));
            let (rules, timing) = (self.plan.rules, Timing::headless(self.plan.tick_ms));
            let runner = Runner::new(Setup { id, seed, rules, timing, contenders })?;
            self.ledger.playing(self.number, runner.live());
            let played = runner.play().await.with_context(|| format!("game {id} has no result"))?;
            self.ledger.enter(index, played.announce());
        }
        Ok(())
    }
}
