//! What bots drew and printed in stored games. Rows are written after their game's result, and
//! triggers delete them with its replay.

use rusqlite::{Connection, OptionalExtension, params};
use snake_shared::{GameId, Seed};

use super::error::Result;
use super::record::GameMeta;
use crate::game::{Author, CompressedDrawings, GameDrawings};
use crate::text::name_key;

/// The space that casual games' drawings may take, and that contests' may. Beyond it, those of the
/// oldest games are deleted. With two limits, guests cannot push out the entrants' drawings.
pub const MAX_DRAWINGS_BYTES: u64 = 128 << 20;

/// Who asks for a game's drawings. Everyone sees those of built-in bots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Viewer {
    Anyone,
    /// The bearer of a `resume` secret.
    Guest(String),
    /// `contest` is the contest's stored name.
    Entrant {
        contest: String,
        division: &'static str,
        name: String,
    },
    Host,
}

#[derive(Clone, Copy)]
pub struct DrawingReader<'a>(pub(super) &'a Connection);

/// Does nothing if the game or its replay is not stored, or if its drawings already are.
pub(super) fn insert(
    db: &Connection,
    drawings: &GameDrawings,
    meta: &GameMeta,
    max_bytes: u64,
) -> Result<()> {
    let mut insert = db.prepare_cached(
        "INSERT OR IGNORE INTO drawings
         SELECT seq, ?, ?, ?, coalesce((SELECT name FROM contests WHERE id = games.contest), ?), ?,
             iif(games.contest IS NULL, 'casual_drawings_bytes', 'contest_drawings_bytes'), ?
         FROM games JOIN replays USING (seq) WHERE games.id = ?",
    )?;
    for CompressedDrawings { id, author, zlib } in &drawings.snakes {
        let (kind, key) = columns(author);
        let (contest, game) = (&meta.entrants_of, drawings.game.0);
        insert.execute(params![id, kind, key, contest, meta.division, &zlib[..], game])?;
    }
    let mut evict = db.prepare_cached(
        "DELETE FROM drawings WHERE seq = (SELECT min(seq) FROM drawings WHERE counter = ?1)
         AND (SELECT value FROM counters WHERE name = ?1) > ?2",
    )?;
    for counter in ["casual_drawings_bytes", "contest_drawings_bytes"] {
        while evict.execute(params![counter, max_bytes])? > 0 {}
    }
    Ok(())
}

fn columns(author: &Author) -> (&'static str, String) {
    match author {
        Author::BuiltIn => ("built-in", String::new()),
        Author::Entrant(name) => ("entrant", name_key(name)),
        Author::Guest(hash) => ("guest", hash.clone()),
    }
}

impl DrawingReader<'_> {
    /// The snakes that `viewer` may see. `seed` is the game's. This also reads a file of format 1.
    pub fn of_game(self, game: GameId, seed: Seed, viewer: &Viewer) -> Result<GameDrawings> {
        let mut drawings = GameDrawings { game, seed, snakes: Vec::new() };
        let query = "SELECT seq FROM games WHERE id = ?";
        let seq = self.0.query_row(query, [game.0], |row| row.get::<_, u64>(0)).optional()?;
        if !self.0.table_exists(None, "drawings")? {
            return Ok(drawings);
        }
        let (own, contest, division) = match viewer {
            Viewer::Anyone | Viewer::Host => (Author::BuiltIn, "", ""),
            Viewer::Guest(secret) => (Author::guest(secret), "", ""),
            Viewer::Entrant { contest, division, name } => {
                (Author::Entrant(name.clone()), contest.as_str(), *division)
            }
        };
        let (kind, key) = columns(&own);
        let mut query = self.0.prepare_cached(
            "SELECT snake, kind, author, zlib FROM drawings
             WHERE seq = ? AND (? OR kind = 'built-in' OR (kind = ? AND author = ?
                 AND (kind = 'guest' OR (contest = ? AND division = ?))))
             ORDER BY snake",
        )?;
        let values = params![seq, *viewer == Viewer::Host, kind, key, contest, division];
        let snakes = query.query_and_then(values, |row| {
            let author = match row.get::<_, String>(1)?.as_str() {
                "built-in" => Author::BuiltIn,
                "guest" => Author::Guest(row.get(2)?),
                _ => Author::Entrant(row.get(2)?),
            };
            let zlib = row.get::<_, Vec<u8>>(3)?.into();
            Ok(CompressedDrawings { id: row.get(0)?, author, zlib })
        });
        drawings.snakes = snakes?.collect::<Result<_>>()?;
        Ok(drawings)
    }
}
