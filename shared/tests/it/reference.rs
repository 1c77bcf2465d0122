//! A simple, slow implementation of the rules, against which the real engine is tested.

use snake_shared::{Cause, Coordinate, Death, Direction, HeadOn, Pit, Rules, SnakeState, Winner};

/// A cause of death, and the index of the snake to blame.
type Verdict = Option<(Cause, Option<usize>)>;

#[derive(Debug, PartialEq)]
pub struct ReferencePit {
    rules: Rules,
    tick: u32,
    snakes: Vec<SnakeState>,
    pub apples: Vec<Coordinate>,
}

impl ReferencePit {
    pub fn of(pit: &Pit) -> Self {
        let snakes = pit.snakes().map(|snake| snake.state()).collect();
        Self { rules: *pit.rules(), tick: pit.tick(), snakes, apples: pit.apples().to_vec() }
    }

    pub fn step(&mut self, directions: &[Direction]) {
        self.tick += 1;
        let mut eaten = Vec::new();
        for (snake, &heading) in self.snakes.iter_mut().zip(directions) {
            let Some(head) = snake.body.first().map(|head| head.step(heading)) else { continue };
            snake.heading = heading;
            snake.body.insert(0, head);
            match snake.growth {
                0 => _ = snake.body.pop(),
                _ => snake.growth -= 1,
            }
            snake.health = snake.health.map(|health| health - 1);
            if self.apples.contains(&head) {
                snake.score += 1;
                snake.growth += self.rules.growth;
                snake.health = snake.health.map(|_| self.rules.health);
                eaten.push(head);
            }
        }
        self.apples.retain(|apple| !eaten.contains(apple));
        self.apply_deaths(Self::hunger_or_wall);
        self.apply_deaths(Self::collision);
    }

    pub fn is_over(&self) -> bool {
        let living: Vec<_> = self.snakes.iter().filter(|snake| snake.death.is_none()).collect();
        let covered: usize = living.iter().map(|snake| snake.body.len()).sum();
        let decided = self.snakes.len() > 1 && living.len() == 1 && {
            let last_death = self.snakes.iter().filter_map(|snake| Some(snake.death?.tick)).max();
            let stood = self.tick - last_death.unwrap();
            self.rules.winner == Winner::Survival
                || self.snakes.iter().all(|snake| snake.score <= living[0].score)
                || (self.rules.last_stand > 0 && stood >= self.rules.last_stand)
        };
        self.tick >= self.rules.max_ticks
            || living.is_empty()
            || covered as u32 == self.rules.width * self.rules.height
            || decided
    }

    pub fn ranks(&self) -> Vec<usize> {
        let sort_key = |snake: &SnakeState| {
            let score = if self.rules.winner == Winner::Score { snake.score } else { 0 };
            (score, snake.death.map_or(u32::MAX, |death| death.tick))
        };
        let mut best_first: Vec<_> = self.snakes.iter().map(sort_key).collect();
        best_first.sort_by(|a, b| b.cmp(a));
        let place = |snake| best_first.iter().position(|other| *other == sort_key(snake)).unwrap();
        self.snakes.iter().map(|snake| place(snake) + 1).collect()
    }

    fn apply_deaths(&mut self, verdict: fn(&Self, usize) -> Verdict) {
        let living = (0..self.snakes.len()).filter(|&index| self.snakes[index].death.is_none());
        let deaths: Vec<_> =
            living.filter_map(|index| Some((index, verdict(self, index)?))).collect();
        for (index, (cause, by)) in deaths {
            let snake = &mut self.snakes[index];
            snake.death = Some(Death::new(self.tick, cause, by.map(|index| index + 1)));
            (snake.body, snake.growth) = (Vec::new(), 0);
        }
    }

    fn hunger_or_wall(&self, index: usize) -> Verdict {
        let snake = &self.snakes[index];
        let Rules { width, height, .. } = self.rules;
        let Coordinate { x, y } = snake.body[0];
        if snake.health == Some(0) {
            Some((Cause::Starved, None))
        } else if x < 0 || y < 0 || x >= width as i32 || y >= height as i32 {
            Some((Cause::Wall, None))
        } else {
            None
        }
    }

    fn collision(&self, index: usize) -> Verdict {
        let head = self.snakes[index].body[0];
        let lies_there = |snake: &SnakeState| snake.body.iter().skip(1).any(|&cell| cell == head);
        if lies_there(&self.snakes[index]) {
            return Some((Cause::Itself, None));
        }
        if let Some(owner) = self.snakes.iter().position(lies_there) {
            return Some((Cause::Body, Some(owner)));
        }
        let length =
            |index: usize| self.snakes[index].body.len() as u32 + self.snakes[index].growth;
        let mut rivals: Vec<_> = (0..self.snakes.len())
            .filter(|&other| other != index && self.snakes[other].body.first() == Some(&head))
            .collect();
        let longest = rivals.iter().map(|&rival| length(rival)).max()?;
        if self.rules.head_on == HeadOn::LongerWins && length(index) > longest {
            return None;
        }
        rivals.retain(|&rival| length(rival) == longest);
        Some((Cause::HeadOn, (rivals.len() == 1).then(|| rivals[0])))
    }
}
