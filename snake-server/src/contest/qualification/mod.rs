//! The entry test for a contest: can this bot hold a conversation, keep time and steer?

mod examiner;
mod file;
mod position;
#[cfg(test)]
mod tests;
mod verdict;

use std::{path::Path, time::Duration};

use snake_shared::{GameId, Rules};

pub use self::verdict::{Trial, Verdict};
use self::{examiner::Examiner, position::Position};
use crate::{bots::Bot, contest::FileError};

/// The time to answer where a contest sets no limit, since a test has to end.
const WITHOUT_A_LIMIT_MS: u32 = 10_000;

/// What a bot is tested on. One exam serves any number of bots, at once if need be.
#[derive(Clone, Debug)]
pub struct CheckSuite {
    rules: Rules,
    tick_ms: u32,
    standard: Vec<Position>,
    /// The host's own.
    secret: Vec<Position>,
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    Handshake,
    Punctuality,
    SecondGame,
    Stall,
    Position(&'a Position),
}

impl CheckSuite {
    /// The standard test under a contest's rules and time limit, and the positions in `tests`.
    pub fn new(rules: Rules, tick_ms: u32, tests: Option<&Path>) -> Result<Self, FileError> {
        let secret = tests.map_or(Ok(Vec::new()), |path| file::read_tests(path, rules))?;
        let tick_ms = if tick_ms == 0 { WITHOUT_A_LIMIT_MS } else { tick_ms };
        Ok(Self { rules, tick_ms, standard: file::standard(rules), secret })
    }

    /// Tests `bot`, and passes each trial to `on_trial` as it ends. Each takes at most one game,
    /// whose id comes from `next_id`. Every wait is bounded, so let this run to its end: a
    /// connected entrant that is dropped in mid-game gets no `end`.
    pub async fn sit(
        &self,
        bot: &mut Bot,
        mut next_id: impl FnMut() -> GameId,
        mut on_trial: impl FnMut(&Trial),
    ) -> Verdict {
        let mut verdict = Verdict { bot: bot.name().into(), trials: Vec::new() };
        let mut examiner = Examiner::new(self, bot);
        for subject in self.subjects() {
            let name = subject.name().into();
            let trial = match examiner.examine(subject, next_id()).await {
                Ok(remark) => Trial::passed(name, remark),
                Err(miss) => Trial::failed(name, miss),
            };
            on_trial(&trial);
            verdict.trials.push(trial);
        }
        verdict
    }

    /// How many trials there are, and so how many game ids a sitting takes.
    pub fn trials(&self) -> usize {
        self.subjects().count()
    }

    fn subjects(&self) -> impl Iterator<Item = Subject<'_>> {
        let conduct =
            [Subject::Handshake, Subject::Punctuality, Subject::SecondGame, Subject::Stall];
        conduct.into_iter().chain(self.standard.iter().chain(&self.secret).map(Subject::Position))
    }

    fn limit(&self) -> Duration {
        Duration::from_millis(self.tick_ms.into())
    }
}

impl<'a> Subject<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Handshake => "the handshake",
            Self::Punctuality => "answering in time",
            Self::SecondGame => "a second game",
            Self::Stall => "catching up after a stall",
            Self::Position(position) => &position.name,
        }
    }
}
