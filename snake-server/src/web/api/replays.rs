//! Replays for the viewer: those of stored games, and temporary ones.

use std::{collections::HashMap, sync::Arc};

use axum::{
    Extension, Json,
    body::{Body, to_bytes},
    extract::{FromRequestParts, Path, Query, State},
    http::{
        StatusCode,
        header::{CONTENT_DISPOSITION, CONTENT_TYPE},
        request::Parts,
    },
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use serde_json::{Value, json};
use snake_shared::replay::{Replay, ReplayError};

use super::{games::game_id, paging::page_size};
use crate::{
    editor::{RandomKey, TemporaryReplay, Visitor},
    game::GameDrawings,
    web::{
        AppState, HttpError, HttpResult, SeekableReplay, access::Caller, replay_cache::ReplayId,
    },
};

/// The largest file that can be dropped on the arena.
const MAX_DROPPED_BYTES: usize = 8 << 20;
const MAX_DROPPED_MOVES: u64 = 1_000_000;
const MAX_DROPPED_APPLES: usize = 2_000;

/// The replay that a request's path names, by a game's `id` or a temporary replay's `key`.
pub struct NamedReplay(pub Arc<SeekableReplay>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SnapshotsQuery {
    from: Option<u32>,
    limit: Option<usize>,
}

impl FromRequestParts<Arc<AppState>> for NamedReplay {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<AppState>) -> HttpResult<Self> {
        let path = Path::<HashMap<String, String>>::from_request_parts(parts, app).await;
        let path = path.map_err(|error| HttpError::bad_request(error.body_text()))?;
        let id = match path.get("key") {
            Some(key) => ReplayId::Temporary(replay_key(key)?),
            None => ReplayId::Stored(game_id(path.get("id").map_or("", String::as_str))?),
        };
        app.replay(id).await.map(Self)
    }
}

pub async fn file(NamedReplay(replay): NamedReplay) -> impl IntoResponse {
    let disposition = format!("attachment; filename=\"game-{}.replay\"", replay.game());
    let headers =
        [(CONTENT_TYPE, "application/octet-stream".into()), (CONTENT_DISPOSITION, disposition)];
    (headers, replay.file.clone())
}

pub async fn timeline(NamedReplay(replay): NamedReplay) -> Response {
    Json(&replay.timeline).into_response()
}

pub async fn snapshots(
    State(app): State<Arc<AppState>>,
    Query(SnapshotsQuery { from, limit }): Query<SnapshotsQuery>,
    NamedReplay(replay): NamedReplay,
) -> HttpResult<impl IntoResponse> {
    let json = app.replay_cache.window(replay, from.unwrap_or(0), page_size(limit)?).await?;
    Ok(([(CONTENT_TYPE, "application/json")], json))
}

pub async fn temporary_game(
    State(app): State<Arc<AppState>>,
    Path(key): Path<String>,
) -> HttpResult<Json<Value>> {
    let mut game = json!(app.temporary_replay(replay_key(&key)?)?.outcome);
    game["has_replay"] = json!(true);
    Ok(Json(game))
}

/// Keeps a file that was dropped on a page, once it is shown to give its recorded result.
pub async fn upload(
    State(app): State<Arc<AppState>>,
    Extension(caller): Extension<Caller>,
    body: Body,
) -> HttpResult<Json<Value>> {
    let visitor = Visitor::Guest(caller.from);
    let mut place = app.uploads.join(visitor.clone())?;
    place.next_slot(|_| ()).await;
    // Some of the excess is read too, since a client that is still sending might miss the refusal.
    let file = to_bytes(body, 2 * MAX_DROPPED_BYTES).await.ok();
    let file = file.filter(|file| file.len() <= MAX_DROPPED_BYTES);
    let file = file.ok_or_else(|| too_large(format!("{} MiB", MAX_DROPPED_BYTES >> 20)))?;
    let verify = move || {
        let _held = place;
        verified(&file)
    };
    let replay = app.editor.low_priority().spawn_blocking(verify).await??;
    Ok(Json(json!({ "source": app.editor.replays().insert(visitor, replay).replay_path() })))
}

/// Anyone can drop a file, so one that would take long to index is refused.
fn verified(file: &[u8]) -> HttpResult<TemporaryReplay> {
    let bad_file = |error: ReplayError| HttpError::bad_request(error.to_string());
    let replay = Replay::from_bytes(file).map_err(bad_file)?;
    let outcome = replay.outcome().clone();
    if u64::from(outcome.ticks) * outcome.results.len() as u64 > MAX_DROPPED_MOVES {
        return Err(too_large(format!(
            "{MAX_DROPPED_MOVES} ticks, divided by the number of snakes"
        )));
    }
    let mut playback = replay.play();
    while playback.advance().map_err(bad_file)? {
        if playback.pit().apples().len() > MAX_DROPPED_APPLES {
            return Err(too_large(format!("{MAX_DROPPED_APPLES} apples on the board")));
        }
    }
    replay.verify().map_err(bad_file)?;
    Ok(TemporaryReplay { outcome, file: file.to_vec().into(), drawings: GameDrawings::default() })
}

fn too_large(limit: String) -> HttpError {
    let message = format!("a dropped replay may have at most {limit}: use snake-client --replay");
    HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, message)
}

pub fn replay_key(text: &str) -> HttpResult<RandomKey> {
    text.parse().map_err(|_| HttpError::not_found("there is no such replay"))
}

/// The replay whose page is at `path`.
pub async fn find(app: &AppState, path: &str) -> HttpResult<Arc<SeekableReplay>> {
    let id = match (path.strip_prefix("/games/"), path.strip_prefix("/replays/")) {
        (Some(id), _) => ReplayId::Stored(game_id(id)?),
        (_, Some(key)) => ReplayId::Temporary(replay_key(key)?),
        _ => return Err(HttpError::bad_request("a source is /games/ID or /replays/KEY")),
    };
    app.replay(id).await
}
