//! Writes to the store. Nothing counts, and nobody is told, until it is there.

use snake_shared::GameId;

use super::{Driver, HeatKey};
use crate::contest::Division;
use crate::fest::bracket::{Ruling, Who};
use crate::fest::record::Decision;
use crate::game::UnannouncedGame;
use crate::store::{Filing, Saved, StoreError};

/// A result that waits for the store. Each heat and each entrant has at most one.
pub(super) enum Unsaved {
    Game(HeatKey, Box<UnannouncedGame>),
    Exam(Who, Vec<String>),
}

impl Driver {
    /// Stores a decision, with the games that it voids, and carries it out.
    pub(super) async fn decide(
        &mut self,
        decision: Decision,
        voids: &[GameId],
    ) -> Result<(), StoreError> {
        self.store.decide(self.contest, &decision, voids).await?;
        self.book.decide(&decision);
        if let Decision::Ruling {
            division,
            ruling: Ruling::Enter { .. } | Ruling::Withdraw { .. },
        } = decision
        {
            self.forecasts.forget(division);
        }
        Ok(())
    }

    /// Stores the results that are waiting. One that fails keeps its place.
    pub(super) async fn flush(&mut self) -> Result<(), StoreError> {
        while let Some(mut unsaved) = self.unsaved.pop_front() {
            if let Err(error) = self.save(&mut unsaved).await {
                self.unsaved.push_front(unsaved);
                return Err(error);
            }
            if let Unsaved::Game(_, played) = unsaved {
                played.announce();
            }
        }
        Ok(())
    }

    async fn save(&mut self, unsaved: &mut Unsaved) -> Result<(), StoreError> {
        match unsaved {
            Unsaved::Game(key, played) => {
                let game = self.calls[key].game.as_ref();
                let fixture = game.expect("a game is under way until it is stored").fixture;
                let (finished, slot) = (&played.finished, fixture.key());
                let filing = Filing::contest(self.contest, &slot, &fixture);
                if let Saved::Already(other) = self.store.save(finished, filing).await?
                    && other != finished.outcome.game
                {
                    return Err(StoreError::Damaged(format!("game {other} already fills {slot}")));
                }
                self.book.record(fixture, &finished.outcome);
                self.call_mut(*key).game = None;
            }
            Unsaved::Exam(who, failures) => {
                let name = self.field.get(Division::Automated, *who).name.clone();
                self.decide(Decision::Checked { name, failures: failures.clone() }, &[]).await?;
                self.exams.finish(*who);
            }
        }
        Ok(())
    }
}
