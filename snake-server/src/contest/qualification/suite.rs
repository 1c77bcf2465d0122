//! The list of cases that a bot must pass.

use std::path::Path;

use snake_shared::{GameId, Rules};

use super::{
    CaseResult, Verdict,
    checker::{Case, Checker},
    position::Position,
    position_file,
};
use crate::{bots::Bot, contest::FileError};

/// The time to answer where a contest sets no limit, since a test has to end.
const DEFAULT_LIMIT_MS: u32 = 10_000;

/// One suite serves any number of bots, at once if need be.
#[derive(Clone, Debug)]
pub struct CheckSuite {
    rules: Rules,
    tick_ms: u32,
    /// The standard positions, then the host's own.
    positions: Vec<Position>,
}

impl CheckSuite {
    /// The standard test under a contest's rules and time limit, and the positions in `tests`.
    pub fn new(rules: Rules, tick_ms: u32, tests: Option<&Path>) -> Result<Self, FileError> {
        let mut positions = position_file::standard(rules);
        if let Some(path) = tests {
            positions.extend(position_file::read_tests(path, rules)?);
        }
        let tick_ms = if tick_ms == 0 { DEFAULT_LIMIT_MS } else { tick_ms };
        Ok(Self { rules, tick_ms, positions })
    }

    /// Tests `bot`, and passes each case's result to `on_result` as it ends. A case takes at most
    /// one game, whose id comes from `next_id`. Every wait is bounded, so let this run to its end: a
    /// connected entrant whose test is dropped in mid-game gets no `end`.
    pub async fn run(
        &self,
        bot: &mut Bot,
        mut next_id: impl FnMut() -> GameId,
        mut on_result: impl FnMut(&CaseResult),
    ) -> Verdict {
        let mut verdict = Verdict { bot: bot.name().into(), cases: Vec::new() };
        let mut checker = Checker::new(self.rules, self.tick_ms, bot);
        for case in self.cases() {
            let name = case.name().into();
            let result = match checker.run(case, next_id()).await {
                Ok(remark) => CaseResult::passed(name, remark),
                Err(failure) => CaseResult::failed(name, failure),
            };
            on_result(&result);
            verdict.cases.push(result);
        }
        verdict
    }

    /// How many cases there are, and so how many game ids a run takes.
    pub fn case_count(&self) -> usize {
        self.cases().count()
    }

    fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        let stall = Case::Stall(&self.positions[0].pit);
        let protocol = [Case::Handshake, Case::Punctuality, Case::SecondGame, stall];
        protocol.into_iter().chain(self.positions.iter().map(Case::Position))
    }
}
