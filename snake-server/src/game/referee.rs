//! Decides when a tick is due, which turns count, and who was late. It is told the time.

use std::time::{Duration, Instant};

use snake_shared::{
    Direction, Game, Pit,
    key_queue::KeyQueue,
    replay::Recorder,
    wire::{Pace, Steer},
};

use super::{AnswerLog, CoreWait, Input, Punctuality, SeatReport, Timing};

/// A lockstep timeout that is noticed this long after its deadline means that the host stalled.
const STALL: Duration = Duration::from_millis(10);
/// After a stall, which may have held the players up too, they get this much longer to answer.
const EXTENSION: Duration = Duration::from_millis(25);
/// How long lockstep waits for a dropped connection.
const RESUME_WAIT: Duration = Duration::from_secs(10);
/// A solo game ends if its player keeps it paused for this long.
const MAX_SOLO_PAUSE: Duration = Duration::from_secs(600);

/// Waiting for a core is measured once this fraction of the time to answer has gone, so that
/// quick ticks pay nothing for it.
pub const UNMEASURED_FRACTION: u32 = 16;
/// With its waits for a core, a player gets at most this many times the time to answer.
pub const MAX_STRETCH: u32 = 10;

#[derive(Debug)]
pub struct Referee {
    game: Game,
    timing: Timing,
    recorder: Recorder,
    players: Vec<PlayerState>,
    directions: Vec<Direction>,
    /// When the current tick was shown to the players.
    shown_at: Instant,
    /// The earliest time for the next tick.
    earliest: Instant,
    /// The latest time for the next tick.
    deadline: Option<Instant>,
    /// Whether this tick's deadline has been extended because of a stall.
    is_extended: bool,
    paused_since: Option<Instant>,
    /// When measuring the waits for a core began, on this tick.
    measuring_since: Option<Instant>,
}

#[derive(Debug, Default)]
struct PlayerState {
    is_human: bool,
    /// The answer that counts for the current tick.
    answer: Option<Direction>,
    presses: KeyQueue,
    /// If the player is absent, when lockstep stops waiting for it.
    absent_until: Option<Instant>,
    /// The time that it has been given back on this tick, for waiting for a core.
    credit: Duration,
    /// Its time for this tick is up, though another player's may not be.
    is_timed_out: bool,
    log: AnswerLog,
    report: SeatReport,
}

/// How well one tick kept time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TickStats {
    /// At fixed pace, how long after its deadline it started.
    pub lateness: Option<Duration>,
    /// At fixed pace, the deadlines that were skipped because of a stall.
    pub skipped: u32,
    pub late_turns: u32,
}

impl Referee {
    /// Starts the countdown. `humans` says, for each snake, whether a person steers it.
    pub fn new(
        game: Game,
        timing: Timing,
        humans: impl IntoIterator<Item = bool>,
        now: Instant,
    ) -> Self {
        let player = |is_human| PlayerState { is_human, ..PlayerState::default() };
        let mut referee = Self {
            recorder: Recorder::new(&game),
            players: humans.into_iter().map(player).collect(),
            directions: game.pit().snakes().map(|snake| snake.heading()).collect(),
            game,
            timing,
            shown_at: now,
            earliest: now,
            deadline: None,
            is_extended: false,
            paused_since: None,
            measuring_since: None,
        };
        referee.start_timer(now, timing.countdown);
        referee
    }

    /// For a game that did not begin at tick 0. `recorder` has the ticks before it.
    pub fn set_recorder(&mut self, recorder: Recorder) {
        self.recorder = recorder;
    }

    pub fn pit(&self) -> &Pit {
        self.game.pit()
    }

    /// When answers are due, or `None` if there is no limit.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    pub fn punctuality(&self, seat: usize) -> Punctuality {
        self.players[seat].log.punctuality
    }

    /// Takes an input that arrived at time `at`. If it is the answer that counts, which is the first
    /// to the current tick, returns how long it took.
    pub fn receive(&mut self, seat: usize, input: Input, at: Instant) -> Option<Duration> {
        let current = self.pit().tick();
        let player = &mut self.players[seat];
        match input {
            Input::Answer { tick, to } => {
                player.log.note_answer(tick, current);
                let thinking = at.saturating_duration_since(self.shown_at + player.credit);
                return (tick == current && self.accept(seat, to, thinking)).then_some(thinking);
            }
            Input::Press(to) => {
                player.log.has_pressed = true;
                player.presses.push(to, player.answer.unwrap_or(self.directions[seat]));
            }
            Input::Dropped => player.absent_until = Some(at + RESUME_WAIT),
            Input::Left => player.absent_until = Some(at),
            Input::Resumed => {
                player.absent_until = None;
                player.presses.clear();
            }
        }
        None
    }

    /// Takes the answer of a bot that thinks inline. Such bots think one after another, so each is
    /// judged by its own thinking time and not by the deadline.
    #[inline]
    pub fn receive_inline(&mut self, seat: usize, to: Steer, thinking: Duration) {
        if self.timing.limit().is_none_or(|limit| thinking <= limit) {
            self.accept(seat, to, thinking);
        }
    }

    /// When the next tick comes unless an input arrives first. `None` is never.
    pub fn next_tick_at(&self) -> Option<Instant> {
        match self.timing.pace {
            _ if self.is_paused() => None,
            Pace::Fixed => self.deadline,
            Pace::Lockstep => self.undecided().try_fold(self.earliest, |latest, (_, player)| {
                let deadline = self.deadline.map(|deadline| deadline + player.credit);
                let awaited_until = player.absent_until.into_iter().chain(deadline).min()?;
                Some(latest.max(awaited_until))
            }),
        }
    }

    /// The seats that must all answer before the next tick can come early, with a bit for each.
    /// It is `None` at fixed pace, where answers never bring a tick forward.
    pub fn awaited_seats(&self) -> Option<u64> {
        let present = self.undecided().filter(|(_, player)| player.absent_until.is_none());
        (self.timing.pace == Pace::Lockstep).then(|| present.map(|(seat, _)| 1 << seat).sum())
    }

    /// When to start measuring the players' waits for a core, if that is still to do on this tick.
    pub fn measure_at(&self) -> Option<Instant> {
        let is_wanted = self.timing.pace == Pace::Lockstep && !self.is_paused();
        let limit = self.timing.limit().filter(|_| is_wanted && self.measuring_since.is_none())?;
        Some(self.deadline? - (limit - limit / UNMEASURED_FRACTION))
    }

    /// Returns the seats to measure.
    pub fn start_measuring(&mut self, now: Instant) -> Vec<usize> {
        self.measuring_since = Some(now);
        self.undecided().map(|(seat, _)| seat).collect()
    }

    /// When the first undecided player's time runs out, once waits for a core are being measured.
    pub fn next_timeout_at(&self) -> Option<Instant> {
        let deadline =
            self.deadline.filter(|_| self.measuring_since.is_some() && !self.is_paused())?;
        self.undecided().map(|(_, player)| deadline + player.credit).min()
    }

    /// Gives each player whose time has run out the time that it spent waiting for a core, which
    /// `core_wait` finds from its seat and its limit. One that is still out of time is late.
    pub fn credit_core_waits(
        &mut self,
        now: Instant,
        mut core_wait: impl FnMut(usize, Duration) -> CoreWait,
    ) {
        let (Some(since), Some(deadline), Some(limit)) =
            (self.measuring_since, self.deadline, self.timing.limit())
        else {
            return;
        };
        let is_overdue =
            |player: &PlayerState| !self.is_paused() && deadline + player.credit <= now;
        let overdue = self.undecided().filter(|(_, player)| is_overdue(player));
        for seat in overdue.map(|(seat, _)| seat).collect::<Vec<_>>() {
            let player = &mut self.players[seat];
            let max_credit = limit * (MAX_STRETCH - 1);
            let is_overloaded = match core_wait(seat, deadline.saturating_duration_since(since)) {
                CoreWait::Measured(waited) => {
                    player.credit = waited.min(max_credit);
                    waited > max_credit
                }
                CoreWait::Likely => true,
            };
            player.is_timed_out = deadline + player.credit <= now;
            player.log.overloaded += u32::from(player.is_timed_out && is_overloaded);
        }
    }

    /// If the host itself has stalled past a lockstep deadline, moves the deadline, once a tick.
    pub fn allow_for_stall(&mut self, now: Instant) {
        let may_extend =
            self.timing.pace == Pace::Lockstep && !self.is_extended && !self.is_paused();
        let Some(deadline) = self.deadline.filter(|_| may_extend) else { return };
        let is_long_overdue = |(_, player): (usize, &PlayerState)| {
            let due = deadline + player.credit;
            due + STALL < now && player.absent_until.is_none_or(|until| until >= due)
        };
        if self.undecided().any(is_long_overdue) {
            self.is_extended = true;
            self.deadline = Some(now + EXTENSION);
        }
    }

    /// Whether to play the next tick now.
    pub fn is_due(&self, now: Instant) -> bool {
        self.next_tick_at().is_some_and(|due| due <= now)
    }

    /// Plays one tick, and sets the deadline for the next.
    pub fn advance(&mut self, now: Instant) -> TickStats {
        let mut stats = TickStats::default();
        let pit = self.game.pit();
        for seat in pit.living().map(|snake| snake.id() - 1) {
            let player = &mut self.players[seat];
            player.log.asked = pit.tick();
            if !player.is_human {
                let late = u32::from(player.answer.is_none());
                player.log.punctuality.ticks += 1;
                player.log.punctuality.late += late;
                stats.late_turns += late;
            }
            if let Some(direction) = player.answer.take().or_else(|| player.presses.pop()) {
                self.directions[seat] = direction;
            }
        }
        self.step();
        self.timing.adjust_to(self.game.pit());
        match (self.timing.pace, self.deadline, self.timing.limit()) {
            (Pace::Fixed, Some(deadline), Some(period)) => {
                // Deadlines stay a whole number of periods apart, so lateness never adds up. One
                // that would leave under half a tick to answer is skipped, so that no burst of
                // ticks follows a stall.
                let lateness = now.saturating_duration_since(deadline);
                stats.skipped = ((lateness + period / 2).as_nanos() / period.as_nanos()) as u32;
                stats.lateness = Some(lateness);
                self.shown_at = now;
                self.deadline = Some(deadline + period * (stats.skipped + 1));
            }
            _ => self.start_timer(now, Duration::ZERO),
        }
        stats
    }

    pub fn is_paused(&self) -> bool {
        self.paused_since.is_some()
    }

    /// Stops the clock, or starts it again with a fresh countdown. Returns whether that is a change.
    pub fn set_paused(&mut self, paused: bool, now: Instant) -> bool {
        if paused == self.is_paused() {
            return false;
        }
        self.paused_since = paused.then_some(now);
        if !paused {
            self.start_timer(now, self.timing.countdown);
        }
        true
    }

    /// When a paused solo game is to be cut short. The host's pause has no limit.
    pub fn abandoned_at(&self) -> Option<Instant> {
        self.paused_since.filter(|_| self.timing.is_solo).map(|since| since + MAX_SOLO_PAUSE)
    }

    /// Ends the game at once and by its own rules: every snake goes straight on to a wall.
    pub fn cut_short(&mut self) {
        while !self.pit().is_over() {
            self.step();
        }
    }

    /// The last position, the recording, and the record of each seat's answers.
    pub fn finish(self) -> (Pit, Recorder, impl Iterator<Item = (AnswerLog, SeatReport)>) {
        let seats = self.players.into_iter().map(|player| (player.log, player.report));
        (self.game.pit().clone(), self.recorder, seats)
    }

    /// Counts an answer to the current tick, unless the snake is dead, has one already or is out of time.
    #[inline]
    fn accept(&mut self, seat: usize, to: Steer, thinking: Duration) -> bool {
        let player = &mut self.players[seat];
        let counts = player.answer.is_none()
            && !player.is_timed_out
            && self.game.pit().snake(seat + 1).is_alive();
        if counts {
            player.answer = Some(to.applied_to(self.directions[seat]));
            player.presses.clear();
            _ = player.report.thinking.record(thinking.as_micros() as u64);
        }
        counts
    }

    fn step(&mut self) {
        self.game.step(&self.directions);
        self.recorder.record(&self.game);
    }

    fn start_timer(&mut self, now: Instant, countdown: Duration) {
        let shortest_tick = Duration::from_millis(self.timing.min_tick_ms.into());
        self.shown_at = now;
        self.earliest = now + countdown + shortest_tick;
        self.deadline = self.timing.limit().map(|limit| now + countdown + limit);
        self.is_extended = false;
        if self.measuring_since.take().is_some() {
            for player in &mut self.players {
                player.credit = Duration::ZERO;
                player.is_timed_out = false;
            }
        }
    }

    /// The seats of living snakes whose players still have time, and have neither answered nor pressed a key.
    fn undecided(&self) -> impl Iterator<Item = (usize, &PlayerState)> {
        let living = self.pit().living().map(|snake| snake.id() - 1);
        let players = living.map(|seat| (seat, &self.players[seat]));
        players.filter(|(_, player)| {
            player.answer.is_none() && player.presses.is_empty() && !player.is_timed_out
        })
    }
}

#[cfg(test)]
mod tests;
