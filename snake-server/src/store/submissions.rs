//! Hand-ins, and the deadlines that the host has extended. A hand-in's row is written twice: when it
//! arrives, and when it has a verdict.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, params};
use serde::{Serialize, de::DeserializeOwned};

use super::{error::Result, record::json};

/// A stored hand-in, without its file. `V` is its verdict.
#[derive(Clone, Debug)]
pub struct StoredSubmission<V> {
    pub id: u64,
    pub entrant: String,
    pub file_name: String,
    pub hash: String,
    pub bytes: u64,
    pub submitted_ms: u64,
    /// Whether it came from the host's folder, and not from the entrant.
    pub from_folder: bool,
    pub verdict: Option<V>,
}

/// Reads one course's hand-ins.
#[derive(Clone, Copy)]
pub struct SubmissionReader<'a> {
    pub(super) db: &'a Connection,
    pub(super) course: &'a str,
}

impl SubmissionReader<'_> {
    /// Oldest first. A file of format 1 has none.
    pub fn all<V: DeserializeOwned>(self) -> Result<Vec<StoredSubmission<V>>> {
        if !self.db.table_exists(None, "submissions")? {
            return Ok(Vec::new());
        }
        let mut query = self.db.prepare_cached(
            "SELECT id, entrant, file_name, hash, length(content), submitted_ms, from_folder, verdict
             FROM submissions JOIN submission_files USING (hash) WHERE course = ? ORDER BY id",
        )?;
        let rows = query.query_and_then([self.course], |row| {
            let verdict: Option<String> = row.get(7)?;
            Ok(StoredSubmission {
                id: row.get(0)?,
                entrant: row.get(1)?,
                file_name: row.get(2)?,
                hash: row.get(3)?,
                bytes: row.get(4)?,
                submitted_ms: row.get(5)?,
                from_folder: row.get(6)?,
                verdict: verdict.map(|text| serde_json::from_str(&text)).transpose()?,
            })
        });
        rows?.collect()
    }

    /// The compiler's output and the test's report, which are empty until there is a verdict.
    pub fn texts(self, id: u64) -> Result<(String, String)> {
        let query = "SELECT output, report FROM submissions WHERE id = ?";
        let texts = self.db.query_row(query, [id], |row| Ok((row.get(0)?, row.get(1)?)));
        Ok(texts.optional()?.unwrap_or_default())
    }

    pub fn content(self, hash: &str) -> Result<Vec<u8>> {
        let query = "SELECT content FROM submission_files WHERE hash = ?";
        Ok(self.db.query_row(query, [hash], |row| row.get(0))?)
    }

    /// Each entrant's own deadline, in milliseconds since 1970.
    pub fn extensions(self) -> Result<HashMap<String, u64>> {
        let mut query =
            self.db.prepare("SELECT entrant, until_ms FROM extensions WHERE course = ?")?;
        let rows = query.query_map([self.course], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

/// Returns the new hand-in's id. The `id`, `bytes` and `verdict` of `new` are not used.
pub(super) fn insert<V>(
    db: &Connection,
    course: &str,
    new: &StoredSubmission<V>,
    content: &[u8],
) -> Result<u64> {
    db.execute("INSERT OR IGNORE INTO submission_files VALUES (?, ?)", params![new.hash, content])?;
    Ok(db.query_one(
        "INSERT INTO submissions (course, entrant, file_name, hash, submitted_ms, from_folder)
         VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
        params![course, new.entrant, new.file_name, new.hash, new.submitted_ms, new.from_folder],
        |row| row.get(0),
    )?)
}

pub(super) fn set_verdict(
    db: &Connection,
    id: u64,
    verdict: &impl Serialize,
    output: &str,
    report: &str,
) -> Result<()> {
    let update = "UPDATE submissions SET verdict = ?, output = ?, report = ? WHERE id = ?";
    db.execute(update, params![json(verdict), output, report, id])?;
    Ok(())
}

pub(super) fn set_extension(
    db: &Connection,
    course: &str,
    entrant: &str,
    until_ms: u64,
) -> Result<()> {
    db.execute(
        "INSERT OR REPLACE INTO extensions VALUES (?, ?, ?)",
        params![course, entrant, until_ms],
    )?;
    Ok(())
}
