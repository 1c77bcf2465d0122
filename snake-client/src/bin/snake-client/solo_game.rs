//! The classic game for one player, with no server. It is told the time.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use snake_client::{
    Game, GameId, Notice, Outcome, Seed, Turn,
    shared::{key_queue::KeyQueue, solo, wire::Steer},
};

use crate::{
    displayed_game::DisplayedGame,
    keys::{Arrows, Press},
    state::{ClientState, Command, Role},
};

/// The wait before the first move, and after a pause.
const COUNTDOWN: Duration = Duration::from_secs(3);

pub struct SoloGame {
    pub state: ClientState,
    game: Game,
    seed: Seed,
    presses: KeyQueue,
    /// `None` while the game is paused or over.
    next_tick: Option<Instant>,
    /// The best score before this game.
    score_to_beat: u32,
}

impl SoloGame {
    pub fn new(name: String, arrows: Arrows, best_score: u32, seed: Seed, now: Instant) -> Self {
        let game = Game::new(solo::RULES, 1, seed).expect("the solo rules seat one snake");
        let mut state = ClientState::new(Role::Solo, arrows, name.clone(), String::new());
        state.best_score = best_score;
        state.game_started(DisplayedGame::new(GameId(0), game.pit().clone(), vec![name], Some(1)));
        let presses = KeyQueue::default();
        let mut solo =
            Self { state, game, seed, presses, next_tick: None, score_to_beat: best_score };
        solo.count_down(now);
        solo
    }

    /// Returns false if the key quits.
    pub fn key(&mut self, key: KeyCode, now: Instant) -> bool {
        self.release_aim(now);
        match self.state.key(key, now) {
            Some(Command::Quit) => return false,
            Some(Command::Steer(press)) => self.steer(press),
            Some(Command::TogglePause) if self.next_tick.take().is_some() => {
                self.state.notice(&Notice::Paused, now);
            }
            Some(Command::TogglePause) => {
                self.state.notice(&Notice::Resumed, now);
                self.count_down(now);
            }
            Some(Command::PlayAgain) => {
                let ClientState { name, arrows, best_score, .. } = &self.state;
                *self =
                    Self::new(name.clone(), *arrows, *best_score, self.seed.derive("next", 0), now);
            }
            Some(Command::StartPit) | None => {}
        }
        true
    }

    /// Plays a tick if one is due, and returns how long it is until the next.
    pub fn advance(&mut self, now: Instant) -> Duration {
        self.release_aim(now);
        if let Some(due) = self.next_tick.filter(|&due| due <= now) {
            let direction = self.presses.pop().unwrap_or(self.game.pit().snake(1).heading());
            self.game.step(&[direction]);
            let pit = self.game.pit();
            self.state.show(pit, None);
            self.state.best_score = self.state.best_score.max(pit.snake(1).score());
            // After a stall the player still gets half a tick, so that no burst of ticks follows.
            let tick = self.tick_time();
            self.next_tick = (!pit.is_over()).then(|| (due + tick).max(now + tick / 2));
            if pit.is_over() {
                let names = vec![self.state.name.clone()];
                self.state.game_over(&Outcome::of(GameId(0), self.seed, pit, names));
                self.state.is_new_best = self.state.best_score > self.score_to_beat;
            }
        }
        self.next_tick.map_or(Duration::MAX, |due| due.saturating_duration_since(now))
    }

    fn count_down(&mut self, now: Instant) {
        self.presses.clear();
        self.state.show(self.game.pit(), Some(now + COUNTDOWN));
        self.next_tick = Some(now + COUNTDOWN + self.tick_time());
    }

    fn tick_time(&self) -> Duration {
        Duration::from_millis(solo::tick_ms(self.game.pit().snake(1).score()).into())
    }

    fn release_aim(&mut self, now: Instant) {
        if let Some(Command::Steer(press)) = self.state.release_aim(now) {
            self.steer(press);
        }
    }

    fn steer(&mut self, press: Press) {
        let to = match press {
            Press::Left => Steer::Relative(Turn::Left),
            Press::Right => Steer::Relative(Turn::Right),
            Press::Face(direction) => Steer::Compass(direction),
        };
        self.presses.push(to, self.game.pit().snake(1).heading());
    }
}
