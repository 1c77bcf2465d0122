//! Compares the host's file, as it is now, with the fest that is stored under its name.

use std::fmt::Display;

use serde_json::json;
use snake_shared::Rules;

use super::bracket::{Bracket, host_rulings};
use super::state::FestState;
use super::stored::{Decision, History, StoredDivision, StoredSettings};
use crate::contest::{Division, FestFile, name_key};

/// What must be stored for the fest to continue under the file, and what prevents that.
pub struct Reconciliation<'a> {
    file: &'a FestFile,
    /// A latecomer or a new bot is the host's decision, so an unattended fest accepts neither.
    has_host: bool,
    pub settings: StoredSettings,
    pub decisions: Vec<Decision>,
    /// Each change to the file that would alter what has been played.
    pub differences: Vec<String>,
}

impl<'a> Reconciliation<'a> {
    pub fn new(file: &'a FestFile, history: &History, state: &FestState, has_host: bool) -> Self {
        let settings = StoredSettings::of(file);
        let mut this = Self { file, has_host, settings, decisions: vec![], differences: vec![] };
        let begun = || state.brackets().filter(|(_, bracket)| bracket.begun() > 0);
        if begun().next().is_some() && file.seed.unwrap_or(history.secret_seed) != history.seed() {
            this.differences.push(changed(
                "seed",
                or_not_set(history.settings.seed),
                or_not_set(file.seed),
            ));
        }
        for (division, bracket) in begun() {
            this.compare_division(division, &history.settings.divisions[&division], bracket);
        }
        if state.has(Division::Automated) {
            this.compare_bots(&state.settings, state.bracket(Division::Automated));
        }
        if this.differences.is_empty() {
            begun().for_each(|(division, bracket)| this.compare_rounds(division, bracket, history));
        }
        this
    }

    fn compare_division(&mut self, division: Division, old: &StoredDivision, bracket: &Bracket) {
        let mut settings = old.clone();
        let new = self.file.settings(division);
        settings.structure.rounds = new.rounds;
        settings.structure.matching_from.get_or_insert(bracket.begun());
        self.settings.divisions.insert(division, settings);

        let mut compare = |key: &str, old: &dyn Display, new: &dyn Display| {
            if old.to_string() != new.to_string() {
                self.differences.push(changed(
                    format!("the {division} division's {key}"),
                    old,
                    new,
                ));
            }
        };
        compare("format", &old.structure.format, &new.format);
        compare("seats", &old.structure.seats, &new.seats);
        compare("games", &old.structure.games, &new.games);
        for key in Rules::KEYS {
            compare(&format!("rule {key}"), &json!(old.rules)[key], &json!(new.rules)[key]);
        }

        // Only the first round's entrants must be in the file: a latecomer can be added without it.
        let entrants = &bracket.entrants;
        for name in
            old.first_entrants.iter().filter(|name| self.file.entrant(division, name).is_none())
        {
            if entrants.find(name).is_some_and(|id| !entrants.is_withdrawn(id)) {
                self.differences.push(format!("{name} is no longer in the {division} division (to take an entrant out, use `withdraw`)"));
            }
        }
        let names = self.file.entrants_in(division).map(|configured| &configured.name);
        for name in names.filter(|name| entrants.find(name).is_none()) {
            match self.require_host(host_rulings::enter(bracket, name)) {
                Ok(ruling) => self.decisions.push(Decision::Ruling { division, ruling }),
                Err(why) => self
                    .differences
                    .push(format!("{name} is new in the {division} division ({why})")),
            }
        }
    }

    fn compare_bots(&mut self, old: &StoredSettings, bracket: &Bracket) {
        let names = self.file.entrants_in(Division::Automated).map(|configured| &configured.name);
        for name in names.filter(|name| bracket.entrants.find(name).is_none()) {
            let bot = self.settings.bots.get(&name_key(name)).cloned();
            self.decisions.push(Decision::Replaced { name: name.clone(), bot });
        }
        for id in bracket.entrants.all() {
            let name = bracket.entrants.name(id).to_owned();
            let before = old.bots.get(&name_key(&name));
            let bot = self.settings.bots.get(&name_key(&name)).cloned();
            let is_removed = self.file.entrant(Division::Automated, &name).is_none();
            if before == bot.as_ref() || is_removed && !self.differences.is_empty() {
                continue;
            }
            let is_playing = bracket.begun() > 0 && !bracket.entrants.is_withdrawn(id);
            if is_playing
                && let Err(why) = self.require_host(host_rulings::may_change_bot(bracket, id))
            {
                let quoted = |bot: Option<&String>| or_not_set(bot.map(|bot| format!("{bot:?}")));
                let change = changed(format!("{name}'s bot"), quoted(before), quoted(bot.as_ref()));
                self.differences.push(format!("{change} ({why})"));
            } else {
                self.decisions.push(Decision::Replaced { name, bot });
            }
        }
    }

    /// `rounds` may change, as long as every round that has begun comes out the same.
    fn compare_rounds(&mut self, division: Division, bracket: &Bracket, history: &History) {
        let old = bracket.structure.rounds;
        let new = self.settings.divisions[&division].structure.rounds;
        let restore =
            || FestState::restore(&History { settings: self.settings.clone(), ..history.clone() });
        let begun = bracket.rounds().get(..bracket.begun());
        let is_same =
            |state: FestState| state.bracket(division).rounds().get(..bracket.begun()) == begun;
        if old != new && !restore().is_ok_and(is_same) {
            let what = format!("the {division} division's rounds");
            self.differences.push(changed(what, or_not_set(old), or_not_set(new)));
        }
    }

    fn require_host<T>(&self, allowed: Result<T, String>) -> Result<T, String> {
        if allowed.is_ok() && !self.has_host {
            return Err("that is for a host to allow: run once without --auto".into());
        }
        allowed
    }
}

fn changed(what: impl Display, old: impl Display, new: impl Display) -> String {
    format!("{what} was {old} and is now {new}")
}

fn or_not_set(value: Option<impl Display>) -> String {
    value.map_or("not set".into(), |value| value.to_string())
}
