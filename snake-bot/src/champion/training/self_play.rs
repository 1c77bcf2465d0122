//! Duels of the champion against itself, turned into lessons by temporal differences.

use rand::RngExt;
use snake_client::{Direction, Game, Pit, Rules, Seed, Turn};

use super::{Lesson, Random, fitting};
use crate::champion::{Mind, budget::Budget, half::Packed, line::Line, net::Net, survival};

/// How much of a position's chance comes from what followed, and not from its own search.
const HINDSIGHT: f32 = 0.85;
/// What a tick's wait leaves of an advantage, so that a quick win is better than a slow one.
const PATIENCE: f32 = 0.999;
/// After this share of ticks a detour is taken, of a few random moves and then a few good ones.
/// Most of what a search must judge is positions that good play never reaches.
const DETOURS: f64 = 0.15;
const DETOUR_TICKS: usize = 3;
const LONGEST_DUEL: usize = 1_500;

struct Players<'a> {
    minds: [Mind; 2],
    positions: u64,
    random: &'a mut Random,
    lessons: &'a mut Vec<Lesson>,
}

pub fn duel(net: &Net, positions: u64, random: &mut Random, lessons: &mut Vec<Lesson>) {
    let game = Game::new(Rules::BATTLESNAKE, 2, Seed(random.random())).expect("a preset seats two");
    let minds = [(); 2].map(|()| Mind::new(game.pit(), net));
    Players { minds, positions, random, lessons }.play(game, 2, LONGEST_DUEL, DETOURS);
}

impl Players<'_> {
    /// Plays `blind` ticks at random, then up to `ticks` in earnest.
    fn play(&mut self, mut game: Game, blind: usize, ticks: usize, detours: f64) {
        // Each position as a search meets it, before apples fall, and snake 1's chance in it.
        let mut seen: Vec<(Pit, Option<f32>)> = Vec::new();
        let mut bare = game.pit().clone();
        for tick in 0..blind + ticks {
            if game.pit().is_over() {
                break;
            }
            let ways = if tick < blind {
                [1, 2].map(|id| self.any_safe_way(game.pit(), id))
            } else {
                let (ways, chance) = self.think(game.pit());
                seen.push((bare, chance));
                ways
            };
            if self.random.random_bool(detours) {
                let detour = Game::from_pit(game.pit().clone(), Seed(self.random.random()));
                let blind = self.random.random_range(1..=4);
                self.play(detour, blind, DETOUR_TICKS, 0.0);
            }
            bare = game.pit().clone();
            bare.step(&ways);
            game.step(&ways);
        }
        let end = game.pit();
        let mut later = end.is_over().then(|| (1 + end.rank(2) - end.rank(1)) as f32 / 2.0);
        for (pit, searched) in seen.iter().rev() {
            let hindsight = later.map(|chance| 0.5 + PATIENCE * (chance - 0.5));
            later = match (*searched, hindsight) {
                (Some(now), Some(then)) => Some(now + HINDSIGHT * (then - now)),
                (now, then) => now.or(then),
            };
            if let Some(chance) = later {
                self.lessons.extend(
                    [lesson(pit, 1, chance), lesson(pit, 2, 1.0 - chance)].into_iter().flatten(),
                );
            }
        }
    }

    /// Each snake fears the worst, so the truth lies between their views.
    fn think(&mut self, pit: &Pit) -> ([Direction; 2], Option<f32>) {
        let found = [1, 2].map(|id| {
            let budget = Budget::of_work(self.positions);
            self.minds[id - 1].think(pit, id, budget).expect("both live until a duel is over")
        });
        let [first, second] = found.map(|f| f.value.map(|v| fitting::chance(v as f32 / 1000.0)));
        // A snake with one way has nothing to hide, so then its rival's view is exact.
        let chance = match (first, second.map(|chance| 1.0 - chance)) {
            (Some(low), Some(high)) => Some((low + high) / 2.0),
            (first, second) => first.or(second),
        };
        (found.map(|finding| finding.way), chance)
    }

    fn any_safe_way(&mut self, pit: &Pit, id: usize) -> Direction {
        let snake = pit.snake(id);
        let is_safe =
            |way: &Direction| snake.head().is_some_and(|head| pit.is_safe(head.step(*way)));
        let ways = Turn::ALL.map(|turn| snake.heading().turned(turn)).into_iter().filter(is_safe);
        ways.max_by_key(|_| self.random.random::<u32>()).unwrap_or(snake.heading())
    }
}

fn lesson(pit: &Pit, id: usize, chance: f32) -> Option<Lesson> {
    let mut line = Line::<Packed>::new();
    line.start(pit, pit.snake(id))?;
    Some(Lesson { features: survival::features(&line), chance })
}
