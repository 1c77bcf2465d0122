//! Keeps a season's statistics in step with the store. A game is counted when it is read back from
//! the store, so a running ladder, a restart and an export all see the same games in the same order.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize, de::IgnoredAny};
use snake_shared::GameId;

use super::{Decision, PlayerRegistry, PlayerStats, Season, stats::SeasonStats};
use crate::contest::Division;
use crate::ladder::ratings::{Fit, Ratings};
use crate::store::{
    self, Contest, ContestId, ContestKind, GameMeta, MAX_PAGE, Reader, Scope, Seq, Store,
    StoreError, StoredGame,
};

/// Games between checkpoints, and so the most that a start-up has to rate again.
const CHECKPOINT_EVERY: u64 = 5000;
/// A full refit of up to this many players is quick enough to run on the caller's thread.
const MAX_INLINE_REFIT: u64 = 40;

/// What a ladder stores with each game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lineup {
    pub season: u32,
    /// The number of the player in each seat.
    pub players: Vec<u32>,
}

/// One season of one ladder.
#[derive(Clone, Debug, PartialEq)]
pub struct SeasonState {
    pub contest: ContestId,
    /// The players of every season.
    pub players: PlayerRegistry,
    /// 0 until the first season begins.
    pub number: u32,
    stats: SeasonStats,
}

impl SeasonState {
    /// The latest season, with all its games counted.
    pub fn load(db: Reader<'_>, contest: ContestId) -> Result<Self, StoreError> {
        let ladder = Self::load_players(db, contest)?;
        let latest = ladder.players.seasons().len() as u32;
        ladder.at_start_of(latest).unwrap_or(ladder).load_games(db)
    }

    /// The ladder's players and list of seasons, with no season chosen.
    pub fn load_players(db: Reader<'_>, contest: ContestId) -> Result<Self, StoreError> {
        let mut players = PlayerRegistry::default();
        for store::Decision { seq, stored_ms, body } in db.decisions::<Vec<Decision>>(contest)? {
            body.iter().for_each(|decision| players.apply(decision, seq, stored_ms));
        }
        Ok(Self { contest, players, number: 0, stats: SeasonStats::default() })
    }

    /// A season of the same ladder, as it was before its first game.
    pub fn at_start_of(&self, number: u32) -> Option<Self> {
        let last_read = self.players.seasons().get(number.checked_sub(1)? as usize)?.began;
        let stats = SeasonStats { last_read, ..SeasonStats::default() };
        Some(Self { contest: self.contest, players: self.players.clone(), number, stats })
    }

    /// Jumps to the season's checkpoint, if it has one, and counts the games after that.
    pub fn load_games(mut self, db: Reader<'_>) -> Result<Self, StoreError> {
        if let Some(stats) = db.checkpoint(self.contest, &self.checkpoint_name())? {
            self.stats = stats;
        }
        self.count_games(db, |_, _, _| Ok::<_, StoreError>(()))?;
        Ok(self)
    }

    /// Counts the rest of the season's games, and calls `after_each` after every one.
    pub fn count_games<E: From<StoreError>>(
        &mut self,
        db: Reader<'_>,
        mut after_each: impl FnMut(&Self, &StoredGame, &Lineup) -> Result<(), E>,
    ) -> Result<(), E> {
        self.stats.ratings.refit_if_due();
        for game in db.games(Scope::Contest(self.contest), self.stats.last_read) {
            let game = game?;
            if self.end().is_some_and(|end| game.seq > end) {
                break;
            }
            if let Some(lineup) = self.count(&game)? {
                self.stats.ratings.refit_if_due();
                after_each(self, &game, &lineup)?;
            }
        }
        Ok(())
    }

    /// Counts the games stored since the last call, and saves a checkpoint when one is due. It
    /// stops early if a slow refit falls due, and goes on only after [`Self::apply_fit`].
    pub async fn catch_up(&mut self, store: &Store) -> Result<(), StoreError> {
        let scope = Scope::Contest(self.contest);
        let games_before = self.games();
        while !self.ratings().is_refit_due() {
            let after = self.stats.last_read;
            let page = store.read(move |db| db.games_after(scope, after, MAX_PAGE)).await?;
            for game in &page {
                self.count(game)?;
                if self.ratings().players() <= MAX_INLINE_REFIT {
                    self.stats.ratings.refit_if_due();
                } else if self.ratings().is_refit_due() {
                    break;
                }
            }
            if page.len() < MAX_PAGE {
                break;
            }
        }
        if self.games() / CHECKPOINT_EVERY > games_before / CHECKPOINT_EVERY {
            self.checkpoint(store).await;
        }
        Ok(())
    }

    /// Stores `decisions`, all or none, and applies them.
    pub async fn decide(
        &mut self,
        store: &Store,
        decisions: &[Decision],
    ) -> Result<(), StoreError> {
        if decisions.is_empty() {
            return Ok(());
        }
        if decisions.iter().any(|decision| matches!(decision, Decision::Season { .. })) {
            self.checkpoint(store).await;
        }
        // No games are read here, since counting them could take a slow refit.
        let contest = self.contest;
        let read = move |db: Reader<'_>| Self::load_players(db, contest);
        self.players = store.decide_and_read(contest, &decisions, read).await?.players;
        let latest = self.players.seasons().len() as u32;
        if latest != self.number
            && let Some(next) = self.at_start_of(latest)
        {
            *self = next;
        }
        Ok(())
    }

    /// An error is only logged: a missing checkpoint just makes the next start-up slower.
    pub async fn checkpoint(&self, store: &Store) {
        let saved = store.set_checkpoint(self.contest, &self.checkpoint_name(), &self.stats).await;
        if let Err(error) = saved {
            tracing::debug!("no checkpoint was kept: {error}");
        }
    }

    /// Saves a checkpoint if the season has games and none, as after a change of rating method.
    pub async fn ensure_checkpoint(&self, store: &Store) {
        let (contest, name) = (self.contest, self.checkpoint_name());
        let stored = store.read(move |db| db.checkpoint::<IgnoredAny>(contest, &name));
        if self.games() > 0 && matches!(stored.await, Ok(None)) {
            self.checkpoint(store).await;
        }
    }

    pub fn ratings(&self) -> &Ratings {
        &self.stats.ratings
    }

    pub fn apply_fit(&mut self, fit: Fit) {
        self.stats.ratings.apply(fit);
    }

    pub fn games(&self) -> u64 {
        self.stats.games
    }

    /// A player with no games in this season has zero totals.
    pub fn stats(&self, player: u32) -> &PlayerStats {
        static NO_GAMES: LazyLock<PlayerStats> = LazyLock::new(PlayerStats::default);
        self.stats.players.get(&player).unwrap_or(&NO_GAMES)
    }

    /// Where the next season begins in the store, if there is one.
    pub fn end(&self) -> Option<Seq> {
        self.players.seasons().get(self.number as usize).map(|next| next.began)
    }

    /// A game that finished after its season ended is stored, but rated in no season.
    fn count(&mut self, game: &StoredGame) -> Result<Option<Lineup>, StoreError> {
        let lineup = Some(game.detail::<Lineup>()?).filter(|lineup| lineup.season == self.number);
        if let Some(lineup) = &lineup {
            self.stats.add(&lineup.players, &game.outcome, &game.thinking);
        }
        self.stats.last_read = game.seq;
        Ok(lineup)
    }

    /// Change this name whenever games are counted differently, so that old checkpoints are ignored.
    fn checkpoint_name(&self) -> String {
        format!("ledger 2, season {}", self.number)
    }
}

/// A stored contest's seasons, oldest first. A fest has none.
pub fn seasons_of(db: Reader<'_>, contest: &Contest) -> Result<Vec<Season>, StoreError> {
    Ok(match contest.kind {
        ContestKind::Fest => Vec::new(),
        ContestKind::Ladder => {
            SeasonState::load_players(db, contest.id)?.players.seasons().to_vec()
        }
    })
}

impl Lineup {
    pub fn meta(&self, contest: ContestId, game: GameId) -> GameMeta {
        GameMeta::contest(contest, game.to_string(), self)
            .with_players(self.players.clone())
            .in_division(Division::Automated.as_str())
    }
}
