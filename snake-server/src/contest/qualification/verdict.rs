//! How a bot did in the entry test.

use std::fmt;

use serde::Serialize;
use snake_shared::{Pit, names::printable};

use crate::{
    game::Fault,
    text::{indented, quoted_log},
};

pub(super) const NOT_TRIED: &str = "not tried";
/// How a position words the goal that a bot missed.
const MISSED_GOAL: &str = "it had to ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Qualification {
    Untested,
    Testing,
    Passed,
    Failed,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub bot: String,
    pub cases: Vec<CaseResult>,
}

/// One part of the test. As it prints and serialises, it may give a secret position away.
#[derive(Clone, Debug, Serialize)]
pub struct CaseResult {
    pub name: String,
    pub passed: bool,
    /// Whether it is one of the host's own positions.
    pub secret: bool,
    /// What was seen, or why it failed.
    remark: String,
    /// The remark without anything that the bot itself wrote, if that differs.
    #[serde(skip)]
    unquoted_remark: Option<String>,
    board: Option<String>,
    log: Vec<String>,
}

/// Why a case failed.
#[derive(Debug, Default)]
pub(super) struct CaseFailure {
    pub reason: String,
    /// Whether `reason` may quote the bot after its first colon, as with a Battlesnake's bad reply.
    pub may_quote_bot: bool,
    pub board: Option<Box<Pit>>,
    pub log: Vec<String>,
}

impl From<String> for CaseFailure {
    fn from(reason: String) -> Self {
        Self { reason, ..Self::default() }
    }
}

impl From<Fault> for CaseFailure {
    fn from(Fault { reason, log, .. }: Fault) -> Self {
        Self { reason: format!("it {reason}"), may_quote_bot: true, board: None, log }
    }
}

impl CaseResult {
    pub(super) fn new(name: &str, secret: bool, result: Result<String, CaseFailure>) -> Self {
        let passed = result.is_ok();
        let CaseFailure { reason, may_quote_bot, board, log } =
            result.map_or_else(|failure| failure, CaseFailure::from);
        let unquoted = reason.split_once(": ").filter(|_| may_quote_bot);
        Self {
            name: name.into(),
            passed,
            secret,
            unquoted_remark: unquoted.map(|(start, _)| start.into()),
            remark: reason,
            board: board.map(|board| board.to_string()),
            log,
        }
    }

    /// The result as the bot's author may see it. A bot could print a secret board, or put it in a
    /// reply, so a secret case keeps nothing that the bot wrote.
    pub fn for_author(&self) -> Self {
        let mut shown = self.clone();
        if self.secret {
            shown.remark = shown.unquoted_remark.take().unwrap_or(shown.remark);
            shown.board = None;
            shown.log.clear();
        }
        shown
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

    /// Drops what each secret position asks, and how the bot moved in it. An author who can try again
    /// and again could otherwise copy the answers. A crash or a hang is still named.
    pub fn hide_secret_answers(&mut self) {
        for case in self.cases.iter_mut().filter(|case| case.secret) {
            if case.passed {
                case.remark = "a secret position".into();
            } else if case.remark.contains(MISSED_GOAL) {
                case.remark = "it made a wrong move in this secret position".into();
                case.unquoted_remark = None;
            }
        }
    }

    /// Leaves each case only the output of its own game, and without that game's number, so that a
    /// traceback can be read on a phone.
    pub fn shorten_logs(&mut self) {
        fn game_and_rest(line: &str) -> Option<(&str, &str)> {
            line.strip_prefix("[game ")?.split_once(' ')
        }
        for case in &mut self.cases {
            let own = case.log.iter().rev().find_map(|line| Some(game_and_rest(line)?.0));
            let lines = case.log.iter().filter_map(|line| match game_and_rest(line) {
                Some((game, rest)) => (Some(game) == own).then(|| format!("[{rest}")),
                None => Some(line.clone()),
            });
            case.log = lines.collect();
        }
    }

    /// A line for each case that failed, fit for an entrant to read: it shows no board.
    /// Those that an earlier failure kept from being tried are left out.
    pub fn failures(&self) -> Vec<String> {
        let failed = self.cases.iter().filter(|case| !case.passed && case.remark != NOT_TRIED);
        let line = |case: CaseResult| printable(&format!("{}: {}", case.name, case.remark));
        failed.map(CaseResult::for_author).map(line).collect()
    }

    /// All that `check` prints, except the boards of secret positions and whatever the bot wrote
    /// from the first of them on.
    pub fn report_for_author(&self) -> String {
        let cases: String = self.cases.iter().map(|case| case.for_author().to_string()).collect();
        format!("{cases}\n{self}\n")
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
