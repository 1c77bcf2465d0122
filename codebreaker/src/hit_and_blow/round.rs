//! One code, and the one or two players who take turns at it.

use super::pegs;
use crate::code::Code;
use crate::game::{Departure, Mail, Player};
use crate::protocol::Response;

/// Shared evenly among the players.
const GUESSES: usize = 8;

pub struct Round {
    code: Code,
    /// In the order of their turns.
    players: Vec<Player>,
    guessed: usize,
}

impl Round {
    pub fn new(code: Code, players: Vec<Player>) -> Self {
        Self { code, players, guessed: 0 }
    }

    pub fn start(&self) -> Mail {
        let terms = match self.players.len() {
            1 => format!("You have {GUESSES} guesses."),
            _ => format!(
                "You have an opponent! Take turns, {} guesses each. The first to find the code wins.",
                self.share()
            ),
        };
        let rules = format!(
            "{terms}\n\
             The code is 4 pegs, repeats allowed: {}.\n\
             A hit is the right colour in the right place; a blow is the right colour in the wrong place.\n\
             Type 4 numbers or colour names, separated by spaces.",
            pegs::legend()
        );
        self.tell_each(|player| self.next_turn(player, &rules))
    }

    pub fn guess(&mut self, guesser: Player, line: &str) -> Mail {
        if guesser != self.turn() {
            return Mail::new();
        }
        let guess = match pegs::parse(line) {
            Ok(guess) => guess,
            Err(fault) => {
                let news = format!("{fault}\nThat did not cost you a guess.");
                return vec![(guesser, self.next_turn(guesser, &news))];
            }
        };
        let report = format!(
            "guess {}: {} - {}",
            self.count(),
            pegs::describe(guess),
            pegs::describe_score(self.code.score(guess))
        );
        self.guessed += 1;

        self.tell_each(|player| {
            let own = player == guesser;
            let news = format!("{} {report}", if own { "Your" } else { "Opponent's" });
            let verdict = match (guess == self.code, self.guessed == GUESSES) {
                (true, _) if own => "You win!",
                (true, _) => "Your opponent found the code. You lose.",
                (false, true) if self.players.len() == 1 => "No guesses left. You lose.",
                (false, true) => "No guesses left. You both lose.",
                (false, false) => return self.next_turn(player, &news),
            };
            self.finish(&format!("{news}\n{verdict}"))
        })
    }

    /// Ends the round for everyone.
    pub fn abandon(&self, leaver: Player, why: Departure) -> Mail {
        // A waiting player's time runs out only if the other has spent it all on one turn.
        let (culprit, news) = match why {
            Departure::Idle => (self.turn(), "Your opponent took too long, so the game is over."),
            _ => (leaver, "Your opponent has left, so the game is over."),
        };
        self.tell_each(|player| if player == culprit { why.farewell() } else { self.finish(news) })
    }

    fn turn(&self) -> Player {
        self.players[self.guessed % self.players.len()]
    }

    fn share(&self) -> usize {
        GUESSES / self.players.len()
    }

    /// Which of their own guesses the next player is on: `2 of 4`.
    fn count(&self) -> String {
        format!("{} of {}", self.guessed / self.players.len() + 1, self.share())
    }

    fn next_turn(&self, player: Player, news: &str) -> Response {
        if player == self.turn() {
            Response::ask(format!("{news}\nEnter guess {}:", self.count()))
        } else {
            Response::hold(format!("{news}\nWaiting for your opponent..."))
        }
    }

    fn finish(&self, news: &str) -> Response {
        Response::close(format!("{news}\nThe code was {}.", pegs::describe(self.code)))
    }

    fn tell_each(&self, response: impl Fn(Player) -> Response) -> Mail {
        let addressed = |&player| (player, response(player));
        self.players.iter().map(addressed).collect()
    }
}
