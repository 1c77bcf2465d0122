use std::fmt;

use super::{Pit, SnakeState};
use crate::{Coordinate, Death, Direction};

/// What a pit keeps of a snake beside its cells in the grid.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub head: u32,
    pub tail: u32,
    /// 0 once dead.
    pub cells: u32,
    pub growth: u32,
    /// Stays 0 where hunger is off.
    pub health: u32,
    pub score: u32,
    pub heading: Direction,
    pub death: Option<Death>,
}

impl Record {
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.cells > 0
    }

    #[inline]
    pub fn length(&self) -> u32 {
        self.cells.saturating_add(self.growth)
    }
}

/// One snake in a [`Pit`].
#[derive(Clone, Copy)]
pub struct Snake<'a> {
    pit: &'a Pit,
    index: usize,
    record: &'a Record,
}

impl<'a> Snake<'a> {
    #[inline]
    pub(super) fn new(pit: &'a Pit, index: usize, record: &'a Record) -> Self {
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

    /// For each cell, head first, the way to the next. The last leads nowhere.
    #[inline]
    pub(crate) fn links(self) -> impl ExactSizeIterator<Item = Direction> + Clone + use<'a> {
        let mut place = self.record.head;
        (0..self.record.cells).map(move |_| {
            let link = self.pit.grid[place as usize].tailward();
            place = self.pit.beside(place, link);
            link
        })
    }
}

impl fmt::Debug for Snake<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "snake {}: {:?}", self.id(), self.state())
    }
}
