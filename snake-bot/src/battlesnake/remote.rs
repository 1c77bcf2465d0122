//! A Battlesnake as a player.

use std::{
    hash::{BuildHasher, RandomState},
    sync::LazyLock,
    time::{Duration, Instant},
};

use snake_client::{GameId, Outcome, Player, SnakeInterface};

use super::{Endpoint, api, endpoint::RequestError, quote::quote, translation};

const DEFAULT_WAIT: Duration = Duration::from_millis(api::DEFAULT_TIMEOUT_MS as u64);
/// The wait in a game with no time limit, which is for a bot in a debugger.
const DEBUGGER_WAIT: Duration = Duration::from_secs(600);
/// A reply is awaited this long past its deadline, because giving up closes the connection. The
/// referee decides whether it counts, and allows for a stall in the server.
const MAX_OVERTIME: Duration = Duration::from_millis(25);
/// A bot that times out this often in a row has stopped, and is not just late.
const TIMEOUTS_FOR_A_FAULT: u32 = 3;

/// Bots keep their state by game id, and two servers that share a bot both count games from 1.
static PROCESS_TAG: LazyLock<u64> =
    LazyLock::new(|| RandomState::new().hash_one(std::process::id()));

/// A line for a Battlesnake's log. The text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Report {
    /// Why a move was wrong or dropped, or that the bot has stopped answering.
    Fault(String),
    /// A shout, a late move, or an error that cost no move.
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
        let game = format!("{:016x}-{}", *PROCESS_TAG, snake.game().unwrap_or_default());
        let game = translation::to_game(game, snake.pit(), timeout.as_millis() as u32);
        api::Request { game, turn: snake.tick(), board, you: self.you.clone() }
    }

    fn log(&mut self, snake: &dyn SnakeInterface, report: Report) {
        (self.report)(snake.game().unwrap_or_default(), snake.tick(), report);
    }

    fn notify(&mut self, action: &str, snake: &dyn SnakeInterface, wait: Duration) {
        let request = self.request(snake, snake.tick_time().unwrap_or(DEFAULT_WAIT));
        if let Err(error) = self.endpoint.post(action, &request, wait) {
            self.log(snake, Report::Remark(format!("/{action}: {error}")));
        }
    }

    fn ask(&mut self, snake: &dyn SnakeInterface) -> Result<api::Reply, RequestError> {
        let left = snake.time_left().unwrap_or(DEBUGGER_WAIT);
        let allowed = snake.tick_time().unwrap_or(DEFAULT_WAIT);
        // Some bots use all the time that they are told they have, so the timeout is reduced if
        // part of the tick has already gone.
        let timeout = if left < allowed.mul_f32(0.9) { left } else { allowed };
        let request = self.request(snake, timeout);
        let asked = Instant::now();
        let body = self.endpoint.post("move", &request, left + MAX_OVERTIME.min(allowed / 4));
        self.latency = asked.elapsed().min(allowed);
        let body = body?;
        if asked.elapsed() > left {
            let took = asked.elapsed().as_millis();
            let had = left.as_millis();
            self.log(snake, Report::Remark(format!("/move: took {took} ms, and had {had}")));
        }
        serde_json::from_slice(&body).map_err(|_| {
            let advice = r#"use {"move": "up"}, down, left or right"#;
            RequestError::Other(format!("{} is not a move: {advice}", quote(&body)))
        })
    }
}

impl<R: FnMut(GameId, u32, Report)> Player for Remote<R> {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.latency = Duration::ZERO;
        self.asked = None;
        self.timeouts = 0;
        let wait = snake.tick_time().map_or(DEBUGGER_WAIT, |time| time.max(DEFAULT_WAIT));
        self.notify("start", snake, wait);
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        // After a pause a tick is shown again, and a Battlesnake expects each just once.
        if !snake.is_playing() || self.asked.replace(snake.tick()) == Some(snake.tick()) {
            return;
        }
        let reply = self.ask(snake);
        self.timeouts =
            if matches!(reply, Err(RequestError::Timeout)) { self.timeouts + 1 } else { 0 };
        match reply {
            Ok(api::Reply { r#move, shout }) => {
                snake.face(r#move.into());
                if let Some(shout) = shout.as_str().filter(|shout| !shout.is_empty()) {
                    self.log(snake, Report::Remark(format!("shouts {}", quote(shout.as_bytes()))));
                }
            }
            Err(late) if (1..TIMEOUTS_FOR_A_FAULT).contains(&self.timeouts) => {
                self.log(snake, Report::Remark(format!("/move: {late}")));
            }
            Err(fault) => self.log(snake, Report::Fault(fault.to_string())),
        }
    }

    fn game_over(&mut self, snake: &mut dyn SnakeInterface, _: &Outcome) {
        self.notify("end", snake, snake.tick_time().unwrap_or_default().max(DEFAULT_WAIT));
    }
}
