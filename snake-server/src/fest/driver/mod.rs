//! The task that runs a fest. It answers requests, advances the fest and publishes its view.

mod build_view;
mod entrant_commands;
mod entrants;
mod grace;
mod heat_commands;
mod heats;
mod lookup;
mod persistence;
mod publisher;
mod qualifier;
mod scheduler;

use std::convert::Infallible;
use std::sync::Arc;

use tokio::sync::mpsc;
use tokio::time::Instant;

pub use self::{persistence::OpenError, scheduler::RunError};
use self::{publisher::Publisher, scheduler::Scheduler};
use super::config::FestConfig;
use super::handle::{Command, Fest, Request};
use super::views::View;
use crate::bots::BotError;
use crate::contest::{CommandError, EntrantRegistry};
use crate::lobby::Arena;
use crate::store::Store;

pub struct Driver {
    fest: Scheduler,
    publisher: Publisher,
    requests: mpsc::Receiver<Request>,
}

impl Driver {
    /// Adds the entrants to `registry`. Nothing is played until [`run`](Self::run).
    pub async fn open(
        config: FestConfig,
        store: Store,
        registry: Arc<EntrantRegistry>,
    ) -> Result<(Self, Fest), OpenError> {
        let fest = Scheduler::open(config, store, registry).await?;
        let (handle, requests, views) = Fest::new(View::default());
        let mut publisher = Publisher::new(views);
        publisher.publish(&fest).await;
        Ok((Self { fest, publisher, requests }, handle))
    }

    /// Starts and stops each host-run program that has yet to play, and says which would not start.
    pub fn try_bots(&self) -> impl Future<Output = Vec<BotError>> + use<> {
        self.fest.entrants.try_bots(&self.fest.state)
    }

    /// Runs the fest until the arena closes. It still answers its handle once the fest is over.
    pub async fn run(mut self, arena: Arc<Arena>) -> Result<(), RunError> {
        let result = tokio::select! {
            biased;
            () = arena.closing() => Ok(()),
            Err(error) = self.run_loop(&arena) => Err(error),
        };
        self.fest.qualifier.checks.shutdown().await;
        self.fest.heats.shutdown().await;
        result
    }

    async fn run_loop(&mut self, arena: &Arena) -> Result<Infallible, RunError> {
        self.fest.advance(arena).await?;
        self.publisher.publish(&self.fest).await;
        loop {
            let began = Instant::now();
            let was_paused = self.fest.is_paused();
            let request = tokio::select! {
                biased;
                Some(request) = self.requests.recv() => Some(request),
                result = self.fest.next_event() => {
                    result?;
                    self.publisher.mark_stale();
                    None
                }
                () = self.publisher.due() => None,
            };
            if !was_paused {
                self.fest.grace_periods().for_each(|grace| grace.count_down(began.elapsed()));
            }
            if let Some(request) = request {
                // Frequent requests keep the countdown's own timer from ever firing.
                if !was_paused && self.fest.grace_periods().next().is_some() {
                    self.publisher.mark_stale();
                }
                self.answer(request, arena).await?;
            }
            self.fest.advance(arena).await?;
            if self.publisher.is_due() || self.fest.is_over() {
                self.publisher.publish(&self.fest).await;
            }
        }
    }

    async fn answer(&mut self, request: Request, arena: &Arena) -> Result<(), RunError> {
        match request {
            Request::Command(command, reply) => {
                let result = execute(&mut self.fest, command).await;
                self.fest.advance(arena).await?;
                self.publisher.publish(&self.fest).await;
                _ = reply.send(result);
            }
            Request::Host(reply) => _ = reply.send(build_view::host(&self.fest)),
            Request::Entrant(token, reply) => _ = reply.send(build_view::own(&self.fest, token)),
        }
        Ok(())
    }
}

async fn execute(fest: &mut Scheduler, command: Command) -> Result<String, CommandError> {
    use {entrant_commands::*, heat_commands::*};
    match command {
        Command::Start { division, round, heat } => start(fest, division, round, heat, 1),
        Command::StartRound { division, round } => start(fest, division, round, None, usize::MAX),
        Command::Pause => pause(fest).await,
        Command::Resume => resume(fest).await,
        Command::Forfeit { division, heat } => end_grace_period(fest, division, heat).await,
        Command::Replay { game } => replay_game(fest, game).await,
        Command::ReplayHeat { division, round, heat } => {
            replay_heat(fest, division, round, heat).await
        }
        Command::Withdraw { division, name } => withdraw(fest, division, &name).await,
        Command::Add { division, name } => add(fest, division, &name).await,
        Command::ReplaceBot { name } => replace_bot(fest, &name).await,
        Command::Check { name } => retest(fest, &name),
        Command::Reissue { division, name } => reissue(fest, division, &name).await,
    }
}
