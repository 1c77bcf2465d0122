use std::cmp::Reverse;

use snake_client::{Coordinate, Direction, Pit, Player, SnakeInterface, Turn};

/// Heads for the nearest apple, unless there is too little room that way.
struct Hungry;

impl Player for Hungry {
    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let Some(head) = snake.head() else { return }; // dead
        let (pit, length) = (snake.pit(), snake.snake().len());
        let ways = Turn::ALL.map(|turn| snake.direction().turned(turn));
        let best = ways.into_iter().filter(|&way| pit.is_safe(head.step(way))).min_by_key(|&way| {
            let cell = head.step(way);
            let to_apple = pit.apples().iter().map(|&apple| cell.distance(apple)).min();
            (Reverse(room(pit, cell, length)), to_apple)
        });
        if let Some(way) = best {
            snake.face(way);
        }
    }
}

/// Counts the cells that can be reached from `start`, up to `enough`.
fn room(pit: &Pit, start: Coordinate, enough: usize) -> usize {
    let (mut cells, mut visited) = (vec![start], 0);
    while visited < cells.len() && cells.len() < enough {
        for near in Direction::ALL.map(|way| cells[visited].step(way)) {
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
