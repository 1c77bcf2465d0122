//! Puts one bot through the trials.

use std::time::Duration;

use snake_bot::Strategy;
use snake_shared::{
    GameId, Pit, Seed, names,
    wire::{Pace, Start},
};
use tokio::time::timeout;

use super::{
    CheckSuite, Subject,
    position::{Position, Standing, amble, route},
    verdict::Miss,
};
use crate::{
    bots::PositionProbe,
    bots::{Bot, InProcessSeat},
    game::{Fault, NamedSeat, Runner, Setup, Timing, now},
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
const POSITION_PATIENCE: u32 = 3;
/// How long a connected entrant gets to ask for each game.
const READY_WITHIN: Duration = Duration::from_secs(10);
/// The same for every bot, so that a verdict can be repeated.
const SEED: Seed = Seed(1);

pub(super) struct Examiner<'a> {
    exam: &'a CheckSuite,
    bot: &'a mut Bot,
    /// Once it has failed to turn up, it is not waited for again.
    absent: bool,
}

impl<'a> Examiner<'a> {
    pub fn new(exam: &'a CheckSuite, bot: &'a mut Bot) -> Self {
        Self { exam, bot, absent: false }
    }

    /// What was seen, or why the bot failed.
    pub async fn examine(&mut self, subject: Subject<'_>, game: GameId) -> Result<String, Miss> {
        let (began, restarts) = (now(), self.bot.restarts());
        self.await_ready().await?;
        match subject {
            Subject::Handshake => Ok(format!("ready in {}", duration(now() - began))),
            Subject::Punctuality => self.play(game, FIRST_GAME_TICKS).await,
            Subject::SecondGame if self.bot.restarts() > restarts => Err(Miss {
                reason: "it had to be started again: after end, send ready and play on".into(),
                log: self.bot.log().excerpt(),
                board: None,
            }),
            Subject::SecondGame => self.play(game, SECOND_GAME_TICKS).await,
            Subject::Stall => self.stall(game).await,
            Subject::Position(position) => self.pose(game, position).await,
        }
    }

    async fn await_ready(&mut self) -> Result<(), Miss> {
        if std::mem::replace(&mut self.absent, true) {
            return Err(String::from(super::verdict::NOT_TRIED).into());
        }
        if let Err(error) = self.bot.prepare().await {
            // The bot's last output follows the first line.
            let reason = error.0.lines().next().unwrap_or_default().into();
            return Err(Miss { reason, log: self.bot.log().excerpt(), board: None });
        }
        if let Some(session) = self.bot.session() {
            let mut status = session.follow();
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
    async fn play(&mut self, id: GameId, ticks: u32) -> Result<String, Miss> {
        let (mut rules, timing) = (self.exam.rules, Timing::headless(self.exam.tick_ms));
        rules.max_ticks = rules.max_ticks.min(ticks);
        let mut contenders = vec![self.bot.contender().await];
        if rules.check(2).is_ok() {
            let rival = InProcessSeat::new(Strategy::Pathfinder.player(), false);
            contenders.push(NamedSeat::new("rival", Box::new(rival)));
        }
        let setup =
            Setup { id, seed: SEED.derive("check", ticks.into()), rules, timing, contenders };
        let runner = Runner::new(setup).map_err(|error| error.to_string())?;
        let mut finished = runner.play().await.map_err(|error| error.to_string())?.announce();

        let (placing, seat) = (&finished.outcome.results[0], finished.seats.swap_remove(0));
        let asked = placing.death.map_or(finished.outcome.ticks, |death| death.tick);
        let (limit, ticks) = (duration(self.exam.limit()), count(asked, "tick"));
        let in_time = format!("it answered {} of {ticks} within {limit}", asked - placing.late);
        match &placing.fault {
            Some(fault) => Err(Miss { reason: format!("it {fault}"), log: seat.log, board: None }),
            None if placing.late > asked / ONE_LATE_IN => Err(in_time.into()),
            None => {
                let slowest = duration(Duration::from_micros(seat.thinking.max()));
                Ok(format!("{in_time}, the slowest in {slowest}"))
            }
        }
    }

    /// Sends what a bot finds when it, or its network, has stalled: many snapshots at once, with
    /// some left out.
    async fn stall(&mut self, game: GameId) -> Result<String, Miss> {
        let mut pit = self.exam.standard[0].pit.clone();
        let mut interview = self.interview(game, &pit).await;
        while pit.tick() < STALL_TICKS {
            if pit.tick() != STALL_TICKS / 2 {
                interview.show(&pit);
            }
            pit.step(&pit.snakes().map(|snake| amble(&pit, snake)).collect::<Vec<_>>());
        }
        let patience = self.exam.limit() * CATCH_UP_TICKS;
        let reply = interview.ask(&pit, Some(patience)).await;
        let (gone, trouble) = (interview.is_gone(), interview.end(&pit));
        let newest = format!("the newest of {STALL_TICKS} waiting snapshots");
        match (reply, trouble) {
            (Some(reply), _) => Ok(format!("it answered {newest} in {}", duration(reply.thought))),
            (None, Some(trouble)) if gone => Err(blame(trouble)),
            (None, _) => Err(Miss::from(format!(
                "it did not answer {newest} in {}: read all that have arrived, and answer only the last",
                duration(patience)
            ))),
        }
    }

    async fn pose(&mut self, game: GameId, position: &Position) -> Result<String, Miss> {
        let mut pit = position.pit.clone();
        let mut interview = self.interview(game, &pit).await;
        let (patience, mut moves) = (self.exam.limit() * POSITION_PATIENCE, Vec::new());
        let mut standing = Standing::Open;
        while standing == Standing::Open {
            let Some(reply) = interview.ask(&pit, Some(patience)).await else { break };
            let mut headings: Vec<_> = pit.snakes().map(|snake| amble(&pit, snake)).collect();
            headings[0] = reply.to.applied_to(pit.snake(1).heading());
            moves.push(headings[0]);
            pit.step(&headings);
            standing = position.judge(&pit);
        }
        let (gone, trouble) = (interview.is_gone(), interview.end(&pit));
        let miss = match (standing, trouble) {
            (Standing::Met, _) => return Ok(format!("it went {}", route(&moves))),
            (Standing::Missed(reason), _) if moves.len() == 1 => reason.into(),
            (Standing::Missed(reason), _) => format!("{reason} (it went {})", route(&moves)).into(),
            (Standing::Open, Some(trouble)) if gone => blame(trouble),
            (Standing::Open, trouble) => Miss {
                reason: format!("it did not answer tick {} in {}", pit.tick(), duration(patience)),
                log: trouble.map(|trouble| trouble.log).unwrap_or_default(),
                board: None,
            },
        };
        Err(Miss { board: Some(Box::new(position.pit.clone())), ..miss })
    }

    async fn interview(&mut self, game: GameId, pit: &Pit) -> PositionProbe {
        let NamedSeat { name, seat } = self.bot.contender().await;
        let mut names = vec![name];
        while names.len() < pit.snakes().len() {
            names.push(names::unique("rival", |name| names.iter().any(|given| given == name)));
        }
        let start = Start::new(game, Pace::Lockstep, self.exam.tick_ms, *pit.rules(), &names);
        PositionProbe::begin(seat, start, 1, SEED)
    }
}

fn blame(Fault { fault, log }: Fault) -> Miss {
    Miss { reason: format!("it {fault}"), log, board: None }
}
