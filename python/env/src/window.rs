//! A square of cells round a snake's head, turned so that the snake faces up.

use snake_shared::{Coordinate, Direction, Pit, content};
use wide::{i16x8, u8x16};

use crate::occupied::{Group, Occupied};

/// The name of each value that a window's cell can have, from 0.
pub const WINDOW_CELLS: [&str; 7] =
    ["empty", "apple", "wall", "own_body", "rival_body", "rival_head", "mark"];

const RIVAL_HEAD: u8 = 5;
const MARK: u8 = 6;

/// The cells that one vector register holds.
const LANES: usize = 16;
/// The default size, for which the compiler is made to unroll the loops.
const USUAL_SIZE: usize = 11;

#[derive(Clone, Copy)]
struct Window {
    centre: Coordinate,
    heading: Direction,
    size: usize,
}

/// A dead snake's window is all zeros.
pub(crate) fn write(pit: &Pit, occupied: &Occupied, id: usize, size: usize, out: &mut [u8]) {
    let snake = pit.snake(id);
    let Some(centre) = snake.head() else { return out.fill(0) };
    let heading = snake.heading();
    match size {
        USUAL_SIZE => Window { centre, heading, size: USUAL_SIZE }.write(pit, occupied, id, out),
        _ => Window { centre, heading, size }.write(pit, occupied, id, out),
    }
}

/// Moves a written window's mark to the nearest apple that the snake is nearer to than any rival is.
/// If there is none, it takes the one for which the snake is least behind.
pub(crate) fn mark_race(pit: &Pit, id: usize, size: usize, out: &mut [u8]) {
    let snake = pit.snake(id);
    let Some(centre) = snake.head() else { return };
    let window = Window { centre, heading: snake.heading(), size };
    let sort_key = |apple: &&Coordinate| {
        let rivals = pit.snakes().filter(|rival| rival.id() != id).filter_map(|rival| rival.head());
        let theirs = rivals.map(|head| head.distance(**apple)).min().unwrap_or(u32::MAX);
        let own = centre.distance(**apple);
        ((own + 1).saturating_sub(theirs), own)
    };
    let Some(&apple) = pit.apples().iter().min_by_key(sort_key) else { return };
    for cell in out.iter_mut() {
        *cell = if *cell == MARK { content::EMPTY } else { *cell };
    }
    let cell = &mut out[window.index_of(window.nearest_to(apple))];
    if matches!(*cell, content::EMPTY | content::APPLE) {
        *cell = MARK;
    }
}

impl Window {
    #[inline(always)]
    fn write(self, pit: &Pit, occupied: &Occupied, id: usize, out: &mut [u8]) {
        let out = &mut out[..self.size * self.size];
        let is_small = self.size <= LANES;
        if let Some(groups) = occupied.groups().filter(|_| is_small) {
            self.draw_walls(pit, out);
            self.draw_cells(groups, id, out);
        } else {
            if !is_small || self.copy_rows(pit, id, out).is_none() {
                self.copy_cells(pit, id, out);
            }
            for rival in pit.snakes().filter(|snake| snake.id() != id) {
                if let Some(head) = rival.head().filter(|&head| self.nearest_to(head) == head) {
                    out[self.index_of(head)] = RIVAL_HEAD;
                }
            }
        }
        // An apple that is inside the window is its own nearest cell, which is not empty.
        if let Some(apple) = self.nearest_apple(pit) {
            let cell = &mut out[self.index_of(self.nearest_to(apple))];
            *cell = if *cell == content::EMPTY { MARK } else { *cell };
        }
    }

    /// Of several that are equally near, the first.
    #[inline(always)]
    fn nearest_apple(self, pit: &Pit) -> Option<Coordinate> {
        let Coordinate { x, y } = self.centre;
        // The distance is above the index in one number, so that finding the least needs no branch.
        let sort_key = |(apple, index): (&Coordinate, u32)| {
            (((apple.x - x).abs() + (apple.y - y).abs()) as u32) << 16 | index
        };
        let least = pit.apples().iter().zip(0..).map(sort_key).fold(u32::MAX, u32::min);
        pit.apples().get(least as u16 as usize).copied()
    }

    /// The plain way, a cell at a time.
    #[inline(never)]
    fn copy_cells(self, pit: &Pit, id: usize, out: &mut [u8]) {
        let radius = self.radius();
        for y in self.centre.y - radius..=self.centre.y + radius {
            for x in self.centre.x - radius..=self.centre.x + radius {
                let cell = Coordinate::new(x, y);
                out[self.index_of(cell)] = pit.content(cell, id);
            }
        }
    }

    /// The fast way for an almost empty pit begins with a window that has only walls.
    #[inline(always)]
    fn draw_walls(self, pit: &Pit, out: &mut [u8]) {
        let Coordinate { x, y } = self.centre;
        let to_walls = [y, pit.size().x - 1 - x, pit.size().y - 1 - y, x];
        let to_wall = |quarter_turns: usize| to_walls[(self.heading as usize + quarter_turns) % 4];
        let radius = self.radius();
        let on_board = lanes_from(radius - to_wall(3)) & !lanes_from(radius + to_wall(1) + 1);
        let wall = u8x16::splat(content::WALL);
        let row = wall & !on_board;
        for cells in out.chunks_exact_mut(self.size) {
            cells.copy_from_slice(&row.as_array()[..self.size]);
        }
        let ahead = 0..radius - to_wall(0);
        let behind = radius + to_wall(2) + 1..self.size as i32;
        for rows in [ahead, behind] {
            if !rows.is_empty() {
                out[rows.start as usize * self.size..rows.end as usize * self.size]
                    .fill(content::WALL);
            }
        }
    }

    /// It has no branch that depends on a cell: one outside the window is drawn on the centre, which
    /// is put right afterwards.
    #[inline(always)]
    fn draw_cells(self, groups: impl Iterator<Item = Group>, id: usize, out: &mut [u8]) {
        let all = |value: i32| i16x8::splat(value as i16);
        let (east, south) = self.strides();
        let centre = out.len() / 2;
        for Group { x, y, owner } in groups {
            let x = x - all(self.centre.x);
            let y = y - all(self.centre.y);
            let is_inside = x.abs().max(y.abs()).simd_lt(all(self.radius() + 1));
            let indices = all(centre as i32) + ((x * all(east) + y * all(south)) & is_inside);
            let rival = owner
                .simd_lt(all(0))
                .select(all(RIVAL_HEAD.into()), all(content::RIVAL_BODY.into()));
            let snake = owner.simd_eq(all(id as i32)).select(all(content::OWN_BODY.into()), rival);
            let contents = owner.simd_eq(all(0)).select(all(content::APPLE.into()), snake);
            for (index, content) in indices.to_array().into_iter().zip(contents.to_array()) {
                out[index as u16 as usize] = content as u8;
            }
        }
        out[centre] = content::OWN_BODY;
    }

    /// The fast way for any other pit, a row at a time. It gives up on a board so narrow that a register's worth of
    /// cells would reach past the grid.
    #[inline(always)]
    fn copy_rows(self, pit: &Pit, id: usize, out: &mut [u8]) -> Option<()> {
        let size = self.size;
        let board = pit.size();
        let west = self.centre.x - self.radius();
        let north = self.centre.y - self.radius();
        let wall = u8x16::splat(content::WALL);
        let on_board = lanes_from(-west) & !lanes_from(board.x - west);
        let mut rows = [wall; LANES];
        for y in north.max(0)..(north + size as i32).min(board.y) {
            let row = u8x16::new(pit.contents(Coordinate::new(west, y), id)?);
            rows[(y - north) as usize] = (row & on_board) | (wall & !on_board);
        }
        // Facing west is facing east, turned by half a circle. So it is for south and north.
        if matches!(self.heading, Direction::East | Direction::West) {
            rows = transposed(rows);
            rows[..size].reverse();
        }
        let is_half_turned = matches!(self.heading, Direction::South | Direction::West);
        for (index, cells) in out.chunks_exact_mut(size).enumerate() {
            if is_half_turned {
                let reversed = u128::from_le_bytes(rows[size - 1 - index].to_array()).to_be_bytes();
                cells.copy_from_slice(&reversed[LANES - size..]);
            } else {
                cells.copy_from_slice(&rows[index].as_array()[..size]);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn radius(self) -> i32 {
        self.size as i32 / 2
    }

    /// The cell of the window that is nearest to `cell`.
    #[inline(always)]
    fn nearest_to(self, cell: Coordinate) -> Coordinate {
        let limit =
            |value: i32, middle: i32| value.max(middle - self.radius()).min(middle + self.radius());
        Coordinate::new(limit(cell.x, self.centre.x), limit(cell.y, self.centre.y))
    }

    /// What a move east and a move south add to an index into the window.
    #[inline(always)]
    fn strides(self) -> (i32, i32) {
        let row = self.size as i32;
        let (east, south) = if self.heading as u8 & 1 == 0 { (1, row) } else { (-row, 1) };
        if self.heading as u8 & 2 == 0 { (east, south) } else { (-east, -south) }
    }

    /// Where a cell that is inside the window is written.
    #[inline(always)]
    fn index_of(self, cell: Coordinate) -> usize {
        let row = self.size as i32;
        let (east, south) = self.strides();
        let offset = (cell.x - self.centre.x) * east + (cell.y - self.centre.y) * south;
        (row * row / 2 + offset) as usize
    }
}

/// A mask of the lanes from number `first` on.
#[inline(always)]
fn lanes_from(first: i32) -> u8x16 {
    const RAMP: [[u8; LANES]; 2] = [[0; LANES], [u8::MAX; LANES]];
    let start = LANES - first.clamp(0, LANES as i32) as usize;
    let mut mask = [0; LANES];
    mask.copy_from_slice(&RAMP.as_flattened()[start..start + LANES]);
    u8x16::new(mask)
}

/// Interleaving the two halves of the rows, four times over, swaps rows with columns.
#[inline(always)]
fn transposed(rows: [u8x16; LANES]) -> [u8x16; LANES] {
    interleaved(interleaved(interleaved(interleaved(rows))))
}

#[inline(always)]
fn interleaved(rows: [u8x16; LANES]) -> [u8x16; LANES] {
    let mut mixed = rows;
    for index in 0..LANES / 2 {
        mixed[2 * index] = u8x16::unpack_low(rows[index], rows[index + LANES / 2]);
        mixed[2 * index + 1] = u8x16::unpack_high(rows[index], rows[index + LANES / 2]);
    }
    mixed
}

#[cfg(test)]
mod tests {
    use snake_bot::Strategy;
    use snake_client::in_process::InProcessPlayer;
    use snake_shared::{Game, Rules, Seed};

    use super::*;

    #[test]
    fn the_fast_ways_give_the_same_window_as_the_plain_one() {
        let mut compared = 0;
        for (seed, (width, height)) in (0..).zip([(5, 5), (6, 17), (11, 11), (23, 7), (20, 20)]) {
            let mut rules = Rules::SNAKES;
            (rules.width, rules.height, rules.max_ticks) = (width, height, 60);
            let mut game = Game::new(rules, 2, Seed(seed)).unwrap();
            let mut bots = [1, 2]
                .map(|id| InProcessPlayer::in_pit(Strategy::Greedy.player(), game.pit(), id, 0));
            while !game.pit().is_over() {
                let pit = game.pit();
                for snake in pit.living() {
                    for size in (3..LANES).step_by(2) {
                        let centre = snake.head().unwrap();
                        let window = Window { centre, heading: snake.heading(), size };
                        let mut by_rows = vec![9; size * size];
                        let mut by_cells = by_rows.clone();
                        window.copy_cells(pit, snake.id(), &mut by_cells);
                        let mut occupied = Occupied::default();
                        // Until it has read a pit, it sends a window the other ways.
                        let mut copied = by_rows.clone();
                        write(pit, &occupied, snake.id(), size, &mut copied);
                        occupied.read(pit);
                        let mut drawn = by_rows.clone();
                        write(pit, &occupied, snake.id(), size, &mut drawn);
                        assert_eq!(drawn, copied, "size {size}, {snake:?}\n{pit}");
                        if window.copy_rows(pit, snake.id(), &mut by_rows).is_some() {
                            assert_eq!(by_rows, by_cells, "size {size}, {snake:?}\n{pit}");
                            compared += 1;
                        }
                    }
                }
                let directions = bots.each_mut().map(|bot| bot.direction(pit, None));
                game.step(&directions);
            }
        }
        assert!(compared > 1_000, "only {compared} windows took the fast way");
    }
}
