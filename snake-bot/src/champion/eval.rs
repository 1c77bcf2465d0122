//! Evaluates a position for the champion: by its result if the game is over, and otherwise by an
//! estimate.

use snake_client::{Pit, Winner};

use super::{
    bitboard::Bitboard,
    crowd_value, eval_formula, eval_score, eval_survival,
    nets::{GameKind, NetKind, Nets},
    search_stack::SearchStack,
    value::{Value, WIN},
};

/// Sharing first place is better than losing, and worse than a somewhat bad position.
const DRAW: Value = -500;
const DRAW_ON_SCORE: Value = -6_000;

/// The nets for `score` take about this many times as long as another estimate.
const SCORE_COST: u64 = 4;

/// The result, if the game is over for the champion.
#[inline]
pub fn result<B: Bitboard>(stack: &SearchStack<B>, evaluator: &Evaluator) -> Option<Value> {
    let pit = &stack.now().pit;
    let own = stack.snake(0);
    let time_is_up = stack.ticks_left() == 0;
    if own.is_alive() && !time_is_up && (stack.distant.count > 0 || stack.rivals().next().is_some())
    {
        return None;
    }
    let is_over = stack.distant.count == 0 && pit.is_over();
    if own.is_alive() && !is_over {
        return time_is_up.then(|| evaluator.estimate(stack));
    }
    // No game is longer than 2²⁰ ticks.
    let tick = pit.tick().min(1 << 20) as Value;
    let has_rivals = pit.snakes().len() > 1;
    let by_score = pit.rules().winner == Winner::Score;
    let firsts = pit.snakes().filter(|snake| pit.rank(snake.id()) == 1).count();
    Some(match pit.rank(1) {
        1 if is_over && evaluator.is_crowd() => crowd_value::WON / firsts as Value,
        1 if is_over && has_rivals && firsts == 1 => WIN - tick,
        1 if is_over && has_rivals && by_score => DRAW_ON_SCORE,
        1 if is_over && has_rivals => DRAW,
        1 if own.is_alive() => evaluator.estimate(stack),
        // The champion is dead, but a rival may still die or be overtaken, so apples eaten and
        // ticks survived still count.
        _ if by_score => {
            let eaten = own.score() - stack.pit_at(0).snake(1).score();
            -WIN + tick + eaten as Value
        }
        _ => evaluator.loss(tick),
    })
}

/// Estimates the positions of one turn's search, all by the same method.
pub struct Evaluator {
    nets: Nets,
    /// `None` for the formula of apples and room.
    pub kind: Option<GameKind>,
}

impl Evaluator {
    pub fn new(nets: Nets) -> Self {
        Self { nets, kind: None }
    }

    /// Chooses the method for a search from `pit`, which `stack` has been started on.
    pub fn start<B: Bitboard>(&mut self, pit: &Pit, stack: &SearchStack<B>) {
        self.kind = GameKind::of(pit).filter(|kind| match kind {
            // Their nets judge only positions with a rival near.
            GameKind::Duel | GameKind::Crowd => stack.seats() > 1,
            GameKind::Score => eval_score::applies_to(pit),
        });
    }

    pub fn plays_for_apples(&self) -> bool {
        matches!(self.kind, None | Some(GameKind::Score))
    }

    #[inline]
    pub fn is_crowd(&self) -> bool {
        self.kind == Some(GameKind::Crowd)
    }

    /// The value of losing on `tick`.
    #[inline]
    pub fn loss(&self, tick: Value) -> Value {
        if self.is_crowd() { crowd_value::LOST } else { -WIN + tick }
    }

    /// A value from the search, on the scale that all kinds of game share.
    pub fn to_usual_scale(&self, value: Value) -> Value {
        if self.is_crowd() { crowd_value::to_usual_scale(value) } else { value }
    }

    /// The work of one estimate.
    #[inline]
    pub fn cost<B: Bitboard>(&self) -> u64 {
        B::COST * if self.kind == Some(GameKind::Score) { SCORE_COST } else { 1 }
    }

    /// The estimated value of a position in which the champion lives.
    #[inline]
    pub fn estimate<B: Bitboard>(&self, stack: &SearchStack<B>) -> Value {
        match self.kind {
            Some(GameKind::Duel) => eval_survival::estimate_duel(stack, &self.nets[NetKind::Duel]),
            Some(GameKind::Crowd) => {
                eval_survival::estimate_crowd(stack, &self.nets[NetKind::Crowd])
            }
            Some(GameKind::Score) => eval_score::estimate(stack, &self.nets),
            None => eval_formula::estimate(stack),
        }
    }
}
