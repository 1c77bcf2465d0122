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

/// Checked rules and the snakes' starts, worked out once for many calls of [`Game::restart`]. For
/// the workspace alone.
#[derive(Debug)]
pub struct Opening {
    /// It has no apples.
    pit: Pit,
    starts: Vec<layout::Start>,
}

impl Opening {
    /// Fails as [`Game::new`] does.
    pub fn new(rules: Rules, snakes: usize) -> Result<Self, RulesError> {
        rules.check(snakes)?;
        let (pit, starts) = layout::place_snakes(rules, snakes, &mut Seed::default().rng());
        Ok(Self { pit, starts })
    }

    /// A game with no apples yet, to be restarted.
    pub fn game(&self) -> Game {
        Game::from_pit(self.pit.clone(), Seed::default())
    }
}

impl Game {
    /// Tick 0 of a game of `snakes` snakes. The same seed and headings give the same game.
    pub fn new(rules: Rules, snakes: usize, seed: Seed) -> Result<Self, RulesError> {
        rules.check(snakes)?;
        let mut rng = seed.rng();
        let (pit, starts) = layout::place_snakes(rules, snakes, &mut rng);
        let mut game = Self { pit, rng, fallen: Vec::new() };
        game.drop_first_apples(&starts);
        Ok(game)
    }

    /// Becomes the game that [`Game::new`] gives for `seed`, but in less time.
    #[doc(hidden)]
    pub fn restart(&mut self, opening: &Opening, seed: Seed) {
        self.rng = seed.rng();
        self.fallen.clear();
        let rules = *opening.pit.rules();
        if rules.layout == Layout::Spread {
            self.pit.clone_from(&opening.pit);
            self.drop_first_apples(&opening.starts);
        } else {
            let (pit, starts) = layout::place_snakes(rules, opening.starts.len(), &mut self.rng);
            self.pit = pit;
            self.drop_first_apples(&starts);
        }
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

    fn drop_first_apples(&mut self, starts: &[layout::Start]) {
        layout::first_apples(&mut self.pit, starts, &mut self.rng);
        if self.pit.rules().layout == Layout::Spread {
            self.drop_apples(self.missing_apples());
        }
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
