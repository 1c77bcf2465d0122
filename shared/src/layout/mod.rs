//! Where snakes start and apples fall.

mod apples;
mod battlesnake;
mod spread;

use rand::Rng;

pub(crate) use self::apples::takes_apple;
use crate::{Coordinate, Direction, Layout, MAX_SNAKES, Pit, Rules, RulesError};

impl Rules {
    /// Checks that every setting is in its range and that the board seats `snakes` snakes.
    pub fn check(&self, snakes: usize) -> Result<(), RulesError> {
        self.check_ranges()?;
        if !(1..=MAX_SNAKES).contains(&snakes) {
            return Err(RulesError(format!("a pit holds 1 to {MAX_SNAKES} snakes, not {snakes}")));
        }
        let fit = capacity(self);
        if snakes > fit {
            return Err(RulesError(format!(
                "{snakes} snakes are too many for this {}×{} board, where {fit} fit: \
                 seat fewer, or change width, height or layout",
                self.width, self.height
            )));
        }
        Ok(())
    }
}

/// How many snakes the board seats.
fn capacity(rules: &Rules) -> usize {
    let size = Coordinate::new(rules.width as i32, rules.height as i32);
    let fit = match rules.layout {
        Layout::Spread => spread::capacity(size),
        Layout::Battlesnake => battlesnake::capacity(size),
    };
    fit.min(MAX_SNAKES)
}

/// A snake's first cell and direction.
pub(crate) type Start = (Coordinate, Direction);

/// Tick 0 with no apples, for rules that have been checked for this many snakes. The `spread`
/// layout takes nothing from `rng`.
pub(crate) fn place_snakes(rules: Rules, snakes: usize, rng: &mut impl Rng) -> (Pit, Vec<Start>) {
    let size = Coordinate::new(rules.width as i32, rules.height as i32);
    let heads = match rules.layout {
        Layout::Spread => spread::heads(size, snakes),
        Layout::Battlesnake => battlesnake::heads(size, snakes, rng),
    };
    let starts: Vec<_> =
        heads.iter().map(|&head| (head, most_open_direction(size, head, &heads))).collect();
    let pit = Pit::opening(rules, &starts, &[]).expect("layouts give distinct cells on the board");
    (pit, starts)
}

/// Places the apples that belong to the starts.
pub(crate) fn first_apples(pit: &mut Pit, starts: &[Start], rng: &mut impl Rng) {
    match pit.rules().layout {
        _ if pit.rules().apples == 0 => {}
        Layout::Spread => spread::first_apples(pit, starts, rng),
        Layout::Battlesnake => battlesnake::first_apples(pit, starts, rng),
    }
}

/// The direction with the longest run before a wall, or before meeting a rival half way. Ties go
/// clockwise round the centre, so that symmetric starts get symmetric headings.
fn most_open_direction(size: Coordinate, head: Coordinate, heads: &[Coordinate]) -> Direction {
    let sort_key = |direction: &Direction| {
        let (dx, dy) = direction.offset();
        let wall = [head.y, size.x - 1 - head.x, size.y - 1 - head.y, head.x][*direction as usize];
        let ahead = heads.iter().filter_map(|rival| {
            let (x, y) = (rival.x - head.x, rival.y - head.y);
            ((x.signum(), y.signum()) == (dx, dy)).then_some((x + y).abs() / 2)
        });
        let clockwise = (2 * head.x + 1 - size.x) * dy - (2 * head.y + 1 - size.y) * dx;
        (ahead.fold(wall, i32::min), clockwise, wall)
    };
    Direction::ALL.into_iter().max_by_key(sort_key).unwrap_or(Direction::North)
}
