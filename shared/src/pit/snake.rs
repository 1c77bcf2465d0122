use std::fmt;

use super::{Pit, SnakeState, record::SnakeRecord};
use crate::{Coordinate, Death, Direction};

/// One snake in a [`Pit`].
#[derive(Clone, Copy)]
pub struct Snake<'a> {
    pit: &'a Pit,
    index: usize,
    record: &'a SnakeRecord,
}

impl<'a> Snake<'a> {
    #[inline]
    fn new(pit: &'a Pit, index: usize, record: &'a SnakeRecord) -> Self {
        Self { pit, index, record }
    }

    /// Its number, from 1.
    #[inline]
    pub fn id(self) -> usize {
        self.index + 1
    }

    /// Whether it is still on the board.
    #[inline]
    pub fn is_alive(self) -> bool {
        self.record.is_alive()
    }

    /// Apples eaten. The dead keep theirs.
    #[inline]
    pub fn score(self) -> u32 {
        self.record.score
    }

    /// Where it is going, or was when it died.
    #[inline]
    pub fn heading(self) -> Direction {
        self.record.heading
    }

    /// Growth still owed: the number of ticks for which its tail stays put.
    #[inline]
    pub fn growth(self) -> u32 {
        self.record.growth
    }

    /// Its cells plus the growth owed, which is what a head-on compares. 0 once dead.
    #[inline]
    pub fn length(self) -> u32 {
        self.record.length()
    }

    /// Ticks that it lasts without food, or `None` where hunger is off.
    #[inline]
    pub fn health(self) -> Option<u32> {
        (self.pit.rules.health > 0).then_some(self.record.health)
    }

    /// How it died, if it has.
    #[inline]
    pub fn death(self) -> Option<Death> {
        self.record.death
    }

    /// Its first cell, or `None` once dead.
    #[inline]
    pub fn head(self) -> Option<Coordinate> {
        self.is_alive().then(|| self.pit.coordinate(self.record.head))
    }

    /// Its last cell, or `None` once dead.
    #[inline]
    pub fn tail(self) -> Option<Coordinate> {
        self.is_alive().then(|| self.pit.coordinate(self.record.tail))
    }

    /// Its cells, head first. Empty once dead.
    #[inline]
    pub fn body(self) -> impl ExactSizeIterator<Item = Coordinate> + Clone + use<'a> {
        let mut next = self.pit.coordinate(self.record.head);
        self.links().map(move |link| {
            let cell = next;
            next = cell.step(link);
            cell
        })
    }

    /// Everything about it, as [`Pit::new`] takes it.
    pub fn state(self) -> SnakeState {
        SnakeState {
            body: self.body().collect(),
            heading: self.heading(),
            growth: self.growth(),
            health: self.health(),
            score: self.score(),
            death: self.death(),
        }
    }

    /// For each cell, head first, the direction of the next. The last cell's is meaningless.
    #[inline]
    pub(crate) fn links(self) -> impl ExactSizeIterator<Item = Direction> + Clone + use<'a> {
        let mut grid_index = self.record.head;
        (0..self.record.cells).map(move |_| {
            let link = self.pit.grid[grid_index as usize].tailward();
            grid_index = self.pit.neighbour(grid_index, link);
            link
        })
    }
}

impl fmt::Debug for Snake<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "snake {}: {:?}", self.id(), self.state())
    }
}

impl Pit {
    /// Every snake, the dead too, in the order of their ids.
    #[inline]
    pub fn snakes(&self) -> impl ExactSizeIterator<Item = Snake<'_>> + Clone {
        self.snakes.iter().enumerate().map(|(index, record)| Snake::new(self, index, record))
    }

    /// The snakes that are alive, in the order of their ids.
    #[inline]
    pub fn living(&self) -> impl Iterator<Item = Snake<'_>> + Clone {
        self.snakes().filter(|snake| snake.is_alive())
    }

    /// The snake numbered `id`, counting from 1.
    ///
    /// # Panics
    /// If there is no such snake.
    #[inline]
    #[track_caller]
    pub fn snake(&self, id: usize) -> Snake<'_> {
        match self.snakes.get(id.wrapping_sub(1)) {
            Some(record) => Snake::new(self, id - 1, record),
            None => panic!("no snake {id}: they are numbered 1 to {}", self.snakes.len()),
        }
    }
}

/// Grids are not compared: a tail's cell still links to where the tail was, which is not part of
/// the position.
impl PartialEq for Pit {
    fn eq(&self, other: &Self) -> bool {
        (self.rules, self.tick, &self.apples) == (other.rules, other.tick, &other.apples)
            && self.snakes().map(Snake::state).eq(other.snakes().map(Snake::state))
    }
}

impl Eq for Pit {}
