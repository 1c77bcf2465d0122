//! The host's file and mode, read and checked before anything is stored.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::bots::BotSpec;
use crate::contest::qualification::CheckSuite;
use crate::contest::submissions::AcceptedBots;
use crate::contest::{Division, FestFile, FileError, look_alike_warning};
use crate::lobby::Settings;

/// Who starts the heats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The host starts each heat.
    Hosted,
    /// Nothing waits for the host.
    Auto,
    /// As `Auto`, with a house bot in every seat and no qualification.
    Rehearsal,
}

pub struct FestConfig {
    pub file: FestFile,
    pub mode: Mode,
    /// Read again for a latecomer or a new bot.
    pub(super) path: PathBuf,
    /// `None` if there is no qualification.
    pub(super) check_suite: Option<Arc<CheckSuite>>,
    pub(super) hand_ins: AcceptedBots,
    /// The names of a course's entrants that have no accepted hand-in.
    pub(super) left_out: Vec<String>,
}

impl FestConfig {
    pub fn load(path: &Path, mode: Mode) -> Result<Self, FileError> {
        Self::new(path, FestFile::load(path)?, mode)
    }

    /// `file` was loaded from `path`.
    pub fn new(path: &Path, file: FestFile, mode: Mode) -> Result<Self, FileError> {
        let bots = file.settings(Division::Automated);
        let load_suite = |tests| CheckSuite::new(bots.rules, bots.seats, bots.tick_ms, Some(tests));
        let check_suite = file.tests.as_deref().map(load_suite).transpose()?;
        let check_suite = check_suite.filter(|_| mode != Mode::Rehearsal).map(Arc::new);
        Ok(Self {
            file,
            mode,
            path: path.to_owned(),
            check_suite,
            hand_ins: AcceptedBots::default(),
            left_out: Vec::new(),
        })
    }

    /// Gives each entrant its hand-in. Leaves out those that have none, and returns their names.
    /// `ladder_rank` orders the rest, if the file asks for that.
    pub fn use_hand_ins(
        &mut self,
        hand_ins: AcceptedBots,
        ladder_rank: impl Fn(&str) -> Option<usize>,
    ) -> Vec<String> {
        hand_ins.apply(&mut self.file.entrants);
        self.hand_ins = hand_ins;
        if self.file.seed_from_ladder {
            self.file.entrants.sort_by_cached_key(|it| ladder_rank(&it.name).unwrap_or(usize::MAX));
        }
        let left_out = self
            .file
            .entrants
            .extract_if(.., |it| it.division == Division::Automated && it.bot.is_none());
        self.left_out = left_out.map(|entrant| entrant.name).collect();
        self.left_out.clone()
    }

    /// What the host should know of the file's bots before they play.
    pub fn warning(&self) -> Option<String> {
        let bots = self.file.entrants.iter().filter_map(|entrant| entrant.bot.as_ref());
        let specs: Vec<BotSpec> = bots.filter_map(|bot| bot.spec().ok()).collect();
        BotSpec::rules_warning(&specs, &self.file.settings(Division::Automated).rules)
    }

    /// What the host should know of the entrants' names.
    pub fn names_warning(&self) -> Option<String> {
        look_alike_warning(self.file.entrants.iter().map(|entrant| entrant.name.as_str()))
    }

    /// Practice pits have the board and speed of the human division, or else of the bots'.
    pub fn practice_settings(&self) -> Settings {
        let has_people = self.file.entrants_in(Division::Human).next().is_some();
        let division = if has_people { Division::Human } else { Division::Automated };
        let settings = self.file.settings(division);
        let timing = settings.timing(division);
        Settings { rules: settings.rules, players: settings.seats, timing, ..Settings::default() }
    }
}
