use snake_client::{Player, SnakeInterface, Turn};

use crate::dice::Dice;

/// Takes any safe turn.
#[derive(Default)]
pub struct Random {
    dice: Dice,
}

impl Player for Random {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.dice = Dice::new(snake.bot_seed());
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let Some(head) = snake.head() else { return };
        let (pit, heading) = (snake.pit(), snake.direction());
        let ways = Turn::ALL.map(|turn| heading.turned(turn)).into_iter();
        if let Some(way) = self.dice.pick(ways.filter(|&way| pit.is_safe(head.step(way)))) {
            snake.face(way);
        }
    }
}
