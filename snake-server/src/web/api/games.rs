//! Running games, stored games and their replays.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, Query, State},
    http::{
        StatusCode,
        header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    },
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use serde_json::{Value, json};
use snake_shared::GameId;

use super::{Problem, Site, page_size};
use crate::{
    play::RunningGame,
    store::{Scope, Seq, StoredGame},
    web::Reel,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Running {
    before: Option<GameId>,
    limit: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recent {
    before: Option<Seq>,
    limit: Option<usize>,
    contest: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Window {
    from: Option<u32>,
    limit: Option<usize>,
}

pub async fn pits(
    State(site): State<Arc<Site>>,
    Query(Running { before, limit }): Query<Running>,
) -> Result<Json<Value>, Problem> {
    let (limit, running) = (page_size(limit)?, site.arena.running_games().newest(usize::MAX));
    let id = |listing: &RunningGame| listing.game.start().game;
    let older =
        running.partition_point(|listing| before.is_some_and(|before| id(listing) >= before));
    let (page, rest) = running[older..].split_at(limit.min(running.len() - older));
    let games = page.iter().map(|RunningGame { pit, game }| {
        let start = game.start();
        json!({
            "game": start.game,
            "pit": **pit,
            "tick": game.tick(),
            "snakes": start.snakes,
            "spectators": game.spectators(),
        })
    });
    Ok(Json(json!({
        "games": Vec::from_iter(games),
        "next": page.last().filter(|_| !rest.is_empty()).map(id),
        "running": running.len(),
        "waiting": site.arena.queues(limit),
    })))
}

pub async fn recent(
    State(site): State<Arc<Site>>,
    Query(Recent { before, limit, contest }): Query<Recent>,
) -> Result<Json<Value>, Problem> {
    let (limit, store) = (page_size(limit)?, site.arena.store());
    let scope = match contest {
        None => Scope::All,
        Some(name) => {
            let missing = Problem::not_found(format!("there is no fest or ladder called {name:?}"));
            Scope::Contest(store.read(move |db| db.contest(&name)).await?.ok_or(missing)?.id)
        }
    };
    let mut games = store.read(move |db| db.recent(scope, before, limit + 1)).await?;
    let next = (games.len() > limit).then(|| games[limit - 1].seq);
    games.truncate(limit);
    Ok(Json(json!({ "games": games, "next": next })))
}

pub async fn game(
    State(site): State<Arc<Site>>,
    Path(id): Path<String>,
) -> Result<Json<StoredGame>, Problem> {
    site.stored_game(game_id(&id)?).await.map(Json)
}

pub async fn replay(
    State(site): State<Arc<Site>>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, Problem> {
    let id = game_id(&id)?;
    let saved_as = format!("attachment; filename=\"game-{id}.replay\"");
    let headers =
        [(CONTENT_TYPE, "application/octet-stream".into()), (CONTENT_DISPOSITION, saved_as)];
    Ok((headers, site.reel(id).await?.file.clone()))
}

pub async fn timeline(
    State(site): State<Arc<Site>>,
    Path(id): Path<String>,
) -> Result<Response, Problem> {
    Ok(Json(&site.reel(game_id(&id)?).await?.timeline).into_response())
}

pub async fn snapshots(
    State(site): State<Arc<Site>>,
    Path(id): Path<String>,
    Query(Window { from, limit }): Query<Window>,
) -> Result<impl IntoResponse, Problem> {
    let (limit, reel) = (page_size(limit)?, site.reel(game_id(&id)?).await?);
    let json = site.shelf.window(reel, from.unwrap_or(0), limit).await?;
    Ok(([(CONTENT_TYPE, "application/json")], json))
}

pub fn game_id(text: &str) -> Result<GameId, Problem> {
    text.parse().map(GameId).map_err(|_| Problem::not_found("there is no such game"))
}

impl Site {
    pub(in crate::web) async fn stored_game(&self, id: GameId) -> Result<StoredGame, Problem> {
        self.arena.store().read(move |db| db.game(id)).await?.ok_or_else(|| {
            Problem::not_found(match self.arena.running_games().get(id) {
                Some(_) => format!("game {id} is still being played"),
                None => format!("there is no game {id}"),
            })
        })
    }

    async fn reel(&self, id: GameId) -> Result<Arc<Reel>, Problem> {
        if let Some(reel) = self.shelf.reel(self.arena.store(), id).await? {
            return Ok(reel);
        }
        self.stored_game(id).await?;
        Err(Problem::new(StatusCode::GONE, format!("the replay of game {id} was not kept")))
    }
}
