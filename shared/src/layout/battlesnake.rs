//! The starts and first apples of Battlesnake's standard map.
//!
//! Battlesnake's y grows north. The patterns are worked out that way, then flipped, which matters
//! on boards with an even side.

use rand::{
    Rng, RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use super::apples::takes_apple;
use crate::{Coordinate, Direction, Pit, coordinate::all_cells};

const MAX_STARTS: usize = 16;
const FIXED_STARTS: usize = 8;
const SMALL_SIDE: i32 = 7;
const MEDIUM_SIDE: i32 = 11;

pub(super) fn capacity(size: Coordinate) -> usize {
    match square_side(size) {
        Some(..SMALL_SIDE) => FIXED_STARTS,
        _ => scattered(size).take(MAX_STARTS).count(),
    }
}

pub(super) fn heads(size: Coordinate, snakes: usize, rng: &mut impl Rng) -> Vec<Coordinate> {
    let spots = match square_side(size) {
        Some(side @ SMALL_SIDE..) if snakes <= FIXED_STARTS => corners_and_sides(side, rng),
        Some(side @ MEDIUM_SIDE..) => quadrants(side, rng),
        _ => shuffled(scattered(size), rng),
    };
    spots.into_iter().take(snakes).map(|spot| flipped(size, spot)).collect()
}

pub(super) fn first_apples(pit: &mut Pit, starts: &[(Coordinate, Direction)], rng: &mut impl Rng) {
    let size = pit.size();
    let Some(side @ SMALL_SIDE..) = square_side(size) else {
        let open = shuffled(all_cells(size).filter(|&cell| takes_apple(pit, cell)), rng);
        open.into_iter().take(starts.len()).for_each(|cell| _ = pit.place_apple(cell));
        return;
    };
    let centre = flipped(size, centre(size));
    pit.place_apple(centre);
    if starts.len() > 4 && side < MEDIUM_SIDE {
        return;
    }
    let on_edge = |position: i32| position == 0 || position == side - 1;
    for (head, _) in starts {
        let outward = ((head.x - centre.x).signum(), (head.y - centre.y).signum());
        let choices: Vec<_> = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
            .into_iter()
            .filter(|&(dx, dy)| dx == outward.0 || dy == outward.1)
            .map(|(dx, dy)| Coordinate::new(head.x + dx, head.y + dy))
            .filter(|&cell| pit.is_empty(cell) && !(on_edge(cell.x) && on_edge(cell.y)))
            .collect();
        if let Some(&cell) = choices.choose(rng) {
            pit.place_apple(cell);
        }
    }
}

fn corners_and_sides(side: i32, rng: &mut impl Rng) -> Vec<Coordinate> {
    let (near, middle, far) = (1, (side - 1) / 2, side - 2);
    let mut groups = [
        [[near, near], [near, far], [far, near], [far, far]],
        [[near, middle], [middle, near], [middle, far], [far, middle]],
    ];
    groups.iter_mut().for_each(|group| group.shuffle(rng));
    groups.shuffle(rng);
    groups.into_iter().flatten().map(Coordinate::from).collect()
}

/// Four starts in each quarter of the board, taken from each quarter in turn.
fn quadrants(side: i32, rng: &mut impl Rng) -> Vec<Coordinate> {
    let (near, far) = (side / 2 / 3, side / 2 - side / 2 / 3);
    let mirrored =
        |position: i32, mirror: bool| if mirror { side - 1 - position } else { position };
    let mut quarters = [(false, false), (true, false), (false, true), (true, true)].map(|mirror| {
        let spots = [(near, near), (far, near), (near, far), (far, far)].into_iter();
        let place = |(x, y)| Coordinate::new(mirrored(x, mirror.0), mirrored(y, mirror.1));
        shuffled(spots.map(place), rng)
    });
    quarters.rotate_left(rng.random_range(0..4u32) as usize);
    (0..MAX_STARTS).map(|index| quarters[index % 4][index / 4]).collect()
}

fn scattered(size: Coordinate) -> impl Iterator<Item = Coordinate> {
    all_cells(size).filter(move |&cell| (cell.x + cell.y) % 2 == 0 && cell != centre(size))
}

fn shuffled(cells: impl Iterator<Item = Coordinate>, rng: &mut impl Rng) -> Vec<Coordinate> {
    let mut cells: Vec<_> = cells.collect();
    cells.shuffle(rng);
    cells
}

fn square_side(size: Coordinate) -> Option<i32> {
    (size.x == size.y).then_some(size.x)
}

fn centre(size: Coordinate) -> Coordinate {
    Coordinate::new((size.x - 1) / 2, (size.y - 1) / 2)
}

fn flipped(size: Coordinate, cell: Coordinate) -> Coordinate {
    Coordinate::new(cell.x, size.y - 1 - cell.y)
}
