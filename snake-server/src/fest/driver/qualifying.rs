//! Who sits the exam when, and what follows from failing it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Driver, Event, Grace};
use crate::contest::qualification::CheckSuite;
use crate::contest::{CommandError, Division};
use crate::fest::bracket::Who;
use crate::fest::record::Decision;
use crate::fest::view::Qualification;
use crate::store::StoreError;
use crate::text::list;

const BOTS: Division = Division::Automated;

#[derive(Default)]
pub(super) struct Exams {
    sitting: BTreeSet<Who>,
    /// Those whom the host wants tested again.
    recalled: BTreeSet<Who>,
    /// With no host, the wait for entrants who have not come to be tested.
    pub grace: Option<Grace>,
}

impl Exams {
    pub fn finish(&mut self, who: Who) {
        self.sitting.remove(&who);
        self.recalled.remove(&who);
    }
}

impl Driver {
    /// `None` where there is no qualification.
    pub(super) fn qualification(&self, division: Division, who: Who) -> Option<Qualification> {
        self.programme.exam.as_ref().filter(|_| division == BOTS)?;
        Some(match self.book.failures(&self.field.get(BOTS, who).name) {
            _ if self.exams.sitting.contains(&who) => Qualification::Testing,
            _ if self.exams.recalled.contains(&who) => Qualification::Untested,
            None => Qualification::Untested,
            Some([]) => Qualification::Passed,
            Some(_) => Qualification::Failed,
        })
    }

    pub(super) fn is_qualified(&self, division: Division, who: Who) -> bool {
        self.qualification(division, who).is_none_or(|it| it == Qualification::Passed)
    }

    /// Tests every entrant that needs it and is there, with a core for each that the host runs.
    pub(super) async fn start_exams(&mut self) -> Result<(), StoreError> {
        let Some(exam) = self.programme.exam.clone().filter(|_| self.book.has(BOTS)) else {
            return Ok(());
        };
        for who in self.book.bracket(BOTS).everyone() {
            let (bracket, player) = (self.book.bracket(BOTS), self.field.get(BOTS, who));
            let is_host_run = |&&who: &&Who| self.field.get(BOTS, who).session().is_none();
            let is_wanted = self.exams.recalled.contains(&who)
                || !(bracket.is_withdrawn(who) || bracket.is_over());
            if is_wanted
                && self.qualification(BOTS, who) == Some(Qualification::Untested)
                && player.is_ready()
                && !self.is_playing(BOTS, who)
                && (player.session().is_some()
                    || self.exams.sitting.iter().filter(is_host_run).count() < self.cores)
            {
                self.examine(who, exam.clone()).await?;
            }
        }
        Ok(())
    }

    async fn examine(&mut self, who: Who, exam: Arc<CheckSuite>) -> Result<(), StoreError> {
        let mut ids = Vec::new();
        for _ in 0..exam.case_count() {
            ids.push(self.store.next_game_id().await?);
        }
        let (mut bot, mut ids) = (self.field.get(BOTS, who).bot(), ids.into_iter());
        self.jobs.spawn(async move {
            let next_id = || ids.next().expect("there is an id for each trial");
            let verdict = exam.run(&mut bot, next_id, |_| ()).await;
            bot.stop().await;
            Event::Examined(who, verdict.failures())
        });
        self.exams.sitting.insert(who);
        Ok(())
    }

    /// Those who keep the next round from beginning, since they are drawn in it and have not qualified.
    fn unqualified(&self, division: Division) -> Vec<Who> {
        let bracket = self.book.bracket(division);
        let Some(round) = bracket.rounds().get(bracket.begun()) else { return Vec::new() };
        let drawn = round.heats.iter().flat_map(|heat| &heat.entrants).chain(&round.byes);
        drawn.copied().filter(|&who| !self.is_qualified(division, who)).collect()
    }

    /// Fails if the draw of `round` could still change.
    pub(super) fn may_begin(&self, division: Division, round: usize) -> Result<(), CommandError> {
        if let Some(game) = self.straggler(division, round) {
            return Err(format!("game #{game} of the last round is still being played").into());
        }
        let names = self.names(division, &self.unqualified(division));
        match names.as_slice() {
            [] => Ok(()),
            _ => Err(format!(
                "not everyone has qualified: wait for, check again or withdraw {}",
                list(&names)
            )
            .into()),
        }
    }

    /// With no host to decide, withdraws those who fail, and after a grace period those not tested.
    pub(super) async fn drop_unqualified(&mut self) -> Result<(), StoreError> {
        let unqualified = if self.book.has(BOTS) { self.unqualified(BOTS) } else { Vec::new() };
        if unqualified.is_empty() {
            self.exams.grace = None;
            return Ok(());
        }
        let fresh = Grace::of(self.programme.file.settings(BOTS).grace);
        let has_ended = self.exams.grace.get_or_insert(fresh).left.is_zero();
        let is_settled = |&who: &Who| match self.qualification(BOTS, who) {
            Some(Qualification::Untested) => has_ended && !self.field.get(BOTS, who).is_ready(),
            other => other == Some(Qualification::Failed),
        };
        if unqualified.iter().all(is_settled) {
            for who in unqualified {
                if let Ok(ruling) = self.book.bracket(BOTS).withdraw(who) {
                    self.decide(Decision::Ruling { division: BOTS, ruling }, &[]).await?;
                }
            }
            self.exams.grace = None;
        }
        Ok(())
    }

    /// Has an entrant sit the exam again.
    pub(super) fn recall(&mut self, name: &str) -> Result<String, CommandError> {
        if self.programme.exam.is_none() {
            return Err("this fest has no qualification: its file has no tests".into());
        }
        let (_, who) = self.find(Some(BOTS), name)?;
        self.ensure_idle(who)?;
        self.exams.recalled.insert(who);
        let player = self.field.get(BOTS, who);
        let when = if player.is_ready() { "now" } else { "once it is connected and ready" };
        Ok(format!("{} takes the test again, {when}.", player.name))
    }

    /// Fails if an automated entrant is in a game or an exam.
    pub(super) fn ensure_idle(&self, who: Who) -> Result<(), CommandError> {
        let name = &self.field.get(BOTS, who).name;
        if self.exams.sitting.contains(&who) {
            Err(format!("{name} is being tested: wait for the result").into())
        } else if self.is_playing(BOTS, who) {
            Err(format!("{name}'s heat is being played: wait for its end").into())
        } else {
            Ok(())
        }
    }

    fn is_playing(&self, division: Division, who: Who) -> bool {
        let under_way =
            self.calls.iter().filter(|(key, call)| key.0 == division && call.game.is_some());
        let mut heats = under_way.filter_map(|(key, _)| self.book.bracket(division).heat(key.1));
        heats.any(|heat| heat.entrants.contains(&who))
    }
}
