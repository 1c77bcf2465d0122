//! One tick. If any snake eats or may die, every stage finishes for all snakes before the next starts,
//! so order never matters.

use super::{Pit, cell::Cell, record::SnakeRecord};
use crate::{Cause, Death, Direction, HeadOn};

impl Pit {
    /// Plays one tick without placing new apples. `headings` has one entry for each snake, in the
    /// order of their ids; those of the dead are ignored.
    ///
    /// It takes time in proportion to the number of snakes, and allocates nothing.
    ///
    /// # Panics
    /// If there are not as many headings as snakes.
    #[inline]
    #[track_caller]
    pub fn step(&mut self, headings: &[Direction]) {
        assert_eq!(headings.len(), self.snakes.len(), "give one heading for each snake");
        self.tick = self.tick.saturating_add(1);
        if let Some(index) = self.move_until_event(headings) {
            self.move_remaining(index, headings);
            self.resolve_events();
        }
    }

    /// The fast path: moves each snake in turn, for as long as its head enters an empty cell and it
    /// does not starve. Returns the index of the first for which that fails, which has been advanced.
    #[inline]
    fn move_until_event(&mut self, headings: &[Direction]) -> Option<usize> {
        let grid = self.grid.as_mut_slice();
        let hunger = u32::from(self.rules.health > 0);
        for (index, (snake, &heading)) in self.snakes.iter_mut().zip(headings).enumerate() {
            if !snake.is_alive() {
                continue;
            }
            advance(snake, heading, grid, &self.strides, hunger);
            let is_starving = snake.health < hunger;
            let cell = &mut grid[snake.head as usize];
            if is_starving || *cell != Cell::EMPTY {
                return Some(index);
            }
            *cell = Cell::body(index, heading.opposite());
        }
        None
    }

    /// Advances the snakes after the one at `stopped`, and takes the earlier ones' heads off the grid
    /// again. Every snake is then at the same stage.
    fn move_remaining(&mut self, stopped: usize, headings: &[Direction]) {
        let hunger = u32::from(self.rules.health > 0);
        for (index, (snake, &heading)) in self.snakes.iter_mut().zip(headings).enumerate() {
            if snake.is_alive() && index < stopped {
                self.grid[snake.head as usize] = Cell::EMPTY;
            } else if snake.is_alive() && index > stopped {
                advance(snake, heading, &mut self.grid, &self.strides, hunger);
            }
        }
    }

    /// The slow path, for a tick in which a snake eats or may die.
    fn resolve_events(&mut self) {
        self.eat();
        self.kill_by_hunger_or_wall();
        self.remove_dead();
        self.collide();
        self.remove_dead();
        for (index, snake) in self.snakes.iter().enumerate().filter(|(_, s)| s.is_alive()) {
            self.grid[snake.head as usize] = Cell::body(index, snake.heading.opposite());
        }
    }

    fn eat(&mut self) {
        for snake in self.snakes.iter_mut().filter(|snake| snake.is_alive()) {
            if self.grid[snake.head as usize] == Cell::APPLE {
                snake.score = snake.score.saturating_add(1);
                snake.growth = snake.growth.saturating_add(self.rules.growth);
                snake.health = self.rules.health;
            }
        }
        for snake in self.snakes.iter().filter(|snake| snake.is_alive()) {
            if self.grid[snake.head as usize] == Cell::APPLE {
                self.grid[snake.head as usize] = Cell::EMPTY;
                if let Ok(eaten) = self.apples.binary_search(&self.coordinate(snake.head)) {
                    self.apples.remove(eaten);
                }
            }
        }
    }

    fn kill_by_hunger_or_wall(&mut self) {
        for snake in self.snakes.iter_mut().filter(|snake| snake.is_alive()) {
            if self.rules.health > 0 && snake.health == 0 {
                snake.death = Some(Death::new(self.tick, Cause::Starved, None));
            } else if self.grid[snake.head as usize] == Cell::WALL {
                snake.death = Some(Death::new(self.tick, Cause::Wall, None));
            }
        }
    }

    fn collide(&mut self) {
        for snake in self.snakes.iter().filter(|snake| snake.is_alive()) {
            let cell = &mut self.grid[snake.head as usize];
            match *cell {
                Cell::EMPTY => *cell = Cell::CLAIMED,
                Cell::CLAIMED => *cell = Cell::CONTESTED,
                _ => {}
            }
        }
        for index in 0..self.snakes.len() {
            if self.snakes[index].is_alive() {
                let cell = self.grid[self.snakes[index].head as usize];
                self.snakes[index].death = match cell.owner() {
                    Some(owner) if owner == index => {
                        Some(Death::new(self.tick, Cause::Itself, None))
                    }
                    Some(owner) => Some(Death::new(self.tick, Cause::Body, Some(owner + 1))),
                    None if cell == Cell::CONTESTED => self.head_on(index),
                    None => None,
                };
            }
        }
        for snake in self.snakes.iter().filter(|snake| snake.is_alive()) {
            let cell = &mut self.grid[snake.head as usize];
            if *cell == Cell::CONTESTED {
                *cell = Cell::EMPTY;
            }
        }
    }

    fn head_on(&self, index: usize) -> Option<Death> {
        let snake = &self.snakes[index];
        let (mut longest, mut by) = (0, None);
        for (other, rival) in self.snakes.iter().enumerate() {
            if other != index && rival.is_alive() && rival.head == snake.head {
                if rival.length() > longest {
                    (longest, by) = (rival.length(), Some(other + 1));
                } else if rival.length() == longest {
                    by = None;
                }
            }
        }
        let wins = self.rules.head_on == HeadOn::LongerWins && snake.length() > longest;
        (!wins).then_some(Death::new(self.tick, Cause::HeadOn, by))
    }

    /// Takes snakes that have just died off the grid, which their heads never entered.
    fn remove_dead(&mut self) {
        for snake in self.snakes.iter_mut().filter(|s| s.is_alive() && s.death.is_some()) {
            let mut grid_index = snake.tail;
            for _ in 1..snake.cells {
                let cell = std::mem::replace(&mut self.grid[grid_index as usize], Cell::EMPTY);
                grid_index = grid_index.wrapping_add(self.strides[cell.headward() as usize]);
            }
            (snake.cells, snake.growth) = (0, 0);
        }
    }
}

/// Moves a snake's tail, and takes `hunger` from its health. Its head moves too, but stays off the
/// grid until collisions are checked.
#[inline(always)]
fn advance(
    snake: &mut SnakeRecord,
    heading: Direction,
    grid: &mut [Cell],
    strides: &[u32; 4],
    hunger: u32,
) {
    let head = snake.head;
    snake.heading = heading;
    snake.head = head.wrapping_add(strides[heading as usize]);
    snake.health = snake.health.saturating_sub(hunger);
    grid[head as usize].link_headward(heading);
    if snake.growth == 0 {
        let tail = std::mem::replace(&mut grid[snake.tail as usize], Cell::EMPTY);
        snake.tail = snake.tail.wrapping_add(strides[tail.headward() as usize]);
    } else {
        snake.growth -= 1;
        snake.cells += 1;
    }
}
