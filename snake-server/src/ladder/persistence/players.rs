//! The players and seasons that a ladder has had, rebuilt from its stored decisions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use snake_shared::Rules;

use crate::contest::{Entrant, name_key};
use crate::store::Seq;

/// A change to the players or the rules. The changes from one edit are stored together, as a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "decision", rename_all = "snake_case")]
pub enum Decision {
    Season {
        rules: Rules,
    },
    /// A new entrant, a new version of one, or a retired one that has returned.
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

/// One version of one entrant, which is what has a rating. Its number is its index here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub name: String,
    pub version: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Season {
    pub number: u32,
    /// Its games are stored after this, and before the next season begins.
    #[serde(skip)]
    pub began: Seq,
    /// Milliseconds since 1970.
    pub began_ms: u64,
    pub rules: Rules,
    /// The players that were on the ladder when it ended, sorted. `None` while it lasts.
    #[serde(skip)]
    pub final_players: Option<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EntrantRecord {
    /// The number of the entrant's current version.
    pub player: u32,
    pub retired: bool,
    /// How many times its token has been reissued.
    pub token_issue: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerRegistry {
    seasons: Vec<Season>,
    players: Vec<Player>,
    /// By [`name_key`].
    entrants: BTreeMap<String, EntrantRecord>,
}

impl PlayerRegistry {
    /// The decisions that would make the registry agree with a file.
    pub fn changes(&self, rules: Rules, entrants: &[Entrant]) -> Vec<Decision> {
        let mut decisions = Vec::new();
        if self.seasons.last().map(|season| season.rules) != Some(rules) {
            decisions.push(Decision::Season { rules });
        }
        let mut unlisted = self.entrants.clone();
        for Entrant { name, version, .. } in entrants.iter().filter(|entrant| !entrant.retired) {
            let record = unlisted.remove(&name_key(name)).filter(|record| !record.retired);
            let known = record.and_then(|record| self.get(record.player));
            if !known.is_some_and(|player| player.name == *name && player.version == *version) {
                decisions.push(Decision::Entered { name: name.clone(), version: version.clone() });
            }
        }
        let removed = unlisted.values().filter(|record| !record.retired);
        let name = |record: &EntrantRecord| self.players[record.player as usize].name.clone();
        decisions.extend(removed.map(|record| Decision::Retired { name: name(record) }));
        decisions
    }

    pub fn apply(&mut self, decision: &Decision, seq: Seq, stored_ms: u64) {
        match decision {
            &Decision::Season { rules } => {
                let number = self.seasons.len() as u32 + 1;
                if let Some(ended) = self.seasons.last_mut() {
                    let current = self.entrants.values().filter(|record| !record.retired);
                    let mut players: Vec<_> = current.map(|record| record.player).collect();
                    players.sort_unstable();
                    ended.final_players = Some(players);
                }
                let (began, began_ms) = (seq, stored_ms);
                self.seasons.push(Season { number, began, began_ms, rules, final_players: None });
            }
            Decision::Entered { name, version } => {
                let key = name_key(name);
                let is_same =
                    |player: &Player| player.version == *version && name_key(&player.name) == key;
                let index = self.players.iter().position(is_same).unwrap_or_else(|| {
                    self.players.push(Player { name: String::new(), version: version.clone() });
                    self.players.len() - 1
                });
                self.players[index].name.clone_from(name);
                let record = self.entrants.entry(key).or_default();
                record.player = index as u32;
                record.retired = false;
            }
            Decision::Retired { name } => {
                self.entrants.entry(name_key(name)).and_modify(|record| record.retired = true);
            }
            Decision::Reissued { name } => {
                self.entrants.entry(name_key(name)).and_modify(|record| record.token_issue += 1);
            }
        }
    }

    /// Season 1 comes first.
    pub fn seasons(&self) -> &[Season] {
        &self.seasons
    }

    pub fn get(&self, number: u32) -> Option<&Player> {
        self.players.get(number as usize)
    }

    /// Every player, with its number.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Player)> {
        (0..).zip(&self.players)
    }

    /// Each retired entrant's name and record.
    pub fn retired(&self) -> impl Iterator<Item = (&str, EntrantRecord)> {
        let retired = self.entrants.values().filter(|record| record.retired);
        retired.map(|&record| (self.players[record.player as usize].name.as_str(), record))
    }

    pub fn entrant(&self, name: &str) -> Option<EntrantRecord> {
        self.entrants.get(&name_key(name)).copied()
    }
}
