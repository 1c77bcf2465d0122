use std::cmp::Reverse;

use snake_client::{Coordinate, Direction, Pit, Player, SnakeInterface, Turn};

/// Heads for the nearest apple, unless there is too little room that way.
struct Hungry;

impl Player for Hungry {
    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let Some(head) = snake.head() else { return }; // dead
        let pit = snake.pit();
        let length = snake.snake().len();
        let directions = Turn::ALL.map(|turn| snake.direction().turned(turn));
        let safe = directions.into_iter().filter(|&direction| pit.is_safe(head.step(direction)));
        let best = safe.min_by_key(|&direction| {
            let cell = head.step(direction);
            let to_apple = pit.apples().iter().map(|&apple| cell.distance(apple)).min();
            (Reverse(room(pit, cell, length)), to_apple)
        });
        if let Some(direction) = best {
            snake.face(direction);
        }
    }
}

/// Counts the cells that can be reached from `start`, up to `enough`.
fn room(pit: &Pit, start: Coordinate, enough: usize) -> usize {
    let mut cells = vec![start];
    let mut visited = 0;
    while visited < cells.len() && cells.len() < enough {
        for near in Direction::ALL.map(|direction| cells[visited].step(direction)) {
            if pit.is_safe(near) && !cells.contains(&near) {
                cells.push(near);
            }
        }
        visited += 1;
    }
    cells.len().min(enough)
}

fn main() -> std::process::ExitCode {
    snake_client::run(Hungry)
}
