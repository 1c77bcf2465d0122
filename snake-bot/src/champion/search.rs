//! Alpha-beta search to a given depth. Snakes really move at the same time. The search assumes the
//! worst case: the near rivals see the champion's move, and reply to it together.

use snake_client::{Direction, Pit, Snake};

use super::{
    bitboard::Bitboard,
    budget::Budget,
    eval::{self, Evaluator},
    hash::mix,
    nets::{GameKind, Nets},
    search_stack::{MAX_PLY, SEATS, SearchStack},
    transposition::{Bound, Entry, TranspositionTable},
    value::{Value, WIN},
};

/// Late move reduction. From this depth, a move that is not the first choice is searched one tick
/// less deep, and in full only if it then looks better. From twice this depth, it is two ticks
/// less.
const REDUCE_FROM: i32 = 3;

/// Cells share their history with those that are a multiple of 16 columns and rows away.
const HISTORY_CELLS: usize = 16 * 16;

pub struct Search<B: Bitboard> {
    pub stack: SearchStack<B>,
    pub budget: Budget,
    pub evaluator: Evaluator,
    table: TranspositionTable,
    /// Mixed into the table's keys, so that one turn does not reuse another's values where they
    /// cannot be compared.
    salt: u64,
    /// The history heuristic: how well each direction out of each cell has done, by seat.
    history: Vec<[i32; 4]>,
}

/// A move for each seat.
pub type Moves = [Direction; SEATS];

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
            history: vec![[0; 4]; SEATS * HISTORY_CELLS],
        }
    }

    /// Starts a turn for `own`, unless it is dead.
    pub fn start(&mut self, pit: &Pit, own: Snake, budget: Budget) -> Option<()> {
        self.stack.start(pit, own)?;
        self.evaluator.start(pit, &self.stack);
        let reusable = !self.evaluator.plays_for_apples() && self.stack.distant.count == 0;
        self.salt = if reusable { 0 } else { mix(pit.tick().into(), 1) };
        // The duel's net and the crowd's have different scales.
        self.salt ^= u64::from(self.evaluator.kind == Some(GameKind::Crowd));
        self.budget = budget;
        self.history.iter_mut().flatten().for_each(|score| *score /= 4);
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
        self.branch([Direction::North; SEATS], 0, depth, alpha, beta)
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
            return Some(-WIN + self.stack.now().pit.tick() as Value + 1);
        }
        if count <= 1 {
            chosen[seat] = directions[0];
            return self.reply(chosen, seat, depth, alpha, beta);
        }
        let earlier =
            chosen[..seat].iter().fold(1, |word, &direction| word << 2 | direction as u64);
        let key = mix(self.stack.key() ^ self.salt, earlier);
        // In the last tick, a lookup in the table costs more than it saves.
        let cached = if depth > 1 { self.table.get(key) } else { None };
        if let Some(cached) = cached.filter(|cached| cached.gives_cutoff(depth, alpha, beta)) {
            return Some(cached.value);
        }
        let head = self.stack.head(seat).cell;
        let history_index =
            seat * HISTORY_CELLS + (head.y as usize & 15) * 16 + (head.x as usize & 15);
        let mut scores = self.history[history_index];
        if let Some(cached) = cached {
            scores[cached.direction as usize] = i32::MAX;
        }
        let directions = &mut directions[..count];
        for pair in [0, count - 2, 0] {
            let (first, second) = (directions[pair], directions[pair + 1]);
            let swap = scores[second as usize] > scores[first as usize];
            (directions[pair], directions[pair + 1]) =
                if swap { (second, first) } else { (first, second) };
        }

        // Values are negated for a rival, so that higher is better for whoever chooses.
        let sign = if seat == 0 { 1 } else { -1 };
        let (floor, ceiling) = if seat == 0 { (alpha, beta) } else { (-beta, -alpha) };
        let reduction = (depth / REDUCE_FROM).min(2);
        let (mut best, mut best_direction) = (-WIN - 1, directions[0]);
        for (index, &direction) in directions.iter().enumerate() {
            chosen[seat] = direction;
            let mut search = |depth, low: Value, high: Value| {
                let (alpha, beta) = if seat == 0 { (low, high) } else { (-high, -low) };
                Some(sign * self.reply(chosen, seat, depth, alpha, beta)?)
            };
            let low = floor.max(best);
            // Principal variation search: a later direction gets a reduced search, then a
            // null-window search, and a full one only if neither rules it out.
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
                (best, best_direction) = (value, direction);
            }
            if best >= ceiling {
                break;
            }
        }
        if best > floor {
            for &direction in directions.iter() {
                let score = &mut self.history[history_index][direction as usize];
                *score += if direction == best_direction { 256 } else { 0 } - *score / 8;
            }
        }
        let value = sign * best;
        let bound = match value {
            _ if value >= beta => Bound::AtLeast,
            _ if value <= alpha => Bound::AtMost,
            _ => Bound::Exact,
        };
        if depth > 1 {
            self.table.put(Entry {
                key,
                value,
                depth: depth as i16,
                bound,
                direction: best_direction,
            });
        }
        Some(value)
    }
}
