//! A person's time on a server, as a state machine with no socket, terminal or clock in it.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use snake_client::{Direction, Lobby, Notice, Outcome, Pit};

use crate::{
    keys::{Arrows, Press},
    scene::Scene,
};

/// More than fingers manage. A paste or a mouse wheel could pass the server's limit of 200, which
/// closes the connection.
const PRESSES_A_SECOND: u32 = 60;
/// The protocol has no word for a pause, so a tick this late is taken for one.
const STANDSTILL: Duration = Duration::from_secs(1);
const WARNING_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Asks for each game.
    Guest,
    /// Is called for each heat.
    Entrant,
    Spectator,
}

/// What a key asks of the connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Steer(Press),
    PlayAgain,
    Quit,
}

pub struct Session {
    pub role: Role,
    pub arrows: Arrows,
    pub name: String,
    pub pit_name: String,
    /// `None` while waiting for a game.
    pub scene: Option<Scene>,
    /// With the time at which it arrived.
    pub lobby: Option<(Lobby, Instant)>,
    pub last_verdict: Option<String>,
    /// When the next tick is due, if the game has a time limit.
    pub due: Option<Instant>,
    starts: Option<Instant>,
    /// An aim that the server has not been sent.
    held_aim: Option<Direction>,
    reconnecting: bool,
    news: Option<(String, Instant)>,
    /// Q lies beside W and A, so in play it takes a second press.
    asked_to_quit: Option<Instant>,
    /// When the current second began, and the presses sent in it.
    presses: Option<(Instant, u32)>,
}

impl Session {
    pub fn new(role: Role, arrows: Arrows, name: String, pit_name: String) -> Self {
        Self {
            role,
            arrows,
            name,
            pit_name,
            scene: None,
            lobby: None,
            last_verdict: None,
            due: None,
            starts: None,
            held_aim: None,
            reconnecting: false,
            news: None,
            asked_to_quit: None,
            presses: None,
        }
    }

    pub fn game_started(&mut self, scene: Scene) {
        (self.scene, self.lobby) = (Some(scene), None);
        (self.held_aim, self.due) = (None, None);
    }

    /// `starts` is when the countdown ends. A game that the player has left is ignored.
    pub fn show(&mut self, pit: &Pit, starts: Option<Instant>) {
        if let Some(scene) = &mut self.scene {
            scene.show(pit);
            self.starts = starts;
        }
    }

    pub fn game_over(&mut self, outcome: &Outcome) {
        if let Some(scene) = &mut self.scene {
            scene.outcome = Some(outcome.clone());
            (self.last_verdict, self.starts) = (Some(scene.verdict()), None);
        }
    }

    pub fn notice(&mut self, notice: &Notice, now: Instant) {
        match notice {
            Notice::Reconnecting => self.reconnecting = true,
            Notice::Reconnected => {
                self.reconnecting = false;
                self.news = Some(("Reconnected.".into(), now));
            }
            Notice::Refused(reason) => self.news = Some((format!("Refused: {reason}"), now)),
            other => self.news = Some((other.to_string(), now)),
        }
    }

    pub fn key(&mut self, key: KeyCode, now: Instant) -> Option<Order> {
        let confirming = self.asked_to_quit.take().is_some_and(|asked| is_recent(asked, now));
        let steering = self.scene.as_ref().is_some_and(Scene::is_steering);
        match key {
            KeyCode::Esc => return Some(Order::Quit),
            KeyCode::Char('q') if confirming || !steering => return Some(Order::Quit),
            KeyCode::Char('q') => self.asked_to_quit = Some(now),
            _ if steering => {
                let press = self
                    .arrows
                    .press(key)
                    .filter(|_| !self.reconnecting && !self.is_halted(now))?;
                if self.countdown(now).is_some() {
                    let scene = self.scene.as_mut()?;
                    scene.take_aim(press);
                    self.held_aim = scene.aim;
                    return None;
                }
                return self.may_press(now).then_some(Order::Steer(press));
            }
            KeyCode::Enter | KeyCode::Char(' ') if self.role == Role::Guest => {
                return self.scene.take().map(|_| Order::PlayAgain);
            }
            KeyCode::Tab => self.scene.as_mut()?.shift_focus(true),
            KeyCode::BackTab => self.scene.as_mut()?.shift_focus(false),
            _ => {}
        }
        None
    }

    /// Sends the aim once the countdown is over. Sent one by one, keys that were only being tried
    /// out would wait in the server's queue, unseen, and spoil the first moves.
    pub fn release_aim(&mut self, now: Instant) -> Option<Order> {
        let started = self.countdown(now).is_none();
        self.held_aim.take_if(|_| started).map(Press::Face).map(Order::Steer)
    }

    /// The time until the next move, while there is a countdown.
    pub fn countdown(&self, now: Instant) -> Option<Duration> {
        self.starts?.checked_duration_since(now).filter(|left| !left.is_zero())
    }

    /// What matters more just now than the usual status.
    pub fn warning(&self, now: Instant) -> Option<&str> {
        if self.asked_to_quit.is_some_and(|asked| is_recent(asked, now)) {
            Some("Press Q again to leave this game.")
        } else if self.reconnecting {
            Some("The connection is lost. Reconnecting…")
        } else if self.is_halted(now) {
            Some("The game is paused, or the network is slow.")
        } else {
            self.news.as_ref().filter(|(_, at)| is_recent(*at, now)).map(|(text, _)| &**text)
        }
    }

    fn is_halted(&self, now: Instant) -> bool {
        let running = self.scene.as_ref().is_some_and(|scene| !scene.is_over());
        running && self.due.is_some_and(|due| now > due + STANDSTILL)
    }

    fn may_press(&mut self, now: Instant) -> bool {
        self.presses.take_if(|(began, _)| now.duration_since(*began).as_secs() >= 1);
        let (_, count) = self.presses.get_or_insert((now, 0));
        *count += 1;
        *count <= PRESSES_A_SECOND
    }
}

fn is_recent(then: Instant, now: Instant) -> bool {
    now.duration_since(then) < WARNING_TIME
}
