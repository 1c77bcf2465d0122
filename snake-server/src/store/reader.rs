//! Every query that reads the database.

use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::de::DeserializeOwned;
use snake_shared::GameId;

use super::error::Result;
use super::record::{Contest, ContestId, Decision, Scope, Seq, StoredGame};

/// The most games that one call returns.
pub const MAX_PAGE: usize = 1000;

const GAMES: &str = "
    SELECT seq, stored_ms, contests.name, slot, pit, outcome, thinking, detail,
        EXISTS (SELECT 1 FROM voids WHERE game = games.id),
        EXISTS (SELECT 1 FROM replays WHERE replays.seq = games.seq)
    FROM games LEFT JOIN contests ON contests.id = games.contest";
const CONTESTS: &str = "SELECT id, name, kind, settings, seed FROM contests";

/// Reads one unchanging state of the database. Its methods block.
#[derive(Clone, Copy)]
pub struct Reader<'a>(&'a Connection);

impl<'a> Reader<'a> {
    pub(super) fn new(connection: &'a Connection) -> Self {
        Self(connection)
    }

    /// Oldest first.
    pub fn contests(self) -> Result<Vec<Contest>> {
        self.all(&format!("{CONTESTS} ORDER BY id"), [], contest_from)
    }

    pub fn contest(self, name: &str) -> Result<Option<Contest>> {
        Ok(self.all(&format!("{CONTESTS} WHERE name = ?"), [name], contest_from)?.pop())
    }

    pub fn game(self, id: GameId) -> Result<Option<StoredGame>> {
        let query = format!("{GAMES} WHERE games.id = ?");
        Ok(self.all(&query, [clamp(id.0)], game_from)?.pop())
    }

    /// The bytes of a game's `.replay` file, unless it was dropped.
    pub fn replay(self, id: GameId) -> Result<Option<Vec<u8>>> {
        let query = "SELECT bytes FROM games JOIN replays USING (seq) WHERE id = ?";
        Ok(self.all(query, [clamp(id.0)], |row| Ok(row.get(0)?))?.pop())
    }

    /// A page of games, newest first. For the next page, give the last one's `seq` as `before`.
    pub fn recent(
        self,
        scope: Scope,
        before: Option<Seq>,
        limit: usize,
    ) -> Result<Vec<StoredGame>> {
        self.page(scope, ("<", "DESC"), before.unwrap_or(Seq(u64::MAX)), limit)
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
            Ok(Decision { seq: Seq(row.get(0)?), stored_ms: row.get(1)?, body: parse(row, 2)? })
        })
    }

    /// Also `None` if the checkpoint cannot be parsed, so that the caller computes it again.
    pub fn checkpoint<T: DeserializeOwned>(
        self,
        contest: ContestId,
        name: &str,
    ) -> Result<Option<T>> {
        let sql = "SELECT state FROM checkpoints WHERE contest = ? AND name = ?";
        let mut query = self.0.prepare_cached(sql)?;
        let state = query.query_row(params![contest.0, name], |row| Ok(parse(row, 0).ok()));
        Ok(state.optional()?.flatten())
    }

    fn page(
        self,
        scope: Scope,
        (comparison, order): (&str, &str),
        from: Seq,
        limit: usize,
    ) -> Result<Vec<StoredGame>> {
        let tail = format!("seq {comparison} ?1 ORDER BY seq {order} LIMIT ?2");
        let mut values = vec![clamp(from.0), limit.min(MAX_PAGE) as u64];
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
        self.all(&format!("{GAMES} WHERE {filter}"), rusqlite::params_from_iter(values), game_from)
    }

    fn all<T>(
        self,
        query: &str,
        values: impl Params,
        read: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.0.prepare_cached(query)?.query_and_then(values, read)?.collect()
    }
}

/// Limits a number, which may come from a URL, to the range of SQLite's signed integers.
fn clamp(number: u64) -> u64 {
    number.min(i64::MAX as u64)
}

fn parse<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    Ok(serde_json::from_slice(row.get_ref(column)?.as_bytes().unwrap_or_default())?)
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
    Ok(StoredGame {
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
    })
}
