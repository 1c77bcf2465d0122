//! Running games and stored games.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, Query, State},
};
use serde::Deserialize;
use serde_json::{Value, json};
use snake_shared::GameId;

use super::paging::page_size;
use crate::{
    play::RunningGame,
    store::StoredGame,
    web::{AppState, HttpError, HttpResult},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PitsQuery {
    before: Option<GameId>,
    limit: Option<usize>,
}

pub async fn pits(
    State(app): State<Arc<AppState>>,
    Query(PitsQuery { before, limit }): Query<PitsQuery>,
) -> HttpResult<Json<Value>> {
    let limit = page_size(limit)?;
    let mut running = app.arena.running_games().newest(usize::MAX);
    // Its player may have walked away, and there is nothing to watch.
    running.retain(|it| !(it.game.is_solo() && it.game.is_paused()));
    let id = |it: &RunningGame| it.game.start().game;
    let older = running.partition_point(|it| before.is_some_and(|before| id(it) >= before));
    let (page, rest) = running[older..].split_at(limit.min(running.len() - older));
    let games = page.iter().map(|RunningGame { pit, game }| {
        let start = game.start();
        json!({
            "game": start.game,
            "pit": **pit,
            "tick": game.tick(),
            "snakes": start.snakes,
            "humans": game.humans(),
            "spectators": game.spectators(),
        })
    });
    Ok(Json(json!({
        "games": Vec::from_iter(games),
        "next": page.last().filter(|_| !rest.is_empty()).map(id),
        "running": running.len(),
        "waiting": app.arena.queues(limit),
    })))
}

pub async fn game(
    State(app): State<Arc<AppState>>,
    Path(id): Path<String>,
) -> HttpResult<Json<StoredGame>> {
    app.stored_game(game_id(&id)?).await.map(Json)
}

pub fn game_id(text: &str) -> HttpResult<GameId> {
    text.parse().map(GameId).map_err(|_| HttpError::not_found("there is no such game"))
}
