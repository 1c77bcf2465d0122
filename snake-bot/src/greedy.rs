use snake_client::{Player, SnakeInterface, Turn};

use crate::dice::Dice;

/// Takes the safe turn that ends nearest an apple.
#[derive(Default)]
pub struct Greedy {
    dice: Dice,
}

impl Player for Greedy {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.dice = Dice::new(snake.bot_seed());
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let Some(head) = snake.head() else { return };
        let (pit, heading) = (snake.pit(), snake.direction());
        let gaps = Turn::ALL.map(|turn| {
            let way = heading.turned(turn);
            let cell = head.step(way);
            let gap = pit.apples().iter().map(|&apple| cell.distance(apple)).min();
            pit.is_safe(cell).then_some((way, gap))
        });
        let safe = gaps.into_iter().flatten();
        let least = safe.clone().map(|(_, gap)| gap).min();
        let nearest = safe.filter(|&(_, gap)| Some(gap) == least).map(|(way, _)| way);
        if let Some(way) = self.dice.pick(nearest) {
            snake.face(way);
        }
    }
}
