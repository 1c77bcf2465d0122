//! Runs a live game: connects the client's state to the server and to the screen.

use std::{
    io::{self, Write},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use snake_client::{Client, Controls, Error, Lobby, Notice, Outcome, Player, SnakeInterface};

use crate::{
    displayed_game::DisplayedGame,
    error::ExitError,
    keys::Press,
    screen::{Screen, ScreenHandle, lock},
    state::{ClientState, Command, Role},
    view::{self, Theme},
};

pub fn run(client: Client, state: ClientState) -> Result<(), ExitError> {
    let screen = Screen::open()?;
    let role = state.role;
    let state = Arc::new(Mutex::new(state));
    let controls = client.controls();

    let updater = StateUpdater { state: state.clone(), screen: screen.handle(), role };
    let network = thread::spawn(move || updater.follow(client));
    let on_key = {
        let state = state.clone();
        let controls = controls.clone();
        move |key| {
            let mut state = lock(&state);
            let now = Instant::now();
            let commands = [state.release_aim(now), state.key(key, now)];
            commands.into_iter().flatten().for_each(|command| execute(command, &controls));
        }
    };
    let theme = Theme::from_environment();
    let shown = screen.run(on_key, |frame| {
        let mut state = lock(&state);
        let now = Instant::now();
        if let Some(command) = state.release_aim(now) {
            execute(command, &controls);
        }
        view::live(frame, &state, theme, now);
        state.countdown(now).unwrap_or(Duration::MAX)
    });
    controls.quit();
    shown?;

    // A fest's server may stop right after its last game, which takes the results off the screen.
    if let Some(result_message) = &lock(&state).last_result {
        _ = writeln!(io::stdout(), "Last game: {result_message}");
    }
    match network.join().unwrap_or(Error::Closed) {
        Error::Closed => {}
        Error::Shutdown(reason) => _ = writeln!(io::stderr(), "{reason}"),
        error => return Err(error.into()),
    }
    Ok(())
}

fn execute(command: Command, controls: &Controls) {
    match command {
        Command::Steer(Press::Left) => controls.turn_left(),
        Command::Steer(Press::Right) => controls.turn_right(),
        Command::Steer(Press::Face(direction)) => controls.face(direction),
        Command::PlayAgain => controls.start_game(),
        Command::StartPit => controls.start_pit(),
        // Only a solo game, which has no server, is paused by a key.
        Command::TogglePause => {}
        Command::Quit => controls.quit(),
    }
}

/// A [`Player`] that copies what the server sends into the client's state.
struct StateUpdater {
    state: Arc<Mutex<ClientState>>,
    screen: ScreenHandle,
    role: Role,
}

impl StateUpdater {
    /// Returns why the connection ended.
    fn follow(mut self, mut client: Client) -> Error {
        match self.role {
            Role::Spectator => client.watch(),
            _ => client.start_game(),
        }
        loop {
            match client.play(&mut self) {
                Ok(_) if self.role == Role::Entrant => client.start_game(),
                Ok(_) => {}
                Err(error) => {
                    self.screen.stop();
                    return error;
                }
            }
        }
    }

    fn update(&self, change: impl FnOnce(&mut ClientState)) {
        change(&mut lock(&self.state));
        self.screen.redraw();
    }
}

impl Player for StateUpdater {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        let name = |id| snake.nth_name(id).unwrap_or_default().into();
        let names = (1..=snake.number_of_snakes()).map(name).collect();
        let you = Some(snake.id()).filter(|&id| id > 0);
        let game =
            DisplayedGame::new(snake.game().unwrap_or_default(), snake.pit().clone(), names, you);
        // Ring the bell, because an entrant may have been waiting in another window.
        if self.role == Role::Entrant {
            self.screen.ring_bell();
        }
        self.update(|state| state.game_started(game));
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let tick = snake.tick_time().unwrap_or_default();
        // Time beyond a tick's own is a countdown: at the start, or after the host's pause.
        let extra = snake.time_left().map(|left| left.saturating_sub(tick));
        // A server that has stalled allows up to half a tick more, which is no countdown.
        let starts = extra.filter(|&extra| extra > tick / 2).map(|extra| Instant::now() + extra);
        self.update(|state| {
            state.due = snake.time_left().map(|left| Instant::now() + left);
            state.show(snake.pit(), starts);
        });
    }

    fn game_over(&mut self, _: &mut dyn SnakeInterface, outcome: &Outcome) {
        self.update(|state| state.game_over(outcome));
    }

    fn lobby_changed(&mut self, lobby: &Lobby) {
        self.update(|state| state.lobby = Some((lobby.clone(), Instant::now())));
    }

    fn notice(&mut self, notice: &Notice) {
        self.update(|state| state.notice(notice, Instant::now()));
    }
}
