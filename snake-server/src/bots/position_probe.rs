//! Shows one bot positions of our choosing, and hears what it would do. No result depends on it.

use std::time::Duration;

use snake_shared::{
    Outcome, Pit, Seed,
    wire::{Start, Steer},
};

use crate::game::{
    Ear, Fault, Input, Presence, Reply, Seat, SeatStart, SharedSnapshot, Timing, now,
};

pub struct PositionProbe {
    seat: Box<dyn Seat>,
    ear: Ear,
    start: Start,
    seed: Seed,
    gone: bool,
}

impl PositionProbe {
    /// Seats the bot as snake `id` of the game that `start` tells a spectator about.
    pub fn begin(mut seat: Box<dyn Seat>, start: Start, id: usize, seed: Seed) -> Self {
        let (hand, ear) = Ear::new();
        let start = Start { you: Some(id), bot_seed: seed.bot_seed(id), ..start };
        seat.sit(SeatStart { start: start.clone(), hand, inline: false });
        Self { seat, ear, start, seed, gone: false }
    }

    /// Whether the bot has left for good.
    pub fn is_gone(&self) -> bool {
        self.gone
    }

    /// Sends a snapshot, due in the time that `start` gave.
    pub fn show(&mut self, pit: &Pit) {
        let now = now();
        let due = Timing::headless(self.start.tick_ms).limit().map(|limit| now + limit);
        self.seat.show(&SharedSnapshot::new(self.start.game, pit, now, due));
    }

    /// Sends a snapshot and waits for its answer, for `patience` if that is given.
    pub async fn ask(&mut self, pit: &Pit, patience: Option<Duration>) -> Option<Reply> {
        let asked = now();
        self.show(pit);
        let answer = self.answer_to(pit);
        let to = match patience {
            Some(patience) => tokio::time::timeout(patience, answer).await.ok()?,
            None => answer.await,
        }?;
        Some(Reply { to, thought: now() - asked })
    }

    /// Ends the game as any other ends, with a last snapshot and `end`: from `pit`, every snake
    /// goes straight on. Says what went wrong with the bot, if anything.
    pub fn end(mut self, pit: &Pit) -> Option<Fault> {
        let mut pit = pit.clone();
        let headings: Vec<_> = pit.snakes().map(|snake| snake.heading()).collect();
        while !pit.is_over() {
            pit.step(&headings);
        }
        self.show(&pit);
        let trouble = self.seat.trouble();
        let names = self.start.snakes.into_iter().map(|snake| snake.name).collect();
        self.seat.end(&pit, &Outcome::of(self.start.game, self.seed, &pit, names));
        trouble
    }

    async fn answer_to(&mut self, pit: &Pit) -> Option<Steer> {
        while !self.gone {
            match self.ear.next().await {
                Input::Answer { tick, to } if tick == pit.tick() => return Some(to),
                Input::Presence(Presence::Back) => self.show(pit),
                Input::Presence(Presence::Gone) => self.gone = true,
                _ => {}
            }
        }
        None
    }
}
