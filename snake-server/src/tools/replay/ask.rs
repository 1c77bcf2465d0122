//! Asks a bot what it would do at one tick of a stored game.

use std::{fmt, time::Duration};

use indicatif::ProgressBar;
use serde::Serialize;
use snake_shared::{
    Direction, Outcome, Pit, Turn,
    draw::Drawing,
    replay::{Playback, Replay, ReplayError},
    wire::Start,
};

use crate::{
    bots::Bot,
    bots::PositionProbe,
    contest::ticks_lived,
    game::{Fault, TimedAnswer, Timing},
    text::{count, duration, quoted_log},
};

/// A slow answer is still worth seeing, so the wait is this much longer than the game's.
const EXTRA_WAIT: Duration = Duration::from_secs(2);
/// After this many unanswered ticks in a row, the rest of the lead-up is skipped.
const MAX_UNANSWERED: u32 = 3;
/// The wait for what a bot prints just after its answer.
const OUTPUT_WAIT: Duration = Duration::from_millis(50);
const MAX_LINES_SHOWN: usize = 60;

/// The board at `tick` with its snakes' names, or at the end if that is sooner.
pub fn position_at(replay: &Replay, tick: u32) -> Result<String, ReplayError> {
    let mut playback = replay.play();
    playback.advance_to(tick)?;
    let (pit, outcome) = (playback.pit(), replay.outcome());
    let letters = ('A'..='Z').chain(std::iter::repeat('@'));
    let named = outcome.results.iter().zip(letters);
    let living = named.filter(|(placing, _)| pit.snake(placing.id).is_alive());
    let key: String = living.map(|(it, letter)| format!(" {letter} is {}.", it.name)).collect();
    Ok(format!("Game {}, tick {} of {}.{key}\n\n{pit}", outcome.game, pit.tick(), outcome.ticks))
}

/// Says why the snake with this id cannot be asked about `tick`, if it cannot.
pub fn check_has_move(outcome: &Outcome, id: usize, tick: u32) -> Result<(), String> {
    let snake = outcome.results.iter().find(|snake| snake.id == id);
    let snake = snake.ok_or_else(|| format!("game {} has no snake {id}", outcome.game))?;
    let until = ticks_lived(snake, outcome);
    if tick >= until {
        let (name, last) = (&snake.name, until.saturating_sub(1));
        return Err(format!("{name} has no move at tick {tick}: its last is at tick {last}"));
    }
    Ok(())
}

pub struct Question {
    /// The first position that the bot is shown.
    pub from: Playback,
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
    drawing: Drawing,
    printed: Vec<String>,
    fault: Option<Fault>,
}

/// An [`Answer`] as the web API gives it.
#[derive(Clone, Serialize)]
pub struct AnswerView {
    bot: String,
    direction: Option<Direction>,
    facing: Direction,
    went: Direction,
    thinking_ms: Option<f64>,
    drawing: Drawing,
    printed: Vec<String>,
}

impl Question {
    /// Shows the bot each tick up to this one, so that its state is what it would have been.
    /// The bot must have been prepared.
    pub async fn ask(self, bot: &mut Bot, progress: &ProgressBar) -> Result<Answer, ReplayError> {
        let Self { from: mut playback, tick, snake: id, tick_ms } = self;
        let replay = playback.replay().clone();
        let (start, outcome) = (Start { tick_ms, ..replay.start() }, replay.outcome());
        let limit = Timing::headless(tick_ms).limit().map(|limit| limit + EXTRA_WAIT);
        let (mut differences, mut unanswered) = (None, 0);
        let mut probe = PositionProbe::start_with_drawings(
            bot.seat().seat,
            start,
            id,
            outcome.seed,
            playback.pit(),
        )
        .await;
        let direction = |pit: &Pit| pit.snake(id).heading();
        for earlier in playback.pit().tick()..tick {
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
        let drawing = probe.take_drawing(tick).drawing;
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
            drawing,
            printed,
            fault,
        })
    }
}

impl Answer {
    pub fn was_given(&self) -> bool {
        self.reply.is_some()
    }

    /// Why there was no answer, if that is known.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_ref().map(|fault| fault.reason.as_str())
    }

    pub fn view(&self) -> AnswerView {
        AnswerView {
            bot: self.bot.clone(),
            direction: self.reply.map(|reply| reply.to.applied_to(self.direction_before)),
            facing: self.direction_before,
            went: self.recorded.0,
            thinking_ms: self.reply.map(|reply| reply.thinking.as_secs_f64() * 1e3),
            drawing: self.drawing.clone(),
            printed: self.printed[self.printed.len().saturating_sub(MAX_LINES_SHOWN)..].into(),
        }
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
        if !self.drawing.notes.is_empty() {
            write!(f, "Its notes:\n{}", quoted_log(&self.drawing.notes))?;
        }
        match &self.printed[..] {
            [] => writeln!(f, "It printed nothing on this tick."),
            printed => write!(f, "It printed:\n{}", quoted_log(printed)),
        }
    }
}
