//! The bot that searches ahead with the real engine.

mod bitboard;
mod budget;
mod cell_set;
mod distant_rivals;
mod eval;
mod eval_score;
mod eval_survival;
mod features;
mod hash;
mod head_on;
mod net;
mod rival_selection;
mod root_search;
mod search;
mod search_stack;
mod territory;
pub mod training;
mod transposition;
mod value;

use snake_client::{Direction, Pit, Player, SnakeInterface};

use self::{budget::Budget, net::TRAINED, root_search::AnyRootSearch};

#[derive(Default)]
pub struct Champion {
    /// Made for each game's board.
    search: Option<AnyRootSearch>,
}

impl Player for Champion {
    fn game_started(&mut self, _snake: &mut dyn SnakeInterface) {
        self.search = None;
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        if !snake.is_playing() {
            return;
        }
        let budget = Budget::for_turn(snake.time_left(), snake.tick_time());
        let search = self.search.get_or_insert_with(|| AnyRootSearch::new(snake.pit(), &TRAINED));
        if let Some(result) = search.choose(snake.pit(), snake.id(), budget) {
            snake.face(result.direction);
        }
    }
}

/// Searches the `pits` of one game for snake 1, each with a fixed amount of `work`. Returns its
/// move in each one where it lives, and the number of positions searched in all.
pub fn search(pits: &[Pit], work: u64) -> (Vec<Direction>, u64) {
    let mut search = None;
    let choose = |pit| {
        search.get_or_insert_with(|| AnyRootSearch::new(pit, &TRAINED)).choose(
            pit,
            1,
            Budget::of_work(work),
        )
    };
    let found: Vec<_> = pits.iter().filter_map(choose).collect();
    (
        found.iter().map(|result| result.direction).collect(),
        found.iter().map(|result| result.positions).sum(),
    )
}
