//! Who has been on the ladder, and under which rules.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use snake_shared::Rules;

use crate::contest::{Entrant, name_key};
use crate::ladder::view::Status;
use crate::store::Seq;

/// A change to the roll. Those that one edit of the file brings are stored together, as a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "decision", rename_all = "snake_case")]
pub enum Decision {
    Season {
        rules: Rules,
    },
    /// A newcomer, a new version, or one who is back.
    Entered {
        name: String,
        version: Option<String>,
    },
    Retired {
        name: String,
    },
    Reissued {
        name: String,
    },
}

/// One version of one entrant, which is what has a rating. Its number is its place in the roll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub name: String,
    pub version: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Season {
    pub rules: Rules,
    /// Its games are stored after this, and before the next season begins.
    pub began: Seq,
    pub began_ms: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Entry {
    player: u32,
    retired: bool,
    token_issue: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roll {
    seasons: Vec<Season>,
    players: Vec<Player>,
    /// By [`name_key`].
    entrants: BTreeMap<String, Entry>,
}

impl Roll {
    /// What must be decided for the roll to agree with a file.
    pub fn changes(&self, rules: Rules, entrants: &[Entrant]) -> Vec<Decision> {
        let mut decisions = Vec::new();
        if self.seasons.last().map(|season| season.rules) != Some(rules) {
            decisions.push(Decision::Season { rules });
        }
        let mut unlisted = self.entrants.clone();
        for Entrant { name, version, .. } in entrants.iter().filter(|entrant| !entrant.retired) {
            let entry = unlisted.remove(&name_key(name)).filter(|entry| !entry.retired);
            let known = entry.and_then(|entry| self.player(entry.player));
            if !known.is_some_and(|player| player.name == *name && player.version == *version) {
                decisions.push(Decision::Entered { name: name.clone(), version: version.clone() });
            }
        }
        let gone = unlisted.values().filter(|entry| !entry.retired);
        let name = |entry: &Entry| self.players[entry.player as usize].name.clone();
        decisions.extend(gone.map(|entry| Decision::Retired { name: name(entry) }));
        decisions
    }

    pub fn apply(&mut self, decision: &Decision, seq: Seq, stored_ms: u64) {
        match decision {
            &Decision::Season { rules } => {
                self.seasons.push(Season { rules, began: seq, began_ms: stored_ms });
            }
            Decision::Entered { name, version } => {
                let key = name_key(name);
                let is_same = |p: &Player| p.version == *version && name_key(&p.name) == key;
                let place = self.players.iter().position(is_same).unwrap_or_else(|| {
                    self.players.push(Player { name: String::new(), version: version.clone() });
                    self.players.len() - 1
                });
                self.players[place].name.clone_from(name);
                let entry = self.entrants.entry(key).or_default();
                (entry.player, entry.retired) = (place as u32, false);
            }
            Decision::Retired { name } => {
                self.entrants.entry(name_key(name)).and_modify(|entry| entry.retired = true);
            }
            Decision::Reissued { name } => {
                self.entrants.entry(name_key(name)).and_modify(|entry| entry.token_issue += 1);
            }
        }
    }

    /// Season 1 comes first.
    pub fn seasons(&self) -> &[Season] {
        &self.seasons
    }

    pub fn player(&self, number: u32) -> Option<&Player> {
        self.players.get(number as usize)
    }

    /// Every player's number and name, and whether it is active, retired or replaced.
    pub fn players(&self) -> impl Iterator<Item = (u32, &Player, Status)> {
        (0..).zip(&self.players).map(|(number, player)| {
            let status = match self.entrants.get(&name_key(&player.name)) {
                Some(entry) if entry.player != number => Status::Replaced,
                Some(entry) if !entry.retired => Status::Active,
                _ => Status::Retired,
            };
            (number, player, status)
        })
    }

    /// The number of the entrant's latest version.
    pub fn number_of(&self, name: &str) -> Option<u32> {
        self.entrants.get(&name_key(name)).map(|entry| entry.player)
    }

    /// How many times the entrant's token has been reissued.
    pub fn token_issue(&self, name: &str) -> u32 {
        self.entrants.get(&name_key(name)).map_or(0, |entry| entry.token_issue)
    }
}
