//! Keeps a season's ledger in step with the store. A game counts by being read back from it, so
//! a running ladder, a restart and an export all see the same games in the same order.

use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use super::{Decision, Rating, Roll};
use crate::store::{
    self, ContestId, Filing, MAX_PAGE, Reader, Scope, Seq, Store, StoreError, StoredGame,
};

/// Games between checkpoints, and so the most that a start-up has to rate again.
const CHECKPOINT_EVERY: u64 = 5000;

/// What a ladder files with each game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lineup {
    pub season: u32,
    /// The number of the player in each seat.
    pub players: Vec<u32>,
}

/// One season of one ladder.
#[derive(Clone, Debug, PartialEq)]
pub struct Book {
    pub(super) contest: ContestId,
    pub(super) roll: Roll,
    /// 0 until the first begins.
    pub(super) season: u32,
    pub(super) ledger: Ledger,
}

impl Book {
    /// The latest season, with all its games.
    pub fn load(db: Reader<'_>, contest: ContestId) -> Result<Self, StoreError> {
        let unbegun = Self::unbegun(db, contest)?;
        let latest = unbegun.roll.seasons().len() as u32;
        unbegun.blank(latest).unwrap_or(unbegun).brought_up_to_date(db)
    }

    /// The roll, and no season.
    pub fn unbegun(db: Reader<'_>, contest: ContestId) -> Result<Self, StoreError> {
        let mut roll = Roll::default();
        for store::Decision { seq, stored_ms, body } in db.decisions::<Vec<Decision>>(contest)? {
            body.iter().for_each(|decision| roll.apply(decision, seq, stored_ms));
        }
        Ok(Self { contest, roll, season: 0, ledger: Ledger::default() })
    }

    /// A season of the same ladder, as it was before its first game.
    pub fn blank(&self, season: u32) -> Option<Self> {
        let through = self.roll.seasons().get(season.checked_sub(1)? as usize)?.began;
        let ledger = Ledger { through, ..Ledger::default() };
        Some(Self { contest: self.contest, roll: self.roll.clone(), season, ledger })
    }

    /// Jumps to the season's checkpoint, if it has one, and counts the games after that.
    pub fn brought_up_to_date(mut self, db: Reader<'_>) -> Result<Self, StoreError> {
        if let Some(ledger) = db.checkpoint(self.contest, &self.checkpoint_name())? {
            self.ledger = ledger;
        }
        self.count_all(db, |_, _, _| Ok::<_, StoreError>(()))?;
        Ok(self)
    }

    /// Counts the rest of the season's games, and shows `each` the book after every one.
    pub fn count_all<E: From<StoreError>>(
        &mut self,
        db: Reader<'_>,
        mut each: impl FnMut(&Self, &StoredGame, &Lineup) -> Result<(), E>,
    ) -> Result<(), E> {
        for game in db.games(Scope::Contest(self.contest), self.ledger.through) {
            let game = game?;
            if self.ended().is_some_and(|ended| game.seq > ended) {
                break;
            }
            if let Some(lineup) = self.count(&game)? {
                each(self, &game, &lineup)?;
            }
        }
        Ok(())
    }

    /// Counts what has been stored since the last call, and now and then leaves a checkpoint.
    pub async fn catch_up(&mut self, store: &Store) -> Result<(), StoreError> {
        let (scope, before) = (Scope::Contest(self.contest), self.games());
        loop {
            let after = self.ledger.through;
            let page = store.read(move |db| db.following(scope, after, MAX_PAGE)).await?;
            for game in &page {
                self.count(game)?;
            }
            if page.len() < MAX_PAGE {
                break;
            }
        }
        if self.games() / CHECKPOINT_EVERY > before / CHECKPOINT_EVERY {
            self.checkpoint(store).await;
        }
        Ok(())
    }

    /// Stores `decisions`, all or none, and follows them.
    pub async fn decide(
        &mut self,
        store: &Store,
        decisions: &[Decision],
    ) -> Result<(), StoreError> {
        if !decisions.is_empty() {
            self.checkpoint(store).await;
            let contest = self.contest;
            store.decide(contest, &decisions, &[]).await?;
            *self = store.read(move |db| Self::load(db, contest)).await?;
        }
        Ok(())
    }

    /// Failing costs nothing but a slower start-up.
    pub async fn checkpoint(&self, store: &Store) {
        let kept = store.set_checkpoint(self.contest, &self.checkpoint_name(), &self.ledger).await;
        if let Err(error) = kept {
            tracing::debug!("no checkpoint was kept: {error}");
        }
    }

    pub fn contest(&self) -> ContestId {
        self.contest
    }

    pub fn roll(&self) -> &Roll {
        &self.roll
    }

    pub fn season(&self) -> u32 {
        self.season
    }

    pub fn games(&self) -> u64 {
        self.ledger.games
    }

    pub fn rating(&self, player: u32) -> Rating {
        self.ledger.rating(player)
    }

    pub fn games_of(&self, player: u32) -> u64 {
        self.ledger.records.get(&player).map_or(0, |record| record.games)
    }

    /// Where the next season begins.
    pub(super) fn ended(&self) -> Option<Seq> {
        self.roll.seasons().get(self.season as usize).map(|next| next.began)
    }

    /// A game that outlasted its season is stored, and rated in neither.
    fn count(&mut self, game: &StoredGame) -> Result<Option<Lineup>, StoreError> {
        let lineup = Some(game.detail::<Lineup>()?).filter(|lineup| lineup.season == self.season);
        if let Some(lineup) = &lineup {
            self.ledger.add(&lineup.players, &game.outcome, &game.thinking);
        }
        self.ledger.through = game.seq;
        Ok(lineup)
    }

    /// A change to how games are counted needs a new name here.
    fn checkpoint_name(&self) -> String {
        format!("ledger 1, season {}", self.season)
    }
}

impl Lineup {
    pub fn filing(&self, contest: ContestId, game: snake_shared::GameId) -> Filing {
        Filing::contest(contest, game.to_string(), self).with_players(self.players.clone())
    }
}
