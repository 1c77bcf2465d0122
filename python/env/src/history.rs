//! The moves of a game, from which its replay is made on request.

use snake_shared::{
    Direction, Game, GameId, Outcome, Pit, Seed, Snake, replay::Recorder, wire::Pace,
};

/// How fast the replay is shown.
const TICK_MS: u32 = 100;

#[derive(Debug, Default)]
pub struct History(Vec<Direction>);

impl History {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds the step that has just led to `pit`.
    pub fn record(&mut self, pit: &Pit) {
        self.0.extend(pit.snakes().map(Snake::heading));
    }

    /// The `.replay` file of the game that began from `seed` and has reached `pit`, or `None` if no
    /// step was recorded.
    ///
    /// A replay must end where its rules end the game. So for a game that is not over, `max_ticks`
    /// becomes the ticks played so far.
    pub fn replay(&self, seed: Seed, pit: &Pit, names: Vec<String>) -> Option<Vec<u8>> {
        if self.0.is_empty() {
            return None;
        }
        let mut rules = *pit.rules();
        if !pit.is_over() {
            rules.max_ticks = pit.tick();
        }
        let snakes = pit.snakes().len();
        let mut game = Game::new(rules, snakes, seed).ok()?;
        let mut recorder = Recorder::new(&game);
        for directions in self.0.chunks(snakes) {
            game.step(directions);
            recorder.record(&game);
        }
        let outcome = Outcome::of(GameId(1), seed, game.pit(), names);
        Some(recorder.finish(Pace::Lockstep, TICK_MS, &outcome))
    }
}
