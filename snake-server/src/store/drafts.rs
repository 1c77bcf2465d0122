//! The code that entrants have in the editor: one draft for each language.

use rusqlite::{Connection, params};
use serde::Serialize;

use super::{error::Result, updates::now_ms};

#[derive(Clone, Debug)]
pub struct DraftOwner {
    pub contest_name: String,
    pub division: &'static str,
    /// The key of its name.
    pub entrant: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Draft {
    pub language: String,
    pub code: String,
    /// Rises by one with each save.
    pub revision: u64,
    pub saved_ms: u64,
}

pub(super) fn all(db: &Connection, owner: &DraftOwner) -> Result<Vec<Draft>> {
    let mut query = db.prepare_cached(
        "SELECT language, code, revision, saved_ms FROM drafts
         WHERE contest_name = ? AND division = ? AND entrant = ? ORDER BY saved_ms DESC",
    )?;
    let rows =
        query.query_map(params![owner.contest_name, owner.division, owner.entrant], |row| {
            Ok(Draft {
                language: row.get(0)?,
                code: row.get(1)?,
                revision: row.get(2)?,
                saved_ms: row.get(3)?,
            })
        })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

/// Saves `code` unless the draft has changed since the revision `based_on`. Returns the draft as it
/// then is. Saving the same code again changes nothing, so trying again is safe.
pub(super) fn save(
    db: &Connection,
    owner: &DraftOwner,
    language: &str,
    code: &str,
    based_on: u64,
) -> Result<Draft> {
    let revision = match all(db, owner)?.into_iter().find(|draft| draft.language == language) {
        Some(stored) if stored.revision != based_on || stored.code == code => return Ok(stored),
        Some(stored) => stored.revision + 1,
        None => 1,
    };
    let saved_ms = now_ms();
    db.execute(
        "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?)",
        params![
            owner.contest_name,
            owner.division,
            owner.entrant,
            language,
            code,
            revision,
            saved_ms
        ],
    )?;
    Ok(Draft { language: language.into(), code: code.into(), revision, saved_ms })
}
