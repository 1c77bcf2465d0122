//! The board as a one-way grid, in which each cell has at most two exits.
//!
//! The cells form blocks of 2×2. From a cell, a snake either goes on anticlockwise round its block,
//! or crosses into the next block. A *junction* is a point where four blocks meet, and the whole
//! edge of the board counts as one junction. So each cell touches one block and one junction, and
//! a move changes one of the two, unless it runs along a wall with no other exit. Blocks and junctions are both called *vertices*.

use snake_client::{Coordinate, Direction};

pub type CellIndex = usize;

/// The vertex that stands for the edge of the board.
const EDGE: u32 = 0;

pub struct OneWayGrid {
    pub size: Coordinate,
    pub cells: Vec<Cell>,
    pub vertices: usize,
}

#[derive(Clone, Copy)]
pub struct Cell {
    /// Round the block, and then across to the next. Beside a wall, both are the first.
    pub exits: [Exit; 2],
    /// The cells whose exits lead here, each with the index of that exit.
    pub entries: [(u32, u8); 2],
    /// Its block and its junction.
    pub vertices: [u32; 2],
    /// The other cell that has the same two exits. Beside a wall, it is the cell itself.
    pub partner: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Exit {
    pub to: u32,
    /// The vertex that `to` touches, and the cell before it does not unless that has one exit.
    pub vertex: u32,
}

impl OneWayGrid {
    /// `None` unless both sides are even.
    pub fn new(size: Coordinate) -> Option<Self> {
        if size.x % 2 != 0 || size.y % 2 != 0 {
            return None;
        }
        let (columns, blocks) = (size.x / 2, size.x * size.y / 4);
        let contains = |at: Coordinate| (0..size.x).contains(&at.x) && (0..size.y).contains(&at.y);
        let index = |at: Coordinate| (at.y * size.x + at.x) as u32;
        let block = |at: Coordinate| (1 + at.y / 2 * columns + at.x / 2) as u32;
        let junction = |at: Coordinate| {
            let is_on_edge = at.x == 0 || at.y == 0 || at.x == size.x - 1 || at.y == size.y - 1;
            let corner = Coordinate::new(at.x + 1, at.y + 1);
            if is_on_edge { EDGE } else { blocks as u32 + block(corner) }
        };
        let cell = |at: Coordinate| {
            let [round, across] = exit_directions(at);
            let stay = Exit { to: index(at.step(round)), vertex: junction(at.step(round)) };
            let (cross, partner) = match at.step(across) {
                next if contains(next) => {
                    (Exit { to: index(next), vertex: block(next) }, index(next.step(round)))
                }
                _ => (stay, index(at)),
            };
            let vertices = [block(at), junction(at)];
            Cell { exits: [stay, cross], entries: [(0, 0); 2], vertices, partner }
        };
        let all = (0..size.y).flat_map(|y| (0..size.x).map(move |x| Coordinate::new(x, y)));
        let mut cells: Vec<_> = all.map(cell).collect();
        for exit in 0..2 {
            for from in 0..cells.len() {
                let to = cells[from].exits[exit].to as usize;
                cells[to].entries[exit] = (from as u32, exit as u8);
            }
        }
        Some(Self { size, cells, vertices: 1 + 2 * blocks as usize })
    }

    pub fn index(&self, cell: Coordinate) -> CellIndex {
        (cell.y * self.size.x + cell.x) as usize
    }

    pub fn coordinate(&self, index: CellIndex) -> Coordinate {
        Coordinate::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// Whether the cell is beside a wall that leaves it only one exit.
    #[inline]
    pub fn has_one_exit(&self, cell: CellIndex) -> bool {
        self.cells[cell].partner as usize == cell
    }
}

/// Round the cell's block, and across to the next block.
pub fn exit_directions(cell: Coordinate) -> [Direction; 2] {
    match (cell.x % 2, cell.y % 2) {
        (0, 0) => [Direction::South, Direction::West],
        (0, _) => [Direction::East, Direction::South],
        (_, 0) => [Direction::West, Direction::North],
        _ => [Direction::North, Direction::East],
    }
}
