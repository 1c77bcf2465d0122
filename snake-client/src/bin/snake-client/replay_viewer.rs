//! The state of a replay being watched: its tick, direction of play and speed.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use snake_client::shared::{
    names,
    replay::{Replay, ReplayError},
    wire::Pace,
};

use crate::{
    displayed_game::DisplayedGame, replay_drawings::ReplayDrawings, seekable_replay::SeekableReplay,
};

const SPEEDS: [f64; 9] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
const NORMAL_SPEED: usize = 2;
/// The tick time for replaying a lockstep game, which has none of its own.
const DEFAULT_TICK_TIME: Duration = Duration::from_millis(100);
const JUMP_TICKS: i64 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayState {
    Paused,
    Playing,
    Rewinding,
}

pub struct ReplayViewer {
    pub game: DisplayedGame,
    pub play_state: PlayState,
    pub drawings: ReplayDrawings,
    seekable: SeekableReplay,
    speed: usize,
    tick_time: Duration,
    /// When the tick on show was due. Counting from it keeps the playback speed from drifting.
    shown: Instant,
}

impl ReplayViewer {
    pub fn new(
        replay: &Replay,
        drawings: ReplayDrawings,
        now: Instant,
    ) -> Result<Self, ReplayError> {
        let start = replay.start();
        let seekable = SeekableReplay::new(replay)?;
        let names = start.snakes.iter().map(|snake| names::printable(&snake.name)).collect();
        let game = DisplayedGame::new(start.game, seekable.pit().clone(), names, None);
        let tick_time = match (start.pace, start.tick_ms) {
            (Pace::Fixed, tick_ms @ 1..) => Duration::from_millis(tick_ms.into()),
            _ => DEFAULT_TICK_TIME,
        };
        let play_state = PlayState::Playing;
        Ok(Self {
            game,
            play_state,
            drawings,
            seekable,
            speed: NORMAL_SPEED,
            tick_time,
            shown: now,
        })
    }

    pub fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    pub fn last_tick(&self) -> u32 {
        self.seekable.last_tick()
    }

    pub fn is_at_end(&self) -> bool {
        self.tick() == i64::from(self.last_tick())
    }

    /// Plays the ticks that are due. Returns the time until the next.
    pub fn advance(&mut self, now: Instant) -> Duration {
        let step = match self.play_state {
            PlayState::Paused => return Duration::MAX,
            PlayState::Playing => 1,
            PlayState::Rewinding => -1,
        };
        let period = self.tick_time.div_f64(self.speed());
        let due = now.duration_since(self.shown).div_duration_f64(period) as u32;
        self.shown += period * due;
        self.seek(self.tick() + step * i64::from(due));
        if (step > 0 && self.is_at_end()) || (step < 0 && self.tick() == 0) {
            self.play_state = PlayState::Paused;
        }
        (self.shown + period).duration_since(now)
    }

    pub fn key(&mut self, key: KeyCode, now: Instant) {
        let tick = self.tick();
        let last = i64::from(self.last_tick());
        match key {
            KeyCode::Char(' ') | KeyCode::Enter if self.play_state == PlayState::Paused => {
                self.seek(if tick == last { 0 } else { tick });
                self.play_state = PlayState::Playing;
            }
            KeyCode::Char(' ') | KeyCode::Enter => self.play_state = PlayState::Paused,
            KeyCode::Char('r') if self.play_state == PlayState::Rewinding => {
                self.play_state = PlayState::Playing
            }
            KeyCode::Char('r') => self.play_state = PlayState::Rewinding,
            KeyCode::Left | KeyCode::Right => {
                self.play_state = PlayState::Paused;
                self.seek(if key == KeyCode::Left { tick - 1 } else { tick + 1 });
            }
            KeyCode::Up | KeyCode::Char('+' | '=') => {
                self.speed = (self.speed + 1).min(SPEEDS.len() - 1);
            }
            KeyCode::Down | KeyCode::Char('-') => self.speed = self.speed.saturating_sub(1),
            KeyCode::PageUp | KeyCode::Char('[') => self.seek(tick - JUMP_TICKS),
            KeyCode::PageDown | KeyCode::Char(']') => self.seek(tick + JUMP_TICKS),
            KeyCode::Home => self.seek(0),
            KeyCode::End => self.seek(last),
            KeyCode::Char(digit @ '0'..='9') => self.seek(last * (digit as i64 - '0' as i64) / 10),
            KeyCode::Tab | KeyCode::BackTab => return self.game.shift_focus(key == KeyCode::Tab),
            KeyCode::Char('d') => return self.drawings.show_next(),
            _ => return,
        }
        self.shown = now;
    }

    fn tick(&self) -> i64 {
        self.seekable.pit().tick().into()
    }

    fn seek(&mut self, tick: i64) {
        let tick = tick.clamp(0, self.last_tick().into());
        if tick == self.tick() {
            return;
        }
        // The previous tick is shown first, so that the body of a snake that dies on this tick is
        // recorded.
        for tick in [tick - 1, tick] {
            self.seekable.seek(tick);
            self.game.show(self.seekable.pit());
        }
    }
}
