//! Alpha-beta to a given depth. Snakes move at once, which the search makes safe by letting the
//! near rivals see the champion's move and answer it together.

use snake_client::{Direction, Pit, Snake};

use super::{
    budget::Budget,
    half::Half,
    judge::{self, Value, WIN},
    line::{LONGEST, Line, SEATS},
    net::Net,
    table::{Bound, Entry, Table, mix},
};

/// With this many ticks left to search, a move that is not the first choice is tried a tick less
/// deep, and in full only if it then looks better. From twice as many, it is two ticks less.
const REDUCE_FROM: i32 = 3;

/// Cells share their history with those that are a multiple of 16 columns and rows away.
const PLACES: usize = 16 * 16;

pub struct Search<H: Half> {
    pub line: Line<H>,
    pub budget: Budget,
    net: Net,
    table: Table,
    /// Keeps apart the values of different turns where they cannot be compared.
    salt: u64,
    /// How well each way out of each cell has done, by seat.
    history: Vec<[i32; 4]>,
}

/// A move for each seat.
pub type Ways = [Direction; SEATS];

impl<H: Half> Search<H> {
    pub fn new(net: Net) -> Self {
        let (line, table, budget) = (Line::new(), Table::new(), Budget::of_work(0));
        Self { line, budget, net, table, salt: 0, history: vec![[0; 4]; SEATS * PLACES] }
    }

    /// Starts a turn for `own`, unless it is dead.
    pub fn start(&mut self, pit: &Pit, own: Snake, budget: Budget) -> Option<()> {
        self.line.start(pit, own)?;
        let lasting = !judge::is_race(&self.line) && self.line.far.count == 0;
        self.salt = if lasting { 0 } else { mix(pit.tick().into(), 1) };
        self.budget = budget;
        self.history.iter_mut().flatten().for_each(|merit| *merit /= 4);
        Some(())
    }

    /// The value once the snakes up to seat `moved` have chosen their `ways`, or `None` once the
    /// budget is spent. `depth` is in ticks, and counts this one.
    #[inline]
    pub fn reply(
        &mut self,
        ways: Ways,
        moved: usize,
        depth: i32,
        alpha: Value,
        beta: Value,
    ) -> Option<Value> {
        let next = self.line.rivals().find(|&seat| seat > moved);
        if let Some(seat) = next {
            return self.branch(ways, seat, depth, alpha, beta);
        }
        self.budget.charge(H::COST);
        if self.budget.is_spent() {
            return None;
        }
        self.line.step(&ways);
        let value = self.position(depth - 1, alpha, beta);
        self.line.step_back();
        value
    }

    fn position(&mut self, depth: i32, alpha: Value, beta: Value) -> Option<Value> {
        if let Some(result) = judge::result(&self.line, &self.net) {
            return Some(result);
        }
        if depth <= 0 || self.line.ply() == LONGEST {
            return Some(judge::estimate(&self.line, &self.net));
        }
        self.branch([Direction::North; SEATS], 0, depth, alpha, beta)
    }

    /// Tries each way of the snake in `seat`. The champion wants the highest value, and its
    /// rivals the lowest.
    fn branch(
        &mut self,
        mut chosen: Ways,
        seat: usize,
        depth: i32,
        alpha: Value,
        beta: Value,
    ) -> Option<Value> {
        let (mut ways, count) = self.line.ways(seat);
        if count == 0 && seat == 0 && self.line.far.count > 0 {
            return Some(-WIN + self.line.now().pit.tick() as Value + 1);
        }
        if count <= 1 {
            chosen[seat] = ways[0];
            return self.reply(chosen, seat, depth, alpha, beta);
        }
        let earlier = chosen[..seat].iter().fold(1, |word, &way| word << 2 | way as u64);
        let key = mix(self.line.key() ^ self.salt, earlier);
        // In the last tick, a look in the table costs more than it saves.
        let known = if depth > 1 { self.table.get(key) } else { None };
        if let Some(known) = known.filter(|known| known.settles(depth, alpha, beta)) {
            return Some(known.value);
        }
        let head = self.line.head(seat).cell;
        let place = seat * PLACES + (head.y as usize & 15) * 16 + (head.x as usize & 15);
        let mut merits = self.history[place];
        if let Some(known) = known {
            merits[known.way as usize] = i32::MAX;
        }
        let ways = &mut ways[..count];
        for pair in [0, count - 2, 0] {
            let (first, second) = (ways[pair], ways[pair + 1]);
            let swap = merits[second as usize] > merits[first as usize];
            (ways[pair], ways[pair + 1]) = if swap { (second, first) } else { (first, second) };
        }

        // Values are turned round for a rival, so that higher is better for whoever chooses.
        let sign = if seat == 0 { 1 } else { -1 };
        let (floor, ceiling) = if seat == 0 { (alpha, beta) } else { (-beta, -alpha) };
        let reduction = (depth / REDUCE_FROM).min(2);
        let (mut best, mut best_way) = (-WIN - 1, ways[0]);
        for (index, &way) in ways.iter().enumerate() {
            chosen[seat] = way;
            let mut search = |depth, low: Value, high: Value| {
                let (alpha, beta) = if seat == 0 { (low, high) } else { (-high, -low) };
                Some(sign * self.reply(chosen, seat, depth, alpha, beta)?)
            };
            let low = floor.max(best);
            // Each cheaper look must fail to rule a later way out before the next is taken.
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
                (best, best_way) = (value, way);
            }
            if best >= ceiling {
                break;
            }
        }
        if best > floor {
            for &way in ways.iter() {
                let merit = &mut self.history[place][way as usize];
                *merit += if way == best_way { 256 } else { 0 } - *merit / 8;
            }
        }
        let value = sign * best;
        let bound = match value {
            _ if value >= beta => Bound::AtLeast,
            _ if value <= alpha => Bound::AtMost,
            _ => Bound::Exact,
        };
        if depth > 1 {
            self.table.put(Entry { key, value, depth: depth as i16, bound, way: best_way });
        }
        Some(value)
    }
}
