//! Every statement that changes the database. Each function runs inside a transaction.

use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::{Connection, OptionalExtension, params};
use snake_shared::GameId;

use super::error::{Result, StoreError};
use super::faults::NewFault;
use super::reader::Reader;
use super::record::{Contest, ContestId, ContestKind, GameMeta, Saved, Seq, ThinkingTime, json};
use crate::game::FinishedGame;

/// The bytes that a game's row and index entries take, besides its text and its replay.
const ROW_BYTES: i64 = 200;
/// The most replays deleted in one call, so that lowering the limit does not stall other writes.
const PRUNE_STEP: u32 = 10_000;

/// A game ready to insert. The caller encodes it, to keep that work off the writer's thread.
pub(super) struct NewGame {
    id: GameId,
    outcome: String,
    thinking: String,
    replay: Vec<u8>,
    losers: Vec<u32>,
    faults: Vec<NewFault>,
    meta: GameMeta,
}

impl NewGame {
    pub fn new(finished: &FinishedGame, meta: GameMeta) -> Self {
        let seated = meta.players.iter().zip(&finished.outcome.results);
        let losers = seated.filter(|(_, placing)| placing.rank > 1).map(|(&player, _)| player);
        let thinking: Vec<_> =
            finished.seats.iter().map(|seat| ThinkingTime::from(&seat.thinking)).collect();
        Self {
            id: finished.outcome.game,
            outcome: json(&finished.outcome),
            thinking: json(&thinking),
            replay: finished.replay.clone(),
            losers: losers.collect(),
            faults: NewFault::all_in(finished),
            meta,
        }
    }

    pub fn insert(&self, db: &Connection, casual_bytes: u64) -> Result<Saved> {
        let GameMeta { pit, slot, detail, .. } = &self.meta;
        let contest = self.meta.contest.map(|contest| contest.0);
        let earlier = db
            .prepare_cached(
                "SELECT id FROM games WHERE id = ?1
                 UNION ALL SELECT id FROM games WHERE contest = ?2 AND slot = ?3",
            )?
            .query_row(params![self.id.0, contest, slot], |row| row.get(0));
        if let Some(earlier) = earlier.optional()? {
            return Ok(Saved::Already(GameId(earlier)));
        }
        let seq = add_to_counter(db, "sequence", 1)?;
        let Self { id, outcome, thinking, replay, .. } = self;
        db.prepare_cached("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(params![seq, id.0, contest, slot, pit, now_ms(), outcome, thinking, detail])?;
        db.prepare_cached("INSERT INTO replays VALUES (?, ?)")?.execute(params![seq, replay])?;
        for loser in &self.losers {
            db.prepare_cached("INSERT OR IGNORE INTO losses VALUES (?, ?, ?)")?
                .execute(params![contest, loser, seq])?;
        }
        match self.meta.contest {
            Some(contest) => {
                for fault in &self.faults {
                    fault.insert(db, contest, self.meta.division, seq)?;
                }
            }
            None => evict_casual_games(db, seq, casual_bytes)?,
        }
        Ok(Saved::New(Seq(seq)))
    }
}

/// Adds the casual game `newest` to the total size, and deletes the oldest others until it fits.
fn evict_casual_games(db: &Connection, newest: u64, limit: u64) -> Result<()> {
    let size = |seq: u64| -> Result<i64> {
        let mut query = db.prepare_cached(
            "SELECT octet_length(outcome) + octet_length(thinking) + length(bytes)
             FROM games JOIN replays USING (seq) WHERE seq = ?",
        )?;
        Ok(ROW_BYTES + query.query_row([seq], |row| row.get(0)).optional()?.unwrap_or(0))
    };
    let mut total = add_to_counter(db, "casual_bytes", size(newest)?)?;
    while total > limit {
        let oldest: u64 = db
            .prepare_cached("SELECT min(seq) FROM games WHERE contest IS NULL")?
            .query_row([], |row| row.get(0))?;
        if oldest == newest {
            break;
        }
        total = add_to_counter(db, "casual_bytes", -size(oldest)?)?;
        db.prepare_cached("DELETE FROM games WHERE seq = ?")?.execute([oldest])?;
        db.prepare_cached("DELETE FROM replays WHERE seq = ?")?.execute([oldest])?;
    }
    Ok(())
}

/// Adds to a counter, and returns its new value.
pub(super) fn add_to_counter(db: &Connection, counter: &str, amount: i64) -> Result<u64> {
    let mut update =
        db.prepare_cached("UPDATE counters SET value = value + ? WHERE name = ? RETURNING value")?;
    Ok(update.query_one(params![amount, counter], |row| row.get(0))?)
}

pub(super) fn ensure_contest(
    db: &Connection,
    name: &str,
    kind: ContestKind,
    settings: &str,
) -> Result<Contest> {
    db.execute(
        "INSERT OR IGNORE INTO contests (name, kind, settings, seed) VALUES (?, ?, ?, ?)",
        params![name, kind.to_string(), settings, rand::random::<u64>().to_string()],
    )?;
    match Reader::new(db).contest(name)? {
        Some(contest) if contest.kind == kind => Ok(contest),
        Some(other) => {
            Err(StoreError::OtherKind { name: other.name, kind: other.kind.to_string() })
        }
        None => Err(StoreError::Failed(format!("the contest {name:?} was not kept"))),
    }
}

pub(super) fn set_settings(db: &Connection, contest: ContestId, settings: &str) -> Result<()> {
    db.execute("UPDATE contests SET settings = ? WHERE id = ?", params![settings, contest.0])?;
    Ok(())
}

pub(super) fn set_paused(db: &Connection, contest: ContestId, paused: bool) -> Result<()> {
    db.execute("UPDATE contests SET paused = ? WHERE id = ?", params![paused, contest.0])?;
    Ok(())
}

/// Returns whether the contest last ran with another key.
pub(super) fn set_token_key(
    db: &Connection,
    contest: &str,
    fingerprint: &str,
    is_new: bool,
) -> Result<bool> {
    if is_new {
        // A contest from format 1 has no fingerprint, but a key that is new cannot be its own.
        db.execute("INSERT OR IGNORE INTO token_keys SELECT name, 'lost' FROM contests", [])?;
    }
    let query = "SELECT fingerprint FROM token_keys WHERE contest_name = ?";
    let last: Option<String> = db.query_row(query, [contest], |row| row.get(0)).optional()?;
    if last.as_deref() != Some(fingerprint) {
        db.execute("INSERT OR REPLACE INTO token_keys VALUES (?, ?)", [contest, fingerprint])?;
    }
    Ok(last.is_some_and(|last| last != fingerprint))
}

pub(super) fn add_decision(
    db: &Connection,
    contest: ContestId,
    body: &str,
    voids: &[GameId],
) -> Result<Seq> {
    let seq = add_to_counter(db, "sequence", 1)?;
    let mut insert = db.prepare_cached("INSERT INTO decisions VALUES (?, ?, ?, ?)")?;
    insert.execute(params![seq, contest.0, now_ms(), body])?;
    for game in voids {
        db.prepare_cached("INSERT OR IGNORE INTO voids VALUES (?, ?)")?.execute([game.0, seq])?;
    }
    Ok(Seq(seq))
}

pub(super) fn set_checkpoint(
    db: &Connection,
    contest: ContestId,
    name: &str,
    state: &str,
) -> Result<()> {
    db.prepare_cached("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?)")?
        .execute(params![contest.0, name, state])?;
    Ok(())
}

/// Drops the replays of all but a contest's newest `keep` games. Returns whether more must go.
pub(super) fn prune_replays(db: &Connection, contest: ContestId, keep: u64) -> Result<bool> {
    let pruned: u64 =
        db.query_row("SELECT pruned FROM contests WHERE id = ?", [contest.0], |row| row.get(0))?;
    let newest_to_prune = db.query_row(
        "SELECT seq FROM games WHERE contest = ? AND seq > ? ORDER BY seq DESC LIMIT 1 OFFSET ?",
        [contest.0, pruned, keep],
        |row| row.get::<_, u64>(0),
    );
    let Some(last) = newest_to_prune.optional()? else { return Ok(false) };
    let step = last.min(pruned + u64::from(PRUNE_STEP));
    db.execute(
        "DELETE FROM replays
         WHERE seq IN (SELECT seq FROM games WHERE contest = ? AND seq > ? AND seq <= ?)",
        [contest.0, pruned, step],
    )?;
    db.execute("UPDATE contests SET pruned = ? WHERE id = ?", [step, contest.0])?;
    Ok(step < last)
}

/// The time as the store records it: milliseconds since 1970.
pub fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}
