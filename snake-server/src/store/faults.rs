//! The faults in a contest's games, with the last lines that each bot printed. A fault's reason is
//! also in its game's outcome, which is public. The lines are only for the author and the host.

use rusqlite::{Connection, Params, params};
use serde::Serialize;
use snake_shared::GameId;

use super::error::Result;
use super::record::{ContestId, json};
use crate::game::{FinishedGame, is_players_fault};
use crate::text::name_key;

/// How many of an entrant's faults a contest keeps. Beyond it, the oldest is deleted.
pub const FAULTS_KEPT: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StoredFault {
    pub game: GameId,
    /// The id of the snake whose player was at fault.
    pub snake: usize,
    /// Milliseconds since 1970.
    pub stored_ms: u64,
    /// Worded to follow the player's name, such as "exited with status 1 at tick 12".
    pub reason: String,
    /// Oldest first. Empty unless the host runs the bot.
    pub log: Vec<String>,
}

/// A fault ready to insert.
pub(super) struct NewFault {
    snake: usize,
    entrant: String,
    reason: String,
    log: String,
}

#[derive(Clone, Copy)]
pub struct FaultReader<'a>(pub(super) &'a Connection);

impl NewFault {
    /// Leaves out lateness that the host's load caused, which would push real faults out.
    pub fn all_in(game: &FinishedGame) -> Vec<Self> {
        let seats = game.outcome.results.iter().zip(&game.seats);
        let faults = seats.filter_map(|(placing, seat)| {
            let reason = placing.fault.clone().filter(|fault| is_players_fault(fault))?;
            let entrant = name_key(&placing.name);
            Some(Self { snake: placing.id, entrant, reason, log: json(&seat.log) })
        });
        faults.collect()
    }

    pub fn insert(
        &self,
        db: &Connection,
        contest: ContestId,
        division: &str,
        seq: u64,
    ) -> Result<()> {
        let Self { snake, entrant, reason, log } = self;
        db.prepare_cached("INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?, ?)")?
            .execute(params![seq, snake, contest.0, division, entrant, reason, log])?;
        db.prepare_cached(
            "DELETE FROM faults WHERE rowid IN (
                SELECT rowid FROM faults WHERE contest = ? AND division = ? AND entrant = ?
                ORDER BY seq DESC LIMIT -1 OFFSET ?)",
        )?
        .execute(params![contest.0, division, entrant, FAULTS_KEPT])?;
        Ok(())
    }
}

impl FaultReader<'_> {
    /// Newest first. `contest` is the contest's stored name.
    pub fn of_entrant(self, contest: &str, division: &str, name: &str) -> Result<Vec<StoredFault>> {
        self.select(
            "faults.contest = (SELECT id FROM contests WHERE name = ?)
             AND division = ? AND entrant = ? ORDER BY seq DESC",
            [contest, division, &name_key(name)],
        )
    }

    pub fn of_game(self, game: GameId) -> Result<Vec<StoredFault>> {
        self.select("games.id = ? ORDER BY snake", [game.0.min(i64::MAX as u64)])
    }

    fn select(self, filter: &str, values: impl Params) -> Result<Vec<StoredFault>> {
        let mut query = self.0.prepare_cached(&format!(
            "SELECT games.id, snake, stored_ms, reason, log
             FROM faults JOIN games USING (seq) WHERE {filter}"
        ))?;
        let rows = query.query_and_then(values, |row| {
            Ok(StoredFault {
                game: GameId(row.get(0)?),
                snake: row.get(1)?,
                stored_ms: row.get(2)?,
                reason: row.get(3)?,
                log: serde_json::from_str(&row.get::<_, String>(4)?)?,
            })
        });
        rows?.collect()
    }
}
