//! The bot that searches ahead with the real engine.

mod budget;
mod cast;
mod cells;
mod choice;
mod far;
mod half;
mod judge;
mod line;
mod net;
mod race;
mod search;
mod survival;
mod table;
mod territory;
pub mod training;

use snake_client::{Direction, Pit, Player, SnakeInterface};

use self::{
    budget::Budget,
    choice::{Chooser, Finding},
    half::{Half, Packed, Rows},
    net::{Net, TRAINED},
};

#[derive(Default)]
pub struct Champion {
    /// Made for each game's board.
    mind: Option<Mind>,
}

impl Player for Champion {
    fn game_started(&mut self, _snake: &mut dyn SnakeInterface) {
        self.mind = None;
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        if !snake.is_playing() {
            return;
        }
        let budget = Budget::for_turn(snake.time_left(), snake.tick_time());
        let mind = self.mind.get_or_insert_with(|| Mind::new(snake.pit(), &TRAINED));
        if let Some(finding) = mind.think(snake.pit(), snake.id(), budget) {
            snake.face(finding.way);
        }
    }
}

/// Searches the `pits` of one game for snake 1, each with a fixed amount of `work`. Returns its
/// move in each one where it lives, and the number of positions searched in all.
pub fn search(pits: &[Pit], work: u64) -> (Vec<Direction>, u64) {
    let mut mind = None;
    let think = |pit| {
        mind.get_or_insert_with(|| Mind::new(pit, &TRAINED)).think(pit, 1, Budget::of_work(work))
    };
    let found: Vec<_> = pits.iter().filter_map(think).collect();
    (
        found.iter().map(|finding| finding.way).collect(),
        found.iter().map(|finding| finding.positions).sum(),
    )
}

/// A search on the smallest sets of cells that hold the board.
enum Mind {
    Small(Box<Chooser<Packed>>),
    Medium(Box<Chooser<Rows<16>>>),
    Large(Box<Chooser<Rows<32>>>),
}

impl Mind {
    fn new(pit: &Pit, net: &Net) -> Self {
        let (size, net) = (pit.size(), net.clone());
        if size.x <= Packed::SPAN.x && size.y <= Packed::SPAN.y {
            Self::Small(Box::new(Chooser::new(net)))
        } else if size.y <= Rows::<16>::SPAN.y {
            Self::Medium(Box::new(Chooser::new(net)))
        } else {
            Self::Large(Box::new(Chooser::new(net)))
        }
    }

    fn think(&mut self, pit: &Pit, id: usize, budget: Budget) -> Option<Finding> {
        match self {
            Self::Small(chooser) => chooser.choose(pit, pit.snake(id), budget),
            Self::Medium(chooser) => chooser.choose(pit, pit.snake(id), budget),
            Self::Large(chooser) => chooser.choose(pit, pit.snake(id), budget),
        }
    }
}
