//! Codes, and the one scoring function of both games.

pub const LENGTH: usize = 4;

/// A secret or a guess: MooNet's digits, or the numbers of Hit & Blow's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code(pub [u8; LENGTH]);

/// Where a game gets each new secret, so that the game itself holds no randomness.
pub type CodeGenerator = Box<dyn FnMut() -> Code + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Score {
    /// Right symbol, right place: bulls or hits.
    pub exact: usize,
    /// Right symbol, wrong place: cows or blows.
    pub misplaced: usize,
}

impl Code {
    /// Each symbol of the code counts at most once, and an exact match has first claim on it.
    pub fn score(self, guess: Code) -> Score {
        let mut unclaimed = [0_u8; 10];
        for symbol in self.0 {
            unclaimed[usize::from(symbol)] += 1;
        }
        let mut exact = 0;
        let mut shared = 0;
        for (symbol, guessed) in self.0.into_iter().zip(guess.0) {
            exact += usize::from(symbol == guessed);
            let left = &mut unclaimed[usize::from(guessed)];
            if *left > 0 {
                *left -= 1;
                shared += 1;
            }
        }
        Score { exact, misplaced: shared - exact }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_symbol_of_the_code_counts_at_most_once() {
        for (code, guess, exact, misplaced) in [
            ([1, 0, 5, 8], [5, 0, 3, 1], 1, 2),
            ([1, 0, 5, 8], [1, 0, 5, 8], 4, 0),
            ([1, 0, 5, 8], [8, 5, 0, 1], 0, 4),
            ([1, 0, 5, 8], [9, 9, 9, 9], 0, 0),
            ([1, 0, 5, 8], [8, 8, 8, 8], 1, 0),
            ([1, 0, 5, 8], [0, 1, 1, 1], 0, 2),
            ([1, 1, 2, 2], [1, 2, 1, 1], 1, 2),
            ([1, 1, 1, 2], [2, 2, 2, 1], 0, 2),
            ([6, 6, 6, 6], [6, 1, 2, 3], 1, 0),
        ] {
            let expected = Score { exact, misplaced };
            assert_eq!(Code(code).score(Code(guess)), expected, "{code:?} {guess:?}");
            assert_eq!(Code(guess).score(Code(code)), expected, "{guess:?} {code:?}");
        }
    }
}
