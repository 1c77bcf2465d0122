//! Runs automated entrants through qualification, and knows where each one stands.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use tokio::task::JoinSet;

use super::entrants::Entrants;
use super::grace::GracePeriod;
use super::heats::{ActiveHeats, CPU_BUDGET};
use super::persistence::Persistence;
use crate::contest::Division::{self, Automated};
use crate::contest::qualification::CheckSuite;
use crate::fest::bracket::EntrantId;
use crate::fest::state::FestState;
use crate::fest::stored::Decision;
use crate::fest::views::Qualification;
use crate::store::StoreError;

#[derive(Clone)]
pub(super) struct CheckResult {
    id: EntrantId,
    /// The cases that it failed.
    failures: Vec<String>,
    /// What its author may read of the test, if the host runs its bot and it failed.
    report: Option<String>,
}

#[derive(Default)]
pub(super) struct Qualifier {
    /// `None` if the fest has no qualification.
    pub suite: Option<Arc<CheckSuite>>,
    /// The entrants whose test has started, and whose result is not stored yet.
    pub testing: BTreeSet<EntrantId>,
    /// The entrants that the host wants tested again.
    pub retests: BTreeSet<EntrantId>,
    /// In an unattended fest, the wait for entrants who have not connected to be tested.
    pub grace: Option<GracePeriod>,
    pub checks: JoinSet<CheckResult>,
    /// Results that are waiting to be stored. Each entrant has at most one.
    pub unsaved: VecDeque<CheckResult>,
    /// The report of each host-run bot that failed its latest test. They are not stored.
    pub reports: BTreeMap<EntrantId, String>,
}

impl Qualifier {
    /// `None` where there is no qualification.
    pub fn status(
        &self,
        state: &FestState,
        division: Division,
        id: EntrantId,
    ) -> Option<Qualification> {
        self.suite.as_ref().filter(|_| division == Automated)?;
        Some(match state.failures(division, id) {
            _ if self.testing.contains(&id) => Qualification::Testing,
            _ if self.retests.contains(&id) => Qualification::Untested,
            None => Qualification::Untested,
            Some([]) => Qualification::Passed,
            Some(_) => Qualification::Failed,
        })
    }

    pub fn is_qualified(&self, state: &FestState, division: Division, id: EntrantId) -> bool {
        self.status(state, division, id).is_none_or(|it| it == Qualification::Passed)
    }

    /// The entrants who hold up the next round, because they are drawn in it and have not qualified.
    pub fn unqualified(&self, state: &FestState, division: Division) -> Vec<EntrantId> {
        let bracket = state.bracket(division);
        let Some(round) = bracket.rounds().get(bracket.begun()) else { return Vec::new() };
        let drawn = round.heats.iter().flat_map(|heat| &heat.entrants).chain(&round.byes);
        drawn.copied().filter(|&id| !self.is_qualified(state, division, id)).collect()
    }

    /// Tests every entrant that needs it and is ready. Each host-run bot gets a core to itself.
    pub fn start_checks(&mut self, state: &FestState, entrants: &Entrants, heats: &ActiveHeats) {
        let Some(suite) = self.suite.clone().filter(|_| state.has(Automated)) else {
            return;
        };
        let bracket = state.bracket(Automated);
        let is_host_run = |id: &&EntrantId| entrants.get(Automated, **id).spec().is_some();
        for id in bracket.entrants.all() {
            let is_in = !bracket.entrants.is_withdrawn(id) && !bracket.is_over();
            let host_run_checks = self.testing.iter().filter(is_host_run);
            if (is_in || self.retests.contains(&id))
                && self.status(state, Automated, id) == Some(Qualification::Untested)
                && entrants.get(Automated, id).is_ready()
                && !heats.is_playing(state, Automated, id)
                && (!is_host_run(&&id) || host_run_checks.count() < CPU_BUDGET.cores())
            {
                let entrant = entrants.get(Automated, id);
                // A hand-in passed this test before it was accepted.
                let has_passed = entrant.is_hand_in && !self.retests.contains(&id);
                let (mut bot, suite) = (entrant.bot_to_test(), suite.clone());
                self.checks.spawn(async move {
                    if has_passed {
                        return CheckResult { id, failures: Vec::new(), report: None };
                    }
                    let verdict = suite.run(&mut bot, |_| ()).await;
                    bot.stop().await;
                    let has_report = bot.session().is_none() && !verdict.qualifies();
                    let report = has_report.then(|| verdict.report_for_author());
                    CheckResult { id, failures: verdict.failures(), report }
                });
                self.testing.insert(id);
            }
        }
    }

    /// Stores the waiting results. One that cannot be stored keeps its place in the queue.
    pub async fn save_results(
        &mut self,
        state: &mut FestState,
        persistence: &Persistence,
    ) -> Result<(), StoreError> {
        while let Some(CheckResult { id, failures, report }) = self.unsaved.front().cloned() {
            let name = state.bracket(Automated).entrants.name(id).to_owned();
            persistence.decide(state, Decision::Checked { name, failures }, &[]).await?;
            self.unsaved.pop_front();
            self.reports.remove(&id);
            self.reports.extend(report.map(|report| (id, report)));
            self.testing.remove(&id);
            self.retests.remove(&id);
        }
        Ok(())
    }
}
