//! `--solo`: connects the solo game to the screen, the clock and the file of the best score.

use std::{
    hash::{BuildHasher, RandomState},
    io::{self, Write},
    sync::{Arc, Mutex},
    time::Instant,
};

use snake_client::{Seed, shared::names};

use crate::{
    best_score,
    error::ExitError,
    keys::Arrows,
    screen::{Screen, lock},
    solo_game::SoloGame,
    view::{self, Theme},
};

pub fn run(name: &str, arrows: Arrows) -> Result<(), ExitError> {
    let name = names::check(name).map_err(|error| ExitError::Usage(error.to_string()))?;
    let path = best_score::usual_path();
    // A file that cannot be read is reported at the end, once there is a score to keep.
    let mut saved = path.as_ref().and_then(|path| best_score::read(path).ok()).unwrap_or(0);
    let mut save_error = None;
    // The standard library seeds each `RandomState` from the system.
    let seed = Seed(RandomState::new().hash_one(0));
    let game = SoloGame::new(name.into(), arrows, saved, seed, Instant::now());
    let game = Arc::new(Mutex::new(game));
    let screen = Screen::open()?;
    let on_key = {
        let game = game.clone();
        let screen = screen.handle();
        move |key| {
            if !lock(&game).key(key, Instant::now()) {
                screen.stop();
            }
        }
    };
    let theme = Theme::from_environment();
    let shown = screen.run(on_key, |frame| {
        let mut game = lock(&game);
        let now = Instant::now();
        let wait = game.advance(now);
        view::live(frame, &game.state, theme, now);
        // It is saved apple by apple, so that closing the terminal loses nothing.
        if let Some(path) = path.as_ref().filter(|_| game.state.best_score > saved) {
            saved = game.state.best_score;
            let error = best_score::raise(path, saved).err();
            save_error = error.map(|error| format!("{}: {error}", path.display()));
        }
        wait
    });
    _ = writeln!(io::stdout(), "Best score: {}", lock(&game).state.best_score);
    if let Some(error) = save_error {
        return Err(ExitError::Failed(format!("cannot keep the best score in {error}")));
    }
    shown
}
