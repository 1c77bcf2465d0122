//! The bot between `greedy` and `pathfinder`.

use snake_client::{Color, Coordinate, Pit, Player, SnakeInterface};

use crate::{
    greedy::{draw_step_towards, take_cheapest_turn},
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
        let chosen = take_cheapest_turn(snake, rng, |pit, cell| {
            let room_lacking = measure_room(occupancy, search, cell, |_| {});
            let gap = apple.map(|apple| cell.distance(apple));
            (room_lacking, risks_head_on(pit, pit.snake(id), cell), gap)
        });
        if let Some((cell, (lacking, is_risky, _))) = chosen.filter(|_| snake.draw().is_kept()) {
            let mut room = Vec::new();
            measure_room(occupancy, search, cell, |cell| room.push(cell));
            snake.draw().mark(&room, if lacking == 0 { Color::Blue } else { Color::Red });
            draw_step_towards(snake, cell, apple);
            let (found, wanted) = (room.len(), room.len() + lacking);
            snake.draw().note(format_args!("Room ahead: {found} of the {wanted} cells it wants."));
            if is_risky {
                snake.draw().note("This turn risks a head-on collision.");
            }
        }
    }
}

/// Visits the cells that can be reached from `cell`, until there are enough. Returns how many more
/// are wanted.
#[inline]
fn measure_room(
    occupancy: &Occupancy,
    search: &mut PathSearch,
    cell: Coordinate,
    mut visit: impl FnMut(Coordinate),
) -> usize {
    let mut lacking = LENGTHS_OF_ROOM * occupancy.length() as usize;
    search.start(occupancy, [occupancy.index_of(cell)], 1);
    let is_enough = |index| {
        visit(occupancy.cell(index));
        lacking -= 1;
        lacking == 0
    };
    search.find(occupancy, |_, _| true, is_enough);
    lacking
}

/// The nearest apple that no rival is nearer to, or else the nearest of all. Bodies are ignored.
fn chosen_apple(pit: &Pit, head: Coordinate) -> Option<Coordinate> {
    pit.apples().iter().copied().min_by_key(|&apple| {
        let gap = head.distance(apple);
        let mut heads = pit.living().filter_map(|snake| snake.head());
        (heads.any(|other| other.distance(apple) < gap), gap)
    })
}
