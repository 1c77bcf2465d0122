//! Where snakes start and apples fall.

mod battlesnake;
mod spread;

use rand::Rng;

use crate::{Coordinate, Direction, Layout, MAX_SNAKES, Pit, Rules};

/// How many snakes the board seats.
pub(crate) fn capacity(rules: &Rules) -> usize {
    let size = Coordinate::new(rules.width as i32, rules.height as i32);
    let fit = match rules.layout {
        Layout::Spread => spread::capacity(size),
        Layout::Battlesnake => battlesnake::capacity(size),
    };
    fit.min(MAX_SNAKES)
}

/// Tick 0, for rules that have been checked for this many snakes.
pub(crate) fn opening(rules: Rules, snakes: usize, random: &mut impl Rng) -> Pit {
    let size = Coordinate::new(rules.width as i32, rules.height as i32);
    let heads = match rules.layout {
        Layout::Spread => spread::heads(size, snakes),
        Layout::Battlesnake => battlesnake::heads(size, snakes, random),
    };
    let starts: Vec<_> = heads.iter().map(|&head| (head, open_way(size, head, &heads))).collect();
    let mut pit =
        Pit::opening(rules, &starts, &[]).expect("layouts give distinct cells on the board");
    match rules.layout {
        _ if rules.apples == 0 => {}
        Layout::Spread => spread::first_apples(&mut pit, &starts, random),
        Layout::Battlesnake => battlesnake::first_apples(&mut pit, &heads, random),
    }
    pit
}

/// Whether a new apple may fall on `cell`.
pub(crate) fn takes_apple(pit: &Pit, cell: Coordinate) -> bool {
    pit.is_empty(cell) && !(pit.rules().layout == Layout::Battlesnake && is_by_a_head(pit, cell))
}

/// Every cell of a board, row by row.
pub(crate) fn cells(size: Coordinate) -> impl Iterator<Item = Coordinate> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| Coordinate::new(x, y)))
}

fn is_by_a_head(pit: &Pit, cell: Coordinate) -> bool {
    Direction::ALL
        .into_iter()
        .map(|direction| cell.step(direction))
        .any(|beside| pit.snake_at(beside).is_some_and(|id| pit.snake(id).head() == Some(beside)))
}

/// The heading with the longest run before a wall, or before meeting a rival half way.
/// Ties go clockwise round the centre, so that symmetric starts get symmetric headings.
fn open_way(size: Coordinate, head: Coordinate, heads: &[Coordinate]) -> Direction {
    let merit = |direction: &Direction| {
        let (dx, dy) = direction.offset();
        let wall = [head.y, size.x - 1 - head.x, size.y - 1 - head.y, head.x][*direction as usize];
        let ahead = heads.iter().filter_map(|rival| {
            let (x, y) = (rival.x - head.x, rival.y - head.y);
            ((x.signum(), y.signum()) == (dx, dy)).then_some((x + y).abs() / 2)
        });
        let clockwise = (2 * head.x + 1 - size.x) * dy - (2 * head.y + 1 - size.y) * dx;
        (ahead.fold(wall, i32::min), clockwise, wall)
    };
    Direction::ALL.into_iter().max_by_key(merit).unwrap_or(Direction::North)
}
