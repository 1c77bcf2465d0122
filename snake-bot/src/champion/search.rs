//! Alpha-beta search to a given depth. Snakes really move at the same time. The search assumes the
//! worst case: the near rivals see the champion's move, and reply to it together.

use snake_client::{Direction, Pit, Snake};

use super::{
    bitboard::Bitboard,
    budget::Budget,
    crowd_replies::{self, RivalMoves},
    crowd_value,
    eval::{self, Evaluator},
    hash::mix,
    history::History,
    nets::Nets,
    search_stack::{MAX_PLY, Moves, SEATS, SearchStack},
    transposition::{Bound, Entry, PackedMoves, TranspositionTable},
    value::{Value, WIN},
};

/// Late move reduction. From this depth, a move that is not the first choice is searched one tick
/// less deep, and in full only if it then looks better. From twice this depth, it is two ticks
/// less.
const REDUCE_FROM: i32 = 3;

pub struct Search<B: Bitboard> {
    pub stack: SearchStack<B>,
    pub budget: Budget,
    pub evaluator: Evaluator,
    table: TranspositionTable,
    /// Mixed into the table's keys, so that one turn does not reuse another's values where they
    /// cannot be compared.
    salt: u64,
    history: History,
}

/// The best of the choices at one node of the search.
struct Best {
    moves: Moves,
    value: Value,
    /// Whether its chooser prefers it to what the search had already found elsewhere.
    is_improvement: bool,
}

impl<B: Bitboard> Search<B> {
    pub fn new(nets: Nets) -> Self {
        let stack = SearchStack::new();
        let table = TranspositionTable::new();
        let budget = Budget::of_work(0);
        Self {
            stack,
            budget,
            evaluator: Evaluator::new(nets),
            table,
            salt: 0,
            history: History::new(),
        }
    }

    /// Starts a turn for `own`, unless it is dead.
    pub fn start(&mut self, pit: &Pit, own: Snake, budget: Budget) -> Option<()> {
        self.stack.start(pit, own)?;
        self.evaluator.start(pit, &self.stack);
        let reusable = !self.evaluator.plays_for_apples() && self.stack.distant.count == 0;
        self.salt = if reusable { 0 } else { mix(pit.tick().into(), 1) };
        // The duel's net and the crowd's have different scales.
        self.salt ^= u64::from(self.evaluator.is_crowd());
        self.budget = budget;
        self.history.fade();
        Some(())
    }

    /// The value once the snakes up to seat `moved` have chosen their `directions`, or `None` once the
    /// budget is spent. `depth` is in ticks, and counts this one.
    #[inline]
    pub fn reply(
        &mut self,
        directions: Moves,
        moved: usize,
        depth: i32,
        alpha: Value,
        beta: Value,
    ) -> Option<Value> {
        let next = self.stack.rivals().find(|&seat| seat > moved);
        if let Some(seat) = next {
            if moved == 0 && self.evaluator.is_crowd() {
                return self.branch_crowd(directions, depth, alpha, beta);
            }
            return self.branch(directions, seat, depth, alpha, beta);
        }
        self.budget.charge(self.evaluator.cost::<B>());
        if self.budget.is_spent() {
            return None;
        }
        self.stack.step(&directions);
        let value = self.position(depth - 1, alpha, beta);
        self.stack.step_back();
        value
    }

    fn position(&mut self, depth: i32, alpha: Value, beta: Value) -> Option<Value> {
        if let Some(result) = eval::result(&self.stack, &self.evaluator) {
            return Some(result);
        }
        if depth <= 0 || self.stack.ply() == MAX_PLY {
            return Some(self.evaluator.estimate(&self.stack));
        }
        // Where the champion has only one move, as in a dead end, what follows counts in full.
        if self.evaluator.is_crowd() && self.stack.safe_directions(0).1 > 1 {
            return self.position_in_crowd(depth, alpha, beta);
        }
        self.branch([Direction::North; SEATS], 0, depth, alpha, beta)
    }

    /// The [mean](crowd_value) of the position's estimate and of what the search finds beyond it.
    #[inline(never)]
    fn position_in_crowd(&mut self, depth: i32, alpha: Value, beta: Value) -> Option<Value> {
        self.budget.charge(self.evaluator.cost::<B>());
        let estimate = self.evaluator.estimate(&self.stack);
        let searched = match crowd_value::window_beyond(estimate, alpha, beta) {
            // No result could bring the mean inside the window.
            (_, ..=crowd_value::LOST) => crowd_value::LOST,
            (crowd_value::WON.., _) => crowd_value::WON,
            (alpha, beta) => self.branch([Direction::North; SEATS], 0, depth, alpha, beta)?,
        };
        Some(crowd_value::mean(estimate, searched))
    }

    /// Tries each direction of the snake in `seat`. The champion wants the highest value, and its
    /// rivals the lowest.
    fn branch(
        &mut self,
        mut chosen: Moves,
        seat: usize,
        depth: i32,
        alpha: Value,
        beta: Value,
    ) -> Option<Value> {
        let (mut directions, count) = self.stack.safe_directions(seat);
        if count == 0 && seat == 0 && self.stack.distant.count > 0 {
            return Some(self.evaluator.loss(self.stack.now().pit.tick() as Value + 1));
        }
        if count <= 1 {
            chosen[seat] = directions[0];
            return self.reply(chosen, seat, depth, alpha, beta);
        }
        let key = self.key(&chosen[..seat]);
        let cached = self.cached(key, depth);
        if let Some(cached) = cached.filter(|cached| cached.gives_cutoff(depth, alpha, beta)) {
            return Some(cached.value);
        }
        let head = self.stack.head(seat).cell;
        let directions = &mut directions[..count];
        self.history.sort(seat, head, directions, cached.map(|cached| cached.best.of(seat)));
        let choices = directions.iter().map(|&direction| {
            chosen[seat] = direction;
            chosen
        });
        let best = self.best_choice(choices, seat, key, depth, alpha, beta)?;
        if best.is_improvement {
            self.history.record(seat, head, directions, best.moves[seat]);
        }
        Some(best.value)
    }

    /// Tries the replies of all the rivals at once to the champion's move in `chosen`.
    #[inline(never)]
    fn branch_crowd(
        &mut self,
        chosen: Moves,
        depth: i32,
        alpha: Value,
        beta: Value,
    ) -> Option<Value> {
        let key = self.key(&chosen[..1]);
        let cached = self.cached(key, depth);
        if let Some(cached) = cached.filter(|cached| cached.gives_cutoff(depth, alpha, beta)) {
            return Some(cached.value);
        }
        let mut options = [([Direction::North; 3], 0); SEATS];
        for seat in self.stack.rivals() {
            let (mut directions, count) = self.stack.safe_directions(seat);
            let first = cached.map(|cached| cached.best.of(seat));
            self.history.sort(seat, self.stack.head(seat).cell, &mut directions[..count], first);
            options[seat] = (directions, count.max(1));
        }
        let directions = |seat: usize| &options[seat].0[..options[seat].1];
        let next_cell = self.stack.head(0).cell.step(chosen[0]);
        let rivals = self.stack.rivals().map(|seat| RivalMoves {
            seat,
            directions: directions(seat),
            distance: self.stack.head(seat).cell.distance(next_cell),
        });
        let (replies, count) = crowd_replies::replies(chosen, rivals);
        let choices = replies[..count].iter().copied();
        let best = self.best_choice(choices, SEATS - 1, key, depth, alpha, beta)?;
        for seat in self.stack.rivals().filter(|_| best.is_improvement) {
            let head = self.stack.head(seat).cell;
            self.history.record(seat, head, directions(seat), best.moves[seat]);
        }
        Some(best.value)
    }

    /// Searches `choices`, in each of which the snakes up to seat `moved` have chosen, and stores the
    /// best under `key`. They are the champion's choices if `moved` is 0, and otherwise its rivals'.
    #[inline(always)]
    fn best_choice(
        &mut self,
        choices: impl Iterator<Item = Moves>,
        moved: usize,
        key: u64,
        depth: i32,
        alpha: Value,
        beta: Value,
    ) -> Option<Best> {
        // Values are negated for rivals, so that higher is better for whoever chooses.
        let sign = if moved == 0 { 1 } else { -1 };
        let (floor, ceiling) = if moved == 0 { (alpha, beta) } else { (-beta, -alpha) };
        let reduction = (depth / REDUCE_FROM).min(2);
        let (mut best, mut best_moves) = (-WIN - 1, [Direction::North; SEATS]);
        for (index, moves) in choices.enumerate() {
            let mut search = |depth, low: Value, high: Value| {
                let (alpha, beta) = if moved == 0 { (low, high) } else { (-high, -low) };
                Some(sign * self.reply(moves, moved, depth, alpha, beta)?)
            };
            let low = floor.max(best);
            // Principal variation search: a later choice gets a reduced search, then a null-window
            // search, and a full one only if neither rules it out.
            let mut value = low + 1;
            if index > 0 && reduction > 0 {
                value = search(depth - reduction, low, low + 1)?;
            }
            if index > 0 && value > low && low + 1 < ceiling && depth > 1 {
                value = search(depth, low, low + 1)?;
            }
            if value > low {
                value = search(depth, low, ceiling)?;
            }
            if value > best {
                (best, best_moves) = (value, moves);
            }
            if best >= ceiling {
                break;
            }
        }
        let value = sign * best;
        let bound = match value {
            _ if value >= beta => Bound::AtLeast,
            _ if value <= alpha => Bound::AtMost,
            _ => Bound::Exact,
        };
        if depth > 1 {
            let best = PackedMoves::new(&best_moves);
            self.table.put(Entry { key, value, depth: depth as i16, bound, best });
        }
        Some(Best { moves: best_moves, value, is_improvement: best > floor })
    }

    /// The table's key for this position, once the first seats have made the moves in `chosen`.
    #[inline(always)]
    fn key(&self, chosen: &[Direction]) -> u64 {
        let moves = chosen.iter().fold(1, |word, &direction| word << 2 | direction as u64);
        mix(self.stack.key() ^ self.salt, moves)
    }

    #[inline(always)]
    fn cached(&self, key: u64, depth: i32) -> Option<Entry> {
        // In the last tick, a lookup in the table costs more than it saves.
        if depth > 1 { self.table.get(key) } else { None }
    }
}
