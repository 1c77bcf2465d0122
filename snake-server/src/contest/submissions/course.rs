//! What hand-ins take from the host's file, and what they put back into it.

use std::{collections::HashMap, sync::Arc};

use snake_shared::Rules;

use crate::{
    bots::SourceBot,
    contest::{
        ConfiguredBot, Division, Entrant, SubmissionsConfig, name_key, qualification::CheckSuite,
    },
};

#[derive(Clone)]
pub struct Course {
    pub config: SubmissionsConfig,
    pub entrants: Vec<Entrant>,
    pub rules: Rules,
    pub tick_ms: u32,
    pub suite: Arc<CheckSuite>,
}

impl Course {
    /// An entrant that may hand in.
    pub fn entrant(&self, name: &str) -> Option<&Entrant> {
        let key = name_key(name);
        self.students_entrants().find(|entrant| name_key(&entrant.name) == key)
    }

    /// The automated entrants, other than those whose bot the host's file names.
    pub fn students_entrants(&self) -> impl Iterator<Item = &Entrant> {
        self.entrants.iter().filter(|entrant| takes_hand_ins(entrant))
    }
}

/// Each entrant's last accepted hand-in with its id, by the key of its name.
#[derive(Clone, Default)]
pub struct AcceptedBots(pub(super) HashMap<String, (u64, SourceBot)>);

impl AcceptedBots {
    /// Makes each hand-in its entrant's bot and version.
    pub fn apply(&self, entrants: &mut [Entrant]) {
        for entrant in entrants.iter_mut().filter(|entrant| takes_hand_ins(entrant)) {
            if let Some((id, source)) = self.0.get(&name_key(&entrant.name)) {
                entrant.bot =
                    Some(ConfiguredBot::hand_in(source.clone(), entrant.location.clone()));
                entrant.version = Some(format!("#{id}"));
            }
        }
    }
}

fn takes_hand_ins(entrant: &Entrant) -> bool {
    entrant.division == Division::Automated
        && !entrant.retired
        && entrant.bot.as_ref().is_none_or(ConfiguredBot::is_hand_in)
}
