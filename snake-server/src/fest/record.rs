//! What a fest keeps in the store. These shapes are a stored format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use snake_shared::{Outcome, Rules, Seed};

use super::bracket::{HeatId, Ruling, Shape, Slot};
use crate::contest::{Division, FestFile, name_key};
use crate::store::{Contest, Reader, Scope, Seq, StoreError};

/// Goes up with any change to these shapes, or to how draws and points are worked out.
const VERSION: u32 = 1;

/// All that results depend on, taken from the host's file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    version: u32,
    /// The file's. Without one, the store's secret seed is used.
    pub seed: Option<Seed>,
    pub divisions: BTreeMap<Division, DivisionTerms>,
    /// Each host-run entrant's `bot`, by the key of its name. Kept only to notice a change, and never run.
    /// A later [`Decision::Replaced`] overrides it.
    pub bots: BTreeMap<String, String>,
    /// Each team's members, by division and the key of its name. Kept only for exports.
    #[serde(default)]
    pub teams: BTreeMap<Division, BTreeMap<String, Vec<String>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DivisionTerms {
    #[serde(flatten)]
    pub shape: Shape,
    pub rules: Rules,
    /// Those in the first draw. Latecomers come in by a ruling.
    pub founders: Vec<String>,
}

impl Terms {
    pub fn of(file: &FestFile) -> Self {
        let terms = |division| {
            let it = file.settings(division);
            let shape =
                Shape { format: it.format, seats: it.seats, games: it.games, rounds: it.rounds };
            let founders: Vec<String> =
                file.entrants_in(division).map(|entrant| entrant.name.clone()).collect();
            (!founders.is_empty())
                .then_some((division, DivisionTerms { shape, rules: it.rules, founders }))
        };
        let bots = file.entrants.iter().filter_map(|entrant| {
            Some((name_key(&entrant.name), entrant.bot.as_ref()?.redacted()))
        });
        let teams = |division| {
            let teams = file.entrants_in(division).filter(|entrant| !entrant.members.is_empty());
            teams.map(|team| (name_key(&team.name), team.members.clone())).collect()
        };
        Self {
            version: VERSION,
            seed: file.seed,
            divisions: Division::ALL.into_iter().filter_map(terms).collect(),
            bots: bots.collect(),
            teams: Division::ALL.map(|division| (division, teams(division))).into(),
        }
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

/// Where a game stands in the fest. It is public, so it counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fixture {
    pub division: Division,
    pub round: usize,
    pub heat: usize,
    pub game: usize,
    /// Goes up each time that the game is voided.
    pub take: u32,
}

impl Fixture {
    pub fn new(division: Division, Slot { heat, game, take }: Slot) -> Self {
        Self {
            division,
            round: heat.round + 1,
            heat: heat.heat + 1,
            game: game + 1,
            take: take + 1,
        }
    }

    pub fn slot(self) -> Slot {
        let heat =
            HeatId { round: self.round.saturating_sub(1), heat: self.heat.saturating_sub(1) };
        Slot { heat, game: self.game.saturating_sub(1), take: self.take.saturating_sub(1) }
    }

    /// Unique within the fest, so that no game can count twice.
    pub fn key(self) -> String {
        format!("{}/{}/{}/{}/{}", self.division, self.round, self.heat, self.game, self.take)
    }
}

/// A fest as the store has it.
#[derive(Clone, Debug)]
pub struct History {
    pub terms: Terms,
    pub secret_seed: Seed,
    pub decisions: Vec<Decision>,
    pub games: Vec<(Fixture, Outcome)>,
}

impl History {
    /// A fest that has not begun.
    pub fn blank(file: &FestFile, secret_seed: Seed) -> Self {
        Self { terms: Terms::of(file), secret_seed, decisions: Vec::new(), games: Vec::new() }
    }

    pub fn read(db: Reader<'_>, contest: &Contest) -> Result<Self, StoreError> {
        let found = contest.settings["version"].as_u64().unwrap_or(0);
        if found > u64::from(VERSION) {
            let path = format!("the fest {:?}", contest.name).into();
            return Err(StoreError::FromTheFuture {
                path,
                found: found.try_into().unwrap_or(u32::MAX),
                known: VERSION,
            });
        }
        let games = db.games(Scope::Contest(contest.id), Seq::default()).map(|game| {
            let game = game?;
            Ok((game.detail()?, game.outcome))
        });
        Ok(Self {
            terms: Terms::deserialize(&contest.settings)?,
            secret_seed: contest.seed,
            decisions: db
                .decisions(contest.id)?
                .into_iter()
                .map(|decision| decision.body)
                .collect(),
            games: games.collect::<Result<_, StoreError>>()?,
        })
    }

    pub fn seed(&self) -> Seed {
        self.terms.seed.unwrap_or(self.secret_seed)
    }
}
