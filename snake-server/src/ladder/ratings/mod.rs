//! The rating method: a Bradley-Terry fit over all of a season's games. docs/reference/ladder.md
//! describes it.
//!
//! Each game refits its own players, and at set counts of games all players are refitted together.
//! So the ratings depend only on the games and their order, never on when they were counted.

mod fit;
mod order;
mod rating;
mod record;
mod skyline;

use serde::{Deserialize, Serialize};

pub use fit::Fit;
pub use order::{PLACEMENT_GAMES, TableOrder, is_provisional};
pub use rating::{Rating, win_probability};
use record::Record;

/// A full refit is due when the games have grown by one part in this many.
const REFIT_GROWTH: u64 = 16;
/// It is due sooner after this many games for each player, or after [`MAX_REFIT_INTERVAL`] games.
const REFIT_GAMES_PER_PLAYER: u64 = 4;
const MAX_REFIT_INTERVAL: u64 = 5000;

/// Every player's rating, and the totals that it is fitted to. Its size grows with the number of
/// pairs that have met, and not with the number of games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ratings {
    /// By player number.
    records: Vec<Record>,
    games: u64,
    /// The count of games at the last full refit.
    fitted_games: u64,
    /// How many players have had a game.
    players: u64,
}

impl Ratings {
    /// A player with no games has the initial rating.
    pub fn get(&self, player: u32) -> Rating {
        self.records.get(player as usize).map(|record| record.rating).unwrap_or_default()
    }

    /// How many players have had a game.
    pub fn players(&self) -> u64 {
        self.players
    }

    /// Counts a game, given each seat's player and rank. Equal ranks are a tie. A refit that this
    /// makes due is left to the caller, who may run it elsewhere, but is done before the next game.
    pub fn add(&mut self, seats: &[(u32, usize)]) {
        self.refit_if_due();
        self.games += 1;
        for &(player, rank) in seats {
            let index = player as usize;
            if index >= self.records.len() {
                self.records.resize_with(index + 1, Record::default);
            }
            let record = &mut self.records[index];
            self.players += u64::from(record.last_game == 0);
            record.last_game = self.games;
            for &(rival, rival_rank) in seats.iter().filter(|&&(rival, _)| rival != player) {
                record.add(rival, rank.cmp(&rival_rank), seats.len());
            }
        }
        for &(player, _) in seats {
            self.records[player as usize].rating = fit::one(&self.records, player as usize);
        }
    }

    pub fn is_refit_due(&self) -> bool {
        let interval = (self.fitted_games / REFIT_GROWTH)
            .min(REFIT_GAMES_PER_PLAYER * self.players)
            .clamp(1, MAX_REFIT_INTERVAL);
        self.games >= self.fitted_games + interval
    }

    pub fn refit_if_due(&mut self) {
        if self.is_refit_due() {
            self.apply(self.fit());
        }
    }

    /// Fits all players together. This is the only slow operation.
    pub fn fit(&self) -> Fit {
        fit::all(&self.records, self.games)
    }

    /// Takes the ratings from `fit`, unless a game has been counted since it was begun.
    pub fn apply(&mut self, fit: Fit) {
        if fit.games != self.games || !self.is_refit_due() {
            return;
        }
        for fitted in fit.players {
            let record = &mut self.records[fitted.player];
            record.rating = fitted.rating;
            record.variance_ratio = fitted.variance_ratio;
        }
        self.fitted_games = self.games;
    }
}
