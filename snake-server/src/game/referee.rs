use std::time::{Duration, Instant};

use snake_shared::{
    Direction, Game, Pit,
    replay::Recorder,
    wire::{Pace, Steer},
};

use super::{Input, SeatReport, Timing, steering::Steering};

/// A lockstep timeout noticed this long after its deadline means that the host itself stalled…
const STALL: Duration = Duration::from_millis(10);
/// …and then the players, which may have stalled with it, get this long to be heard.
const GRACE: Duration = Duration::from_millis(25);

/// Decides when a tick is due and what each snake does on it. It is told the time.
#[derive(Debug)]
pub struct Referee {
    game: Game,
    timing: Timing,
    recorder: Recorder,
    players: Vec<Player>,
    headings: Vec<Direction>,
    /// When the position was put to the players.
    shown_at: Instant,
    /// The next tick comes no sooner than this…
    earliest: Instant,
    /// …and no later than this.
    deadline: Option<Instant>,
    graced: bool,
    paused: bool,
}

#[derive(Debug)]
struct Player {
    steering: Steering,
    late: u32,
    report: SeatReport,
}

/// How a tick went, for the meter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tick {
    /// At fixed pace, how long after its deadline it started.
    pub lateness: Option<Duration>,
    /// At fixed pace, the deadlines given up because of a stall.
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
        let player = |human| Player {
            steering: Steering::new(human),
            late: 0,
            report: SeatReport::default(),
        };
        let mut referee = Self {
            recorder: Recorder::new(&game),
            players: humans.into_iter().map(player).collect(),
            headings: game.pit().snakes().map(|snake| snake.heading()).collect(),
            game,
            timing,
            shown_at: now,
            earliest: now,
            deadline: None,
            graced: false,
            paused: false,
        };
        referee.open(now, timing.countdown);
        referee
    }

    pub fn pit(&self) -> &Pit {
        self.game.pit()
    }

    /// When answers are due, or `None` if there is no limit.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// How long the players have had the position by time `at`.
    pub fn since_shown(&self, at: Instant) -> Duration {
        at.saturating_duration_since(self.shown_at)
    }

    /// Takes in what the seat with this index said at time `at`.
    pub fn hear(&mut self, seat: usize, input: Input, at: Instant) {
        match input {
            Input::Answer { tick, to } if tick == self.pit().tick() => {
                self.answer(seat, to, self.since_shown(at));
            }
            Input::Answer { .. } => {}
            Input::Press(to) => self.players[seat].steering.press(to, self.headings[seat]),
            Input::Presence(presence) => self.players[seat].steering.set_presence(presence, at),
        }
    }

    /// Takes an answer to the current tick, which took `thought` to find.
    #[inline]
    pub fn answer(&mut self, seat: usize, to: Steer, thought: Duration) {
        let player = &mut self.players[seat];
        let alive = self.game.pit().snake(seat + 1).is_alive();
        if alive && player.steering.answer(to.applied_to(self.headings[seat])) {
            _ = player.report.thinking.record(thought.as_micros() as u64);
        }
    }

    /// When the next tick comes unless something is heard first. `None` is never.
    pub fn next_tick_at(&self) -> Option<Instant> {
        match self.timing.pace {
            _ if self.paused => None,
            Pace::Fixed => self.deadline,
            Pace::Lockstep => self.undecided().try_fold(self.earliest, |latest, steering| {
                Some(latest.max(steering.awaited_until(self.deadline)?))
            }),
        }
    }

    /// How many players are there and have yet to choose. Fewer answers than this change nothing.
    pub fn answers_to_come(&self) -> usize {
        self.undecided().filter(|steering| steering.awaited_until(None).is_none()).count()
    }

    /// Whether to play the next tick now.
    pub fn is_due(&mut self, now: Instant) -> bool {
        let Some(at) = self.next_tick_at().filter(|&at| at <= now) else { return false };
        let timed_out = || Some(at) == self.deadline && self.undecided().next().is_some();
        if self.timing.pace == Pace::Lockstep && !self.graced && timed_out() && now - at > STALL {
            (self.graced, self.deadline) = (true, Some(now + GRACE));
            return false;
        }
        true
    }

    /// Plays one tick, and sets the deadline for the next.
    pub fn advance(&mut self, now: Instant) -> Tick {
        let mut tick = Tick::default();
        for snake in self.game.pit().living() {
            let (player, heading) =
                (&mut self.players[snake.id() - 1], &mut self.headings[snake.id() - 1]);
            let late = u32::from(player.steering.is_late());
            player.late += late;
            tick.late_turns += late;
            *heading = player.steering.take().unwrap_or(*heading);
        }
        self.step();
        match (self.timing.pace, self.deadline, self.timing.limit()) {
            (Pace::Fixed, Some(deadline), Some(period)) => {
                // Deadlines stay on one grid, so that lateness never adds up. One that would leave
                // under half a tick to answer is given up, so that a stall ends in no burst.
                let lateness = now.saturating_duration_since(deadline);
                tick.skipped = ((lateness + period / 2).as_nanos() / period.as_nanos()) as u32;
                tick.lateness = Some(lateness);
                (self.shown_at, self.deadline) =
                    (now, Some(deadline + period * (tick.skipped + 1)));
            }
            _ => self.open(now, Duration::ZERO),
        }
        tick
    }

    /// Stops the clock, or starts it again with a fresh countdown.
    pub fn set_paused(&mut self, paused: bool, now: Instant) {
        if std::mem::replace(&mut self.paused, paused) && !paused {
            self.open(now, self.timing.countdown);
        }
    }

    /// Ends the game by its own rules, at once: every snake goes straight on to a wall.
    pub fn run_out(&mut self) {
        while !self.pit().is_over() {
            self.step();
        }
    }

    /// The last position, its recording, and each seat's late turns and thinking times.
    pub fn finish(self) -> (Pit, Recorder, impl Iterator<Item = (u32, SeatReport)>) {
        let seats = self.players.into_iter().map(|player| (player.late, player.report));
        (self.game.pit().clone(), self.recorder, seats)
    }

    fn step(&mut self) {
        self.game.step(&self.headings);
        self.recorder.record(&self.game);
    }

    fn open(&mut self, now: Instant, countdown: Duration) {
        let least = Duration::from_millis(self.timing.min_tick_ms.into());
        (self.shown_at, self.earliest, self.graced) = (now, now + countdown + least, false);
        self.deadline = self.timing.limit().map(|limit| now + countdown + limit);
    }

    /// The players of living snakes that have neither answered nor pressed a key.
    fn undecided(&self) -> impl Iterator<Item = &Steering> {
        let living = self.pit().living().map(|snake| &self.players[snake.id() - 1].steering);
        living.filter(|steering| !steering.has_chosen())
    }
}

#[cfg(test)]
mod tests;
