//! The one way to play a game: seat the players, play, store the result, then announce it.

use futures_util::future::join_all;
use snake_shared::{RulesError, replay::Playback};
use tokio::sync::OwnedSemaphorePermit;

use super::{ResultWriter, RunningGames, game_recorders::GameRecorders, rule_out_shutdown};
use crate::{
    bots::{BotError, BotLease},
    game::{Aborted, FinishedGame, GameControl, GameSetup, NamedSeat, Runner},
    store::{GameMeta, StoreError},
};

/// A game to play, and what to do with it.
pub struct GamePlan {
    pub setup: GameSetup,
    /// A stored game to play on from, in place of a new one. It must have the rules of `setup`, and
    /// a snake for each player.
    pub from: Option<Playback>,
    /// In the order of their snakes.
    pub players: Vec<Player>,
    /// Whether a bot that cannot start cancels the game. Otherwise its snake goes straight on, and
    /// the reason is its fault in the result.
    pub require_bots: bool,
    /// Where spectators find the game, and the name of its pit. Without it the game is played on
    /// the caller's thread, which a game of built-in bots does not yield until it is over.
    pub listing: Option<(RunningGames, String)>,
    pub storage: Option<(ResultWriter, GameMeta)>,
    /// They go to `storage` after the result, or without it to [`FinishedGame::drawings`].
    pub drawings: KeepDrawings,
    /// Keep a clone to pause or stop the game, before it starts too.
    pub control: GameControl,
    /// Called once the players are seated and spectators can find the game.
    pub on_start: Option<Box<dyn FnOnce() + Send>>,
    /// Released before the announcement, so a player who then asks for another game finds room.
    pub permits: Vec<OwnedSemaphorePermit>,
}

/// Whose drawings and printed lines a game keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeepDrawings {
    None,
    /// For games that are played in bulk, which a built-in bot's drawing would slow down.
    ExceptBuiltIn,
    All,
}

pub enum Player {
    /// Already seated, such as a connected client.
    Seat(NamedSeat),
    /// Started if necessary, and returned to its pool after the game.
    Bot(BotLease),
}

/// Why a game has no result.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    #[error("{error}")]
    BotDidNotStart { name: String, error: BotError },
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Aborted(#[from] Aborted),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl GamePlan {
    /// A game that is neither listed nor stored.
    pub fn new(setup: GameSetup, players: Vec<Player>) -> Self {
        Self {
            setup,
            from: None,
            players,
            require_bots: false,
            listing: None,
            storage: None,
            drawings: KeepDrawings::None,
            control: GameControl::default(),
            on_start: None,
            permits: Vec::new(),
        }
    }
}

/// Nobody hears the result before it is stored. Dropping the future cancels the game.
pub async fn play_game(mut plan: GamePlan) -> Result<FinishedGame, PlayError> {
    let bots = plan.players.iter_mut().filter_map(|player| match player {
        Player::Bot(bot) => Some(bot),
        Player::Seat(_) => None,
    });
    let starts = bots.map(|bot| async {
        let error = bot.prepare().await.err()?;
        Some(PlayError::BotDidNotStart { name: bot.name().into(), error })
    });
    let start_error = join_all(starts).await.into_iter().flatten().next();
    if let Some(error) = start_error.filter(|_| plan.require_bots) {
        return Err(error);
    }

    let mut seats = Vec::with_capacity(plan.players.len());
    let mut leases = Vec::with_capacity(plan.players.len());
    for player in plan.players {
        match player {
            Player::Seat(seat) => seats.push(seat),
            Player::Bot(mut bot) => {
                let index = seats.len();
                seats.push(bot.seat());
                leases.push((index, bot));
            }
        }
    }

    let recorders = match plan.drawings {
        KeepDrawings::None => GameRecorders::default(),
        whose => GameRecorders::attach(&mut seats, whose == KeepDrawings::All),
    };
    let mut runner = Runner::new(plan.setup, seats, plan.control)?;
    if let Some(from) = &plan.from {
        runner = runner.continuing(from);
    }
    let listed = plan.listing.map(|(games, pit)| games.list(&pit, runner.live()));
    if let Some(on_start) = plan.on_start {
        on_start();
    }
    let is_listed = listed.is_some();
    let mut game = match listed {
        Some(listed) => listed.play(runner).await?,
        None => runner.play().await?,
    };
    for (index, bot) in &mut leases {
        game.finished.seats[*index].restart_log = bot.take_restart_log();
    }

    let results = &game.finished.outcome.results;
    if is_listed && leases.iter().any(|(index, _)| results[*index].fault.is_some()) {
        rule_out_shutdown().await;
    }
    let mut drawings = recorders.finish(&game.finished.outcome);
    if let Some((writer, meta)) = plan.storage {
        writer.save(&game.finished, meta.clone()).await?;
        if let Some(drawings) = drawings.take() {
            writer.store().save_drawings(game.finished.outcome.game, meta, drawings);
        }
    }
    drop(plan.permits);
    let mut finished = game.announce();
    if let Some(drawings) = drawings {
        finished.drawings = drawings.await;
    }
    Ok(finished)
}
