//! A worker's side: it plays the jobs that its own copy of the file allows.

use std::{collections::HashMap, pin::pin, sync::Arc, time::Duration};

use async_nats::{
    Request,
    jetstream::{AckKind, Message},
};
use futures_util::StreamExt;
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    broker::{ACK_WAIT, Broker, LADDER, Queue, RETRY_AFTER},
    terms::Terms,
    wire::{Order, Pulse, Report, encode, tame},
};
use crate::{
    game::FinishedGame,
    ladder::{Edits, Job, Unplayed, stable::Stable},
    lobby::Arena,
    text::quoted_log,
};

/// The times that a job is handed out before it is set aside.
const ATTEMPTS: i64 = 4;
const PULSE_EVERY: Duration = Duration::from_secs(1);
const PULSE_ANSWERED_WITHIN: Duration = Duration::from_secs(3);
/// How long the broker gets to hear that jobs are given back.
const PARTING: Duration = Duration::from_secs(1);
/// Room in a message for its subject and headers.
const ENVELOPE: usize = 1024;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub playing: usize,
    pub played: u64,
}

pub struct Worker {
    pub broker: Broker,
    /// It needs no ports and stores nothing.
    pub arena: Arc<Arena>,
    pub name: String,
    /// The games that it plays at once.
    pub jobs: usize,
    pub tally: watch::Sender<Tally>,
    /// Tells whoever keeps the worker.
    pub say: fn(&str),
}

struct Shift {
    worker: Worker,
    stable: Stable,
    terms: watch::Sender<Terms>,
    stop: CancellationToken,
}

impl Worker {
    /// Works until `stop` is cancelled, and then gives its unfinished jobs back.
    pub async fn run(self, mut edits: Edits, stop: CancellationToken) {
        let terms = watch::Sender::new(Terms::of(edits.file()));
        let shift = Arc::new(Shift { worker: self, stable: Stable::default(), terms, stop });
        shift.stable.stock(&edits.file().entrants);
        let lanes: JoinSet<()> =
            (0..shift.worker.jobs).map(|_| shift.clone().take_jobs()).collect();
        let ladder = edits.file().name.clone();
        let chores = async { tokio::join!(shift.send_pulses(&ladder), shift.follow(&mut edits)) };
        shift.stop.run_until_cancelled(chores).await;
        let parting = async {
            lanes.join_all().await;
            _ = shift.worker.broker.client.flush().await;
        };
        _ = timeout(PARTING, parting).await;
        shift.stable.close().await;
    }
}

impl Shift {
    async fn follow(&self, edits: &mut Edits) {
        let mut complaint = None;
        loop {
            sleep(RETRY_AFTER).await;
            match edits.are_due().then(|| edits.read()) {
                None => {}
                Some(Ok(file)) => {
                    let terms = Terms::of(&file);
                    self.stable.stock(&file.entrants);
                    self.terms
                        .send_if_modified(|old| std::mem::replace(old, terms.clone()) != terms);
                    edits.accept(file);
                    complaint = None;
                }
                Some(Err(error)) => self.say_once(
                    &mut complaint,
                    format!("The edit is not taken, and nothing has changed:\n{error}"),
                ),
            }
        }
    }

    async fn send_pulses(&self, ladder: &str) {
        let Worker { broker, name, jobs, tally, .. } = &self.worker;
        let (id, mut said) = (rand::random(), None);
        loop {
            let (Tally { playing, played }, terms) = (*tally.borrow(), self.terms.borrow().clone());
            let pulse = Pulse { id, name: name.clone(), jobs: *jobs, playing, played, terms };
            let request =
                Request::new().payload(encode(&pulse)).timeout(Some(PULSE_ANSWERED_WITHIN));
            let state = if broker.is_connected() {
                let answer = broker.client.send_request(broker.pulses(), request).await.ok();
                match answer
                    .and_then(|it| serde_json::from_slice::<Option<String>>(&it.payload).ok())
                {
                    Some(None) => format!("Taking games from {ladder}."),
                    Some(Some(problem)) => format!(
                        "This worker refuses games: {}. Save the ladder's file over this one.",
                        tame(&problem)
                    ),
                    None => format!("Waiting for a ladder called {ladder:?} to run with --nats."),
                }
            } else {
                "The broker cannot be reached. Waiting for it.".into()
            };
            self.say_once(&mut said, state);
            sleep(PULSE_EVERY).await;
        }
    }

    async fn take_jobs(self: Arc<Self>) {
        let mut terms = self.terms.subscribe();
        loop {
            let digest = terms.borrow_and_update().digest();
            let mut orders = pin!(self.worker.broker.messages(Queue::Jobs, digest, 1));
            loop {
                tokio::select! {
                    biased;
                    () = self.stop.cancelled() => return,
                    _ = terms.changed() => break,
                    Some(message) = orders.next() => self.attend(message).await,
                }
            }
        }
    }

    /// Sees one delivery through, and all the while keeps it from being handed out again.
    async fn attend(&self, message: Message) {
        let attempt = message.info().map_or(1, |info| info.delivered);
        let holding = async {
            loop {
                sleep(ACK_WAIT / 5).await;
                _ = message.ack_with(AckKind::Progress).await;
            }
        };
        self.worker.tally.send_modify(|tally| tally.playing += 1);
        let is_dealt_with = tokio::select! {
            is_dealt_with = self.fulfil(&message.payload, attempt) => is_dealt_with,
            () = holding => false,
            () = self.stop.cancelled() => false,
        };
        self.worker.tally.send_modify(|tally| tally.playing -= 1);
        _ = message.ack_with(if is_dealt_with { AckKind::Ack } else { AckKind::Nak(None) }).await;
        if !is_dealt_with {
            // So that another worker, on which it may well work, gets to try it.
            let rest = RETRY_AFTER * attempt.clamp(1, ATTEMPTS) as u32;
            self.stop.run_until_cancelled(sleep(rest)).await;
        }
    }

    /// Returns true once the job needs no further attempt.
    async fn fulfil(&self, order: &[u8], attempt: i64) -> bool {
        let Worker { broker, name, tally, say, .. } = &self.worker;
        let Ok(order) = serde_json::from_slice::<Order>(order) else {
            say("A job that cannot be read is dropped.");
            return true;
        };
        let played = if attempt > ATTEMPTS {
            Err(Unplayed::failed(format!("{ATTEMPTS} workers in turn took it and did not finish")))
        } else {
            self.play(&order.job).await
        };
        let (game, key, is_played) = (order.job.game, order.key(), played.is_ok());
        if let Err(why) = &played {
            let log = if let Unplayed::NoStart { log, .. } = why { &log[..] } else { &[] };
            say(format!("Game {game} is not played: {why}\n{}", quoted_log(log)).trim_end());
            if attempt < ATTEMPTS {
                return false;
            }
        }
        let mut report = Report::new(order.clone(), name, played).encode();
        if report.len() + ENVELOPE > broker.client.max_payload() {
            let size = report.len() + ENVELOPE;
            let why = format!("its result needs a broker whose max_payload is over {size} bytes");
            report = Report::new(order, name, Err(Unplayed::failed(why))).encode();
        }
        broker.send(Queue::Results, LADDER, &key, report).await;
        tally.send_modify(|tally| tally.played += u64::from(is_played));
        true
    }

    async fn play(&self, job: &Job) -> Result<FinishedGame, Unplayed> {
        let ended = self.stable.play(&self.worker.arena, job, HashMap::new()).await;
        ended.map(|ended| self.stable.announce(ended)).map_err(|why| match why {
            Unplayed::CalledOff => Unplayed::failed("it names a bot that the worker's file lacks"),
            why => why,
        })
    }

    fn say_once(&self, said: &mut Option<String>, text: String) {
        if said.as_ref() != Some(&text) {
            (self.worker.say)(said.insert(text));
        }
    }
}
