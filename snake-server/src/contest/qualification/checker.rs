//! Runs the cases of the entry test on one bot.

use std::time::Duration;

use snake_bot::Strategy;
use snake_shared::{
    Pit, Rules, Seed, names,
    wire::{Pace, Start},
};
use tokio::time::timeout;

use super::{
    game_ids,
    keep_alive::KeepAliveGame,
    position::{Position, Progress, describe_route, safe_move, with_first_snake_as},
    verdict::{CaseFailure, NOT_TRIED},
};
use crate::{
    bots::{Bot, InProcessSeat, PositionProbe},
    contest::ticks_lived,
    game::{GameSetup, NamedSeat, Timing, now},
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
/// The whole game is ended at this tick, if the rules have not ended it.
const WHOLE_GAME_TICKS: u32 = 2_000;
/// It is also ended after this long, once it has reached [`WHOLE_GAME_LEAST_TICKS`].
const WHOLE_GAME_TIME: Duration = Duration::from_secs(20);
/// More than the 100 ticks in which a Battlesnake starves.
const WHOLE_GAME_LEAST_TICKS: u32 = 120;
/// In a crowded pit the bot may die sooner all the same, and gets up to this many games.
const WHOLE_GAME_TRIES: u64 = 5;
/// A bot that leaves this many ticks in a row of the whole game unanswered is not asked again.
const MAX_UNANSWERED_IN_A_ROW: u32 = 5;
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
    WholeGame,
    Position(&'a Position),
}

impl<'a> Case<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Handshake => "the handshake",
            Self::Punctuality => "answering in time",
            Self::SecondGame => "a second game",
            Self::Stall(_) => "catching up after a stall",
            Self::WholeGame => "a whole game",
            Self::Position(position) => &position.name,
        }
    }
}

pub(super) struct Checker<'a> {
    rules: Rules,
    seats: usize,
    tick_ms: u32,
    bot: &'a mut Bot,
    /// Once the bot has failed to start or connect, it is not waited for again.
    absent: bool,
    has_been_ready: bool,
    /// Whether the bot was at fault in its latest game against built-in bots.
    was_at_fault: bool,
}

impl<'a> Checker<'a> {
    pub fn new(rules: Rules, seats: usize, tick_ms: u32, bot: &'a mut Bot) -> Self {
        Self {
            rules,
            seats,
            tick_ms,
            bot,
            absent: false,
            has_been_ready: false,
            was_at_fault: false,
        }
    }

    fn limit(&self) -> Duration {
        Duration::from_millis(self.tick_ms.into())
    }

    /// What was seen, or why the bot failed.
    pub async fn run(&mut self, case: Case<'_>) -> Result<String, CaseFailure> {
        if self.absent {
            return Err(String::from(NOT_TRIED).into());
        }
        let mut result = self.try_case(case).await;
        if let Some(failure) = result.as_mut().err().filter(|failure| failure.log.is_empty()) {
            failure.log = self.bot.log().excerpt();
        }
        result
    }

    async fn try_case(&mut self, case: Case<'_>) -> Result<String, CaseFailure> {
        let began = now();
        self.await_ready().await?;
        let was_restarted = self.bot.take_restart_log().is_some();
        match case {
            Case::Handshake => Ok(format!("ready in {}", duration(now() - began))),
            Case::Punctuality => self.play(FIRST_GAME_TICKS, self.seats, self.seats).await,
            // After a crash or a hang, which has been reported, a restart says nothing new.
            Case::SecondGame if was_restarted && !self.was_at_fault => {
                Err(self.why_restarted().into())
            }
            Case::SecondGame => self.play(SECOND_GAME_TICKS, 1, self.seats.min(2)).await,
            Case::Stall(pit) => self.stall(pit.clone()).await,
            Case::WholeGame => self.whole_game().await,
            Case::Position(position) => self.try_both_seats(position).await,
        }
    }

    async fn await_ready(&mut self) -> Result<(), CaseFailure> {
        self.absent = true;
        if let Err(error) = self.bot.prepare().await {
            // The bot's last output follows the first line.
            let reason = String::from(error.0.lines().next().unwrap_or_default());
            return Err(CaseFailure { may_quote_bot: true, ..reason.into() });
        }
        if let Some(session) = self.bot.session() {
            let mut status = session.watch_status();
            if timeout(READY_WITHIN, status.wait_for(|status| status.ready)).await.is_err() {
                let what = match (session.status().connected, self.has_been_ready) {
                    (true, _) => "sent no ready",
                    (false, true) => "disconnected, and did not come back",
                    (false, false) => "did not connect",
                };
                return Err(format!("it {what} in {} s", READY_WITHIN.as_secs()).into());
            }
        }
        self.absent = false;
        self.has_been_ready = true;
        Ok(())
    }

    /// Why a process that finished its first game had to be started again, as its log notes it.
    fn why_restarted(&self) -> String {
        let log = self.bot.log().last(usize::MAX);
        let noted = log.iter().rev().find_map(|line| {
            line.split_once("[it ")?
                .1
                .strip_suffix(" and asked for no other game; starting it again]")
        });
        match noted.filter(|&exit| exit != "exited with status 0") {
            Some(exit) => format!("it {exit} at the end of its first game"),
            None => "it had to be started again: after end, send ready and play on".into(),
        }
    }

    /// The start of a real game against built-in bots, as snake `id` of `seats`.
    async fn play(&mut self, ticks: u32, id: usize, seats: usize) -> Result<String, CaseFailure> {
        let mut rules = self.rules;
        rules.max_ticks = rules.max_ticks.min(ticks);
        let rival = |_| {
            let seat = InProcessSeat::new(Strategy::Pathfinder.player(), false);
            Player::Seat(NamedSeat::new("rival", seat))
        };
        let mut players: Vec<_> = (1..seats).map(rival).collect();
        players.insert(id - 1, Player::Seat(self.bot.seat()));
        let seed = SEED.derive("check", ticks.into());
        let timing = Timing::headless(self.tick_ms);
        let setup = GameSetup { id: game_ids::next(), seed, rules, timing };
        let mut finished =
            play_game(GamePlan::new(setup, players)).await.map_err(|error| error.to_string())?;
        let placing = &finished.outcome.results[id - 1];
        let seat = finished.seats.swap_remove(id - 1);
        let asked = ticks_lived(placing, &finished.outcome);
        self.was_at_fault = placing.fault.is_some();
        let result = match &placing.fault {
            Some(fault) => Err(CaseFailure { log: seat.log, ..format!("it {fault}").into() }),
            None => self.judge_lateness(asked, placing.late),
        };
        let in_time = result.map_err(|failure| in_seat(failure, id, seats))?;
        let slowest = duration(Duration::from_micros(seat.thinking.max()));
        Ok(format!("{in_time}, the slowest in {slowest}"))
    }

    fn judge_lateness(&self, asked: u32, late: u32) -> Result<String, CaseFailure> {
        let (limit, ticks) = (duration(self.limit()), count(asked, "tick"));
        let in_time = format!("it answered {} of {ticks} within {limit}", asked - late);
        if late > asked / ONE_LATE_IN { Err(in_time.into()) } else { Ok(in_time) }
    }

    /// Plays games under the contest's own rules, until one lasts long enough to tell.
    async fn whole_game(&mut self) -> Result<String, CaseFailure> {
        let mut attempt = 0;
        loop {
            let (ticks, remark) = self.try_whole_game(SEED.derive("whole game", attempt)).await?;
            attempt += 1;
            if ticks >= WHOLE_GAME_LEAST_TICKS.min(self.rules.max_ticks)
                || attempt == WHOLE_GAME_TRIES
            {
                return Ok(remark);
            }
            self.await_ready().await?;
        }
    }

    /// One game from a seat in the middle. Returns how many ticks it had, and what was seen.
    async fn try_whole_game(&mut self, seed: Seed) -> Result<(u32, String), CaseFailure> {
        let id = self.seats / 2 + 1;
        let mut game = KeepAliveGame::new(self.rules, self.seats, id, seed)
            .map_err(|error| error.to_string())?;
        let mut probe = self.probe(game.pit(), id).await;
        let began = now();
        let is_long_enough = |tick| {
            tick >= WHOLE_GAME_TICKS
                || tick >= WHOLE_GAME_LEAST_TICKS && now() - began >= WHOLE_GAME_TIME
        };
        let (mut late, mut in_a_row) = (0, 0);
        while !game.is_over() && !is_long_enough(game.pit().tick()) {
            let reply = probe.ask(game.pit(), Some(self.limit())).await;
            let heading = game.pit().snake(id).heading();
            late += u32::from(reply.is_none());
            in_a_row = if reply.is_none() { in_a_row + 1 } else { 0 };
            game.step(reply.map_or(heading, |reply| reply.to.applied_to(heading)));
            if probe.has_left() || in_a_row == MAX_UNANSWERED_IN_A_ROW {
                break;
            }
        }
        let asked = game.pit().tick();
        let result = match probe.end(game.pit()) {
            Some(fault) => Err(fault.into()),
            None if in_a_row == MAX_UNANSWERED_IN_A_ROW => {
                let (first, limit) = (asked - in_a_row, duration(self.limit()));
                Err(format!("from tick {first} it answered no tick within {limit}").into())
            }
            None => self.judge_lateness(asked, late),
        };
        let in_time = result.map_err(|failure| in_seat(failure, id, self.seats))?;
        let remark = match game.rescues {
            0 => in_time,
            rescues => {
                format!("{in_time}, with {} changed to keep it alive", count(rescues, "move"))
            }
        };
        Ok((asked, remark))
    }

    /// Sends what a bot finds when it, or its network, has stalled: many snapshots at once, with
    /// some left out.
    async fn stall(&mut self, mut pit: Pit) -> Result<String, CaseFailure> {
        let mut probe = self.probe(&pit, 1).await;
        while pit.tick() < STALL_TICKS {
            if pit.tick() != STALL_TICKS / 2 {
                probe.show(&pit);
            }
            pit.step(&pit.snakes().map(|snake| safe_move(&pit, snake)).collect::<Vec<_>>());
        }
        let limit = self.limit() * CATCH_UP_TICKS;
        let reply = probe.ask(&pit, Some(limit)).await;
        let is_only_behind = reply.is_none() && probe.has_answered() && !probe.has_left();
        let newest = format!("the newest of {STALL_TICKS} waiting snapshots");
        match (reply, probe.end(&pit).filter(|_| !is_only_behind)) {
            (_, Some(fault)) => Err(fault.into()),
            (Some(reply), _) => Ok(format!("it answered {newest} in {}", duration(reply.thinking))),
            (None, _) => Err(CaseFailure::from(format!(
                "it did not answer {newest} in {}: read all that have arrived, and answer only the last",
                duration(limit)
            ))),
        }
    }

    /// Plays a position from the first seat, and then from the last.
    async fn try_both_seats(&mut self, position: &Position) -> Result<String, CaseFailure> {
        let with_board =
            |failure| CaseFailure { board: Some(Box::new(position.pit.clone())), ..failure };
        let remark = self.try_position(position, 1).await.map_err(with_board)?;
        let last = position.pit.snakes().len();
        if last > 1 {
            self.await_ready().await?;
            if let Err(mut failure) = self.try_position(position, last).await {
                failure.reason =
                    format!("it passed as snake 1, but as snake {last} {}", failure.reason);
                if !failure.may_quote_bot {
                    failure.reason += ". Does it take the first snake for its own?";
                }
                return Err(with_board(failure));
            }
        }
        Ok(remark)
    }

    /// The bot steers the position's first snake, which it is shown as snake `id`.
    async fn try_position(
        &mut self,
        position: &Position,
        id: usize,
    ) -> Result<String, CaseFailure> {
        let mut pit = position.pit.clone();
        let mut probe = self.probe(&pit, id).await;
        let (limit, mut moves) = (self.limit() * POSITION_TICKS, Vec::new());
        let mut progress = Progress::Open;
        while progress == Progress::Open {
            let shown = with_first_snake_as(&pit, id);
            let Some(reply) = probe.ask(&shown, Some(limit)).await else { break };
            let mut directions: Vec<_> = pit.snakes().map(|snake| safe_move(&pit, snake)).collect();
            directions[0] = reply.to.applied_to(pit.snake(1).heading());
            moves.push(directions[0]);
            pit.step(&directions);
            progress = position.judge(&pit);
        }
        // A fault comes first, since a snake whose bot is at fault goes straight on.
        match (probe.end(&with_first_snake_as(&pit, id)), progress) {
            (Some(fault), _) => Err(fault.into()),
            (None, Progress::Met) => Ok(format!("it went {}", describe_route(&moves))),
            (None, Progress::Failed(reason)) if moves.len() == 1 => Err(reason.into()),
            (None, Progress::Failed(reason)) => {
                Err(format!("{reason} (it went {})", describe_route(&moves)).into())
            }
            (None, Progress::Open) => {
                Err(format!("it did not answer tick {} in {}", pit.tick(), duration(limit)).into())
            }
        }
    }

    /// Starts a game with the snakes and rules of `pit`, in which the bot is snake `id`.
    async fn probe(&mut self, pit: &Pit, id: usize) -> PositionProbe {
        let NamedSeat { name, seat } = self.bot.seat();
        let mut names = vec![name];
        while names.len() < pit.snakes().len() {
            names.push(names::unique("rival", |name| names.iter().any(|given| given == name)));
        }
        names.swap(0, id - 1);
        let start =
            Start::new(game_ids::next(), Pace::Lockstep, self.tick_ms, *pit.rules(), &names);
        PositionProbe::start(seat, start, id, SEED, pit).await
    }
}

/// Says which seat the bot had, since that or the number of its rivals may be the cause.
fn in_seat(failure: CaseFailure, id: usize, seats: usize) -> CaseFailure {
    CaseFailure { reason: format!("{} (as snake {id} of {seats})", failure.reason), ..failure }
}
