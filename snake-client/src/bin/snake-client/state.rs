//! The client's state while it plays or watches: a state machine with no socket, terminal or clock
//! in it.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use snake_client::{Direction, Lobby, Notice, Outcome, Pit};

use crate::{
    displayed_game::DisplayedGame,
    keys::{Arrows, Press},
};

/// The limit on key presses sent, which is more than a person can type. Without it, a paste or a
/// mouse wheel could pass the server's limit of 200, which closes the connection.
const MAX_PRESSES_PER_SECOND: u32 = 60;
/// A tick this late means that the network or the server has stalled.
const STALL_THRESHOLD: Duration = Duration::from_secs(1);
const WARNING_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Asks for each game.
    Guest,
    /// Is seated by the server for each heat.
    Entrant,
    Spectator,
    /// Plays the classic game, with no server.
    Solo,
}

/// What a key asks of the connection, or of the solo game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Steer(Press),
    PlayAgain,
    StartPit,
    TogglePause,
    Quit,
}

pub struct ClientState {
    pub role: Role,
    pub arrows: Arrows,
    pub name: String,
    pub pit_name: String,
    /// `None` while waiting for a game.
    pub game: Option<DisplayedGame>,
    /// With the time at which it arrived.
    pub lobby: Option<(Lobby, Instant)>,
    pub last_result: Option<String>,
    /// When the next tick is due, if the game has a time limit.
    pub due: Option<Instant>,
    /// The best score of any solo game, this one included.
    pub best_score: u32,
    /// Whether the solo game that has just ended set that score.
    pub is_new_best: bool,
    is_paused: bool,
    /// Why the game does not count, from the server's saying so until the game ends.
    void: Option<String>,
    starts: Option<Instant>,
    /// An aim that the server has not been sent.
    held_aim: Option<Direction>,
    reconnecting: bool,
    last_notice: Option<(String, Instant)>,
    /// When Q was last pressed. It is next to W and A, so during play it must be pressed twice.
    asked_to_quit: Option<Instant>,
    /// When the current second began, and the presses sent in it.
    presses: Option<(Instant, u32)>,
}

impl ClientState {
    pub fn new(role: Role, arrows: Arrows, name: String, pit_name: String) -> Self {
        Self {
            role,
            arrows,
            name,
            pit_name,
            game: None,
            lobby: None,
            last_result: None,
            due: None,
            best_score: 0,
            is_new_best: false,
            is_paused: false,
            void: None,
            starts: None,
            held_aim: None,
            reconnecting: false,
            last_notice: None,
            asked_to_quit: None,
            presses: None,
        }
    }

    pub fn game_started(&mut self, game: DisplayedGame) {
        self.game = Some(game);
        self.lobby = None;
        self.held_aim = None;
        self.due = None;
    }

    /// `starts` is when the countdown ends. A game that the player has left is ignored.
    pub fn show(&mut self, pit: &Pit, starts: Option<Instant>) {
        if let Some(game) = self.game.as_mut().filter(|_| self.void.is_none()) {
            game.show(pit);
            self.starts = starts;
        }
    }

    pub fn game_over(&mut self, outcome: &Outcome) {
        self.is_paused = false;
        let void = self.void.take();
        if let Some(game) = &mut self.game {
            game.outcome = void.is_none().then(|| outcome.clone());
            game.void = void;
            self.last_result = Some(game.result_message());
            self.starts = None;
        }
    }

    pub fn notice(&mut self, notice: &Notice, now: Instant) {
        match notice {
            Notice::Reconnecting => self.reconnecting = true,
            Notice::Reconnected => {
                self.reconnecting = false;
                // The server says so again if the game is still paused.
                self.is_paused = false;
                self.last_notice = Some(("Reconnected.".into(), now));
            }
            Notice::Paused => {
                self.is_paused = true;
                self.starts = None;
            }
            Notice::Resumed => {
                self.is_paused = false;
                self.due = None;
            }
            Notice::Void(reason) => self.void = Some(reason.clone()),
            Notice::Refused(reason) => self.last_notice = Some((format!("Refused: {reason}"), now)),
            other => self.last_notice = Some((other.to_string(), now)),
        }
    }

    pub fn key(&mut self, key: KeyCode, now: Instant) -> Option<Command> {
        let confirming = self.asked_to_quit.take().is_some_and(|asked| is_recent(asked, now));
        let steering = self.game.as_ref().is_some_and(DisplayedGame::is_steering);
        match key {
            KeyCode::Esc => return Some(Command::Quit),
            KeyCode::Char('q') if confirming || !steering => return Some(Command::Quit),
            KeyCode::Char('q') => self.asked_to_quit = Some(now),
            KeyCode::Char('p' | ' ') if steering && self.role == Role::Solo => {
                return Some(Command::TogglePause);
            }
            KeyCode::Up | KeyCode::Down if steering && self.arrows == Arrows::Relative => {
                self.last_notice = Some(("Turn with ← and →, or steer with W A S D.".into(), now));
            }
            _ if steering => {
                let press = self
                    .arrows
                    .press(key)
                    .filter(|_| !self.reconnecting && !self.is_paused && !self.is_stalled(now))?;
                if self.countdown(now).is_some() {
                    let game = self.game.as_mut()?;
                    game.take_aim(press);
                    self.held_aim = game.aim;
                    return None;
                }
                return self.may_press(now).then_some(Command::Steer(press));
            }
            KeyCode::Enter | KeyCode::Char(' ')
                if matches!(self.role, Role::Guest | Role::Solo) =>
            {
                if self.game.take().is_some() {
                    return Some(Command::PlayAgain);
                }
                return self.may_start_pit().then_some(Command::StartPit);
            }
            KeyCode::Tab => self.game.as_mut()?.shift_focus(true),
            KeyCode::BackTab => self.game.as_mut()?.shift_focus(false),
            _ => {}
        }
        None
    }

    /// Whether it waits in a friends' pit that has no game running.
    pub fn may_start_pit(&self) -> bool {
        let friends = self.lobby.as_ref().and_then(|(lobby, _)| lobby.friends.as_ref());
        friends.is_some_and(|friends| friends.playing.is_none())
    }

    /// Sends the aim once the countdown is over. Sent one by one, keys that were only being tried
    /// out would wait in the server's queue, unseen, and spoil the first moves.
    pub fn release_aim(&mut self, now: Instant) -> Option<Command> {
        let started = self.countdown(now).is_none() && !self.is_paused;
        self.held_aim.take_if(|_| started).map(Press::Face).map(Command::Steer)
    }

    /// The time until the next move, while there is a countdown.
    pub fn countdown(&self, now: Instant) -> Option<Duration> {
        self.starts?.checked_duration_since(now).filter(|left| !left.is_zero())
    }

    /// A message that temporarily replaces the status line.
    pub fn warning(&self, now: Instant) -> Option<&str> {
        if self.asked_to_quit.is_some_and(|asked| is_recent(asked, now)) {
            Some("Press Q again to leave this game.")
        } else if self.reconnecting {
            Some("The connection is lost. Reconnecting…")
        } else if self.is_paused && self.role == Role::Solo {
            Some("Paused. Press P to go on.")
        } else if self.is_paused {
            Some("The game is paused. It goes on after a countdown.")
        } else if self.is_stalled(now) {
            Some("Waiting for the server: the network may be slow.")
        } else {
            self.last_notice.as_ref().filter(|(_, at)| is_recent(*at, now)).map(|(text, _)| &**text)
        }
    }

    fn is_stalled(&self, now: Instant) -> bool {
        let running = self.game.as_ref().is_some_and(|game| !game.is_over());
        running && self.due.is_some_and(|due| now > due + STALL_THRESHOLD)
    }

    fn may_press(&mut self, now: Instant) -> bool {
        self.presses.take_if(|(began, _)| now.duration_since(*began).as_secs() >= 1);
        let (_, count) = self.presses.get_or_insert((now, 0));
        *count += 1;
        *count <= MAX_PRESSES_PER_SECOND
    }
}

fn is_recent(then: Instant, now: Instant) -> bool {
    now.duration_since(then) < WARNING_TIME
}
