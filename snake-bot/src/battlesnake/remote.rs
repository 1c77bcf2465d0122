//! A Battlesnake as a player.

use std::{
    hash::{BuildHasher, RandomState},
    sync::LazyLock,
    time::{Duration, Instant},
};

use snake_client::{GameId, Outcome, Player, SnakeInterface};

use super::{
    Endpoint, api,
    endpoint::{Failure, quote},
    translation,
};

const USUAL_WAIT: Duration = Duration::from_millis(api::USUAL_TIMEOUT as u64);
/// The wait in a game with no time limit, which is for a bot in a debugger.
const DEBUGGER_WAIT: Duration = Duration::from_secs(600);
/// A reply is awaited this long past its deadline. Whether it counts is for the referee to say, which
/// allows for a stalled host, and giving up costs the connection.
const MOST_OVERTIME: Duration = Duration::from_millis(25);
/// A bot that times out this often in a row has stopped, and is not just late.
const SILENT_TICKS: u32 = 3;

/// Bots keep their state by game id, and two servers that share a bot both count games from 1.
static PROCESS: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(std::process::id()));

/// A line for a Battlesnake's log. The text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Report {
    /// Why a move was wrong or dropped, or that the bot has stopped answering.
    Fault(String),
    /// A shout, a late move, or trouble that cost no move.
    Remark(String),
}

/// A player that asks a Battlesnake for each move, and blocks until the reply or the deadline.
pub struct Remote<R> {
    endpoint: Endpoint,
    report: R,
    /// Its snake as last seen alive: `/end` goes to the dead too.
    you: api::Snake,
    latency: Duration,
    /// The newest tick that it has been asked about.
    asked: Option<u32>,
    /// How many of its latest moves in a row have timed out.
    timeouts: u32,
}

impl<R: FnMut(GameId, u32, Report)> Remote<R> {
    /// A player for any number of games, one at a time. `report` is also given the game and tick.
    pub fn new(endpoint: Endpoint, report: R) -> Self {
        Self {
            endpoint,
            report,
            you: api::Snake::default(),
            latency: Duration::ZERO,
            asked: None,
            timeouts: 0,
        }
    }

    fn request(&mut self, snake: &dyn SnakeInterface, timeout: Duration) -> api::Request {
        let mut board = translation::to_board(snake.pit(), |id| snake.nth_name(id));
        let id = translation::snake_id(snake.id());
        if let Some(you) = board.snakes.iter_mut().find(|living| living.id == id) {
            you.latency = self.latency.as_millis().to_string();
            self.you.clone_from(you);
        }
        let game = format!("{:016x}-{}", *PROCESS, snake.game().unwrap_or_default());
        let game = translation::to_game(game, snake.pit(), timeout.as_millis() as u32);
        api::Request { game, turn: snake.tick(), board, you: self.you.clone() }
    }

    fn tell(&mut self, snake: &dyn SnakeInterface, report: Report) {
        (self.report)(snake.game().unwrap_or_default(), snake.tick(), report);
    }

    fn announce(&mut self, action: &str, snake: &dyn SnakeInterface, wait: Duration) {
        let request = self.request(snake, snake.tick_time().unwrap_or(USUAL_WAIT));
        if let Err(trouble) = self.endpoint.post(action, &request, wait) {
            self.tell(snake, Report::Remark(format!("/{action}: {trouble}")));
        }
    }

    fn ask(&mut self, snake: &dyn SnakeInterface) -> Result<api::Reply, Failure> {
        let left = snake.time_left().unwrap_or(DEBUGGER_WAIT);
        let allowed = snake.tick_time().unwrap_or(USUAL_WAIT);
        // A bot that thinks for as long as it is told must hear when part of the tick has gone.
        let timeout = if left < allowed.mul_f32(0.9) { left } else { allowed };
        let (request, asked) = (self.request(snake, timeout), Instant::now());
        let body = self.endpoint.post("move", &request, left + MOST_OVERTIME.min(allowed / 4));
        self.latency = asked.elapsed().min(allowed);
        let body = body?;
        if asked.elapsed() > left {
            let (took, had) = (asked.elapsed().as_millis(), left.as_millis());
            self.tell(snake, Report::Remark(format!("/move: took {took} ms, and had {had}")));
        }
        serde_json::from_slice(&body).map_err(|_| {
            let advice = r#"use {"move": "up"}, down, left or right"#;
            Failure::Other(format!("{} is not a move: {advice}", quote(&body)))
        })
    }
}

impl<R: FnMut(GameId, u32, Report)> Player for Remote<R> {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        (self.latency, self.asked, self.timeouts) = (Duration::ZERO, None, 0);
        // The first move is due from the same time.
        self.announce("start", snake, snake.time_left().map_or(DEBUGGER_WAIT, |left| left / 2));
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        // After a pause a tick is shown again, and a Battlesnake expects each just once.
        if !snake.is_playing() || self.asked.replace(snake.tick()) == Some(snake.tick()) {
            return;
        }
        let reply = self.ask(snake);
        self.timeouts = if matches!(reply, Err(Failure::Timeout)) { self.timeouts + 1 } else { 0 };
        match reply {
            Ok(api::Reply { r#move, shout }) => {
                snake.face(r#move.into());
                if let Some(shout) = shout.as_str().filter(|shout| !shout.is_empty()) {
                    self.tell(snake, Report::Remark(format!("shouts {}", quote(shout.as_bytes()))));
                }
            }
            Err(late) if (1..SILENT_TICKS).contains(&self.timeouts) => {
                self.tell(snake, Report::Remark(format!("/move: {late}")));
            }
            Err(fault) => self.tell(snake, Report::Fault(fault.to_string())),
        }
    }

    fn game_over(&mut self, snake: &mut dyn SnakeInterface, _: &Outcome) {
        self.announce("end", snake, snake.tick_time().unwrap_or_default().max(USUAL_WAIT));
    }
}
