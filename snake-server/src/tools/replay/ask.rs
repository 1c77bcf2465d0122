//! Asks a bot what it would do at one tick of a stored game.

use std::{fmt, time::Duration};

use indicatif::ProgressBar;
use snake_shared::{
    Direction, Pit, Turn,
    replay::{Replay, ReplayError},
    wire::Start,
};

use crate::{
    bots::Bot,
    bots::PositionProbe,
    game::{Fault, TimedAnswer, Timing},
    text::{count, duration, quoted_log},
};

/// A slow answer is still worth seeing, so the wait is this much longer than the game's.
const EXTRA_WAIT: Duration = Duration::from_secs(2);
/// After this many unanswered ticks in a row, the rest of the lead-up is skipped.
const MAX_UNANSWERED: u32 = 3;
/// The wait for what a bot prints just after its answer.
const OUTPUT_WAIT: Duration = Duration::from_millis(50);

/// The board at `tick` with its snakes' names, or at the end if that is sooner.
pub fn position_at(replay: &Replay, tick: u32) -> Result<String, ReplayError> {
    let mut playback = replay.play();
    while playback.pit().tick() < tick && playback.advance()? {}
    let (pit, outcome) = (playback.pit(), replay.outcome());
    let letters = ('A'..='Z').chain(std::iter::repeat('@'));
    let named = outcome.results.iter().zip(letters);
    let living = named.filter(|(placing, _)| pit.snake(placing.id).is_alive());
    let key: String = living.map(|(it, letter)| format!(" {letter} is {}.", it.name)).collect();
    Ok(format!("Game {}, tick {} of {}.{key}\n\n{pit}", outcome.game, pit.tick(), outcome.ticks))
}

pub struct Question<'a> {
    pub replay: &'a Replay,
    /// Before the game's last.
    pub tick: u32,
    /// The id of a snake that is alive on that tick.
    pub snake: usize,
    /// The time that the bot is told it has, or 0 for no limit.
    pub tick_ms: u32,
}

pub struct Answer {
    bot: String,
    snake: String,
    direction_before: Direction,
    reply: Option<TimedAnswer>,
    tick_ms: u32,
    /// Where the snake went in the stored game, and what became of it if that killed it.
    recorded: (Direction, Option<String>),
    /// The earlier ticks on which the bot chose otherwise, or did not answer: how many, and the first.
    differences: Option<(u64, u32)>,
    printed: Vec<String>,
    fault: Option<Fault>,
}

impl Question<'_> {
    /// Shows the bot every tick up to this one, so that its state is what it would have been.
    /// The bot must have been prepared.
    pub async fn ask(&self, bot: &mut Bot, progress: &ProgressBar) -> Result<Answer, ReplayError> {
        let &Self { replay, tick, snake: id, tick_ms } = self;
        let (start, outcome) = (Start { tick_ms, ..replay.start() }, replay.outcome());
        let limit = Timing::headless(tick_ms).limit().map(|limit| limit + EXTRA_WAIT);
        let (mut playback, mut differences, mut unanswered) = (replay.play(), None, 0);
        let mut probe =
            PositionProbe::start(bot.seat().seat, start, id, outcome.seed, playback.pit()).await;
        let direction = |pit: &Pit| pit.snake(id).heading();
        for earlier in 0..tick {
            let before = direction(playback.pit());
            let mut reply = None;
            if unanswered < MAX_UNANSWERED {
                reply = probe.ask(playback.pit(), limit).await;
                unanswered = if reply.is_some() { 0 } else { unanswered + 1 };
            }
            playback.advance()?;
            if reply.is_none_or(|reply| reply.to.applied_to(before) != direction(playback.pit())) {
                differences.get_or_insert((0, earlier)).0 += 1;
            }
            progress.inc(1);
        }

        let pit = playback.pit().clone();
        let reply = probe.ask(&pit, limit).await;
        tokio::time::sleep(OUTPUT_WAIT).await;
        let printed = bot.log().at(outcome.game, tick);
        let fault = probe.end(&pit).filter(|_| reply.is_none());
        playback.advance()?;
        let name_of = |id: usize| Some(outcome.results.get(id.checked_sub(1)?)?.name.as_str());
        let death = playback.pit().snake(id).death().map(|death| death.describe(name_of));
        Ok(Answer {
            bot: bot.name().into(),
            snake: outcome.results[id - 1].name.clone(),
            direction_before: direction(&pit),
            reply,
            tick_ms,
            recorded: (direction(playback.pit()), death),
            differences,
            printed,
            fault,
        })
    }
}

impl Answer {
    pub fn was_given(&self) -> bool {
        self.reply.is_some()
    }
}

/// Such as "north (left)", for a snake that was `facing` east.
pub(super) fn describe_move(facing: Direction, direction: Direction) -> String {
    let turn = match direction {
        _ if direction == facing => "straight",
        _ if direction == facing.turned(Turn::Left) => "left",
        _ if direction == facing.turned(Turn::Right) => "right",
        _ => "backwards",
    };
    format!("{direction} ({turn})")
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bot, snake, recorded: (went, death), .. } = self;
        let fate = death.as_ref().map(|death| format!(" and {death}")).unwrap_or_default();
        writeln!(
            f,
            "In the game, {snake} went {}{fate}.",
            describe_move(self.direction_before, *went)
        )?;
        let who =
            if bot == snake { format!("Asked now, {bot}") } else { format!("In its place, {bot}") };
        match (self.reply, &self.fault) {
            (Some(TimedAnswer { to, thinking }), _) => {
                let limit =
                    Timing::headless(self.tick_ms).limit().filter(|&limit| thinking > limit);
                let late = limit.map(|limit| format!(", over the limit of {}", duration(limit)));
                let (direction, thinking) = (
                    describe_move(self.direction_before, to.applied_to(self.direction_before)),
                    duration(thinking),
                );
                writeln!(
                    f,
                    "{who} goes {direction}, after {thinking}{}.",
                    late.unwrap_or_default()
                )?;
            }
            (None, Some(Fault { reason, log })) => {
                return write!(f, "{who} gives no answer: it {reason}\n{}", quoted_log(log));
            }
            (None, None) => writeln!(f, "{who} gives no answer.")?,
        }
        if let Some((ticks, first)) = self.differences {
            let ticks = count(ticks, "earlier tick");
            writeln!(f, "It departed from the game on {ticks}, first on tick {first}.")?;
        }
        match &self.printed[..] {
            [] => writeln!(f, "It printed nothing on this tick."),
            printed => write!(f, "It printed:\n{}", quoted_log(printed)),
        }
    }
}
