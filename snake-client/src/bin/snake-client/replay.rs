//! `--replay`: a stored game with pause, step, rewind and speed.

use std::{
    fs::File,
    path::Path,
    sync::{Arc, Mutex},
    time::Instant,
};

use crossterm::event::KeyCode;
use snake_client::shared::replay::{Replay, ReplayError};

use crate::{
    error::ExitError,
    replay_drawings::ReplayDrawings,
    replay_viewer::ReplayViewer,
    screen::{Screen, lock},
    view::{self, Theme},
};

pub fn run(path: &Path) -> Result<(), ExitError> {
    let viewer = File::open(path)
        .map_err(|error| ReplayError::Unreadable(error.to_string()))
        .and_then(Replay::read)
        .and_then(|replay| {
            let drawings = ReplayDrawings::beside(path, replay.outcome());
            ReplayViewer::new(&replay, drawings, Instant::now())
        })
        .map_err(|error| ExitError::Usage(format!("{}: {error}", path.display())))?;
    let viewer = Arc::new(Mutex::new(viewer));
    let screen = Screen::open()?;
    let on_key = {
        let viewer = viewer.clone();
        let screen = screen.handle();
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
