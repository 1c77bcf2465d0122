//! How a bot did in the entry test.

use std::fmt;

use snake_shared::{Pit, names::printable};

use crate::text::{indented, quoted_log};

pub(super) const NOT_TRIED: &str = "not tried";

#[derive(Clone, Debug)]
pub struct Verdict {
    pub bot: String,
    pub cases: Vec<CaseResult>,
}

/// One part of the test. It prints with its board and the bot's output, which may give a secret
/// position away; its `name` and `remark` do not.
#[derive(Clone, Debug)]
pub struct CaseResult {
    pub name: String,
    pub passed: bool,
    /// What was seen, or why it failed.
    pub remark: String,
    board: Option<Pit>,
    log: Vec<String>,
}

/// Why a case failed.
#[derive(Debug, Default)]
pub(super) struct CaseFailure {
    pub reason: String,
    pub board: Option<Box<Pit>>,
    pub log: Vec<String>,
}

impl From<String> for CaseFailure {
    fn from(reason: String) -> Self {
        Self { reason, ..Self::default() }
    }
}

impl CaseResult {
    pub(super) fn passed(name: String, remark: String) -> Self {
        Self { name, passed: true, remark, board: None, log: Vec::new() }
    }

    pub(super) fn failed(name: String, CaseFailure { reason, board, log }: CaseFailure) -> Self {
        Self { name, passed: false, remark: reason, board: board.map(|board| *board), log }
    }
}

impl fmt::Display for CaseResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.passed { "pass" } else { "FAIL" };
        writeln!(f, "{mark}  {}: {}", self.name, printable(&self.remark))?;
        if let Some(board) = &self.board {
            writeln!(f, "\n{}", indented(format_args!("The bot is A.\n{board}")))?;
        }
        f.write_str(&quoted_log(&self.log))
    }
}

impl Verdict {
    pub fn qualifies(&self) -> bool {
        self.cases.iter().all(|case| case.passed)
    }

    /// A line for each case that failed, fit for an entrant to read: it shows no board.
    /// Those that an earlier failure kept from being tried are left out.
    pub fn failures(&self) -> Vec<String> {
        let failed = self.cases.iter().filter(|case| !case.passed && case.remark != NOT_TRIED);
        failed.map(|case| printable(&format!("{}: {}", case.name, case.remark))).collect()
    }
}

/// The conclusion, in one line.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bot, all) = (&self.bot, self.cases.len());
        match self.cases.iter().filter(|case| !case.passed).count() {
            0 => write!(f, "{bot} qualifies: it passed all {all}."),
            failed => write!(f, "{bot} does not qualify: it failed {failed} of {all}."),
        }
    }
}
