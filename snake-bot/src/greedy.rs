use snake_client::{Color, Coordinate, Pit, Player, SnakeInterface, Turn};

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
        let chosen = take_cheapest_turn(snake, &mut self.rng, |pit, cell| {
            pit.apples().iter().map(|&apple| cell.distance(apple)).min()
        });
        if let Some((cell, _)) = chosen.filter(|_| snake.draw().is_kept()) {
            let apple = snake.apples().iter().copied().min_by_key(|&apple| cell.distance(apple));
            draw_step_towards(snake, cell, apple);
        }
    }
}

/// Draws the step to `cell`, and the apple that it is meant to lead to.
pub fn draw_step_towards(snake: &dyn SnakeInterface, cell: Coordinate, apple: Option<Coordinate>) {
    snake.draw().path(snake.head().into_iter().chain([cell]), None);
    snake.draw().mark(apple, Color::Yellow);
    match apple {
        Some(apple) => snake.draw().note(format_args!("Going for the apple at {apple}.")),
        None => snake.draw().note("There is no apple to go for."),
    }
}

/// Takes the safe turn whose cell has the least `cost`. Ties are broken at random. Returns that
/// cell and its cost.
pub fn take_cheapest_turn<Cost: Copy + Ord>(
    snake: &mut dyn SnakeInterface,
    rng: &mut BotRng,
    mut cost: impl FnMut(&Pit, Coordinate) -> Cost,
) -> Option<(Coordinate, Cost)> {
    let head = snake.head()?;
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
    let Some(direction) = rng.pick(best) else {
        snake.draw().note("No turn is safe.");
        return None;
    };
    snake.face(direction);
    Some((head.step(direction), least?))
}
