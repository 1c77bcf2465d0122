//! Hit & Blow: the menu, and the pairing of players into rounds.

pub mod pegs;
mod round;
pub mod solver;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use self::round::Round;
use crate::code::CodeGenerator;
use crate::game::{Game, LeaveReason, PlayerId, Responses};
use crate::protocol::{NextStep, Response};

pub const GREETING: &str = "Welcome to Hit & Blow!";
pub const PLAY_ALONE: &str = "1";
const PLAY_TOGETHER: &str = "2";
const MENU: &str =
    "  1  Play alone\n  2  Play with someone else\nEnter 1 or 2 (or EXIT, at any time):";

/// A player who is neither waiting nor seated is at the menu.
pub struct HitAndBlow {
    make_code: CodeGenerator,
    waiting: Option<PlayerId>,
    /// Each seated player's key into `rounds`.
    seats: HashMap<PlayerId, PlayerId>,
    /// Keyed by the player who goes first.
    rounds: HashMap<PlayerId, Round>,
}

impl HitAndBlow {
    pub fn new(make_code: CodeGenerator) -> Self {
        Self { make_code, waiting: None, seats: HashMap::new(), rounds: HashMap::new() }
    }

    fn choose(&mut self, player: PlayerId, choice: &str) -> Responses {
        let response = match (choice.trim(), self.waiting) {
            _ if self.waiting == Some(player) => return Responses::new(),
            (PLAY_ALONE, _) => return self.start(vec![player]),
            (PLAY_TOGETHER, Some(first)) => {
                self.waiting = None;
                return self.start(vec![first, player]);
            }
            (PLAY_TOGETHER, None) => {
                self.waiting = Some(player);
                Response::hold("Waiting for another player to choose 2...")
            }
            _ => Response::ask(format!("That is not on the menu.\n{MENU}")),
        };
        vec![(player, response)]
    }

    fn start(&mut self, players: Vec<PlayerId>) -> Responses {
        let key = players[0];
        self.seats.extend(players.iter().map(|&player| (player, key)));
        let round = Round::new((self.make_code)(), players);
        let responses = round.start();
        self.rounds.insert(key, round);
        responses
    }

    fn round_of(&mut self, player: PlayerId) -> Option<&mut Round> {
        self.rounds.get_mut(self.seats.get(&player)?)
    }

    fn forget_closed(&mut self, responses: Responses) -> Responses {
        for (player, response) in &responses {
            if response.then == NextStep::Close {
                self.seats.remove(player);
                self.rounds.remove(player);
            }
        }
        responses
    }
}

impl Game for HitAndBlow {
    const NAME: &str = "Hit & Blow";

    fn is_request_to_leave(line: &str) -> bool {
        line.trim().eq_ignore_ascii_case("quit")
    }

    fn join(&mut self, _: PlayerId) -> Response {
        Response::ask(format!("{GREETING}\n{MENU}"))
    }

    fn answer(&mut self, player: PlayerId, line: &str) -> Responses {
        let wants_help = ["help", "?"].iter().any(|word| line.trim().eq_ignore_ascii_case(word));
        let is_waiting = self.waiting == Some(player);
        let responses = match self.round_of(player) {
            Some(round) if wants_help => vec![(player, round.help(player))],
            Some(round) => round.guess(player, line),
            None if wants_help && !is_waiting => {
                vec![(player, Response::ask(format!("{}\n{MENU}", round::rules())))]
            }
            None => self.choose(player, line),
        };
        self.forget_closed(responses)
    }

    fn leave(&mut self, player: PlayerId, reason: LeaveReason) -> Responses {
        let was_waiting = self.waiting.take_if(|waiting| *waiting == player).is_some();
        let responses = match self.round_of(player) {
            Some(round) => round.abandon(player, reason),
            None if was_waiting && reason == LeaveReason::Idle => {
                vec![(player, Response::close("Nobody else came to play - goodbye!"))]
            }
            None => vec![(player, reason.goodbye())],
        };
        self.forget_closed(responses)
    }
}
