//! Snakes that each circle a square ring of their own for ever, with no apples.

use snake_shared::{Coordinate, Direction, Pit, Rules, SnakeState};

pub struct Rings {
    pub pit: Pit,
    /// The directions for each tick of one lap.
    pub lap: Vec<Vec<Direction>>,
}

impl Rings {
    /// Four snakes of length 7 on 3×3 rings, on Battlesnake's board and with its hunger.
    pub fn classic() -> Self {
        Self::on(Rules::BATTLESNAKE, 4, 7)
    }

    /// `snakes` snakes that each wind through a square block of their own, `side` cells across.
    /// This packs long snakes more tightly than rings do.
    pub fn winding(snakes: usize, side: usize, length: usize) -> Self {
        let mut rules = Rules::default();
        rules.width = (across(snakes) * side) as u32;
        rules.height = rules.width;
        rules.max_ticks = 1_000_000;
        let mut cell = Coordinate::default();
        let directions = (0..side * side).map(|_| {
            let direction = winding_direction(cell, side as i32);
            cell = cell.step(direction);
            direction
        });
        Self::along(rules, snakes, length, side, directions.collect())
    }

    fn on(mut rules: Rules, snakes: usize, length: usize) -> Self {
        rules.apples = 0;
        rules.apple_chance = 0;
        let sides = [Direction::East, Direction::South, Direction::West, Direction::North];
        let directions =
            sides.into_iter().flat_map(|direction| std::iter::repeat_n(direction, edge(length)));
        Self::along(rules, snakes, length, edge(length) + 2, directions.collect())
    }

    /// Lays snakes `pitch` cells apart, each on a circuit that `directions` walks from its corner.
    fn along(
        rules: Rules,
        snakes: usize,
        length: usize,
        pitch: usize,
        directions: Vec<Direction>,
    ) -> Self {
        let snake = |index: usize| {
            let (x, y) = (index % across(snakes) * pitch, index / across(snakes) * pitch);
            let mut body = vec![Coordinate::new(x as i32, y as i32)];
            directions[..length - 1]
                .iter()
                .for_each(|&direction| body.push(body[body.len() - 1].step(direction)));
            body.reverse();
            SnakeState::new(body, directions[length - 2])
        };
        let states: Vec<_> = (0..snakes).map(snake).collect();
        let lap = (0..directions.len())
            .map(|tick| vec![directions[(tick + length - 1) % directions.len()]; snakes]);
        Self { pit: Pit::new(rules, 0, &states, &[]).expect("the rings fit"), lap: lap.collect() }
    }

    /// Checks that after whole laps every snake is back where it began.
    pub fn assert_back_at_start(&self, pit: &Pit) {
        assert!(pit.tick() > 0 && (pit.tick() as usize).is_multiple_of(self.lap.len()));
        assert!(pit.snakes().zip(self.pit.snakes()).all(|(now, then)| now.body().eq(then.body())));
    }
}

/// The next direction from `cell` along a circuit through every cell of its block. `side` is even.
pub fn winding_direction(cell: Coordinate, side: i32) -> Direction {
    let x = cell.x.rem_euclid(side);
    let y = cell.y.rem_euclid(side);
    let last = side - 1;
    match y % 2 {
        _ if x == 0 && y > 0 => Direction::North,
        0 if x < last => Direction::East,
        1 if x > 1 || y == last => Direction::West,
        _ => Direction::South,
    }
}

/// The moves along one side of the smallest ring that is longer than a snake.
fn edge(length: usize) -> usize {
    length / 4 + 1
}

fn across(snakes: usize) -> usize {
    (snakes - 1).isqrt() + 1
}
