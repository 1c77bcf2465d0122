//! Knuth's minimax: the guess whose worst score leaves the fewest possible codes.

use crate::code::{Code, LENGTH, Score};

/// What the search chooses when nothing is known. It is by far the costliest search, so its result
/// is a constant.
const OPENING: Code = Code([1, 1, 2, 2]);
const CODES: u16 = 1296;

pub struct Solver {
    /// The codes that agree with every score so far, in numeric order.
    candidates: Vec<Code>,
}

impl Solver {
    pub fn new() -> Self {
        let candidates = all_codes().collect();
        Self { candidates }
    }

    /// The next guess, or `None` if the scores contradict each other.
    pub fn guess(&self) -> Option<Code> {
        match self.candidates.len() {
            0..=2 => self.candidates.first().copied(),
            count if count == usize::from(CODES) => Some(OPENING),
            _ => self.minimax(),
        }
    }

    pub fn learn(&mut self, guess: Code, score: Score) {
        self.candidates.retain(|code| code.score(guess) == score);
    }

    /// Ties go to a guess that could be the code, and then to the lowest.
    fn minimax(&self) -> Option<Code> {
        all_codes().min_by_key(|&guess| {
            let ruled_out = self.candidates.binary_search(&guess).is_err();
            (self.worst_case(guess), ruled_out)
        })
    }

    /// The most candidates that any score for `guess` could leave.
    fn worst_case(&self, guess: Code) -> u16 {
        let mut left = [[0; LENGTH + 1]; LENGTH + 1];
        let mut worst = 0;
        for code in &self.candidates {
            let Score { exact, misplaced } = code.score(guess);
            left[exact][misplaced] += 1;
            worst = worst.max(left[exact][misplaced]);
        }
        worst
    }
}

fn all_codes() -> impl Iterator<Item = Code> {
    (0..CODES).map(|index| Code([216, 36, 6, 1].map(|place| (index / place % 6) as u8 + 1)))
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashMap};

    use super::*;

    #[test]
    fn every_code_is_found_in_at_most_five_guesses() {
        let codes: BTreeSet<_> = all_codes().collect();
        assert_eq!(codes.len(), 1296);

        // A guess depends only on the scores before it, so each search need run only once.
        let mut searched = HashMap::new();
        let mut total = 0;
        for code in codes {
            let mut solver = Solver::new();
            let mut scores = Vec::new();
            loop {
                let guess =
                    *searched.entry(scores.clone()).or_insert_with(|| solver.guess().unwrap());
                scores.push(code.score(guess));
                assert!(scores.len() <= 5, "{code:?} needs a sixth guess");
                if guess == code {
                    break;
                }
                solver.learn(guess, code.score(guess));
            }
            total += scores.len();
        }
        assert_eq!(total, 5801);
    }

    #[test]
    fn the_opening_is_what_the_search_would_choose() {
        assert_eq!(Solver::new().minimax(), Some(OPENING));
    }

    #[test]
    fn an_impossible_score_leaves_no_guess() {
        let mut solver = Solver::new();
        solver.learn(OPENING, Score { exact: 3, misplaced: 1 });
        assert_eq!(solver.guess(), None);
    }
}
