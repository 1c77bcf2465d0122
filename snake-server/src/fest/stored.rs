//! What a fest keeps in the store. These types are a stored format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use snake_shared::{Outcome, Rules, Seed};

use super::bracket::{GameIndex, HeatId, Ruling, Structure};
use crate::contest::{Division, DivisionSettings, Entrant, FestFile, name_key};
use crate::store::{Contest, Reader, Scope, Seq, StoreError};

/// Goes up with any change to these types, or to how draws and points are worked out.
const VERSION: u32 = 2;

/// All that results depend on, taken from the host's file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredSettings {
    version: u32,
    /// The file's seed. Without one, the store's secret seed is used.
    pub seed: Option<Seed>,
    pub divisions: BTreeMap<Division, StoredDivision>,
    /// Each host-run entrant's `bot`, by the key of its name. Kept only to notice a change, and never run.
    /// A later [`Decision::Replaced`] overrides it.
    pub bots: BTreeMap<String, String>,
    /// Each team's members, by division and the key of its name. Kept only for exports.
    #[serde(default)]
    pub teams: BTreeMap<Division, BTreeMap<String, Vec<String>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredDivision {
    #[serde(flatten)]
    pub structure: Structure,
    pub rules: Rules,
    /// The entrants of the first draw. Latecomers are added by a ruling.
    #[serde(rename = "founders")]
    pub first_entrants: Vec<String>,
}

impl StoredSettings {
    pub fn of(file: &FestFile) -> Self {
        let mut settings = Self { version: VERSION, seed: file.seed, ..Self::default() };
        settings.teams = Division::ALL.map(|division| (division, BTreeMap::new())).into();
        for Entrant { name, division, members, bot, .. } in &file.entrants {
            let &DivisionSettings { format, seats, games, rounds, rules, .. } =
                file.settings(*division);
            let seeded = file.seed_from_ladder && *division == Division::Automated;
            let structure =
                Structure { format, seats, games, rounds, matching_from: Some(0), seeded };
            let empty = StoredDivision { structure, rules, first_entrants: Vec::new() };
            settings.divisions.entry(*division).or_insert(empty).first_entrants.push(name.clone());
            if let Some(bot) = bot {
                settings.bots.insert(name_key(name), bot.redacted());
            }
            if !members.is_empty() {
                let teams = settings.teams.entry(*division).or_default();
                teams.insert(name_key(name), members.clone());
            }
        }
        settings
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "decision", rename_all = "snake_case")]
pub enum Decision {
    Ruling {
        division: Division,
        #[serde(flatten)]
        ruling: Ruling,
    },
    /// An automated entrant has another bot, or none, and must qualify again.
    Replaced {
        name: String,
        bot: Option<String>,
    },
    /// An automated entrant took the test, and qualified if nothing failed.
    Checked {
        name: String,
        failures: Vec<String>,
    },
    Reissued {
        division: Division,
        name: String,
    },
}

/// A game's position in the fest. It is public, so it counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSlot {
    pub division: Division,
    pub round: usize,
    pub heat: usize,
    pub game: usize,
    /// Goes up each time that the game is voided.
    #[serde(rename = "take")]
    pub attempt: u32,
}

impl GameSlot {
    pub fn new(division: Division, GameIndex { heat, game, attempt }: GameIndex) -> Self {
        Self {
            division,
            round: heat.round + 1,
            heat: heat.heat + 1,
            game: game + 1,
            attempt: attempt + 1,
        }
    }

    pub fn index(self) -> GameIndex {
        let [round, heat, game] = [self.round, self.heat, self.game].map(|it| it.saturating_sub(1));
        GameIndex { heat: HeatId { round, heat }, game, attempt: self.attempt.saturating_sub(1) }
    }

    /// Unique within the fest, so that no game can count twice.
    pub fn key(self) -> String {
        format!("{}/{}/{}/{}/{}", self.division, self.round, self.heat, self.game, self.attempt)
    }
}

/// A fest as the store has it.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub settings: StoredSettings,
    pub secret_seed: Seed,
    pub decisions: Vec<Decision>,
    pub games: Vec<(GameSlot, Outcome)>,
}

impl History {
    /// A fest that has not begun.
    pub fn blank(file: &FestFile, secret_seed: Seed) -> Self {
        Self { settings: StoredSettings::of(file), secret_seed, ..Self::default() }
    }

    pub fn read(db: Reader<'_>, contest: &Contest) -> Result<Self, StoreError> {
        let found = contest.settings["version"].as_u64().unwrap_or(0);
        if found > u64::from(VERSION) {
            let path = format!("the fest {:?}", contest.name).into();
            let found = found.try_into().unwrap_or(u32::MAX);
            return Err(StoreError::FromTheFuture { path, found, known: VERSION });
        }
        let games = db.games(Scope::Contest(contest.id), Seq::default()).map(|game| {
            let game = game?;
            Ok((game.detail()?, game.outcome))
        });
        Ok(Self {
            settings: StoredSettings::deserialize(&contest.settings)?,
            secret_seed: contest.seed,
            decisions: db.decisions(contest.id)?.into_iter().map(|it| it.body).collect(),
            games: games.collect::<Result<_, StoreError>>()?,
        })
    }

    pub fn seed(&self) -> Seed {
        self.settings.seed.unwrap_or(self.secret_seed)
    }
}
