//! Evaluates a position for the champion: by its result if the game is over, and otherwise by an
//! estimate.

use snake_client::Winner;

use super::{
    bitboard::Bitboard,
    eval_score, eval_survival,
    net::Net,
    search_stack::SearchStack,
    value::{Value, WIN},
};

/// Sharing first place is better than losing, and worse than a somewhat bad position.
const DRAW: Value = -500;
const DRAW_ON_SCORE: Value = -6_000;

/// The result, if the game is over for the champion.
#[inline]
pub fn result<B: Bitboard>(stack: &SearchStack<B>, net: &Net) -> Option<Value> {
    let pit = &stack.now().pit;
    let own = stack.snake(0);
    let time_is_up = stack.ticks_left() == 0;
    if own.is_alive() && !time_is_up && (stack.distant.count > 0 || stack.rivals().next().is_some())
    {
        return None;
    }
    let is_over = stack.distant.count == 0 && pit.is_over();
    if own.is_alive() && !is_over {
        return time_is_up.then(|| estimate(stack, net));
    }
    // No game is longer than 2²⁰ ticks.
    let tick = pit.tick().min(1 << 20) as Value;
    let has_rivals = pit.snakes().len() > 1;
    let by_score = pit.rules().winner == Winner::Score;
    let firsts = pit.snakes().filter(|snake| pit.rank(snake.id()) == 1).count();
    Some(match pit.rank(1) {
        1 if is_over && has_rivals && firsts == 1 => WIN - tick,
        1 if is_over && has_rivals && by_score => DRAW_ON_SCORE,
        1 if is_over && has_rivals => DRAW,
        1 if own.is_alive() => estimate(stack, net),
        // The champion is dead, but a rival may still die or be overtaken, so apples eaten and
        // ticks survived still count.
        _ if by_score => {
            let eaten = own.score() - stack.pit_at(0).snake(1).score();
            -WIN + tick + eaten as Value
        }
        _ => -WIN + tick,
    })
}

/// The estimated value of a position in which the champion lives.
#[inline]
pub fn estimate<B: Bitboard>(stack: &SearchStack<B>, net: &Net) -> Value {
    if plays_for_apples(stack) {
        eval_score::estimate(stack)
    } else {
        eval_survival::estimate(stack, net)
    }
}

/// Whether the position is evaluated by apples: under `score`, or when no rival is near.
#[inline]
pub fn plays_for_apples<B: Bitboard>(stack: &SearchStack<B>) -> bool {
    stack.now().pit.rules().winner != Winner::Survival || stack.seats() == 1
}
