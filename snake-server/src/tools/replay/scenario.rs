//! The ticks around one death, and how the game is assumed to go if that snake moves differently.

use snake_shared::{
    Coordinate, Direction, Pit, Snake,
    replay::{Playback, ReplayError},
};

use crate::contest::qualification::safe_move;

/// How many ticks before a death a saving turn is looked for.
pub const MAX_TICKS_BACK: u32 = 200;
/// The most ticks by which a snake must outlive its death to count as saved.
const MAX_TICKS_BEYOND: u32 = 200;

pub(super) struct Scenario {
    /// The id of the snake that died.
    pub snake: usize,
    pub died_at: u32,
    /// The snake is saved if it is alive at this tick.
    pub goal: u32,
    /// The stored game's positions, one for each tick, from before the death to `goal` or its end.
    record: Vec<Pit>,
    /// The apples that fell after each of those.
    fallen: Vec<Vec<Coordinate>>,
}

impl Scenario {
    /// The snake dies at `died_at`. No tick before that of `playback` is looked at.
    pub fn new(mut playback: Playback, snake: usize, died_at: u32) -> Result<Self, ReplayError> {
        playback.advance_to(died_at.saturating_sub(MAX_TICKS_BACK))?;
        let mut record = vec![playback.pit().clone()];
        while playback.pit().tick() + 1 < died_at && playback.advance()? {
            record.push(playback.pit().clone());
        }
        // A snake that lasts its own length has left every cell that it lay on. No apples fall
        // after the stored game's end, so it is not asked to outlast a full store of health.
        let before = playback.pit();
        let health = Some(before.rules().health).filter(|&health| health > 0);
        let limit = health.map_or(MAX_TICKS_BEYOND, |health| MAX_TICKS_BEYOND.min(health / 2));
        let goal = before.ends_at().min(died_at + before.snake(snake).length().min(limit));
        while playback.pit().tick() < goal && playback.advance()? {
            record.push(playback.pit().clone());
        }
        let new_apples = |pair: &[Pit]| {
            pair[1].apples().iter().copied().filter(|&apple| !pair[0].has_apple(apple)).collect()
        };
        let fallen = record.windows(2).map(new_apples).collect();
        Ok(Self { snake, died_at, goal, record, fallen })
    }

    pub fn first_tick(&self) -> u32 {
        self.record[0].tick()
    }

    /// The position that the stored game had at `tick`.
    pub fn recorded(&self, tick: u32) -> Option<&Pit> {
        self.record.get(tick.checked_sub(self.first_tick())? as usize)
    }

    /// The apples that fell in the stored game between `tick` and the next.
    pub fn apples_falling(&self, tick: u32) -> &[Coordinate] {
        let index = tick.checked_sub(self.first_tick());
        index.and_then(|index| self.fallen.get(index as usize)).map_or(&[], Vec::as_slice)
    }

    /// The position after the snake goes in `direction`.
    pub fn step(&self, pit: &Pit, direction: Direction) -> Pit {
        let mut directions: Vec<_> = pit.snakes().map(|it| self.rival_move(pit, it)).collect();
        directions[self.snake - 1] = direction;
        let mut next = pit.clone();
        next.step(&directions);
        for &apple in self.apples_falling(pit.tick()) {
            next.place_apple(apple);
        }
        next
    }

    /// Its stored move, unless it has none from this cell or the move has become fatal.
    fn rival_move(&self, pit: &Pit, rival: Snake<'_>) -> Direction {
        let stored = || {
            let before = self.recorded(pit.tick())?;
            let direction = self.recorded(pit.tick() + 1)?.snake(rival.id()).heading();
            let head =
                rival.head().filter(|&head| before.snake(rival.id()).head() == Some(head))?;
            let cell = head.step(direction);
            (pit.is_safe(cell) || !before.is_safe(cell)).then_some(direction)
        };
        stored().unwrap_or_else(|| safe_move(pit, rival))
    }
}
