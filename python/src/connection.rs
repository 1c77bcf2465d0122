//! Plays on a server through the Rust client library, and calls Python for each turn.
//!
//! The client waits on a thread of its own. So the bot's functions run on the thread that called
//! `play`, and Ctrl-C is noticed even while no game is running.

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

use pyo3::{exceptions::PyConnectionError, prelude::*};
use snake_client::{Client, Controls, Error, Notice, Options, Player, SnakeInterface};
use snake_shared::{names, wire::Steer};

use crate::{
    arguments::{self, Any, value_error},
    canvas::SharedDrawing,
    outcome::Outcome,
    pit::Pit,
};

/// How often Python gets to run its signal handlers.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

enum Event {
    Connected(Controls, String),
    Started(Pit),
    Tick(Pit),
    Ended(Pit, Outcome),
    Notice(String),
    Finished(Result<(), Error>),
}

/// Plays until `games` have ended or the server stops. With no `host` it uses standard I/O.
/// `bot` has the methods `choose`, `start`, `end` and `notice`.
#[pyfunction]
pub fn play(
    bot: &Any<'_>,
    host: Option<String>,
    name: &str,
    pit: Option<&str>,
    token: Option<String>,
    games: Option<u64>,
) -> PyResult<()> {
    let checked = |key, text| names::check(text).map_err(|it| value_error(format!("{key}: {it}")));
    let mut options = Options::new().name(checked("name", name)?);
    if let Some(pit) = pit {
        options = options.pit(checked("pit", pit)?);
    }
    if let Some(token) = token {
        options = options.token(token);
    }
    let (events, mut event_receiver) = mpsc::sync_channel(1);
    let (answer_sender, answers) = mpsc::sync_channel(1);
    let address = host.clone();
    thread::Builder::new().name("snakefest".into()).spawn(move || {
        let mut relay = Relay { events, answers };
        let result = relay.play_games(address, options, games);
        relay.ask(Event::Finished(result));
    })?;
    let mut _connection = None;
    loop {
        let mut answer = Steer::STRAIGHT;
        match next_event(bot.py(), &mut event_receiver)? {
            Event::Connected(controls, name) => {
                _connection = Some(QuitOnDrop(controls));
                if let Some(host) = &host {
                    let notice = format!("Connected to {host} as {name}. Waiting for a game.");
                    bot.call_method1("notice", (notice,))?;
                }
            }
            Event::Started(pit) => _ = bot.call_method1("start", (pit,))?,
            Event::Tick(pit) => {
                let turn = bot.call_method1(pyo3::intern!(bot.py(), "choose"), (pit,))?;
                answer = arguments::steer("the turn that choose returns", &turn)?;
            }
            Event::Ended(pit, outcome) => _ = bot.call_method1("end", (pit, outcome))?,
            Event::Notice(notice) => _ = bot.call_method1("notice", (notice,))?,
            Event::Finished(Ok(()) | Err(Error::Closed)) => return Ok(()),
            Event::Finished(Err(Error::Shutdown(reason))) if games.is_none() => {
                return bot.call_method1("notice", (reason,)).map(drop);
            }
            Event::Finished(Err(error)) => {
                return Err(PyConnectionError::new_err(error.to_string()));
            }
        }
        _ = answer_sender.send(answer);
    }
}

fn next_event(py: Python<'_>, events: &mut Receiver<Event>) -> PyResult<Event> {
    loop {
        py.check_signals()?;
        // A receiver may be moved to another thread but not shared, and `detach` asks for that.
        let events = &mut *events;
        match py.detach(move || events.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(event) => return Ok(event),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyConnectionError::new_err("the connection's thread has ended"));
            }
        }
    }
}

/// Closes the connection when `play` returns or raises, which ends the client's thread.
struct QuitOnDrop(Controls);

impl Drop for QuitOnDrop {
    fn drop(&mut self) {
        self.0.quit();
    }
}

/// The player on the client's thread. It passes each event to Python, and waits for the answer.
struct Relay {
    events: SyncSender<Event>,
    answers: Receiver<Steer>,
}

impl Relay {
    /// Returns `None` once `play` has returned.
    fn ask(&self, event: Event) -> Option<Steer> {
        self.events.send(event).ok()?;
        self.answers.recv().ok()
    }

    fn play_games(
        &mut self,
        host: Option<String>,
        options: Options,
        games: Option<u64>,
    ) -> Result<(), Error> {
        let mut client = match host {
            Some(host) => Client::connect(host, options)?,
            None => Client::stdio(options)?,
        };
        self.ask(Event::Connected(client.controls(), client.name().into())).ok_or(Error::Closed)?;
        for _ in 0..games.unwrap_or(u64::MAX) {
            client.start_game();
            client.play(self)?;
            if let Some(url) = client.drawings_url() {
                self.ask(Event::Notice(format!("See what it drew: {url}")));
            }
        }
        Ok(())
    }

    /// Passes on the event that `event` makes of the position, if this client has a snake in it.
    fn show(&self, snake: &dyn SnakeInterface, event: impl FnOnce(Pit) -> Event) -> Option<Steer> {
        let id = Some(snake.id()).filter(|&id| id > 0)?;
        let due = snake.time_left().map(|left| Instant::now() + left);
        let drawing = snake.draw().is_kept().then(SharedDrawing::default);
        let mut pit = Pit::new(snake.pit().clone(), id, snake.bot_seed(), due);
        pit.drawing.clone_from(&drawing);
        let answer = self.ask(event(pit));
        if let Some(drawing) = drawing {
            snake.draw().add(drawing.take());
        }
        answer
    }
}

impl Player for Relay {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.show(snake, Event::Started);
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        if !snake.is_playing() {
            return;
        }
        match self.show(snake, Event::Tick) {
            Some(Steer::Relative(turn)) => snake.turn(turn),
            Some(Steer::Compass(direction)) => snake.face(direction),
            None => {}
        }
    }

    fn game_over(&mut self, snake: &mut dyn SnakeInterface, outcome: &snake_client::Outcome) {
        self.show(snake, |pit| Event::Ended(pit, outcome.into()));
    }

    fn notice(&mut self, notice: &Notice) {
        self.ask(Event::Notice(notice.to_string()));
    }
}
