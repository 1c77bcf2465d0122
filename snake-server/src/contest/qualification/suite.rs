//! The list of cases that a bot must pass.

use std::path::Path;

use snake_shared::Rules;

use super::{
    CaseResult, Verdict,
    checker::{Case, Checker},
    position::Position,
    position_file,
};
use crate::{bots::Bot, contest::FileError, play::rule_out_shutdown};

/// The time to answer where a contest sets no limit, since a test has to end.
const DEFAULT_LIMIT_MS: u32 = 10_000;

/// One suite serves any number of bots, at once if need be.
#[derive(Clone, Debug, PartialEq)]
pub struct CheckSuite {
    rules: Rules,
    seats: usize,
    tick_ms: u32,
    standard: Vec<Position>,
    /// The host's own positions.
    secret: Vec<Position>,
}

impl CheckSuite {
    /// The standard test under a contest's rules, seats and time limit, and the positions in
    /// `tests`. If the board has no room for `seats` snakes, it takes as many as fit.
    pub fn new(
        rules: Rules,
        seats: usize,
        tick_ms: u32,
        tests: Option<&Path>,
    ) -> Result<Self, FileError> {
        let secret = tests.map(|path| position_file::read_tests(path, rules)).transpose()?;
        Ok(Self {
            rules,
            seats: (1..=seats).rfind(|&seats| rules.check(seats).is_ok()).unwrap_or(1),
            tick_ms: if tick_ms == 0 { DEFAULT_LIMIT_MS } else { tick_ms },
            standard: position_file::standard(rules),
            secret: secret.unwrap_or_default(),
        })
    }

    /// Tests `bot`, and passes each case's result to `on_result` as it ends. Every wait is bounded,
    /// so let this run to its end: a connected entrant whose test is dropped in mid-game gets no `end`.
    ///
    /// Afterwards the bot's log may hold what it printed in a secret position. Its author should
    /// be shown [`Verdict::report_for_author`] instead.
    pub async fn run(&self, bot: &mut Bot, mut on_result: impl FnMut(&CaseResult)) -> Verdict {
        let mut verdict = Verdict { bot: bot.name().into(), cases: Vec::new() };
        let mut checker = Checker::new(self.rules, self.seats, self.tick_ms, bot);
        let stall = Case::Stall(&self.standard[0].pit);
        let protocol =
            [Case::Handshake, Case::Punctuality, Case::SecondGame, stall, Case::WholeGame];
        let public = protocol.into_iter().chain(self.standard.iter().map(Case::Position));
        // The secret positions come last, so that no other case's output can give one away.
        let secret = self.secret.iter().map(|position| (Case::Position(position), true));
        for (case, is_secret) in public.map(|case| (case, false)).chain(secret) {
            let result = CaseResult::new(case.name(), is_secret, checker.run(case).await);
            on_result(&result);
            verdict.cases.push(result);
        }
        if !verdict.qualifies() && bot.session().is_none() {
            rule_out_shutdown().await;
        }
        verdict
    }

    /// Changes whenever the rules, the seats, the time to answer or a secret position does.
    pub fn digest(&self) -> blake3::Hash {
        let mut text = serde_json::json!([self.rules, self.seats, self.tick_ms]).to_string();
        for Position { pit, goals, .. } in &self.secret {
            let goals: Vec<_> = goals.iter().map(ToString::to_string).collect();
            text += &serde_json::json!([pit.rules(), pit.to_string(), goals]).to_string();
        }
        blake3::hash(text.as_bytes())
    }
}
