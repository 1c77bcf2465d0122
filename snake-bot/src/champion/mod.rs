//! The bot that searches ahead with the real engine.

mod apple_features;
mod barrier;
mod bitboard;
mod budget;
mod cell_set;
mod crowd_features;
mod crowd_replies;
mod crowd_value;
mod death_features;
mod distant_rivals;
mod eval;
mod eval_formula;
mod eval_score;
mod eval_survival;
mod features;
mod filling;
mod hash;
mod head_on;
mod history;
mod net;
pub mod nets;
mod rival_selection;
mod root_search;
mod search;
mod search_stack;
mod tails;
mod territory;
pub mod training;
mod transposition;
mod travel_times;
mod value;

use snake_client::{Color, Direction, Pit, Player, SnakeInterface, Turn};

use self::{
    barrier::Barrier,
    budget::{Budget, Limit},
    filling::Filler,
    nets::{GameKind, TRAINED},
    root_search::{AnyRootSearch, SCORE_DEPTHS, SearchResult},
    value::DECIDED,
};

#[derive(Default)]
pub struct Champion {
    /// Made for each game's board.
    search: Option<AnyRootSearch>,
    /// Only for a game in which it is alone.
    filler: Option<Filler>,
    barrier: Barrier,
}

impl Player for Champion {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.search = None;
        self.barrier = Barrier::default();
        self.filler = Filler::for_game(snake.pit());
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        if !snake.is_playing() {
            return;
        }
        let is_for_score = GameKind::of(snake.pit()) == Some(GameKind::Score);
        let limit = if is_for_score { Limit::SCORE } else { Limit::DEFAULT };
        let budget = Budget::for_turn(snake.time_left(), snake.tick_time(), limit);
        if let Some(filler) = &mut self.filler
            && let Some(direction) = filler.choose(snake.pit(), budget.clone())
        {
            snake.face(direction);
            if snake.draw().is_kept() {
                snake.draw().path(Vec::from_iter(filler.route()), Color::Green);
            }
            return;
        }
        let own = snake.pit().snake(snake.id());
        if let Some((direction, risk)) = self.barrier.choose(snake.pit(), own, budget.half()) {
            snake.face(direction);
            if snake.draw().is_kept() {
                draw_barrier(snake, &self.barrier, risk);
            }
            return;
        }
        let search = self
            .search
            .get_or_insert_with(|| AnyRootSearch::new(snake.pit(), &TRAINED, SCORE_DEPTHS));
        if let Some(result) = search.choose(snake.pit(), snake.id(), budget) {
            snake.face(result.direction);
            if snake.draw().is_kept() {
                draw_result(snake, result);
            }
        }
    }
}

fn draw_barrier(snake: &dyn SnakeInterface, barrier: &Barrier, risk: f32) {
    snake.draw().path(Vec::from_iter(barrier.route()), Color::Green);
    snake.draw().note(format_args!(
        "It leads, and circles to keep its rivals from new apples. \
         The chance that one catches up is {:.0}%.",
        100.0 * risk
    ));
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
        search.get_or_insert_with(|| AnyRootSearch::new(pit, &TRAINED, SCORE_DEPTHS)).choose(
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
