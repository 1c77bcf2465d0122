//! A pit together with the seeded placing of its apples.

use rand::{RngExt, rngs::ChaCha12Rng};

use crate::{
    Coordinate, Direction, Layout, Pit, Rules, RulesError, Seed, coordinate::all_cells, layout,
};

/// How many random cells are tried for an apple, before falling back to counting the open cells.
const RANDOM_TRIES: usize = 32;

/// A pit in which apples fall.
#[derive(Debug)]
pub struct Game {
    pit: Pit,
    rng: ChaCha12Rng,
    fallen: Vec<Coordinate>,
}

impl Game {
    /// Tick 0 of a game of `snakes` snakes. The same seed and headings give the same game.
    pub fn new(rules: Rules, snakes: usize, seed: Seed) -> Result<Self, RulesError> {
        rules.check(snakes)?;
        let mut rng = seed.rng();
        let pit = layout::opening(rules, snakes, &mut rng);
        let mut game = Self { pit, rng, fallen: Vec::new() };
        if rules.layout == Layout::Spread {
            game.drop_apples(game.missing_apples());
        }
        Ok(game)
    }

    /// Plays on from a position.
    pub fn from_pit(pit: Pit, seed: Seed) -> Self {
        Self { pit, rng: seed.rng(), fallen: Vec::new() }
    }

    /// The position now.
    #[inline]
    pub fn pit(&self) -> &Pit {
        &self.pit
    }

    /// Plays one tick as [`Pit::step`] does, then places apples.
    pub fn step(&mut self, headings: &[Direction]) {
        self.pit.step(headings);
        self.fallen.clear();
        let chance = self.pit.rules().apple_chance;
        match self.missing_apples() {
            0 if chance > 0 && self.rng.random_range(0..100) < chance => self.drop_apples(1),
            missing => self.drop_apples(missing),
        }
    }

    /// The apples that fell in the last step.
    pub(crate) fn fallen(&self) -> &[Coordinate] {
        &self.fallen
    }

    fn missing_apples(&self) -> usize {
        (self.pit.rules().apples as usize).saturating_sub(self.pit.apples().len())
    }

    fn drop_apples(&mut self, count: usize) {
        for _ in 0..count {
            let Some(cell) = self.open_cell() else { return };
            self.pit.place_apple(cell);
            self.fallen.push(cell);
        }
    }

    /// Picks an open cell uniformly. Trying random cells is quick until the board is nearly full,
    /// and then the open cells are counted.
    fn open_cell(&mut self) -> Option<Coordinate> {
        let pit = &self.pit;
        if pit.covered() + pit.apples().len() == pit.area() {
            return None;
        }
        let size = pit.size();
        for _ in 0..RANDOM_TRIES {
            let index = self.rng.random_range(0..size.x * size.y);
            let cell = Coordinate::new(index % size.x, index / size.x);
            if layout::takes_apple(pit, cell) {
                return Some(cell);
            }
        }
        let open = || all_cells(size).filter(|&cell| layout::takes_apple(pit, cell));
        match open().count() as u32 {
            0 => None,
            count => open().nth(self.rng.random_range(0..count) as usize),
        }
    }
}
