//! MooNet: Bulls and Cows behind a login.

use std::collections::HashMap;

use rand::Rng;
use rand::seq::SliceRandom;

use crate::code::{Code, CodeGenerator, Score};
use crate::game::{Game, LeaveReason, PlayerId, Responses};
use crate::protocol::{NextStep, Response};

/// Every username or password submitted counts as an attempt, right or wrong.
const LOGIN_ATTEMPTS: u8 = 5;

pub struct MooNet {
    username: String,
    password: String,
    make_code: CodeGenerator,
    stages: HashMap<PlayerId, Stage>,
}

#[derive(Clone, Copy)]
enum Stage {
    Username { attempts: u8 },
    Password { attempts: u8 },
    Guessing(Code),
}

impl MooNet {
    pub fn new(username: String, password: String, make_code: CodeGenerator) -> Self {
        Self { username, password, make_code, stages: HashMap::new() }
    }

    fn step(&mut self, stage: Stage, line: &str) -> (Stage, Response) {
        match stage {
            Stage::Guessing(code) => (stage, score_guess(code, line)),
            Stage::Password { .. } if line == self.password => (
                Stage::Guessing((self.make_code)()),
                Response::ask(format!(
                    "Welcome {}!\n\
                     Let's play Bulls and Cows!\n\
                     Guess my 4 digit code.\n\
                     Enter 4 digits, separated by spaces:",
                    self.username
                )),
            ),
            Stage::Username { attempts: 1 } | Stage::Password { attempts: 1 } => {
                (stage, Response::close("Too many login attempts - goodbye!"))
            }
            Stage::Username { attempts } if line == self.username => {
                (Stage::Password { attempts: attempts - 1 }, Response::ask("Enter password:"))
            }
            Stage::Username { attempts } => (
                Stage::Username { attempts: attempts - 1 },
                Response::ask("Username not recognised.\nEnter username:"),
            ),
            Stage::Password { attempts } => (
                Stage::Password { attempts: attempts - 1 },
                Response::ask("Incorrect password.\nEnter password:"),
            ),
        }
    }
}

impl Game for MooNet {
    const NAME: &str = "MooNet";

    fn join(&mut self, player: PlayerId) -> Response {
        let attempts = LOGIN_ATTEMPTS;
        self.stages.insert(player, Stage::Username { attempts });
        Response::ask("Greetings from MooNet!\nEnter username:")
    }

    fn answer(&mut self, player: PlayerId, line: &str) -> Responses {
        let Some(stage) = self.stages.remove(&player) else {
            return Responses::new();
        };
        let (stage, response) = self.step(stage, line);
        if response.then != NextStep::Close {
            self.stages.insert(player, stage);
        }
        vec![(player, response)]
    }

    fn leave(&mut self, player: PlayerId, reason: LeaveReason) -> Responses {
        self.stages.remove(&player);
        vec![(player, reason.goodbye())]
    }
}

fn score_guess(code: Code, line: &str) -> Response {
    match parse(line) {
        None => Response::ask("Oops! You need to enter 4 digits separated by spaces.\nTry again:"),
        Some(guess) if guess == code => Response::close("You got it - goodbye!"),
        Some(guess) => {
            let Score { exact, misplaced } = code.score(guess);
            Response::ask(format!("{exact} bull and {misplaced} cow."))
        }
    }
}

/// Reads four single digits separated by spaces.
pub fn parse(line: &str) -> Option<Code> {
    let digits: Option<Vec<u8>> = line
        .split(' ')
        .filter(|word| !word.is_empty())
        .map(|word| match word.as_bytes() {
            [digit @ b'0'..=b'9'] => Some(digit - b'0'),
            _ => None,
        })
        .collect();
    digits?.try_into().ok().map(Code)
}

/// Four different digits, as Bulls and Cows is traditionally played.
pub fn random_code(rng: &mut impl Rng) -> Code {
    let mut digits = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
    digits.shuffle(rng);
    Code(std::array::from_fn(|place| digits[place]))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    const LOCKED_OUT: &str = "Too many login attempts - goodbye!";

    /// The response to the last of `lines`.
    fn after(lines: &[&str]) -> Response {
        let code = Box::new(|| Code([1, 0, 5, 8]));
        let mut game = MooNet::new("Daisy".into(), "moo".into(), code);
        let mut response = game.join(PlayerId(0));
        for line in lines {
            assert_eq!(response.then, NextStep::Ask, "before {line:?}");
            [(_, response)] = game.answer(PlayerId(0), line).try_into().unwrap();
        }
        assert_eq!(game.stages.is_empty(), response.then == NextStep::Close);
        response
    }

    #[test]
    fn a_wrong_entry_asks_for_the_same_thing_again() {
        for wrong in ["daisy", "Daisy ", "", "moo"] {
            assert!(after(&[wrong]).text.ends_with("\nEnter username:"));
        }
        for wrong in ["MOO", "", "Daisy"] {
            assert!(after(&["Daisy", wrong]).text.ends_with("\nEnter password:"));
        }
    }

    #[test]
    fn the_fifth_attempt_can_still_log_in() {
        for lines in [
            ["x", "x", "x", "Daisy", "moo"],
            ["x", "Daisy", "x", "x", "moo"],
            ["Daisy", "x", "x", "x", "moo"],
        ] {
            assert!(after(&lines).text.starts_with("Welcome Daisy!\n"));
        }
    }

    #[test]
    fn right_entries_use_up_attempts_too() {
        for lines in [
            ["x", "x", "x", "x", "x"],
            ["x", "x", "x", "x", "Daisy"],
            ["Daisy", "x", "x", "x", "x"],
        ] {
            assert_eq!(after(&lines), Response::close(LOCKED_OUT));
        }
    }

    #[test]
    fn scores_are_never_plural_and_extra_spaces_are_fine() {
        for (guess, score) in [
            ("5 0 3 1", "1 bull and 2 cow."),
            ("  1  0   5 9 ", "3 bull and 0 cow."),
            ("8 5 0 1", "0 bull and 4 cow."),
        ] {
            assert_eq!(after(&["Daisy", "moo", guess]), Response::ask(score));
        }
    }

    #[test]
    fn anything_but_four_spaced_digits_asks_again() {
        let oops = "Oops! You need to enter 4 digits separated by spaces.\nTry again:";
        for bad in [
            "",
            "1058",
            "1 0 5",
            "1 0 5 8 9",
            "10 5 8 1",
            "1,0,5,8",
            "1\t0\t5\t8",
            "+1 0 5 8",
            "-1 0 5 8",
            "a b c d",
            "١ 0 5 8",
            "[EOR]",
        ] {
            assert_eq!(after(&["Daisy", "moo", bad]), Response::ask(oops), "{bad:?}");
        }
    }

    #[test]
    fn guesses_are_unlimited_and_the_right_one_ends_the_session() {
        let lines = [&["Daisy", "moo"], &["9 9 9 9"; 500][..], &["1 0 5 8"]].concat();
        assert_eq!(after(&lines), Response::close("You got it - goodbye!"));
    }

    #[test]
    fn random_codes_have_different_digits_and_use_all_ten() {
        let mut rng = StdRng::seed_from_u64(1);
        let codes: Vec<_> = (0..200).map(|_| random_code(&mut rng).0).collect();
        assert!(codes.iter().all(|&code| BTreeSet::from(code).len() == 4));
        let first: BTreeSet<_> = codes.iter().map(|code| code[0]).collect();
        assert!(first.into_iter().eq(0..=9));
    }
}
