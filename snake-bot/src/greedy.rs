use snake_client::{Coordinate, Pit, Player, SnakeInterface, Turn};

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
        take_cheapest_turn(snake, &mut self.rng, |pit, cell| {
            pit.apples().iter().map(|&apple| cell.distance(apple)).min()
        });
    }
}

/// Takes the safe turn whose cell has the least `cost`. Ties are broken at random.
pub fn take_cheapest_turn<Cost: Copy + Ord>(
    snake: &mut dyn SnakeInterface,
    rng: &mut BotRng,
    mut cost: impl FnMut(&Pit, Coordinate) -> Cost,
) {
    let Some(head) = snake.head() else { return };
    let pit = snake.pit();
    let heading = snake.direction();
    let costs = Turn::ALL.map(|turn| {
        let direction = heading.turned(turn);
        let cell = head.step(direction);
        pit.is_safe(cell).then(|| (direction, cost(pit, cell)))
    });
    let safe = costs.into_iter().flatten();
    let least = safe.clone().map(|(_, cost)| cost).min();
    let best = safe.filter(|&(_, cost)| Some(cost) == least).map(|(direction, _)| direction);
    if let Some(direction) = rng.pick(best) {
        snake.face(direction);
    }
}
