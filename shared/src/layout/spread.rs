//! Evenly spaced starts on one checkerboard colour, each with an apple of its own.

use rand::{Rng, seq::SliceRandom};

use crate::{Coordinate, Direction, MAX_SNAKES, Pit, Turn, coordinate::all_cells};

/// Starts are this far apart wherever the board allows, so that no first move can be a head-on.
const MIN_SPACING: u32 = 4;
/// More snakes than this leave too much of the board empty when they stand in a ring.
const MAX_RING_SNAKES: usize = 12;
const MAX_FIRST_APPLE_DISTANCE: i32 = 5;
/// Four starts that fit even the smallest board.
const SMALLEST_STARTS: [[i32; 2]; 4] = [[1, 1], [3, 3], [3, 1], [1, 3]];

pub(super) fn capacity(size: Coordinate) -> usize {
    lattice(size).take(MAX_SNAKES).count().max(SMALLEST_STARTS.len())
}

/// The most even arrangement that keeps starts `MIN_SPACING` apart.
pub(super) fn heads(size: Coordinate, snakes: usize) -> Vec<Coordinate> {
    let is_spaced = |heads: &Vec<Coordinate>| spacing(heads) >= MIN_SPACING;
    // Four snakes are placed in rows and not in a ring: a rectangle's four corners are equivalent,
    // and its four sides are not.
    let rings =
        [4, 6].into_iter().filter(|_| snakes != 1 && snakes != 4 && snakes <= MAX_RING_SNAKES);
    let mut rings = rings.map(|margin| on_one_colour(size, snakes, ring(size, snakes, margin)));
    let in_rows = || {
        let counts = (1..=snakes).rev();
        let layouts = counts.map(|count| on_one_colour(size, snakes, rows(size, snakes, count)));
        layouts.max_by_key(|heads| spacing(heads).min(2 * wall_spacing(size, heads)))
    };
    rings
        .find(is_spaced)
        .or_else(|| in_rows().filter(is_spaced))
        .unwrap_or_else(|| packed(size, snakes))
}

/// Gives every snake an apple at the same offset from its own head and heading, nearer to it than
/// to any rival.
pub(super) fn first_apples(pit: &mut Pit, starts: &[(Coordinate, Direction)], rng: &mut impl Rng) {
    for distance in (1..=MAX_FIRST_APPLE_DISTANCE).rev() {
        let mut sideways: Vec<i32> = (-distance..=distance).collect();
        sideways.shuffle(rng);
        for right in sideways {
            let ahead = distance - right.abs();
            let apples = starts.iter().map(|&(head, heading)| {
                let (forward, side) = (heading.offset(), heading.turned(Turn::Right).offset());
                let x = head.x + ahead * forward.0 + right * side.0;
                Coordinate::new(x, head.y + ahead * forward.1 + right * side.1)
            });
            // Where there is room, each snake is three moves nearer its apple than any rival, so
            // the opening is not a race.
            let reach = (distance + if distance > 1 { 2 } else { 0 }) as u32;
            let is_own = |apple: Coordinate| {
                let near = starts.iter().filter(|(head, _)| head.distance(apple) <= reach);
                pit.is_empty(apple) && near.count() == 1
            };
            if apples.clone().all(is_own) {
                apples.for_each(|apple| _ = pit.place_apple(apple));
                return;
            }
        }
    }
    // On the smallest boards no offset suits every snake, but each has a cell of its own beside a
    // wall.
    for &(head, _) in starts {
        let is_own = |apple: &Coordinate| {
            starts.iter().filter(|(rival, _)| rival.distance(*apple) <= 1).count() == 1
        };
        let mut own =
            Direction::ALL.into_iter().map(|direction| head.step(direction)).filter(is_own);
        own.any(|apple| pit.place_apple(apple));
    }
}

/// Points at equal steps round a rectangle, clockwise from the middle of its west side.
fn ring(size: Coordinate, snakes: usize, margin: i32) -> impl Fn(usize) -> Coordinate {
    let (west, north) = (((size.x - 1) / margin).max(1), ((size.y - 1) / margin).max(1));
    let (across, down) = (size.x - 1 - 2 * west, size.y - 1 - 2 * north);
    let lap = 2 * (across + down);
    move |index| {
        let along = (lap - (down + 1) / 2 + lap * index as i32 / snakes as i32) % lap;
        let (x, y) = match along {
            _ if along < across => (along, 0),
            _ if along < across + down => (across, along - across),
            _ if along < 2 * across + down => (2 * across + down - along, down),
            _ => (0, lap - along),
        };
        Coordinate::new(west + x, north + y)
    }
}

/// Points in `count` rows that differ in length by at most one, in reading order.
fn rows(size: Coordinate, snakes: usize, count: usize) -> impl Fn(usize) -> Coordinate {
    let middle =
        |part: usize, parts: usize, side: i32| (2 * part as i32 + 1) * side / (2 * parts as i32);
    move |index| {
        let first_of = |row: usize| (row * snakes + count / 2) / count;
        let row = (0..count).rfind(|&row| first_of(row) <= index).unwrap_or(0);
        let x = middle(index - first_of(row), first_of(row + 1) - first_of(row), size.x);
        Coordinate::new(x, middle(row, count, size.y))
    }
}

/// Moves points off the walls and onto the first point's checkerboard colour. With an even number
/// of snakes, the second half are the first half rotated about the centre, as nearly as the colour
/// allows.
fn on_one_colour(
    size: Coordinate,
    snakes: usize,
    point: impl Fn(usize) -> Coordinate,
) -> Vec<Coordinate> {
    let mut heads: Vec<Coordinate> = Vec::with_capacity(snakes);
    for index in 0..snakes {
        let wanted = match index.checked_sub(snakes / 2).filter(|_| snakes.is_multiple_of(2)) {
            Some(opposite) => {
                Coordinate::new(size.x - 1 - heads[opposite].x, size.y - 1 - heads[opposite].y)
            }
            None => point(index),
        };
        let mut head =
            Coordinate::new(wanted.x.clamp(1, size.x - 2), wanted.y.clamp(1, size.y - 2));
        if heads.first().is_some_and(|first| first.distance(head) % 2 == 1) {
            head.x += if 2 * head.x < size.x - 1 { 1 } else { -1 };
        }
        heads.push(head);
    }
    heads
}

/// Evenly picked points of the lattice, for a crowded board.
fn packed(size: Coordinate, snakes: usize) -> Vec<Coordinate> {
    let spots: Vec<_> = lattice(size).collect();
    if spots.len() < snakes {
        return SMALLEST_STARTS.into_iter().take(snakes).map(Coordinate::from).collect();
    }
    (0..snakes).map(|index| spots[index * (spots.len() - 1) / (snakes - 1).max(1)]).collect()
}

/// The densest pattern that keeps starts `MIN_SPACING` apart.
fn lattice(size: Coordinate) -> impl Iterator<Item = Coordinate> {
    let half = Coordinate::new((size.x - 1) / 2, (size.y - 1) / 2);
    let staggered = all_cells(half).filter(|cell| (cell.x + cell.y) % 2 == 0);
    staggered.map(|cell| Coordinate::new(2 * cell.x + 1, 2 * cell.y + 1))
}

/// The distance between the two nearest heads.
fn spacing(heads: &[Coordinate]) -> u32 {
    let to_earlier =
        |index: usize| heads[..index].iter().map(move |head| head.distance(heads[index]));
    (1..heads.len()).flat_map(to_earlier).min().unwrap_or(u32::MAX)
}

/// The distance from the nearest head to a wall.
fn wall_spacing(size: Coordinate, heads: &[Coordinate]) -> u32 {
    let to_wall =
        |head: &Coordinate| (head.x + 1).min(head.y + 1).min(size.x - head.x).min(size.y - head.y);
    heads.iter().map(to_wall).min().unwrap_or(0) as u32
}
