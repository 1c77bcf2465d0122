//! Runs the cases of the entry test on one bot.

use std::time::Duration;

use snake_bot::Strategy;
use snake_shared::{
    GameId, Pit, Rules, Seed, names,
    wire::{Pace, Start},
};
use tokio::time::timeout;

use super::{
    position::{Position, Progress, describe_route, safe_move},
    verdict::{CaseFailure, NOT_TRIED},
};
use crate::{
    bots::{Bot, InProcessSeat, PositionProbe},
    contest::ticks_lived,
    game::{Fault, GameSetup, NamedSeat, Timing, now},
    play::{GamePlan, Player, play_game},
    text::{count, duration},
};

const FIRST_GAME_TICKS: u32 = 20;
const SECOND_GAME_TICKS: u32 = 10;
/// One answer in this many may be late, since a busy host can make any bot late.
const ONE_LATE_IN: u32 = 10;
/// The snapshots that pile up in a stall.
const STALL_TICKS: u32 = 30;
/// The ticks allowed for the newest of them: one to finish with the oldest, and one to spare.
const CATCH_UP_TICKS: u32 = 3;
/// A position tests steering and not speed, so its answers may take this many ticks.
const POSITION_TICKS: u32 = 3;
/// How long a connected entrant gets to ask for each game.
const READY_WITHIN: Duration = Duration::from_secs(10);
/// The same for every bot, so that a verdict can be repeated.
const SEED: Seed = Seed(1);

#[derive(Clone, Copy)]
pub(super) enum Case<'a> {
    Handshake,
    Punctuality,
    SecondGame,
    /// With the position to play from.
    Stall(&'a Pit),
    Position(&'a Position),
}

impl<'a> Case<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Handshake => "the handshake",
            Self::Punctuality => "answering in time",
            Self::SecondGame => "a second game",
            Self::Stall(_) => "catching up after a stall",
            Self::Position(position) => &position.name,
        }
    }
}

pub(super) struct Checker<'a> {
    rules: Rules,
    tick_ms: u32,
    bot: &'a mut Bot,
    /// Once the bot has failed to start or connect, it is not waited for again.
    absent: bool,
}

impl<'a> Checker<'a> {
    pub fn new(rules: Rules, tick_ms: u32, bot: &'a mut Bot) -> Self {
        Self { rules, tick_ms, bot, absent: false }
    }

    fn limit(&self) -> Duration {
        Duration::from_millis(self.tick_ms.into())
    }

    /// What was seen, or why the bot failed.
    pub async fn run(&mut self, case: Case<'_>, game: GameId) -> Result<String, CaseFailure> {
        let began = now();
        self.await_ready().await?;
        let was_restarted = self.bot.take_restart_log().is_some();
        match case {
            Case::Handshake => Ok(format!("ready in {}", duration(now() - began))),
            Case::Punctuality => self.play(game, FIRST_GAME_TICKS).await,
            Case::SecondGame if was_restarted => Err(CaseFailure {
                reason: "it had to be started again: after end, send ready and play on".into(),
                log: self.bot.log().excerpt(),
                board: None,
            }),
            Case::SecondGame => self.play(game, SECOND_GAME_TICKS).await,
            Case::Stall(pit) => self.stall(game, pit.clone()).await,
            Case::Position(position) => self.try_position(game, position).await,
        }
    }

    async fn await_ready(&mut self) -> Result<(), CaseFailure> {
        if std::mem::replace(&mut self.absent, true) {
            return Err(String::from(NOT_TRIED).into());
        }
        if let Err(error) = self.bot.prepare().await {
            // The bot's last output follows the first line.
            let reason = error.0.lines().next().unwrap_or_default().into();
            return Err(CaseFailure { reason, log: self.bot.log().excerpt(), board: None });
        }
        if let Some(session) = self.bot.session() {
            let mut status = session.watch_status();
            if timeout(READY_WITHIN, status.wait_for(|status| status.ready)).await.is_err() {
                let what =
                    if session.status().connected { "sent no ready" } else { "did not connect" };
                return Err(format!("it {what} in {} s", READY_WITHIN.as_secs()).into());
            }
        }
        self.absent = false;
        Ok(())
    }

    /// The start of a real game, against a built-in bot.
    async fn play(&mut self, id: GameId, ticks: u32) -> Result<String, CaseFailure> {
        let mut rules = self.rules;
        rules.max_ticks = rules.max_ticks.min(ticks);
        let mut players = vec![Player::Seat(self.bot.seat())];
        if rules.check(2).is_ok() {
            let rival = InProcessSeat::new(Strategy::Pathfinder.player(), false);
            players.push(Player::Seat(NamedSeat::new("rival", rival)));
        }
        let seed = SEED.derive("check", ticks.into());
        let setup = GameSetup { id, seed, rules, timing: Timing::headless(self.tick_ms) };
        let mut finished =
            play_game(GamePlan::new(setup, players)).await.map_err(|error| error.to_string())?;
        let (placing, seat) = (&finished.outcome.results[0], finished.seats.swap_remove(0));
        let asked = ticks_lived(placing, &finished.outcome);
        let (limit, ticks) = (duration(self.limit()), count(asked, "tick"));
        let in_time = format!("it answered {} of {ticks} within {limit}", asked - placing.late);
        match &placing.fault {
            Some(fault) => {
                Err(CaseFailure { reason: format!("it {fault}"), log: seat.log, board: None })
            }
            None if placing.late > asked / ONE_LATE_IN => Err(in_time.into()),
            None => {
                let slowest = duration(Duration::from_micros(seat.thinking.max()));
                Ok(format!("{in_time}, the slowest in {slowest}"))
            }
        }
    }

    /// Sends what a bot finds when it, or its network, has stalled: many snapshots at once, with
    /// some left out.
    async fn stall(&mut self, game: GameId, mut pit: Pit) -> Result<String, CaseFailure> {
        let mut probe = self.probe(game, &pit);
        while pit.tick() < STALL_TICKS {
            if pit.tick() != STALL_TICKS / 2 {
                probe.show(&pit);
            }
            pit.step(&pit.snakes().map(|snake| safe_move(&pit, snake)).collect::<Vec<_>>());
        }
        let limit = self.limit() * CATCH_UP_TICKS;
        let reply = probe.ask(&pit, Some(limit)).await;
        let (has_left, fault) = (probe.has_left(), probe.end(&pit));
        let newest = format!("the newest of {STALL_TICKS} waiting snapshots");
        match (reply, fault) {
            (Some(reply), _) => Ok(format!("it answered {newest} in {}", duration(reply.thinking))),
            (None, Some(fault)) if has_left => Err(from_fault(fault)),
            (None, _) => Err(CaseFailure::from(format!(
                "it did not answer {newest} in {}: read all that have arrived, and answer only the last",
                duration(limit)
            ))),
        }
    }

    async fn try_position(
        &mut self,
        game: GameId,
        position: &Position,
    ) -> Result<String, CaseFailure> {
        let mut pit = position.pit.clone();
        let mut probe = self.probe(game, &pit);
        let (limit, mut moves) = (self.limit() * POSITION_TICKS, Vec::new());
        let mut progress = Progress::Open;
        while progress == Progress::Open {
            let Some(reply) = probe.ask(&pit, Some(limit)).await else { break };
            let mut directions: Vec<_> = pit.snakes().map(|snake| safe_move(&pit, snake)).collect();
            directions[0] = reply.to.applied_to(pit.snake(1).heading());
            moves.push(directions[0]);
            pit.step(&directions);
            progress = position.judge(&pit);
        }
        let (has_left, fault) = (probe.has_left(), probe.end(&pit));
        let failure = match (progress, fault) {
            (Progress::Met, _) => return Ok(format!("it went {}", describe_route(&moves))),
            (Progress::Failed(reason), _) if moves.len() == 1 => reason.into(),
            (Progress::Failed(reason), _) => {
                format!("{reason} (it went {})", describe_route(&moves)).into()
            }
            (Progress::Open, Some(fault)) if has_left => from_fault(fault),
            (Progress::Open, fault) => CaseFailure {
                reason: format!("it did not answer tick {} in {}", pit.tick(), duration(limit)),
                log: fault.map(|fault| fault.log).unwrap_or_default(),
                board: None,
            },
        };
        Err(CaseFailure { board: Some(Box::new(position.pit.clone())), ..failure })
    }

    fn probe(&mut self, game: GameId, pit: &Pit) -> PositionProbe {
        let NamedSeat { name, seat } = self.bot.seat();
        let mut names = vec![name];
        while names.len() < pit.snakes().len() {
            names.push(names::unique("rival", |name| names.iter().any(|given| given == name)));
        }
        let start = Start::new(game, Pace::Lockstep, self.tick_ms, *pit.rules(), &names);
        PositionProbe::start(seat, start, 1, SEED)
    }
}

fn from_fault(Fault { reason, log }: Fault) -> CaseFailure {
    CaseFailure { reason: format!("it {reason}"), log, board: None }
}
