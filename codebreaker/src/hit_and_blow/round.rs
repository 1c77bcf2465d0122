//! One code, and the one or two players who take turns at it.

use super::pegs;
use crate::code::Code;
use crate::game::{LeaveReason, PlayerId, Responses};
use crate::protocol::Response;

/// Shared evenly among the players.
const GUESSES: usize = 8;

pub fn rules() -> String {
    format!(
        "The code is 4 pegs, repeats allowed: {}.\n\
         A hit is the right colour in the right place; a blow is the right colour in the wrong place.\n\
         Type 4 numbers or colour names, separated by spaces.",
        pegs::legend()
    )
}

pub struct Round {
    code: Code,
    /// In the order of their turns.
    players: Vec<PlayerId>,
    guessed: usize,
}

impl Round {
    pub fn new(code: Code, players: Vec<PlayerId>) -> Self {
        Self { code, players, guessed: 0 }
    }

    pub fn start(&self) -> Responses {
        let introduction = match self.players.len() {
            1 => format!("You have {GUESSES} guesses."),
            _ => format!(
                "You have an opponent! Take turns, {} guesses each. The first to find the code wins.",
                self.guesses_each()
            ),
        };
        let message = format!("{introduction}\n{}", rules());
        self.respond_to_each(|player| self.next_turn(player, &message))
    }

    pub fn help(&self, player: PlayerId) -> Response {
        self.next_turn(player, &format!("{}\nType quit to leave.", rules()))
    }

    pub fn guess(&mut self, guesser: PlayerId, line: &str) -> Responses {
        if guesser != self.turn() {
            return Responses::new();
        }
        let guess = match pegs::parse(line) {
            Ok(guess) => guess,
            Err(error) => {
                let message = format!("{error}\nThat did not cost you a guess.");
                return vec![(guesser, self.next_turn(guesser, &message))];
            }
        };
        let report = format!(
            "guess {}: {} - {}",
            self.guess_number(),
            pegs::describe(guess),
            pegs::describe_score(self.code.score(guess))
        );
        self.guessed += 1;

        self.respond_to_each(|player| {
            let own = player == guesser;
            let message = format!("{} {report}", if own { "Your" } else { "Opponent's" });
            let verdict = match (guess == self.code, self.guessed == GUESSES) {
                (true, _) if own => "You win!",
                (true, _) => "Your opponent found the code. You lose.",
                (false, true) if self.players.len() == 1 => "No guesses left. You lose.",
                (false, true) => "No guesses left. You both lose.",
                (false, false) => return self.next_turn(player, &message),
            };
            self.finish(&format!("{message}\n{verdict}"))
        })
    }

    /// Ends the round for everyone.
    pub fn abandon(&self, leaver: PlayerId, reason: LeaveReason) -> Responses {
        // A waiting player's time runs out only if the other has spent it all on one turn.
        let (responsible, message) = match reason {
            LeaveReason::Idle => (self.turn(), "Your opponent took too long, so the game is over."),
            _ => (leaver, "Your opponent has left, so the game is over."),
        };
        self.respond_to_each(|player| {
            if player == responsible { reason.goodbye() } else { self.finish(message) }
        })
    }

    fn turn(&self) -> PlayerId {
        self.players[self.guessed % self.players.len()]
    }

    fn guesses_each(&self) -> usize {
        GUESSES / self.players.len()
    }

    /// Which of their own guesses the next player is on: `2 of 4`.
    fn guess_number(&self) -> String {
        format!("{} of {}", self.guessed / self.players.len() + 1, self.guesses_each())
    }

    fn next_turn(&self, player: PlayerId, message: &str) -> Response {
        if player == self.turn() {
            Response::ask(format!("{message}\nEnter guess {}:", self.guess_number()))
        } else {
            Response::hold(format!("{message}\nWaiting for your opponent..."))
        }
    }

    fn finish(&self, message: &str) -> Response {
        Response::close(format!("{message}\nThe code was {}.", pegs::describe(self.code)))
    }

    fn respond_to_each(&self, response: impl Fn(PlayerId) -> Response) -> Responses {
        let addressed = |&player| (player, response(player));
        self.players.iter().map(addressed).collect()
    }
}
