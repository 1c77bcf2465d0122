//! Running games, stored games and their replays.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, Query, State},
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::{IntoResponse, Response},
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SnapshotsQuery {
    from: Option<u32>,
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

pub async fn replay(
    State(app): State<Arc<AppState>>,
    Path(id): Path<String>,
) -> HttpResult<impl IntoResponse> {
    let id = game_id(&id)?;
    let disposition = format!("attachment; filename=\"game-{id}.replay\"");
    let headers =
        [(CONTENT_TYPE, "application/octet-stream".into()), (CONTENT_DISPOSITION, disposition)];
    Ok((headers, app.replay(id).await?.file.clone()))
}

pub async fn timeline(
    State(app): State<Arc<AppState>>,
    Path(id): Path<String>,
) -> HttpResult<Response> {
    Ok(Json(&app.replay(game_id(&id)?).await?.timeline).into_response())
}

pub async fn snapshots(
    State(app): State<Arc<AppState>>,
    Path(id): Path<String>,
    Query(SnapshotsQuery { from, limit }): Query<SnapshotsQuery>,
) -> HttpResult<impl IntoResponse> {
    let limit = page_size(limit)?;
    let replay = app.replay(game_id(&id)?).await?;
    let json = app.replay_cache.window(replay, from.unwrap_or(0), limit).await?;
    Ok(([(CONTENT_TYPE, "application/json")], json))
}

pub fn game_id(text: &str) -> HttpResult<GameId> {
    text.parse().map(GameId).map_err(|_| HttpError::not_found("there is no such game"))
}
