//! The ladder's loop: it starts games, and waits for whatever happens next.

use std::{pin::pin, sync::Arc, time::Duration};

use tokio::{
    sync::{broadcast, mpsc},
    time::{MissedTickBehavior, interval},
};

use super::{
    build_view::{self, Publisher},
    games::Games,
    state::{LadderState, Options},
};
#[cfg(feature = "nats")]
use crate::ladder::workers::{Broker, Dispatcher, ResultConsumer};
use crate::{
    contest::{EntrantRegistry, qualification::Qualification},
    game::now,
    ladder::{FileWatcher, Ladder, View, handle::Request},
    play::RunningGames,
    store::{Store, StoreError},
};

/// How often the file is checked, think times are sampled and the view is published.
const POLL_EVERY: Duration = Duration::from_millis(250);

/// Why a ladder stopped before it was told to.
#[derive(Debug, thiserror::Error)]
pub enum DriverError {
    #[error(transparent)]
    Store(#[from] StoreError),
    /// It was asked for a number of games, and too few bots can play them.
    #[error("{0}")]
    Stuck(String),
}

pub struct Driver {
    state: LadderState,
    games: Games,
    publisher: Publisher,
    requests: mpsc::Receiver<Request>,
    /// Dropping it stops the dispatcher.
    #[cfg(feature = "nats")]
    dispatcher_task: tokio::task::JoinSet<()>,
}

impl Driver {
    /// Finds the file's ladder in the store or begins it, and adds its entrants to `registry`.
    pub async fn open(
        watcher: FileWatcher,
        store: Store,
        registry: Arc<EntrantRegistry>,
        options: Options,
    ) -> Result<(Self, Ladder), StoreError> {
        let state = LadderState::open(watcher, store, registry, options).await?;
        let (ladder, requests, views) = Ladder::new(View::default());
        let mut driver = Self {
            state,
            games: Games::default(),
            publisher: Publisher::new(views),
            requests,
            #[cfg(feature = "nats")]
            dispatcher_task: Default::default(),
        };
        driver.publish();
        Ok((driver, ladder))
    }

    /// Sends the games of host-run bots to the workers on `broker` from now on. The dispatcher's
    /// own task runs on the current runtime.
    #[cfg(feature = "nats")]
    pub fn use_workers(&mut self, broker: Broker) -> Arc<Dispatcher> {
        let LadderState { watcher, writer, season, secret, .. } = &self.state;
        let results = ResultConsumer::new(writer.clone(), season.contest, *secret);
        let dispatcher = Arc::new(Dispatcher::new(broker, watcher.file(), results));
        self.dispatcher_task.spawn(dispatcher.clone().run());
        self.state.workers = Some(dispatcher.clone());
        self.publish();
        dispatcher
    }

    /// Messages for the host. They may quote bots' logs.
    pub fn messages(&self) -> broadcast::Receiver<String> {
        self.state.entrants.messages.subscribe()
    }

    /// Plays until it has played enough, or `stop` resolves. Unfinished games are then discarded.
    pub async fn run(
        mut self,
        running: RunningGames,
        stop: impl Future<Output = ()>,
    ) -> Result<(), DriverError> {
        let played = self.play(&running, stop).await;
        self.games.cancel_all(&mut self.state).await;
        self.state.entrants.qualifier.cancel_all().await;
        // Writes are made in order, so after this one no game is still on its way to the disk.
        self.state.season.checkpoint(self.state.writer.store()).await;
        let rated = self.state.rate_all_games().await;
        self.publish();
        self.state.entrants.bots.close().await;
        played.and(rated.map_err(DriverError::Store))
    }

    async fn play(
        &mut self,
        running: &RunningGames,
        stop: impl Future<Output = ()>,
    ) -> Result<(), DriverError> {
        let mut stop = pin!(stop);
        let mut poll = interval(POLL_EVERY);
        poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut games_seen = 0;
        loop {
            self.games.start_due(&mut self.state, running).await?;
            if self.is_done()? {
                self.state.pruner.finish(&self.state.writer, self.state.season.contest).await;
                return Ok(());
            }
            tokio::select! {
                biased;
                () = &mut stop => return Ok(()),
                _ = poll.tick() => self.poll(running).await?,
                () = self.state.writer.changed() => {
                    // A failed read is itself a change, so it is retried only once its stall ends.
                    let games_stored = self.state.writer.games_stored();
                    if games_stored > games_seen || self.state.writer.stall().is_none() {
                        games_seen = games_stored;
                        self.state.rate_new_games().await?;
                    }
                }
                Some((job, result)) = self.games.next_ended() => {
                    self.games.record(&mut self.state, job, result)?;
                }
                Some(message) = self.state.entrants.qualifier.next_ended() => {
                    let LadderState { entrants, writer, season, .. } = &self.state;
                    entrants.qualifier.save(writer.store(), season.contest).await;
                    self.state.tell_host(message);
                }
                Some(request) = self.requests.recv() => self.answer(request).await,
                Some(fit) = self.state.refitter.finished() => self.state.finish_refit(fit).await?,
                () = self.state.entrants.registry.status_changed() => {}
            }
        }
    }

    async fn poll(&mut self, running: &RunningGames) -> Result<(), StoreError> {
        let state = &mut self.state;
        if let Some(workers) = &state.workers {
            workers.check_store()?;
        }
        state.apply_hand_ins().await?;
        if state.watcher.has_changed() {
            _ = state.reload().await;
        }
        self.games.sample_think_times(state, running);
        state.pruner.start_if_due(&state.writer, state.season.contest);
        self.publish();
        Ok(())
    }

    async fn answer(&mut self, request: Request) {
        let state = &mut self.state;
        match request {
            Request::Command(command, reply) => {
                let result = state.execute(command).await;
                self.publish();
                _ = reply.send(result);
            }
            Request::Host(reply) => _ = reply.send(build_view::host_view(state)),
            Request::Entrant(token, reply) => _ = reply.send(build_view::own_view(state, token)),
            Request::Other(reply) => {
                _ = reply.send((state.writer.store().clone(), state.season.clone()));
            }
        }
    }

    /// Whether it was asked for a number of games, and has played them.
    fn is_done(&self) -> Result<bool, DriverError> {
        let scheduler = &self.state.entrants.scheduler;
        let Some(target) = self.state.options.games.filter(|_| scheduler.running().len() == 0)
        else {
            return Ok(false);
        };
        let is_done = self.state.writer.games_stored() >= target;
        // A bot that is away may still connect, but a suspension can last an hour.
        let usable = scheduler.players.iter().filter(|&(&player, bot)| {
            let qualification = self.state.entrants.qualifier.status(player);
            !bot.faults.is_suspended(now()) && qualification != Some(Qualification::Failed)
        });
        match build_view::why_idle(&self.state) {
            Some(why) if !is_done && usable.count() < 2 => Err(DriverError::Stuck(why)),
            _ => Ok(is_done),
        }
    }

    fn publish(&mut self) {
        self.state.entrants.refresh(&self.state.season);
        self.publisher.publish(&self.state, self.games.set_aside.clone().into());
    }
}
