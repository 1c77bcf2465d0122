//! The positions from the search's root to its current node: a pit for each tick, with bitboards of
//! its bodies and apples.

use snake_client::{Coordinate, Direction, Pit, Snake, SnakeState, Turn};

use super::{
    bitboard::Bitboard,
    cell_set::{CellBit, CellSet, Window},
    distant_rivals::DistantRivals,
    hash::mix,
    rival_selection::{self, MAX_NEAR_RIVALS},
};

/// The most ticks that a search looks ahead.
pub const MAX_PLY: usize = 48;

/// The most snakes in a searched pit: the champion, then the near rivals, then perhaps one dead
/// snake. Only a crowd under `survival` can leave no seat for that one, and there it cannot matter.
pub const SEATS: usize = MAX_NEAR_RIVALS + 1;

/// A move for each seat.
pub type Moves = [Direction; SEATS];

pub struct SearchStack<B: Bitboard> {
    pub window: Window<B>,
    pub distant: DistantRivals<B>,
    /// One for each snake that is searched.
    trails: Vec<Trail<B>>,
    /// One for each ply. Those past `ply` are stale, and are kept to reuse their allocations.
    positions: Vec<Position<B>>,
    ply: usize,
    /// The last tick that the real game can reach, as things stand at the start.
    ends_at: u32,
}

/// A living rival. One that is not searched is as it was at the start.
#[derive(Clone, Copy)]
pub struct Rival {
    pub head: Coordinate,
    pub length: u32,
}

/// Every cell that a snake has held since the root, starting from its tail at the root.
struct Trail<B: Bitboard> {
    cells: Vec<TrailCell<B>>,
    /// The snake's id in the real game.
    id: usize,
    /// The index of its head at the start.
    start: usize,
}

#[derive(Clone, Copy)]
pub struct TrailCell<B: Bitboard> {
    pub cell: Coordinate,
    pub cell_bit: CellBit<B>,
    /// The hash of this snake entering this cell on this tick.
    key: u64,
}

#[derive(Clone)]
pub struct Position<B> {
    pub pit: Pit,
    /// The bodies of the snakes that are searched.
    bodies: CellSet<B>,
    pub apples: CellSet<B>,
    key: u64,
}

impl<B: Bitboard> SearchStack<B> {
    pub fn new() -> Self {
        let window = Window::default();
        let distant = DistantRivals::new();
        Self { window, distant, trails: Vec::new(), positions: Vec::new(), ply: 0, ends_at: 0 }
    }

    /// Starts from `pit`, for its living snake `own`.
    pub fn start(&mut self, pit: &Pit, own: Snake) -> Option<()> {
        self.window.centre_on(own.head()?, pit.size());
        let (near, distant) = rival_selection::near_and_distant(pit, own);
        self.distant.forecast(pit, own, &distant, &self.window);

        let searched = || std::iter::once(own).chain(near.iter().copied());
        // Of the dead, only the best score and the last death can still affect the result.
        let dead = || pit.snakes().filter(|snake| !snake.is_alive());
        let dead_snake =
            dead().max_by_key(|snake| snake.death().map(|death| death.tick)).map(|last| {
                let mut dead_snake = last.state();
                dead_snake.score = dead().map(Snake::score).max().unwrap_or(0);
                dead_snake
            });
        let snakes: Vec<SnakeState> =
            searched().map(Snake::state).chain(dead_snake).take(SEATS).collect();
        let searched_pit = Pit::new(*pit.rules(), pit.tick(), &snakes, pit.apples()).ok()?;

        self.trails = searched().enumerate().map(|(seat, s)| self.trail(seat, s, pit)).collect();
        let cells = self.trails.iter().flat_map(|trail| &trail.cells[..=trail.start]);
        let apples = pit.apples().iter().map(|&apple| apple_key(apple));
        let first = Position {
            pit: searched_pit,
            bodies: self.window.cells(searched().flat_map(Snake::body)),
            apples: self.window.cells(pit.apples().iter().copied()),
            key: cells.map(|entry| entry.key).chain(apples).fold(0, |key, part| key ^ part),
        };
        match self.positions.first_mut() {
            Some(old) => *old = first,
            None => self.positions.push(first),
        }
        self.ply = 0;
        self.ends_at = pit.ends_at();
        Some(())
    }

    /// Plays one tick. `directions` is by seat.
    #[inline]
    pub fn step(&mut self, directions: &Moves) {
        let ply = self.ply + 1;
        if ply == self.positions.len() {
            self.positions.push(self.positions[0].clone());
        }
        let [.., before, after] = &mut self.positions[..=ply] else { return };
        after.pit.clone_from(&before.pit);
        after.pit.step(&directions[..before.pit.snakes().len()]);
        after.bodies = before.bodies;
        after.apples = before.apples;
        after.key = before.key;
        let snakes = before.pit.snakes().zip(after.pit.snakes());
        for (seat, (trail, (old_snake, new_snake))) in
            self.trails.iter_mut().zip(snakes).enumerate()
        {
            if !old_snake.is_alive() {
                continue;
            }
            let head = trail.start + ply;
            let tail = head - (old_snake.length() - old_snake.growth()) as usize;
            let kept = if new_snake.is_alive() {
                tail + usize::from(old_snake.growth() == 0)
            } else {
                head
            };
            for left in &trail.cells[tail..kept] {
                after.bodies.remove(left.cell_bit);
                after.key ^= left.key;
            }
            let cell = trail.cells[head - 1].cell.step(directions[seat]);
            let entry = TrailCell::new(&self.window, seat, cell, after.pit.tick());
            trail.cells[head] = entry;
            if new_snake.is_alive() {
                after.key ^= entry.key;
            }
            if new_snake.score() != old_snake.score() {
                after.apples.remove(entry.cell_bit);
                after.key ^= apple_key(cell);
            }
        }
        // Heads are added after all tails are removed, because a head may enter the cell that
        // another snake has just left.
        for (trail, snake) in self.trails.iter().zip(after.pit.snakes()) {
            if snake.is_alive() {
                after.bodies.add(trail.cells[trail.start + ply].cell_bit);
            }
        }
        self.ply = ply;
    }

    /// Plays one tick of the real game. `directions` is for each of its snakes.
    pub fn step_as_played(&mut self, directions: &[Direction]) {
        let mut by_seat = [Direction::North; SEATS];
        for (direction, trail) in by_seat.iter_mut().zip(&self.trails) {
            *direction = directions[trail.id - 1];
        }
        self.step(&by_seat);
    }

    #[inline]
    pub fn step_back(&mut self) {
        self.ply -= 1;
    }

    /// The ticks played since the start.
    #[inline]
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// The ticks that the game still has at most.
    pub fn ticks_left(&self) -> u32 {
        self.ends_at.saturating_sub(self.now().pit.tick())
    }

    /// How many snakes are searched, the champion included.
    #[inline]
    pub fn seats(&self) -> usize {
        self.trails.len()
    }

    #[inline]
    pub fn now(&self) -> &Position<B> {
        &self.positions[self.ply]
    }

    /// The pit `ply` ticks after the start.
    #[inline]
    pub fn pit_at(&self, ply: usize) -> &Pit {
        &self.positions[ply].pit
    }

    #[inline]
    pub fn snake(&self, seat: usize) -> Snake<'_> {
        self.now().pit.snake(seat + 1)
    }

    /// The near rivals that still live, by seat.
    #[inline]
    pub fn rivals(&self) -> impl Iterator<Item = usize> + Clone {
        (1..self.seats()).filter(|&seat| self.snake(seat).is_alive())
    }

    /// How many rivals lived at the start, searched or not.
    #[inline]
    pub fn rivals_at_start(&self) -> u32 {
        self.seats() as u32 - 1 + self.distant.count
    }

    /// How many of them still live.
    #[inline]
    pub fn rivals_alive(&self) -> u32 {
        self.rivals().count() as u32 + self.distant.count
    }

    /// The near rivals that still live, and the nearest few of the others.
    #[inline]
    pub fn all_rivals(&self) -> impl Iterator<Item = Rival> {
        let searched = self
            .rivals()
            .map(|seat| Rival { head: self.head(seat).cell, length: self.snake(seat).length() });
        let distant = self.distant.nearest.iter();
        searched.chain(distant.map(|&(head, length)| Rival { head, length }))
    }

    /// The cost of the champion's moves so far to cells that a distant rival could also reach. It is
    /// `first_move` for the first, and much less for later ones.
    pub fn contested_cell_cost(&self, first_move: f32) -> f32 {
        let is_shared = |&ply: &usize| self.distant.could_reach(self.head_at(0, ply).cell_bit, ply);
        (1..=self.ply).filter(is_shared).map(|ply| first_move / (ply * ply) as f32).sum()
    }

    /// The head of a living snake.
    #[inline]
    pub fn head(&self, seat: usize) -> &TrailCell<B> {
        self.head_at(seat, self.ply)
    }

    /// Where that head was `ply` ticks after the start.
    #[inline]
    pub fn head_at(&self, seat: usize, ply: usize) -> &TrailCell<B> {
        let trail = &self.trails[seat];
        &trail.cells[trail.start + ply]
    }

    /// A snake's cells, tail first.
    #[inline(always)]
    pub fn body(&self, seat: usize) -> &[TrailCell<B>] {
        let trail = &self.trails[seat];
        let snake = self.snake(seat);
        let end = trail.start + self.ply + 1;
        &trail.cells[end - (snake.length() - snake.growth()) as usize..end]
    }

    /// The cells with no body on them.
    #[inline]
    pub fn open(&self) -> CellSet<B> {
        let open = self.window.all.minus(&self.now().bodies);
        match self.distant.after(self.ply) {
            Some(distant) => open.minus(&distant.bodies),
            None => open,
        }
    }

    /// The directions in which a living snake meets no wall or body, and how many there are. If
    /// there are none, the first entry is straight on.
    #[inline(always)]
    pub fn safe_directions(&self, seat: usize) -> ([Direction; 3], usize) {
        let head = self.head(seat).cell;
        let heading = self.snake(seat).heading();
        let mut directions = [heading; 3];
        let mut count = 0;
        for turn in Turn::ALL {
            let direction = heading.turned(turn);
            directions[count] = direction;
            count += usize::from(self.is_safe(head.step(direction)));
        }
        if count == 0 {
            directions[0] = heading;
        }
        (directions, count)
    }

    #[inline(always)]
    fn is_safe(&self, cell: Coordinate) -> bool {
        self.now().pit.is_safe(cell)
            && self
                .distant
                .after(self.ply + 1)
                .is_none_or(|distant| !distant.bodies.has(self.window.cell_bit(cell)))
    }

    /// The position's hash. It does not depend on the moves that led to the position.
    #[inline]
    pub fn key(&self) -> u64 {
        let now = self.now();
        now.pit.snakes().fold(now.key, |key, snake| {
            mix(key, u64::from(snake.health().unwrap_or(0)) << 32 | u64::from(snake.length()))
        })
    }

    fn trail(&self, seat: usize, snake: Snake, pit: &Pit) -> Trail<B> {
        let entry =
            |(cell, age)| TrailCell::new(&self.window, seat, cell, pit.tick().wrapping_sub(age));
        let mut cells: Vec<_> = snake.body().zip(0..).map(entry).collect();
        cells.reverse();
        let start = cells.len() - 1;
        cells.resize(cells.len() + MAX_PLY, cells[start]);
        Trail { cells, id: snake.id(), start }
    }
}

impl<B: Bitboard> TrailCell<B> {
    #[inline]
    fn new(window: &Window<B>, seat: usize, cell: Coordinate, tick: u32) -> Self {
        let key = mix(cell_word(cell), u64::from(tick) << 32 | (seat as u64 + 1) << 24);
        Self { cell, cell_bit: window.cell_bit(cell), key }
    }
}

#[inline]
fn cell_word(cell: Coordinate) -> u64 {
    u64::from(cell.x as u8) << 8 | u64::from(cell.y as u8)
}

fn apple_key(cell: Coordinate) -> u64 {
    mix(cell_word(cell), 0)
}

#[cfg(test)]
mod tests;
