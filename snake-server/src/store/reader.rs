//! Every query that reads the database.

use std::cell::RefCell;

use rusqlite::{Connection, OptionalExtension, Params, Row, params, params_from_iter};
use serde::de::DeserializeOwned;
use snake_shared::{GameId, replay::Replay};

use super::drafts::{self, Draft, DraftOwner};
use super::drawings::DrawingReader;
use super::error::{Result, StoreError};
use super::faults::FaultReader;
use super::record::{Contest, ContestId, DamagedRow, Decision, Scope, Seq, StoredGame};
use super::submissions::SubmissionReader;

/// The most games that one call returns.
pub const MAX_PAGE: usize = 1000;
/// The start of the year 10000. A later time cannot be written as a date.
const MAX_STORED_MS: u64 = 253_402_300_800_000;

const HAS_REPLAY: &str = "EXISTS (SELECT 1 FROM replays WHERE replays.seq = games.seq)";
const CONTESTS: &str = "SELECT id, name, kind, settings, seed FROM contests";

/// Reads one unchanging state of the database. Its methods block. A damaged row is an error that
/// names it, unless the reader is [`skipping_damage`](Self::skipping_damage).
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    connection: &'a Connection,
    skipped: Option<&'a RefCell<Vec<DamagedRow>>>,
}

/// How to compare `seq` with the start of a page, and how to sort by it, as SQL.
type Order = (&'static str, &'static str);

/// One row's record, or why it has none. The query itself has worked.
type RowResult<T> = std::result::Result<T, DamagedRow>;

impl<'a> Reader<'a> {
    pub(super) fn new(connection: &'a Connection) -> Self {
        Self { connection, skipped: None }
    }

    /// A reader that leaves damaged games and contests out of its lists, and adds them to `skipped`.
    /// It never skips a decision, because the later ones would then be misread.
    pub fn skipping_damage(self, skipped: &'a RefCell<Vec<DamagedRow>>) -> Self {
        Self { skipped: Some(skipped), ..self }
    }

    /// Oldest first.
    pub fn contests(self) -> Result<Vec<Contest>> {
        let rows = self.all(&format!("{CONTESTS} ORDER BY id"), [], contest_row)?;
        rows.into_iter().filter_map(|row| self.keep(row)).collect()
    }

    pub fn contest(self, name: &str) -> Result<Option<Contest>> {
        let mut rows = self.all(&format!("{CONTESTS} WHERE name = ?"), [name], contest_row)?;
        Ok(rows.pop().transpose()?)
    }

    /// Whether the host has paused a contest.
    pub fn is_paused(self, contest: ContestId) -> Result<bool> {
        let query = "SELECT paused FROM contests WHERE id = ?";
        Ok(self.connection.query_row(query, [contest.0], |row| row.get(0))?)
    }

    /// Whether release 0.1.0 stored a contest of this name. This also reads a file of format 1.
    pub fn has_plain_roster(self, name: &str) -> Result<bool> {
        if !self.connection.table_exists(None, "plain_rosters")? {
            return Ok(self.contest(name)?.is_some());
        }
        let query = "SELECT EXISTS (SELECT 1 FROM plain_rosters WHERE contest_name = ?)";
        Ok(self.connection.query_row(query, [name], |row| row.get(0))?)
    }

    pub fn submissions<'b>(self, course: &'b str) -> SubmissionReader<'b>
    where
        'a: 'b,
    {
        SubmissionReader { db: self.connection, course }
    }

    /// The newest first.
    pub fn drafts(self, owner: &DraftOwner) -> Result<Vec<Draft>> {
        drafts::all(self.connection, owner)
    }

    pub fn drawings(self) -> DrawingReader<'a> {
        DrawingReader(self.connection)
    }

    pub fn faults(self) -> FaultReader<'a> {
        FaultReader(self.connection)
    }

    /// Whether a course of this name has run with this database.
    pub fn has_course(self, name: &str) -> Result<bool> {
        Ok(self.contest(name)?.is_some()
            || !self.submissions(name).all::<serde_json::Value>()?.is_empty())
    }

    pub fn game(self, id: GameId) -> Result<Option<StoredGame>> {
        let query = select_games(HAS_REPLAY, "games.id = ?");
        let row = self.all(&query, [clamp(id.0)], game_row)?.pop();
        Ok(row.map(|(_, game)| game).transpose()?)
    }

    /// The bytes of a game's `.replay` file, unless it was dropped.
    pub fn replay(self, id: GameId) -> Result<Option<Vec<u8>>> {
        let query = "SELECT bytes FROM games JOIN replays USING (seq) WHERE id = ?";
        Ok(self.all(query, [clamp(id.0)], |row| Ok(row.get(0)?))?.pop())
    }

    /// A page of games, newest first. For the next page, give the last one's `seq` as `before`.
    /// Nothing is computed from this list, so it always leaves damaged games out.
    pub fn recent(
        self,
        scope: Scope,
        before: Option<Seq>,
        limit: usize,
    ) -> Result<Vec<StoredGame>> {
        let skipped = RefCell::default();
        let reader = Reader { skipped: self.skipped.or(Some(&skipped)), ..self };
        let page = reader.page(scope, ("<", "DESC"), before.unwrap_or(Seq(u64::MAX)), limit);
        skipped.take().iter().for_each(|row| tracing::warn!("the database is damaged: {row}"));
        page
    }

    /// A page of the games stored after `after`, oldest first.
    pub fn games_after(self, scope: Scope, after: Seq, limit: usize) -> Result<Vec<StoredGame>> {
        self.page(scope, (">", "ASC"), after, limit)
    }

    /// All the games stored after `after`, oldest first, void ones too. It holds a page at a time.
    pub fn games(self, scope: Scope, after: Seq) -> impl Iterator<Item = Result<StoredGame>> + 'a {
        let mut next = Some(after);
        let pages = std::iter::from_fn(move || {
            Some(match self.games_after(scope, next.take()?, MAX_PAGE) {
                Ok(page) => {
                    next = page.last().map(|game| game.seq);
                    page.into_iter().map(Ok).collect()
                }
                Err(error) => vec![Err(error)],
            })
        });
        pages.flatten()
    }

    /// All of a contest's decisions, oldest first.
    pub fn decisions<T: DeserializeOwned>(self, contest: ContestId) -> Result<Vec<Decision<T>>> {
        let query = "SELECT seq, stored_ms, body FROM decisions WHERE contest = ? ORDER BY seq";
        self.all(query, [contest.0], |row| {
            let seq = Seq(row.get(0)?);
            let read = || Ok(Decision { seq, stored_ms: row.get(1)?, body: parse(row, 2)? });
            Ok(name_damage(read(), || format!("the decision at seq {}", seq.0))??)
        })
    }

    /// Also `None` if the checkpoint cannot be parsed, so that the caller computes it again.
    pub fn checkpoint<T: DeserializeOwned>(
        self,
        contest: ContestId,
        name: &str,
    ) -> Result<Option<T>> {
        let sql = "SELECT state FROM checkpoints WHERE contest = ? AND name = ?";
        let mut query = self.connection.prepare_cached(sql)?;
        let state = query.query_row(params![contest.0, name], |row| Ok(parse(row, 0).ok()));
        Ok(state.optional()?.flatten())
    }

    /// Reads every page, row and replay, and fails at the first that is damaged.
    pub(super) fn verify(self) -> Result<()> {
        let check = "PRAGMA integrity_check(1)";
        let finding: String = self.connection.query_row(check, [], |row| row.get(0))?;
        if finding != "ok" {
            return Err(StoreError::Damaged(finding.lines().last().unwrap_or_default().into()));
        }
        for contest in self.contests()? {
            self.decisions::<serde_json::Value>(contest.id)?;
        }
        // SQLite checks its own structures, and not the values that they hold.
        for game in self.games(Scope::All, Seq::default()) {
            let id = game?.outcome.game;
            if let Some(Err(error)) = self.replay(id)?.map(|bytes| Replay::from_bytes(&bytes)) {
                let name = format!("the replay of game {id}");
                return Err(DamagedRow { name, reason: error.to_string() }.into());
            }
        }
        Ok(())
    }

    /// Reads on past skipped rows, so only the last page is short.
    fn page(
        self,
        scope: Scope,
        order: Order,
        mut from: Seq,
        limit: usize,
    ) -> Result<Vec<StoredGame>> {
        let mut games = Vec::new();
        loop {
            let wanted = limit.min(MAX_PAGE) - games.len();
            let rows = self.game_rows(scope, order, from, wanted)?;
            let is_last = rows.len() < wanted;
            for (seq, row) in rows {
                from = seq;
                games.extend(self.keep(row).transpose()?);
            }
            if is_last || games.len() == limit.min(MAX_PAGE) {
                return Ok(games);
            }
        }
    }

    fn game_rows(
        self,
        scope: Scope,
        (comparison, order): Order,
        from: Seq,
        limit: usize,
    ) -> Result<Vec<(Seq, RowResult<StoredGame>)>> {
        let tail = format!("seq {comparison} ?1 ORDER BY seq {order} LIMIT ?2");
        let mut values = vec![clamp(from.0), limit as u64];
        let filter = match scope {
            Scope::All => tail,
            Scope::Casual => format!("contest IS NULL AND {tail}"),
            Scope::Contest(contest) => {
                values.push(contest.0);
                format!("contest = ?3 AND {tail}")
            }
            Scope::Losses(contest, player) => {
                values.extend([contest.0, player.into()]);
                format!(
                    "seq IN (SELECT seq FROM losses WHERE contest = ?3 AND player = ?4 AND {tail})
                     ORDER BY seq {order}"
                )
            }
        };
        match self.all(&select_games(HAS_REPLAY, &filter), params_from_iter(&values), game_row) {
            Err(StoreError::Damaged(_)) => {}
            rows => return rows,
        }
        // A page of the file is damaged. The index and the table can each list the rows alone.
        let list = |source| {
            let query = format!("SELECT seq FROM games {source} WHERE {filter}");
            self.all(&query, params_from_iter(&values), |row| Ok(Seq(row.get(0)?)))
        };
        let listed = list("INDEXED BY games_in_order").or_else(|_| list("NOT INDEXED"))?;
        listed.into_iter().map(|seq| Ok((seq, self.game_at(seq)?))).collect()
    }

    /// A game whose replay is on a damaged page is given without it.
    fn game_at(self, seq: Seq) -> Result<RowResult<StoredGame>> {
        let read = |has_replay| self.all(&select_games(has_replay, "seq = ?"), [seq.0], game_row);
        let missing = || StoreError::Damaged("its row is missing".into());
        let row = read(HAS_REPLAY).or_else(|_| read("FALSE"));
        let row = row.and_then(|mut rows| rows.pop().ok_or_else(missing));
        Ok(name_damage(row, || self.name_of_game_at(seq))?.and_then(|(_, game)| game))
    }

    /// Finds the game's id in the index of ids, since its row cannot be read.
    fn name_of_game_at(self, seq: Seq) -> String {
        let query = "SELECT id FROM games INDEXED BY sqlite_autoindex_games_1 WHERE seq = ?";
        game_name(self.connection.query_row(query, [seq.0], |row| row.get(0)).ok(), seq)
    }

    /// `None` for a row that is skipped.
    fn keep<T>(self, row: RowResult<T>) -> Option<Result<T>> {
        match (row, self.skipped) {
            (Err(damaged), Some(skipped)) => {
                skipped.borrow_mut().push(damaged);
                None
            }
            (row, _) => Some(row.map_err(StoreError::from)),
        }
    }

    fn all<T>(
        self,
        query: &str,
        values: impl Params,
        read: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.connection.prepare_cached(query)?.query_and_then(values, read)?.collect()
    }
}

/// Limits a number, which may come from a URL, to the range of SQLite's signed integers.
fn clamp(number: u64) -> u64 {
    number.min(i64::MAX as u64)
}

fn parse<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    Ok(serde_json::from_slice(row.get_ref(column)?.as_bytes().unwrap_or_default())?)
}

fn select_games(has_replay: &str, filter: &str) -> String {
    format!(
        "SELECT seq, stored_ms, contests.name, slot, pit, outcome, thinking, detail,
            EXISTS (SELECT 1 FROM voids WHERE game = games.id), {has_replay}, games.id
         FROM games LEFT JOIN contests ON contests.id = games.contest WHERE {filter}"
    )
}

/// Tells damage, which spoils one row, from an error that stops the whole query.
fn name_damage<T>(read: Result<T>, name: impl FnOnce() -> String) -> Result<RowResult<T>> {
    match read {
        Err(StoreError::Damaged(reason)) => Ok(Err(DamagedRow { name: name(), reason })),
        read => read.map(Ok),
    }
}

fn game_name(id: Option<u64>, seq: Seq) -> String {
    id.map_or_else(|| format!("the game at seq {}", seq.0), |id| format!("game {id}"))
}

fn contest_row(row: &Row<'_>) -> Result<RowResult<Contest>> {
    let name = || format!("the contest {:?}", row.get::<_, String>(1).unwrap_or_default());
    name_damage(contest_from(row), name)
}

fn game_row(row: &Row<'_>) -> Result<(Seq, RowResult<StoredGame>)> {
    let seq = Seq(row.get(0)?);
    Ok((seq, name_damage(game_from(row), || game_name(row.get(10).ok(), seq))?))
}

fn contest_from(row: &Row<'_>) -> Result<Contest> {
    let text = |column| row.get(column).map(serde_json::Value::String);
    Ok(Contest {
        id: ContestId(row.get(0)?),
        name: row.get(1)?,
        kind: serde_json::from_value(text(2)?)?,
        settings: parse(row, 3)?,
        seed: serde_json::from_value(text(4)?)?,
    })
}

fn game_from(row: &Row<'_>) -> Result<StoredGame> {
    let game = StoredGame {
        seq: Seq(row.get(0)?),
        stored_ms: row.get(1)?,
        contest: row.get(2)?,
        slot: row.get(3)?,
        pit: row.get(4)?,
        outcome: parse(row, 5)?,
        thinking: parse(row, 6)?,
        detail: parse(row, 7)?,
        void: row.get(8)?,
        has_replay: row.get(9)?,
    };
    if game.stored_ms >= MAX_STORED_MS || game.thinking.len() != game.outcome.results.len() {
        return Err(StoreError::Damaged("its time or its number of seats is impossible".into()));
    }
    Ok(game)
}
