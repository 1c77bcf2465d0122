//! The bot that searches ahead with the real engine.

mod bitboard;
mod budget;
mod cell_set;
mod crowd_features;
mod distant_rivals;
mod eval;
mod eval_score;
mod eval_survival;
mod features;
mod filling;
mod hash;
mod head_on;
mod net;
pub mod nets;
mod rival_selection;
mod root_search;
mod search;
mod search_stack;
mod territory;
pub mod training;
mod transposition;
mod value;

use snake_client::{Color, Direction, Pit, Player, SnakeInterface, Turn};

use self::{
    budget::Budget,
    filling::Filler,
    nets::TRAINED,
    root_search::{AnyRootSearch, SearchResult},
    value::DECIDED,
};

#[derive(Default)]
pub struct Champion {
    /// Made for each game's board.
    search: Option<AnyRootSearch>,
    /// Only for a game in which it is alone.
    filler: Option<Filler>,
}

impl Player for Champion {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.search = None;
        self.filler = Filler::for_game(snake.pit());
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        if !snake.is_playing() {
            return;
        }
        let budget = Budget::for_turn(snake.time_left(), snake.tick_time());
        if let Some(filler) = &mut self.filler
            && let Some(direction) = filler.choose(snake.pit(), budget.clone())
        {
            snake.face(direction);
            if snake.draw().is_kept() {
                snake.draw().path(Vec::from_iter(filler.route()), Color::Green);
            }
            return;
        }
        let search = self.search.get_or_insert_with(|| AnyRootSearch::new(snake.pit(), &TRAINED));
        if let Some(result) = search.choose(snake.pit(), snake.id(), budget) {
            snake.face(result.direction);
            if snake.draw().is_kept() {
                draw_result(snake, result);
            }
        }
    }
}

/// Marks the chosen move green, other safe ones white and fatal ones red.
fn draw_result(
    snake: &dyn SnakeInterface,
    SearchResult { direction, value, positions }: SearchResult,
) {
    let Some(head) = snake.head() else { return };
    for other in Turn::ALL.map(|turn| snake.direction().turned(turn)) {
        let if_safe = if other == direction { Color::Green } else { Color::White };
        let cell = head.step(other);
        snake.draw().mark(cell, if snake.pit().is_safe(cell) { if_safe } else { Color::Red });
    }
    let view = match value {
        None => "it has no better choice".into(),
        Some(DECIDED..) => "it sees a win".into(),
        Some(value) if value <= -DECIDED => "it sees a loss against the best replies".into(),
        Some(value) => format!("it rates the position {value:+}"),
    };
    snake.draw().note(format_args!("Going {direction}: {view}. Positions searched: {positions}."));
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
