//! The bot between `greedy` and `pathfinder`.

use snake_client::{Coordinate, Pit, Player, SnakeInterface};

use crate::{
    greedy::take_cheapest_turn,
    pathfinder::{Occupancy, PathSearch, risks_head_on},
    rng::BotRng,
};

/// A turn should lead to this many cells for each cell of the snake. The number was chosen to put
/// the bot halfway between `greedy` and `pathfinder`.
const LENGTHS_OF_ROOM: usize = 3;

/// Heads straight for an apple, unless the turn leads into a dead end or risks a head-on collision.
#[derive(Default)]
pub struct Cautious {
    rng: BotRng,
    occupancy: Occupancy,
    search: PathSearch,
}

impl Player for Cautious {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.rng = BotRng::new(snake.bot_seed());
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let Self { rng, occupancy, search } = self;
        let Some(head) = snake.head() else { return };
        let id = snake.id();
        occupancy.read(snake.pit(), snake.pit().snake(id));
        let apple = chosen_apple(snake.pit(), head);
        take_cheapest_turn(snake, rng, |pit, cell| {
            let mut room_lacking = LENGTHS_OF_ROOM * occupancy.length() as usize;
            search.start(occupancy, [occupancy.index_of(cell)], 1);
            let is_enough = |_| {
                room_lacking -= 1;
                room_lacking == 0
            };
            search.find(occupancy, |_, _| true, is_enough);
            let gap = apple.map(|apple| cell.distance(apple));
            (room_lacking, risks_head_on(pit, pit.snake(id), cell), gap)
        });
    }
}

/// The nearest apple that no rival is nearer to, or else the nearest of all. Bodies are ignored.
fn chosen_apple(pit: &Pit, head: Coordinate) -> Option<Coordinate> {
    pit.apples().iter().copied().min_by_key(|&apple| {
        let gap = head.distance(apple);
        let mut heads = pit.living().filter_map(|snake| snake.head());
        (heads.any(|other| other.distance(apple) < gap), gap)
    })
}
