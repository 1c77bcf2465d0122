use snake_client::{Player, SnakeInterface, Turn};

use crate::rng::BotRng;

/// Takes the safe turn that ends nearest an apple.
#[derive(Default)]
pub struct Greedy {
    rng: BotRng,
}

impl Player for Greedy {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.rng = BotRng::new(snake.bot_seed());
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let Some(head) = snake.head() else { return };
        let pit = snake.pit();
        let heading = snake.direction();
        let gaps = Turn::ALL.map(|turn| {
            let direction = heading.turned(turn);
            let cell = head.step(direction);
            let gap = pit.apples().iter().map(|&apple| cell.distance(apple)).min();
            pit.is_safe(cell).then_some((direction, gap))
        });
        let safe = gaps.into_iter().flatten();
        let least = safe.clone().map(|(_, gap)| gap).min();
        let nearest = safe.filter(|&(_, gap)| Some(gap) == least).map(|(direction, _)| direction);
        if let Some(direction) = self.rng.pick(nearest) {
            snake.face(direction);
        }
    }
}
