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
    game::{Fault, Reply, Timing},
    text::{count, duration, quoted_log},
};

/// A slow answer is still worth seeing, so the wait is this much longer than the game's.
const EXTRA_PATIENCE: Duration = Duration::from_secs(2);
/// After this many unanswered ticks in a row, the rest of the lead-up is skipped.
const MOST_UNANSWERED: u32 = 3;
/// The wait for what a bot prints just after its answer.
const AFTERTHOUGHT: Duration = Duration::from_millis(50);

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
    heading: Direction,
    reply: Option<Reply>,
    tick_ms: u32,
    /// Where the snake went in the stored game, and what became of it if that killed it.
    recorded: (Direction, Option<String>),
    /// The earlier ticks on which the bot chose otherwise, or did not answer: how many, and the first.
    departures: Option<(u64, u32)>,
    printed: Vec<String>,
    trouble: Option<Fault>,
}

impl Question<'_> {
    /// Shows the bot every tick up to this one, so that it is in the state that it would have been.
    pub async fn put(&self, bot: &mut Bot, progress: &ProgressBar) -> Result<Answer, ReplayError> {
        let &Self { replay, tick, snake: id, tick_ms } = self;
        let (start, outcome) = (Start { tick_ms, ..replay.start() }, replay.outcome());
        let patience = Timing::headless(tick_ms).limit().map(|limit| limit + EXTRA_PATIENCE);
        let mut interview =
            PositionProbe::begin(bot.contender().await.seat, start, id, outcome.seed);
        let (mut playback, mut departures, mut unanswered) = (replay.play(), None, 0);
        let heading = |pit: &Pit| pit.snake(id).heading();
        for earlier in 0..tick {
            let before = heading(playback.pit());
            let mut reply = None;
            if unanswered < MOST_UNANSWERED {
                reply = interview.ask(playback.pit(), patience).await;
                unanswered = if reply.is_some() { 0 } else { unanswered + 1 };
            }
            playback.advance()?;
            if reply.is_none_or(|reply| reply.to.applied_to(before) != heading(playback.pit())) {
                departures.get_or_insert((0, earlier)).0 += 1;
            }
            progress.inc(1);
        }

        let pit = playback.pit().clone();
        let reply = interview.ask(&pit, patience).await;
        tokio::time::sleep(AFTERTHOUGHT).await;
        let printed = bot.log().at(outcome.game, tick);
        let trouble = interview.end(&pit).filter(|_| reply.is_none());
        playback.advance()?;
        let name_of = |id: usize| Some(outcome.results.get(id.checked_sub(1)?)?.name.as_str());
        let death = playback.pit().snake(id).death().map(|death| death.describe(name_of));
        Ok(Answer {
            bot: bot.name().into(),
            snake: outcome.results[id - 1].name.clone(),
            heading: heading(&pit),
            reply,
            tick_ms,
            recorded: (heading(playback.pit()), death),
            departures,
            printed,
            trouble,
        })
    }
}

impl Answer {
    pub fn came(&self) -> bool {
        self.reply.is_some()
    }

    /// Such as "north (left)".
    fn way(&self, way: Direction) -> String {
        let turn = match way {
            _ if way == self.heading => "straight",
            _ if way == self.heading.turned(Turn::Left) => "left",
            _ if way == self.heading.turned(Turn::Right) => "right",
            _ => "backwards",
        };
        format!("{way} ({turn})")
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bot, snake, recorded: (went, death), .. } = self;
        let fate = death.as_ref().map(|death| format!(" and {death}")).unwrap_or_default();
        writeln!(f, "In the game, {snake} went {}{fate}.", self.way(*went))?;
        let who =
            if bot == snake { format!("Asked now, {bot}") } else { format!("In its place, {bot}") };
        match (self.reply, &self.trouble) {
            (Some(Reply { to, thought }), _) => {
                let limit = Timing::headless(self.tick_ms).limit().filter(|&limit| thought > limit);
                let late = limit.map(|limit| format!(", over the limit of {}", duration(limit)));
                let (way, thought) = (self.way(to.applied_to(self.heading)), duration(thought));
                writeln!(f, "{who} goes {way}, after {thought}{}.", late.unwrap_or_default())?;
            }
            (None, Some(Fault { fault, log })) => {
                return write!(f, "{who} gives no answer: it {fault}\n{}", quoted_log(log));
            }
            (None, None) => writeln!(f, "{who} gives no answer.")?,
        }
        if let Some((ticks, first)) = self.departures {
            let ticks = count(ticks, "earlier tick");
            writeln!(f, "It departed from the game on {ticks}, first on tick {first}.")?;
        }
        match &self.printed[..] {
            [] => writeln!(f, "It printed nothing on this tick."),
            printed => write!(f, "It printed:\n{}", quoted_log(printed)),
        }
    }
}
