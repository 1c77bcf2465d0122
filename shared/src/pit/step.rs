//! One tick. Every stage finishes for all snakes before the next starts, so order never matters.

use super::{Pit, cell::Cell};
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
        let starving = self.advance(headings);
        if starving || !self.enter_empty_cells() {
            self.resolve_events();
        }
    }

    /// Moves tails and applies hunger. Heads move too, but stay off the grid until collisions are
    /// checked. Returns whether any snake is out of health.
    #[inline]
    fn advance(&mut self, headings: &[Direction]) -> bool {
        let grid = self.grid.as_mut_slice();
        let strides = &self.strides;
        let hunger = self.rules.health > 0;
        let mut starving = false;
        for (snake, &heading) in self.snakes.iter_mut().zip(headings) {
            if !snake.is_alive() {
                continue;
            }
            snake.heading = heading;
            grid[snake.head as usize].link_headward(heading);
            snake.head = snake.head.wrapping_add(strides[heading as usize]);
            if snake.growth == 0 {
                let tail = std::mem::replace(&mut grid[snake.tail as usize], Cell::EMPTY);
                snake.tail = snake.tail.wrapping_add(strides[tail.headward() as usize]);
            } else {
                snake.growth -= 1;
                snake.cells += 1;
            }
            if hunger {
                snake.health = snake.health.saturating_sub(1);
                starving |= snake.health == 0;
            }
        }
        starving
    }

    /// The fast path: if every head enters an empty cell, puts the heads on the grid and returns
    /// true. Otherwise it changes nothing.
    #[inline]
    fn enter_empty_cells(&mut self) -> bool {
        let grid = self.grid.as_mut_slice();
        for (index, snake) in self.snakes.iter().enumerate() {
            if !snake.is_alive() {
                continue;
            }
            let cell = &mut grid[snake.head as usize];
            if *cell != Cell::EMPTY {
                for entered in self.snakes[..index].iter().filter(|snake| snake.is_alive()) {
                    grid[entered.head as usize] = Cell::EMPTY;
                }
                return false;
            }
            *cell = Cell::body(index, snake.heading.opposite());
        }
        true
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
