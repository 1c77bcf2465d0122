use snake_client::{Player, SnakeInterface, Turn};

struct Hungry;

impl Player for Hungry {
    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let Some(head) = snake.head() else { return }; // dead
        let best = Turn::ALL
            .map(|turn| snake.direction().turned(turn))
            .into_iter()
            .filter(|&way| snake.pit().is_safe(head.step(way)))
            .min_by_key(|&way| snake.apples().iter().map(|&a| head.step(way).distance(a)).min());
        if let Some(way) = best {
            snake.face(way);
        }
    }
}

fn main() -> std::process::ExitCode {
    snake_client::run(Hungry)
}
