//! Chooses one turn's move by iterative deepening, until the time is up or the result is certain.

use std::cmp::Reverse;

use snake_client::{Direction, Pit, Snake};

use super::{
    bitboard::{Bitboard, Packed, Rows},
    budget::Budget,
    nets::{GameKind, Nets},
    rival_selection::SCORE_NEAR_RIVALS,
    search::Search,
    search_stack::{MAX_PLY, SEATS},
    value::{DECIDED, Value, WIN},
};
use crate::pathfinder::EscapeSearch;

/// The greatest search depths with no rival near, with one and with two.
pub type Depths = [i32; SCORE_NEAR_RIVALS + 1];

/// The formula already looks far ahead, and a deeper search only makes the snake too cautious.
const FORMULA_DEPTHS: Depths = [3, 3, 2];
/// The nets for `score` learned positions of up to 8 ticks ahead.
pub const SCORE_DEPTHS: Depths = [6, 8, 8];

/// Half the width of the aspiration window: how far a value is expected to move from one depth to
/// the next.
const ASPIRATION: Value = 150;

/// What a search found.
#[derive(Clone, Copy, Debug)]
pub struct SearchResult {
    pub direction: Direction,
    /// `None` if there was nothing to choose between.
    pub value: Option<Value>,
    pub positions: u64,
}

pub struct RootSearch<B: Bitboard> {
    search: Search<B>,
    escape: EscapeSearch,
    score_depths: Depths,
}

impl<B: Bitboard> RootSearch<B> {
    pub fn new(nets: Nets, score_depths: Depths) -> Self {
        Self { search: Search::new(nets), escape: EscapeSearch::default(), score_depths }
    }

    /// The best direction for `own`, or `None` if it is dead.
    pub fn choose(&mut self, pit: &Pit, own: Snake, budget: Budget) -> Option<SearchResult> {
        self.search.start(pit, own, budget)?;
        let (mut directions, count) = self.search.stack.safe_directions(0);
        let mut directions = &mut directions[..count.max(1)];
        let plays_for_apples = self.search.evaluator.plays_for_apples();
        let is_alone = self.search.stack.seats() == 1;
        if plays_for_apples && count > 1 {
            directions = self.longest_lasting(pit, own, directions);
        }
        let near_rivals = self.search.stack.seats() - 1;
        let max_depth = match self.search.evaluator.kind {
            Some(GameKind::Duel | GameKind::Crowd) => MAX_PLY as i32,
            Some(GameKind::Score) => self.score_depths[near_rivals],
            None => FORMULA_DEPTHS[near_rivals],
        };
        let (mut guess, mut value) = (None, None);
        let mut depth = 0;
        while directions.len() > 1
            && depth < max_depth
            && value.is_none_or(|v: Value| v.abs() < DECIDED)
        {
            let Some(found) = self.search_to_depth(directions, depth + 1, guess) else { break };
            guess = Some(found);
            value = Some(self.search.evaluator.to_usual_scale(found));
            depth += 1;
            self.search.budget.allow_stopping();
        }
        let is_lost = !is_alone && value.is_some_and(|value| value <= -DECIDED);
        let direction = is_lost
            .then(|| self.best_losing_move(directions, depth))
            .flatten()
            .unwrap_or(directions[0]);
        let positions = self.search.budget.work() / self.search.evaluator.cost::<B>();
        Some(SearchResult { direction, value, positions })
    }

    /// Keeps only the directions in which the snake survives longest. This rules out dead ends that
    /// are too deep for the search to see the end of.
    fn longest_lasting<'a>(
        &mut self,
        pit: &Pit,
        own: Snake,
        directions: &'a mut [Direction],
    ) -> &'a mut [Direction] {
        let lasts = self.escape.ticks_left(pit, own);
        let lasts =
            |direction: Direction| lasts[direction as usize].min(self.search.stack.ticks_left());
        directions.sort_by_key(|&direction| Reverse(lasts(direction)));
        let best =
            directions.partition_point(|&direction| lasts(direction) == lasts(directions[0]));
        &mut directions[..best]
    }

    /// Moves the best of `directions` to the front. If the budget runs out, it is the best so far.
    fn search_to_depth(
        &mut self,
        directions: &mut [Direction],
        depth: i32,
        guess: Option<Value>,
    ) -> Option<Value> {
        let mut try_direction =
            |direction, low, high| self.search.reply([direction; SEATS], 0, depth, low, high);
        let (low, high) =
            guess.map_or((-WIN, WIN), |guess| (guess - ASPIRATION, guess + ASPIRATION));
        let mut best = try_direction(directions[0], low, high)?;
        if best <= low {
            best = try_direction(directions[0], -WIN, best + 1)?;
        } else if best >= high {
            best = try_direction(directions[0], best - 1, WIN)?;
        }
        for index in 1..directions.len() {
            if try_direction(directions[index], best, best + 1)? > best {
                directions[..=index].rotate_right(1);
                best = try_direction(directions[0], best, WIN)?;
            }
        }
        Some(best)
    }

    /// Used when every direction loses against the best reply. The nearest rival cannot see the
    /// champion's move and has to guess, so this picks the direction that the fewest of its replies
    /// beat.
    fn best_losing_move(&mut self, directions: &[Direction], depth: i32) -> Option<Direction> {
        let (replies, count) = self.search.stack.safe_directions(1);
        let mut best = (i64::MIN, directions[0]);
        for &direction in directions {
            let mut total = 0;
            for &reply_direction in &replies[..count.max(1)] {
                let mut chosen = [direction; SEATS];
                chosen[1] = reply_direction;
                let value = self.search.reply(chosen, 1, depth, -WIN, WIN)?;
                total += i64::from(self.search.evaluator.to_usual_scale(value).min(0));
            }
            if total > best.0 {
                best = (total, direction);
            }
        }
        Some(best.1)
    }
}

/// A [`RootSearch`] on the smallest kind of bitboard that holds the board.
pub enum AnyRootSearch {
    Tiny(Box<RootSearch<Packed>>),
    Small(Box<RootSearch<Rows<8>>>),
    Medium(Box<RootSearch<Rows<16>>>),
    Large(Box<RootSearch<Rows<32>>>),
}

impl AnyRootSearch {
    pub fn new(pit: &Pit, nets: &Nets, score_depths: Depths) -> Self {
        let size = pit.size();
        let nets = nets.clone();
        if Packed::holds(size) {
            Self::Tiny(Box::new(RootSearch::new(nets, score_depths)))
        } else if size.y <= Rows::<8>::SPAN.y {
            Self::Small(Box::new(RootSearch::new(nets, score_depths)))
        } else if size.y <= Rows::<16>::SPAN.y {
            Self::Medium(Box::new(RootSearch::new(nets, score_depths)))
        } else {
            Self::Large(Box::new(RootSearch::new(nets, score_depths)))
        }
    }

    pub fn choose(&mut self, pit: &Pit, id: usize, budget: Budget) -> Option<SearchResult> {
        match self {
            Self::Tiny(root) => root.choose(pit, pit.snake(id), budget),
            Self::Small(root) => root.choose(pit, pit.snake(id), budget),
            Self::Medium(root) => root.choose(pit, pit.snake(id), budget),
            Self::Large(root) => root.choose(pit, pit.snake(id), budget),
        }
    }
}
