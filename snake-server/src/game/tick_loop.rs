//! Runs one game's ticks, and sends each snapshot to its players and spectators.
//!
//! It never waits for a socket, a disk or a bot.

use std::{sync::Arc, time::Instant};

use super::{
    Clock, Input, LiveGame, Pending, Referee, Seat, SharedSnapshot, TickMetrics, TimedAnswer, now,
    unix_micros,
};

/// Why a game stopped with no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Aborted {
    #[error("the game was called off")]
    Cancelled,
    #[error("{PANIC_REASON}")]
    Panicked,
}

pub(super) const PANIC_REASON: &str = "the game hit a bug in the server";

pub(super) struct TickLoop<'a> {
    pub referee: &'a mut Referee,
    pub seats: &'a mut [Box<dyn Seat>],
    pub live: &'a LiveGame,
    pub clock: Clock,
    pub metrics: Option<TickMetrics>,
    /// Whether every seat thinks inline, so that the loop never needs to yield.
    pub inline: bool,
    /// A buffer for the answers of seats that think inline.
    pub inline_answers: Vec<(usize, TimedAnswer)>,
}

impl TickLoop<'_> {
    /// Plays until the game is over. `began` is when the referee started the countdown.
    pub async fn run(mut self, began: Instant) -> Result<(), Aborted> {
        let inbox = Arc::clone(&self.live.control().inbox);
        let mut pending = Pending::default();
        self.show(began);
        self.log_deadline();
        while !self.referee.pit().is_over() {
            // The time is read first, so that every turn that arrived before it is counted.
            let time = now();
            if inbox.take(&mut pending) {
                self.apply(&mut pending)?;
                if self.referee.pit().is_over() {
                    break;
                }
            }
            if self.inline {
                Clock::yield_if_tick_is_due(time);
            } else {
                self.excuse_host_delays(time);
            }
            if self.referee.is_due(time) {
                self.tick(time);
                if !self.inline {
                    tokio::task::coop::consume_budget().await;
                }
            } else if self.referee.abandoned_at().is_some_and(|at| at <= time) {
                self.cut_short();
            } else if let Some(due) = self.next_wake_at() {
                tokio::select! {
                    biased;
                    () = inbox.wait(self.referee.awaited_seats()) => {}
                    () = self.clock.sleep_until(due) => {}
                }
            } else {
                inbox.wait(self.referee.awaited_seats()).await;
            }
        }
        Ok(())
    }

    fn next_wake_at(&self) -> Option<Instant> {
        let referee = &self.referee;
        let times = [
            referee.next_tick_at(),
            referee.measure_at(),
            referee.next_timeout_at(),
            referee.abandoned_at(),
        ];
        times.into_iter().flatten().min()
    }

    /// Keeps the host's own delays from making a lockstep player late.
    fn excuse_host_delays(&mut self, time: Instant) {
        let is_measuring_due = self.referee.measure_at().is_some_and(|at| at <= time);
        self.referee.allow_for_stall(time);
        if is_measuring_due {
            for seat in self.referee.start_measuring(time) {
                self.seats[seat].start_measuring_core_wait();
            }
        }
        self.referee.credit_core_waits(time, |seat, limit| self.seats[seat].core_wait(limit));
    }

    fn tick(&mut self, time: Instant) {
        let stats = self.referee.advance(time);
        self.show(time);
        if let Some(metrics) = &self.metrics {
            metrics.record(stats, now() - time);
        }
        if stats.skipped > 0 {
            self.log_deadline();
        }
    }

    /// Players are sent the snapshot first. Spectators are only woken, and send it themselves.
    fn show(&mut self, time: Instant) {
        let snapshot = snapshot(self.live, self.referee, time);
        for (index, seat) in self.seats.iter_mut().enumerate() {
            if let Some(answer) = seat.show(&snapshot, self.referee.punctuality(index)) {
                self.inline_answers.push((index, answer));
            }
        }
        self.live.show(&snapshot);
        drop(snapshot);
        for (index, answer) in self.inline_answers.drain(..) {
            self.referee.receive_inline(index, answer.to, answer.thinking);
        }
    }

    /// Hands the inputs to the referee, and carries out the requests.
    fn apply(&mut self, pending: &mut Pending) -> Result<(), Aborted> {
        for (seat, input, arrived) in pending.inputs.drain(..) {
            if let Some(thinking) = self.referee.receive(seat, input, arrived) {
                self.live.set_thinking_time(seat, thinking);
            }
            if input == Input::Resumed {
                let snapshot = snapshot(self.live, self.referee, now());
                self.seats[seat].show(&snapshot, self.referee.punctuality(seat));
            }
        }
        let requests = std::mem::take(&mut pending.requests);
        if requests.cancel {
            return Err(Aborted::Cancelled);
        }
        if requests.new_spectator {
            self.live.show_unless_shown(&snapshot(self.live, self.referee, now()));
        }
        if let Some(reason) = requests.void {
            self.seats.iter_mut().for_each(|seat| seat.void(reason));
            self.live.void(reason);
            self.cut_short();
        } else if let Some(paused) = requests.paused {
            self.set_paused(paused);
        }
        Ok(())
    }

    fn set_paused(&mut self, paused: bool) {
        if !self.referee.set_paused(paused, now()) {
            return;
        }
        self.seats.iter_mut().for_each(|seat| seat.set_paused(paused));
        self.live.set_paused(paused);
        // After a pause, the same tick is shown again with its new deadline.
        if !paused {
            self.show(now());
        }
    }

    fn cut_short(&mut self) {
        self.referee.cut_short();
        self.show(now());
    }

    /// Logs the next deadline, so that the load generator can measure latency from it.
    fn log_deadline(&self) {
        let Some(deadline) = self.referee.deadline() else { return };
        tracing::trace!(
            target: "deadlines",
            game = self.live.start().game.0,
            tick = self.referee.pit().tick() + 1,
            unix_us = unix_micros(deadline),
        );
    }
}

#[inline]
fn snapshot<'a>(live: &LiveGame, referee: &'a Referee, time: Instant) -> SharedSnapshot<'a> {
    SharedSnapshot::new(live.start().game, referee.pit(), time, referee.deadline())
}
