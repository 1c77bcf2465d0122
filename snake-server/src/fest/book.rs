//! The state of a whole fest, worked out from its history.

use std::collections::{BTreeMap, HashMap};

use snake_shared::{GameId, Outcome, Seed};

use super::bracket::{Bracket, Finish, Played, Slot, Who};
use super::record::{Decision, Fixture, History, Terms};
use crate::contest::{Division, name_key};
use crate::store::StoreError;

/// How many ticks an entrant lived in its latest game, and on how many it was late.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lateness {
    pub late: u32,
    pub ticks: u32,
}

#[derive(Clone, Debug)]
pub struct Book {
    pub terms: Terms,
    seed: Seed,
    brackets: BTreeMap<Division, Bracket>,
    /// By the key of a name.
    failures: HashMap<String, Vec<String>>,
    reissues: HashMap<(Division, String), u32>,
    lateness: HashMap<(Division, Who), Lateness>,
    /// What went wrong with the players of each game in which something did.
    faults: HashMap<GameId, Vec<String>>,
}

impl Book {
    pub fn open(history: &History) -> Result<Self, StoreError> {
        let misfit =
            |id: GameId| StoreError::Damaged(format!("game {id} does not fit the fest's draw"));
        let mut book = Self {
            terms: history.terms.clone(),
            seed: history.seed(),
            brackets: BTreeMap::new(),
            failures: HashMap::new(),
            reissues: HashMap::new(),
            lateness: HashMap::new(),
            faults: HashMap::new(),
        };
        // There are no brackets yet, so this leaves the rulings for later.
        history.decisions.iter().for_each(|decision| book.decide(decision));
        for (&division, terms) in &history.terms.divisions {
            let rulings = history.decisions.iter().filter_map(|decision| match decision {
                Decision::Ruling { division: other, ruling } if *other == division => Some(ruling),
                _ => None,
            });
            let luck = book.seed.derive(&format!("{division} draws"), 0).0.to_le_bytes();
            let bracket =
                Bracket::new(terms.shape, blake3::hash(&luck).into(), &terms.founders, rulings);
            let mut games = Vec::new();
            for (fixture, outcome) in
                history.games.iter().filter(|(fixture, _)| fixture.division == division)
            {
                let played = played(&bracket, outcome).ok_or_else(|| misfit(outcome.game))?;
                book.note_conduct(division, &played, outcome);
                games.push((fixture.slot(), played));
            }
            book.brackets.insert(division, bracket.restore(games).map_err(misfit)?);
        }
        Ok(book)
    }

    /// Carries out a decision that has been stored.
    pub fn decide(&mut self, decision: &Decision) {
        match decision {
            Decision::Ruling { division, ruling } => {
                if let Some(bracket) = self.brackets.get_mut(division) {
                    bracket.apply(ruling);
                }
            }
            Decision::Replaced { name, bot } => {
                self.failures.remove(&name_key(name));
                match bot {
                    Some(bot) => self.terms.bots.insert(name_key(name), bot.clone()),
                    None => self.terms.bots.remove(&name_key(name)),
                };
            }
            Decision::Checked { name, failures } => {
                drop(self.failures.insert(name_key(name), failures.clone()))
            }
            Decision::Reissued { division, name } => {
                *self.reissues.entry((*division, name_key(name))).or_default() += 1
            }
        }
    }

    /// Counts a game that has been stored.
    pub fn record(&mut self, fixture: Fixture, outcome: &Outcome) {
        let played = played(self.bracket(fixture.division), outcome)
            .expect("a fest's snakes bear its entrants' names");
        self.note_conduct(fixture.division, &played, outcome);
        self.bracket_mut(fixture.division).record(fixture.slot(), played);
    }

    fn note_conduct(&mut self, division: Division, played: &Played, outcome: &Outcome) {
        for (finish, placing) in played.finishes.iter().zip(&outcome.results) {
            if let Some(fault) = &placing.fault {
                self.faults
                    .entry(outcome.game)
                    .or_default()
                    .push(format!("{} {fault}", placing.name));
            }
            let ticks = placing.death.map_or(outcome.ticks, |death| death.tick);
            self.lateness.insert((division, finish.who), Lateness { late: placing.late, ticks });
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

    /// Each take has its own seed, since the players of a void game have seen its apples.
    pub fn game_seed(&self, fixture: Fixture) -> Seed {
        self.seed.derive(&fixture.key(), 0)
    }

    pub fn find_game(&self, id: GameId) -> Option<(Division, Slot, bool)> {
        self.brackets().find_map(|(division, bracket)| {
            let (slot, void) = bracket.find_game(id)?;
            Some((division, slot, void))
        })
    }

    /// What an entrant failed in its latest test, or `None` if it has taken none.
    pub fn failures(&self, name: &str) -> Option<&[String]> {
        self.failures.get(&name_key(name)).map(Vec::as_slice)
    }

    pub fn reissues(&self, division: Division, name: &str) -> u32 {
        self.reissues.get(&(division, name_key(name))).copied().unwrap_or(0)
    }

    pub fn lateness(&self, division: Division, who: Who) -> Lateness {
        self.lateness.get(&(division, who)).copied().unwrap_or_default()
    }

    pub fn faults(&self, game: GameId) -> &[String] {
        self.faults.get(&game).map_or(&[], Vec::as_slice)
    }
}

fn played(bracket: &Bracket, outcome: &Outcome) -> Option<Played> {
    let finishes = outcome
        .results
        .iter()
        .map(|it| Some(Finish { who: bracket.find(&it.name)?, rank: it.rank, score: it.score }));
    Some(Played { id: outcome.game, finishes: finishes.collect::<Option<_>>()? })
}
