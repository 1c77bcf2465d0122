//! Does one run: builds the code, and plays its games or asks it about a position.

use std::{pin::pin, sync::Arc, time::Duration};

use indicatif::ProgressBar;
use snake_bot::Strategy;
use snake_shared::{GameId, Rules, Seed, replay::Playback};
use tokio::{sync::watch, time::timeout};

use super::{
    Code, EditorLanguage, TemporaryReplay, Visitor,
    error_report::ErrorReport,
    fair_queue::Place,
    run::{GameView, RunView, Status},
    temporary_replays::TemporaryReplays,
};
use crate::{
    bots::{Bot, BotLog, BotPool, BotSpec, BuildError, Builder, SourceBot},
    game::{FinishedGame, GameSetup, Silence, Timing, is_players_fault},
    play::{GamePlan, KeepDrawings, PlayError, Player, play_game},
    tools::replay::Question,
};

pub const SERIES_GAMES: u64 = 20;
/// An equal of the rival wins this many of a series about one time in 17.
pub const WINS_TO_BEAT: u64 = 14;
/// The longest that one game or question may hold a slot.
const SLOT_TIME: Duration = Duration::from_secs(60);
/// Each rival thinks on a thread of its own.
pub const MAX_PLAY_ON_SNAKES: usize = 8;
const AUTHOR: &str = "My bot";

pub enum Task {
    /// Duels, in which the author takes each side of a seed in turn.
    Play {
        rival: Strategy,
        games: u64,
    },
    /// One game from a position, with `rival` steering every other snake.
    PlayOn {
        position: Position,
        rival: Strategy,
    },
    Ask(Position),
}

/// A tick of a replay, and a snake that has a move to make there.
pub struct Position {
    /// At or before `tick`.
    pub playback: Playback,
    pub tick: u32,
    pub snake: usize,
}

pub(super) struct Job {
    pub visitor: Visitor,
    pub place: Place,
    pub view: watch::Sender<RunView>,
    pub replays: Arc<TemporaryReplays>,
    pub rules: Rules,
    pub tick_ms: u32,
}

/// The author's code, once it is built.
struct Program {
    language: EditorLanguage,
    source: SourceBot,
    tick_ms: u32,
}

/// Changes a run's view, and wakes the pages that are waiting for it.
pub(super) fn update(view: &watch::Sender<RunView>, change: impl FnOnce(&mut RunView)) {
    view.send_modify(|view| {
        change(view);
        view.version += 1;
    });
}

impl Job {
    pub async fn run(mut self, code: Code, task: Task) -> Result<(), ErrorReport> {
        self.wait_for_slot(Status::Building).await;
        let source = build(&code).await?;
        let program = Program { language: code.language, source, tick_ms: self.tick_ms };
        update(&self.view, |view| view.status = Status::Playing);
        let (seed, timing) = (self.view.borrow().seed, Timing::headless(self.tick_ms));
        match task {
            Task::Play { rival, games } => {
                for game in 0..games {
                    if game > 0 {
                        self.wait_for_slot(Status::Playing).await;
                    }
                    let setup = series_game(seed, game, self.rules, timing);
                    self.play(&program, setup, None, 1 + (game % 2) as usize, rival).await?;
                }
                Ok(())
            }
            Task::PlayOn { position: Position { mut playback, tick, snake }, rival } => {
                playback.advance_to(tick).map_err(|error| ErrorReport::plain(error.to_string()))?;
                let setup = series_game(seed, 0, *playback.pit().rules(), timing);
                self.play(&program, setup, Some(playback), snake, rival).await
            }
            Task::Ask(position) => self.ask(&program, &position).await,
        }
    }

    async fn wait_for_slot(&mut self, then: Status) {
        let view = &self.view;
        let on_wait = |ahead| {
            if view.borrow().ahead != Some(ahead) {
                update(view, |view| (view.status, view.ahead) = (Status::Queued, Some(ahead)));
            }
        };
        self.place.next_slot(on_wait).await;
        update(view, |view| (view.status, view.ahead) = (then, None));
    }

    /// Each game has a new process, so a run that is waiting for a slot takes no memory.
    async fn play(
        &self,
        program: &Program,
        setup: GameSetup,
        from: Option<Playback>,
        snake: usize,
        rival: Strategy,
    ) -> Result<(), ErrorReport> {
        let (pool, log) = (BotPool::default(), BotLog::default());
        pool.insert(AUTHOR, BotSpec::Source(program.source.clone()), log.clone());
        pool.insert(rival.name(), BotSpec::BuiltIn(rival), BotLog::default());
        let seats = from.as_ref().map_or(2, |from| from.pit().snakes().len());
        let names = (1..=seats).map(|id| if id == snake { AUTHOR } else { rival.name() });
        let players = names.filter_map(|name| pool.lease(name)).map(Player::Bot).collect();
        let plan = GamePlan {
            from,
            require_bots: true,
            drawings: KeepDrawings::All,
            ..GamePlan::new(setup, players)
        };
        let control = plan.control.clone();
        let mut playing = pin!(play_game(plan));
        let (result, cut_short) = match timeout(SLOT_TIME, &mut playing).await {
            Ok(result) => (result, false),
            Err(_) => {
                control.void("it took too long");
                (playing.await, true)
            }
        };
        let FinishedGame { outcome, replay, drawings, .. } =
            result.map_err(|error| match error {
                PlayError::BotDidNotStart { error, .. } => program.did_not_start(&log, &error.0),
                other => ErrorReport::plain(format!("The game could not be played: {other}")),
            })?;
        let kept = TemporaryReplay { outcome: outcome.clone(), file: replay.into(), drawings };
        let key = self.replays.insert(self.visitor.clone(), kept);
        update(&self.view, |view| view.games.push(GameView::new(key, &outcome, snake, cut_short)));
        match outcome.results[snake - 1].fault.as_deref().filter(|it| is_players_fault(it)) {
            Some(fault) => Err(program.fault(&log, fault)),
            None if cut_short => Err(too_slow()),
            None => Ok(()),
        }
    }

    async fn ask(&self, program: &Program, position: &Position) -> Result<(), ErrorReport> {
        let log = BotLog::default();
        let mut bot = Bot::new(AUTHOR, BotSpec::Source(program.source.clone()), log.clone());
        bot.prepare().await.map_err(|error| program.did_not_start(&log, &error.0))?;
        let question = Question {
            from: position.playback.replay().play(),
            tick: position.tick,
            snake: position.snake,
            tick_ms: self.tick_ms,
        };
        let answer = timeout(SLOT_TIME, question.ask(&mut bot, &ProgressBar::hidden())).await;
        let answer = answer.map_err(|_| too_slow())?;
        let answer = answer.map_err(|error| ErrorReport::plain(error.to_string()))?;
        update(&self.view, |view| view.answer = Some(answer.view()));
        answer.fault().map_or(Ok(()), |it| Err(program.fault(&log, it)))
    }
}

impl Program {
    /// The editor's libraries flush their output, so the usual advice about that does not apply.
    fn fault(&self, log: &BotLog, fault: &str) -> ErrorReport {
        let message = if fault == Silence::NeverAnswered.to_string() {
            let limit = self.tick_ms;
            format!(
                "Your bot never answered in its {limit} ms: does it have a loop that never ends?"
            )
        } else {
            format!("Your bot {fault}")
        };
        self.report(log, message)
    }

    /// What the bot printed last, which is its stack trace if it crashed.
    fn report(&self, log: &BotLog, fallback: String) -> ErrorReport {
        let (tick, lines) = log.latest_tick();
        let output = lines.join("\n");
        let report = ErrorReport::read(self.language, &output, fallback.clone());
        ErrorReport { tick: tick.filter(|_| report.message != fallback), ..report }
    }

    /// `error` names the bot and its file, gives the reason, and then quotes its output.
    fn did_not_start(&self, log: &BotLog, error: &str) -> ErrorReport {
        let first_line = error.lines().next().unwrap_or_default();
        let reason = first_line.split_once(") ").map_or(first_line, |(_, reason)| reason);
        self.report(log, format!("Your bot {reason}"))
    }
}

async fn build(code: &Code) -> Result<SourceBot, ErrorReport> {
    let upload = code.package();
    let built =
        Builder::current().build_at_once(upload.clone()).await.map_err(|error| match error {
            BuildError::Rejected { reason, output, .. } => {
                ErrorReport::read(code.language, &output, format!("Your bot cannot run: {reason}"))
            }
            other => ErrorReport::plain(other.to_string()),
        })?;
    Ok(SourceBot::already_built(code.language.starter().path.into(), upload, built))
}

/// Games 2n and 2n + 1 of a series have the same seed.
fn series_game(seed: Seed, game: u64, rules: Rules, timing: Timing) -> GameSetup {
    GameSetup { id: GameId(game + 1), seed: seed.derive("editor game", game / 2), rules, timing }
}

fn too_slow() -> ErrorReport {
    let seconds = SLOT_TIME.as_secs();
    ErrorReport::plain(format!(
        "This took over {seconds} s and was stopped. Make your bot answer sooner, or download it and play it at home"
    ))
}
