//! A game's drawings, each snake's only to those who may see it.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{FromRequestParts, Path, State},
    http::{header::CONTENT_TYPE, request::Parts},
    response::{IntoResponse, Response},
};
use bytes::Bytes;

use super::{entrant::SignedIn, games::game_id, replays::replay_key};
use crate::{
    contest::Token,
    editor::{Place, Visitor},
    game::GameDrawings,
    store::Viewer,
    web::{
        AppState, HttpError, HttpResult,
        access::{Caller, HostAuth, bearer_token},
    },
};

/// A bearer that is nobody's sees what anyone sees, so that an outdated secret still shows a game.
impl FromRequestParts<Arc<AppState>> for Viewer {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<AppState>) -> HttpResult<Self> {
        let Some(bearer) = bearer_token(&parts.headers) else { return Ok(Self::Anyone) };
        // Only a token is short enough to guess, so only a wrong token counts as a guess.
        if Token::parse(bearer).is_some() {
            return Ok(match SignedIn::from_request_parts(parts, app).await {
                Ok(SignedIn { contest, division, name, .. }) => {
                    Self::Entrant { contest, division: division.as_str(), name }
                }
                Err(_) => Self::Anyone,
            });
        }
        if !app.is_secret(bearer) {
            return Ok(Self::Guest(bearer.into()));
        }
        Ok(HostAuth::from_request_parts(parts, app).await.map_or(Self::Anyone, |_| Self::Host))
    }
}

/// A response's JSON. It counts against its visitor until it has been sent, which bounds the memory
/// that callers who never read can take.
struct CountedJson {
    json: Vec<u8>,
    _place: Place,
}

impl AsRef<[u8]> for CountedJson {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

pub async fn stored(
    State(app): State<Arc<AppState>>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    viewer: Viewer,
) -> HttpResult<Response> {
    let id = game_id(&id)?;
    let seed = app.stored_game(id).await?.outcome.seed;
    let store = app.arena.store();
    store.wait_for_drawings(Some(id)).await;
    let drawings =
        async { Ok(store.read(move |db| db.drawings().of_game(id, seed, &viewer)).await?) };
    respond(&app, caller, drawings).await
}

/// Only the author of an editor's game is told its key, so the key is enough.
pub async fn temporary(
    State(app): State<Arc<AppState>>,
    Extension(caller): Extension<Caller>,
    Path(key): Path<String>,
) -> HttpResult<Response> {
    let replay = app.temporary_replay(replay_key(&key)?)?;
    let (game, seed) = (replay.outcome.game, replay.outcome.seed);
    respond(&app, caller, async { Ok(GameDrawings { game, seed, ..replay.drawings.clone() }) })
        .await
}

async fn respond(
    app: &AppState,
    caller: Caller,
    drawings: impl Future<Output = HttpResult<GameDrawings>>,
) -> HttpResult<Response> {
    let mut place = app.drawing_downloads.join(Visitor::Guest(caller.from))?;
    place.next_slot(|_| ()).await;
    let drawings = drawings.await?;
    let decompress = move || {
        let json = drawings.to_json(|_| true);
        place.leave();
        Bytes::from_owner(CountedJson { json, _place: place })
    };
    let body = app.editor.low_priority().spawn_blocking(decompress).await?;
    Ok(([(CONTENT_TYPE, "application/json")], body).into_response())
}
