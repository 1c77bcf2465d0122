use snake_client::{Player, SnakeInterface, Turn};

use crate::rng::BotRng;

/// Takes any safe turn.
#[derive(Default)]
pub struct Random {
    rng: BotRng,
}

impl Player for Random {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.rng = BotRng::new(snake.bot_seed());
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let Some(head) = snake.head() else { return };
        let pit = snake.pit();
        let heading = snake.direction();
        let directions = Turn::ALL.map(|turn| heading.turned(turn)).into_iter();
        let safe = directions.filter(|&direction| pit.is_safe(head.step(direction)));
        let Some(direction) = self.rng.pick(safe.clone()) else {
            return snake.draw().note("No turn is safe.");
        };
        if snake.draw().is_kept() {
            let safe = safe.count();
            snake.draw().note(format_args!("Picked {direction} at random. Safe turns: {safe}."));
        }
        snake.face(direction);
    }
}
