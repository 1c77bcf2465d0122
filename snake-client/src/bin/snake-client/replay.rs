//! `--replay`: a stored game with pause, step, rewind and speed.

use std::{
    fs::File,
    path::Path,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use crossterm::event::KeyCode;
use snake_client::shared::{
    names,
    replay::{Replay, ReplayError},
    wire::Pace,
};

use crate::{
    Failure,
    reel::Reel,
    scene::Scene,
    screen::{Screen, lock},
    view::{self, Theme},
};

const SPEEDS: [f64; 9] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
const NORMAL_SPEED: usize = 2;
/// A lockstep game has no pace of its own.
const USUAL_TICK: Duration = Duration::from_millis(100);
const JUMP: i64 = 50;

pub fn run(path: &Path) -> Result<(), Failure> {
    let viewer = File::open(path)
        .map_err(|error| ReplayError::Unreadable(error.to_string()))
        .and_then(Replay::read)
        .and_then(|replay| Viewer::new(&replay, Instant::now()))
        .map_err(|error| Failure::Usage(format!("{}: {error}", path.display())))?;
    let viewer = Arc::new(Mutex::new(viewer));
    let screen = Screen::open()?;
    let on_key = {
        let (viewer, screen) = (viewer.clone(), screen.handle());
        move |key| match key {
            KeyCode::Esc | KeyCode::Char('q') => screen.stop(),
            key => lock(&viewer).key(key, Instant::now()),
        }
    };
    let theme = Theme::from_environment();
    screen.run(on_key, |frame| {
        let mut viewer = lock(&viewer);
        let wait = viewer.advance(Instant::now());
        view::replay(frame, &viewer, theme);
        wait
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Paused,
    Playing,
    Rewinding,
}

pub struct Viewer {
    pub scene: Scene,
    pub motion: Motion,
    reel: Reel,
    speed: usize,
    tick_time: Duration,
    /// When the tick on show was due. Counting from it keeps the pace from drifting.
    shown: Instant,
}

impl Viewer {
    pub fn new(replay: &Replay, now: Instant) -> Result<Self, ReplayError> {
        let (start, reel) = (replay.start(), Reel::new(replay)?);
        let names = start.snakes.iter().map(|snake| names::printable(&snake.name)).collect();
        let scene = Scene::new(start.game, reel.pit().clone(), names, None);
        let tick_time = match (start.pace, start.tick_ms) {
            (Pace::Fixed, tick_ms @ 1..) => Duration::from_millis(tick_ms.into()),
            _ => USUAL_TICK,
        };
        let motion = Motion::Playing;
        Ok(Self { scene, motion, reel, speed: NORMAL_SPEED, tick_time, shown: now })
    }

    pub fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    pub fn last_tick(&self) -> u32 {
        self.reel.last_tick()
    }

    pub fn is_at_end(&self) -> bool {
        self.tick() == i64::from(self.last_tick())
    }

    /// Plays the ticks that are due. Returns the time until the next.
    pub fn advance(&mut self, now: Instant) -> Duration {
        let way = match self.motion {
            Motion::Paused => return Duration::MAX,
            Motion::Playing => 1,
            Motion::Rewinding => -1,
        };
        let period = self.tick_time.div_f64(self.speed());
        let due = now.duration_since(self.shown).div_duration_f64(period) as u32;
        self.shown += period * due;
        self.seek(self.tick() + way * i64::from(due));
        if (way > 0 && self.is_at_end()) || (way < 0 && self.tick() == 0) {
            self.motion = Motion::Paused;
        }
        (self.shown + period).duration_since(now)
    }

    pub fn key(&mut self, key: KeyCode, now: Instant) {
        let (tick, last) = (self.tick(), i64::from(self.last_tick()));
        match key {
            KeyCode::Char(' ') | KeyCode::Enter if self.motion == Motion::Paused => {
                self.seek(if tick == last { 0 } else { tick });
                self.motion = Motion::Playing;
            }
            KeyCode::Char(' ') | KeyCode::Enter => self.motion = Motion::Paused,
            KeyCode::Char('r') if self.motion == Motion::Rewinding => self.motion = Motion::Playing,
            KeyCode::Char('r') => self.motion = Motion::Rewinding,
            KeyCode::Left | KeyCode::Right => {
                self.motion = Motion::Paused;
                self.seek(if key == KeyCode::Left { tick - 1 } else { tick + 1 });
            }
            KeyCode::Up | KeyCode::Char('+' | '=') => {
                self.speed = (self.speed + 1).min(SPEEDS.len() - 1);
            }
            KeyCode::Down | KeyCode::Char('-') => self.speed = self.speed.saturating_sub(1),
            KeyCode::PageUp | KeyCode::Char('[') => self.seek(tick - JUMP),
            KeyCode::PageDown | KeyCode::Char(']') => self.seek(tick + JUMP),
            KeyCode::Home => self.seek(0),
            KeyCode::End => self.seek(last),
            KeyCode::Char(digit @ '0'..='9') => self.seek(last * (digit as i64 - '0' as i64) / 10),
            KeyCode::Tab | KeyCode::BackTab => return self.scene.shift_focus(key == KeyCode::Tab),
            _ => return,
        }
        self.shown = now;
    }

    fn tick(&self) -> i64 {
        self.reel.pit().tick().into()
    }

    fn seek(&mut self, tick: i64) {
        let tick = tick.clamp(0, self.last_tick().into());
        if tick == self.tick() {
            return;
        }
        // The tick before shows where a snake that dies on this one lay.
        for tick in [tick - 1, tick] {
            self.reel.seek(tick);
            self.scene.show(self.reel.pit());
        }
    }
}
