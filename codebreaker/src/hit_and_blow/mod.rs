//! Hit & Blow: the menu, and the pairing of players into rounds.

pub mod pegs;
mod round;
pub mod solver;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use self::round::Round;
use crate::code::CodeMaker;
use crate::game::{Departure, Game, Mail, Player};
use crate::protocol::{Response, Then};

pub const GREETING: &str = "Welcome to Hit & Blow!";
pub const PLAY_ALONE: &str = "1";
const PLAY_TOGETHER: &str = "2";
const MENU: &str =
    "  1  Play alone\n  2  Play with someone else\nEnter 1 or 2 (or EXIT, at any time):";

/// A player who is neither waiting nor seated is at the menu.
pub struct HitAndBlow {
    make_code: CodeMaker,
    waiting: Option<Player>,
    /// Each seated player's key into `rounds`.
    seats: HashMap<Player, Player>,
    /// Keyed by the player who goes first.
    rounds: HashMap<Player, Round>,
}

impl HitAndBlow {
    pub fn new(make_code: CodeMaker) -> Self {
        Self { make_code, waiting: None, seats: HashMap::new(), rounds: HashMap::new() }
    }

    fn choose(&mut self, player: Player, choice: &str) -> Mail {
        let response = match (choice.trim(), self.waiting) {
            _ if self.waiting == Some(player) => return Mail::new(),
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

    fn start(&mut self, players: Vec<Player>) -> Mail {
        let key = players[0];
        self.seats.extend(players.iter().map(|&player| (player, key)));
        let round = Round::new((self.make_code)(), players);
        let mail = round.start();
        self.rounds.insert(key, round);
        mail
    }

    fn round_of(&mut self, player: Player) -> Option<&mut Round> {
        self.rounds.get_mut(self.seats.get(&player)?)
    }

    fn forget_closed(&mut self, mail: Mail) -> Mail {
        for (player, response) in &mail {
            if response.then == Then::Close {
                self.seats.remove(player);
                self.rounds.remove(player);
            }
        }
        mail
    }
}

impl Game for HitAndBlow {
    const NAME: &str = "Hit & Blow";

    fn join(&mut self, _: Player) -> Response {
        Response::ask(format!("{GREETING}\n{MENU}"))
    }

    fn answer(&mut self, player: Player, line: &str) -> Mail {
        let mail = match self.round_of(player) {
            Some(round) => round.guess(player, line),
            None => self.choose(player, line),
        };
        self.forget_closed(mail)
    }

    fn leave(&mut self, player: Player, why: Departure) -> Mail {
        let was_waiting = self.waiting.take_if(|waiting| *waiting == player).is_some();
        let mail = match self.round_of(player) {
            Some(round) => round.abandon(player, why),
            None if was_waiting && why == Departure::Idle => {
                vec![(player, Response::close("Nobody else came to play - goodbye!"))]
            }
            None => vec![(player, why.farewell())],
        };
        self.forget_closed(mail)
    }
}
