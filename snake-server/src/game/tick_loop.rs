//! The tick loop. It alone owns the pit, and never waits on a socket, a disk or a bot.

use std::{sync::Arc, time::Instant};

use snake_shared::{Outcome, Pit, Seed, wire::Start};

use super::{
    Abandoned, Clock, Hand, Input, LiveGame, Presence, Referee, Reply, Seat, SeatStart,
    SharedSnapshot, TickMetrics, inbox::Mail, now, unix_micros,
};

/// Those who are shown a game.
pub(super) struct Table {
    pub seats: Vec<Box<dyn Seat>>,
    pub live: Arc<LiveGame>,
}

impl Table {
    pub fn sit(&mut self, seed: Seed, inline: bool) {
        for (index, seat) in self.seats.iter_mut().enumerate() {
            let (you, bot_seed) = (Some(index + 1), seed.bot_seed(index + 1));
            let start = Start { you, bot_seed, ..self.live.start().clone() };
            seat.sit(SeatStart {
                start,
                hand: Hand { desk: self.live.desk.clone(), seat: index },
                inline,
            });
        }
    }

    pub async fn tick_to_the_end(
        &mut self,
        referee: &mut Referee,
        began: Instant,
        clock: Clock,
        meter: Option<TickMetrics>,
        inline: bool,
    ) -> Result<(), Abandoned> {
        let (desk, mut mail) = (self.live.desk.clone(), Mail::default());
        let mut replies = Vec::with_capacity(self.seats.len());
        self.show(referee, began, &mut replies);
        self.log_deadline(referee);
        while !referee.pit().is_over() {
            // The time is read first, so that every turn that came before it is heard.
            let time = now();
            if desk.collect(&mut mail) {
                self.read(&mut mail, referee, &mut replies)?;
            }
            if referee.pit().is_over() {
                break;
            } else if referee.is_due(time) {
                let tick = referee.advance(time);
                self.show(referee, time, &mut replies);
                meter.iter().for_each(|meter| meter.record(tick, now() - time));
                if tick.skipped > 0 {
                    self.log_deadline(referee);
                }
                if !inline {
                    tokio::task::coop::consume_budget().await;
                }
            } else if let Some(at) = referee.next_tick_at() {
                desk.await_answers(referee.answers_to_come());
                tokio::select! {
                    biased;
                    () = desk.bell.notified() => {}
                    () = clock.sleep_until(at) => {}
                }
            } else {
                desk.await_answers(referee.answers_to_come());
                desk.bell.notified().await;
            }
        }
        Ok(())
    }

    /// Says where the grid of deadlines lies, so that another process can time ticks from it.
    fn log_deadline(&self, referee: &Referee) {
        let Some(deadline) = referee.deadline() else { return };
        tracing::trace!(
            target: "deadlines",
            game = self.live.start().game.0,
            tick = referee.pit().tick() + 1,
            unix_us = unix_micros(deadline),
        );
    }

    /// Players come before spectators, who are only woken.
    fn show(&mut self, referee: &mut Referee, time: Instant, replies: &mut Vec<Option<Reply>>) {
        let scene =
            SharedSnapshot::new(self.live.start().game, referee.pit(), time, referee.deadline());
        replies.extend(self.seats.iter_mut().map(|seat| seat.show(&scene)));
        self.live.show(&scene, referee.pit().is_over());
        drop(scene);
        for (seat, reply) in replies.drain(..).enumerate() {
            if let Some(Reply { to, thought }) = reply {
                referee.answer(seat, to, thought);
            }
        }
    }

    fn read(
        &mut self,
        mail: &mut Mail,
        referee: &mut Referee,
        replies: &mut Vec<Option<Reply>>,
    ) -> Result<(), Abandoned> {
        let (wishes, game, time) =
            (std::mem::take(&mut mail.wishes), self.live.start().game, now());
        for (seat, input, at) in mail.inputs.drain(..) {
            referee.hear(seat, input, at);
            if let Input::Answer { .. } = input {
                self.live.note_thought(seat, referee.since_shown(at));
            }
            if input == Input::Presence(Presence::Back) {
                self.seats[seat].show(&SharedSnapshot::new(
                    game,
                    referee.pit(),
                    time,
                    referee.deadline(),
                ));
            }
        }
        if wishes.abandon {
            return Err(Abandoned::CalledOff);
        }
        if wishes.new_spectator {
            self.live.catch_up(&SharedSnapshot::new(game, referee.pit(), time, referee.deadline()));
        }
        if let Some(paused) = wishes.paused {
            referee.set_paused(paused, time);
        }
        if wishes.cut_short {
            referee.run_out();
        }
        // After a pause, the same tick is shown again with its new deadline.
        if wishes.cut_short || wishes.paused == Some(false) {
            self.show(referee, time, replies);
        }
        Ok(())
    }

    pub fn end(&mut self, pit: &Pit, outcome: &Outcome) {
        self.seats.iter_mut().for_each(|seat| seat.end(pit, outcome));
        self.live.end(outcome);
    }
}
