//! The state of a whole fest, worked out from its history.

use std::collections::{BTreeMap, HashMap};

use snake_shared::{GameId, Outcome, Seed};

use super::bracket::{Bracket, EntrantId, EntrantResult, GameIndex, GameResult};
use super::stored::{Decision, GameSlot, History, StoredSettings};
use crate::contest::{Division, name_key, ticks_lived};
use crate::store::StoreError;

/// How many ticks an entrant lived in its latest game, and on how many it was late.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lateness {
    pub late: u32,
    pub ticks: u32,
}

#[derive(Clone, Debug, Default)]
pub struct FestState {
    pub settings: StoredSettings,
    seed: Seed,
    brackets: BTreeMap<Division, Bracket>,
    /// The cases that each entrant failed in qualification, by the key of its name.
    failures: HashMap<String, Vec<String>>,
    reissues: HashMap<(Division, String), u32>,
    lateness: HashMap<(Division, String), Lateness>,
    /// The faults of each game that had any.
    faults: HashMap<GameId, Vec<String>>,
}

impl FestState {
    pub fn restore(history: &History) -> Result<Self, StoreError> {
        let damaged = |id| StoreError::Damaged(format!("game {id} does not fit the fest's draw"));
        let settings = history.settings.clone();
        let mut state = Self { settings, seed: history.seed(), ..Self::default() };
        // There are no brackets yet, so this applies everything but the rulings.
        history.decisions.iter().for_each(|decision| state.apply(decision));
        for (&division, settings) in &history.settings.divisions {
            let rulings = history.decisions.iter().filter_map(|decision| match decision {
                Decision::Ruling { division: other, ruling } if *other == division => Some(ruling),
                _ => None,
            });
            let seed = state.seed.derive(&format!("{division} draws"), 0).0.to_le_bytes();
            let seed = blake3::hash(&seed).into();
            let bracket = Bracket::new(settings.structure, seed, &settings.first_entrants, rulings);
            let mut games = Vec::new();
            for (slot, outcome) in history.games.iter().filter(|it| it.0.division == division) {
                let played = result_of(&bracket, outcome).ok_or_else(|| damaged(outcome.game))?;
                state.record_faults_and_lateness(division, outcome);
                games.push((slot.index(), played));
            }
            state.brackets.insert(division, bracket.restore(games).map_err(damaged)?);
        }
        Ok(state)
    }

    /// Carries out a decision that has been stored.
    pub fn apply(&mut self, decision: &Decision) {
        match decision {
            Decision::Ruling { division, ruling } => {
                if let Some(bracket) = self.brackets.get_mut(division) {
                    bracket.apply(ruling);
                }
            }
            Decision::Replaced { name, bot } => {
                self.failures.remove(&name_key(name));
                match bot {
                    Some(bot) => self.settings.bots.insert(name_key(name), bot.clone()),
                    None => self.settings.bots.remove(&name_key(name)),
                };
            }
            Decision::Checked { name, failures } => {
                self.failures.insert(name_key(name), failures.clone());
            }
            Decision::Reissued { division, name } => {
                *self.reissues.entry((*division, name_key(name))).or_default() += 1
            }
        }
    }

    /// Counts a game that has been stored.
    pub fn record(&mut self, slot: GameSlot, outcome: &Outcome) {
        let played = result_of(self.bracket(slot.division), outcome);
        let played = played.expect("a fest's snakes have its entrants' names");
        self.bracket_mut(slot.division).record(slot.index(), played);
        self.record_faults_and_lateness(slot.division, outcome);
    }

    fn record_faults_and_lateness(&mut self, division: Division, outcome: &Outcome) {
        for placing in &outcome.results {
            if let Some(fault) = &placing.fault {
                let fault = format!("{} {fault}", placing.name);
                self.faults.entry(outcome.game).or_default().push(fault);
            }
            let lateness = Lateness { late: placing.late, ticks: ticks_lived(placing, outcome) };
            self.lateness.insert((division, name_key(&placing.name)), lateness);
        }
    }

    pub fn brackets(&self) -> impl Iterator<Item = (Division, &Bracket)> {
        self.brackets.iter().map(|(&division, bracket)| (division, bracket))
    }

    pub fn divisions(&self) -> Vec<Division> {
        self.brackets.keys().copied().collect()
    }

    pub fn has(&self, division: Division) -> bool {
        self.brackets.contains_key(&division)
    }

    /// The fest must have this division.
    pub fn bracket(&self, division: Division) -> &Bracket {
        &self.brackets[&division]
    }

    pub fn bracket_mut(&mut self, division: Division) -> &mut Bracket {
        self.brackets.get_mut(&division).expect("callers name only the fest's own divisions")
    }

    pub fn is_over(&self) -> bool {
        self.brackets.values().all(Bracket::is_over)
    }

    /// Each attempt has its own seed, because the players of a void game have seen its apples.
    pub fn game_seed(&self, slot: GameSlot) -> Seed {
        self.seed.derive(&slot.key(), 0)
    }

    pub fn find_game(&self, id: GameId) -> Option<(Division, GameIndex, bool)> {
        self.brackets().find_map(|(division, bracket)| {
            let (index, void) = bracket.find_game(id)?;
            Some((division, index, void))
        })
    }

    /// What an entrant failed in its latest qualification, or `None` if it has not been tested.
    pub fn failures(&self, division: Division, entrant: EntrantId) -> Option<&[String]> {
        let key = name_key(self.bracket(division).entrants.name(entrant));
        self.failures.get(&key).filter(|_| division == Division::Automated).map(Vec::as_slice)
    }

    pub fn reissues(&self, division: Division, name: &str) -> u32 {
        self.reissues.get(&(division, name_key(name))).copied().unwrap_or(0)
    }

    pub fn lateness(&self, division: Division, name: &str) -> Lateness {
        self.lateness.get(&(division, name_key(name))).copied().unwrap_or_default()
    }

    pub fn faults(&self, game: GameId) -> &[String] {
        self.faults.get(&game).map_or(&[], Vec::as_slice)
    }
}

fn result_of(bracket: &Bracket, outcome: &Outcome) -> Option<GameResult> {
    let results = outcome.results.iter().map(|it| {
        let entrant = bracket.entrants.find(&it.name)?;
        Some(EntrantResult { entrant, rank: it.rank, score: it.score })
    });
    Some(GameResult { id: outcome.game, results: results.collect::<Option<_>>()? })
}
