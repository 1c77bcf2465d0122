//! The line of play being searched: a real pit for each tick, with its bodies as bits beside it.

use snake_client::{Coordinate, Direction, Pit, Snake, SnakeState, Turn};

use super::{
    cast::{self, MOST_NEAR},
    cells::{Cells, Frame, Spot},
    far::Far,
    half::Half,
    table::mix,
};

/// The most ticks that a line looks ahead.
pub const LONGEST: usize = 48;

/// In a line's pits the champion comes first, then the near rivals, then perhaps one dead snake.
pub const SEATS: usize = MOST_NEAR + 2;

pub struct Line<H: Half> {
    pub frame: Frame<H>,
    pub far: Far<H>,
    /// One for each snake that is searched.
    trails: Vec<Trail<H>>,
    /// Those past `ply` are kept for their memory.
    positions: Vec<Position<H>>,
    ply: usize,
    /// The last tick that the real game can reach, as things stand at the start.
    ends_at: u32,
}

/// Every cell that a snake has held in this line, from its tail at the start.
struct Trail<H: Half> {
    marks: Vec<Mark<H>>,
    /// The index of its head at the start.
    start: usize,
}

#[derive(Clone, Copy)]
pub struct Mark<H: Half> {
    pub cell: Coordinate,
    pub spot: Spot<H>,
    /// Stands for this snake having entered this cell on this tick.
    key: u64,
}

#[derive(Clone)]
pub struct Position<H> {
    pub pit: Pit,
    /// The bodies of the snakes that are searched.
    bodies: Cells<H>,
    pub apples: Cells<H>,
    key: u64,
}

impl<H: Half> Line<H> {
    pub fn new() -> Self {
        let (frame, far) = (Frame::new(), Far::new());
        Self { frame, far, trails: Vec::new(), positions: Vec::new(), ply: 0, ends_at: 0 }
    }

    /// Starts from `pit`, for its living snake `own`.
    pub fn start(&mut self, pit: &Pit, own: Snake) -> Option<()> {
        self.frame.centre_on(own.head()?, pit.size());
        let (near, far) = cast::near_and_far(pit, own);
        self.far.follow(pit, own, &far, &self.frame);

        let searched = || std::iter::once(own).chain(near.iter().copied());
        // Of the dead, only the best score and the last death can still affect the result.
        let dead = || pit.snakes().filter(|snake| !snake.is_alive());
        let ghost = dead().max_by_key(|snake| snake.death().map(|death| death.tick)).map(|last| {
            let mut ghost = last.state();
            ghost.score = dead().map(Snake::score).max().unwrap_or(0);
            ghost
        });
        let snakes: Vec<SnakeState> = searched().map(Snake::state).chain(ghost).collect();
        let cast = Pit::new(*pit.rules(), pit.tick(), &snakes, pit.apples()).ok()?;

        self.trails = searched().enumerate().map(|(seat, s)| self.trail(seat, s, pit)).collect();
        let marks = self.trails.iter().flat_map(|trail| &trail.marks[..=trail.start]);
        let apples = pit.apples().iter().map(|&apple| apple_key(apple));
        let first = Position {
            pit: cast,
            bodies: self.frame.cells(searched().flat_map(Snake::body)),
            apples: self.frame.cells(pit.apples().iter().copied()),
            key: marks.map(|mark| mark.key).chain(apples).fold(0, |key, part| key ^ part),
        };
        match self.positions.first_mut() {
            Some(old) => *old = first,
            None => self.positions.push(first),
        }
        (self.ply, self.ends_at) = (0, pit.ends_at());
        Some(())
    }

    /// Plays one tick. `ways` is by seat.
    #[inline]
    pub fn step(&mut self, ways: &[Direction; SEATS]) {
        let ply = self.ply + 1;
        if ply == self.positions.len() {
            self.positions.push(self.positions[0].clone());
        }
        let [.., before, after] = &mut self.positions[..=ply] else { return };
        after.pit.clone_from(&before.pit);
        after.pit.step(&ways[..before.pit.snakes().len()]);
        (after.bodies, after.apples, after.key) = (before.bodies, before.apples, before.key);
        let snakes = before.pit.snakes().zip(after.pit.snakes());
        for (seat, (trail, (was, is))) in self.trails.iter_mut().zip(snakes).enumerate() {
            if !was.is_alive() {
                continue;
            }
            let head = trail.start + ply;
            let tail = head - (was.length() - was.growth()) as usize;
            let kept = if is.is_alive() { tail + usize::from(was.growth() == 0) } else { head };
            for left in &trail.marks[tail..kept] {
                after.bodies.remove(left.spot);
                after.key ^= left.key;
            }
            let cell = trail.marks[head - 1].cell.step(ways[seat]);
            let mark = Mark::new(&self.frame, seat, cell, after.pit.tick());
            trail.marks[head] = mark;
            if is.is_alive() {
                after.key ^= mark.key;
            }
            if is.score() != was.score() {
                after.apples.remove(mark.spot);
                after.key ^= apple_key(cell);
            }
        }
        // Only now, as a head may enter the cell that another snake has just left.
        for (trail, snake) in self.trails.iter().zip(after.pit.snakes()) {
            if snake.is_alive() {
                after.bodies.add(trail.marks[trail.start + ply].spot);
            }
        }
        self.ply = ply;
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
    pub fn now(&self) -> &Position<H> {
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

    /// The head of a living snake.
    #[inline]
    pub fn head(&self, seat: usize) -> &Mark<H> {
        self.head_at(seat, self.ply)
    }

    /// Where that head was `ply` ticks after the start.
    #[inline]
    pub fn head_at(&self, seat: usize, ply: usize) -> &Mark<H> {
        let trail = &self.trails[seat];
        &trail.marks[trail.start + ply]
    }

    /// A snake's cells, tail first.
    #[inline(always)]
    pub fn body(&self, seat: usize) -> &[Mark<H>] {
        let (trail, snake) = (&self.trails[seat], self.snake(seat));
        let end = trail.start + self.ply + 1;
        &trail.marks[end - (snake.length() - snake.growth()) as usize..end]
    }

    /// The cells with no body on them.
    #[inline]
    pub fn open(&self) -> Cells<H> {
        let open = self.frame.all.minus(&self.now().bodies);
        match self.far.after(self.ply) {
            Some(far) => open.minus(&far.bodies),
            None => open,
        }
    }

    /// The ways in which a living snake meets no wall or body, and how many there are.
    /// One that has none goes straight on.
    #[inline]
    pub fn ways(&self, seat: usize) -> ([Direction; 3], usize) {
        let (head, heading) = (self.head(seat).cell, self.snake(seat).heading());
        let (mut ways, mut count) = ([heading; 3], 0);
        for turn in Turn::ALL {
            let way = heading.turned(turn);
            ways[count] = way;
            count += usize::from(self.is_safe(head.step(way)));
        }
        if count == 0 {
            ways[0] = heading;
        }
        (ways, count)
    }

    #[inline]
    fn is_safe(&self, cell: Coordinate) -> bool {
        self.now().pit.is_safe(cell)
            && self.far.after(self.ply + 1).is_none_or(|far| !far.bodies.has(self.frame.spot(cell)))
    }

    /// Equal for equal positions, however they were reached.
    #[inline]
    pub fn key(&self) -> u64 {
        let now = self.now();
        now.pit.snakes().fold(now.key, |key, snake| {
            mix(key, u64::from(snake.health().unwrap_or(0)) << 32 | u64::from(snake.length()))
        })
    }

    fn trail(&self, seat: usize, snake: Snake, pit: &Pit) -> Trail<H> {
        let mark = |(cell, age)| Mark::new(&self.frame, seat, cell, pit.tick().wrapping_sub(age));
        let mut marks: Vec<_> = snake.body().zip(0..).map(mark).collect();
        marks.reverse();
        let start = marks.len() - 1;
        marks.resize(marks.len() + LONGEST, marks[start]);
        Trail { marks, start }
    }
}

impl<H: Half> Mark<H> {
    #[inline]
    fn new(frame: &Frame<H>, seat: usize, cell: Coordinate, tick: u32) -> Self {
        let key = mix(cell_word(cell), u64::from(tick) << 32 | (seat as u64 + 1) << 24);
        Self { cell, spot: frame.spot(cell), key }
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
