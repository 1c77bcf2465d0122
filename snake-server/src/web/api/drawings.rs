//! A stored game's drawings, each snake's only to those who may see it.

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, Path, State},
    http::{header::CONTENT_TYPE, request::Parts},
    response::IntoResponse,
};

use super::{entrant::SignedIn, games::game_id};
use crate::{
    contest::Token,
    store::Viewer,
    web::{
        AppState, HttpError, HttpResult,
        access::{HostAuth, bearer_token},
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

pub async fn stored(
    State(app): State<Arc<AppState>>,
    Path(id): Path<String>,
    viewer: Viewer,
) -> HttpResult<impl IntoResponse> {
    let id = game_id(&id)?;
    let seed = app.stored_game(id).await?.outcome.seed;
    let store = app.arena.store();
    store.wait_for_drawings(Some(id)).await;
    // They are decompressed inside the read, because only a few reads run at once.
    let json =
        store.read(move |db| Ok(db.drawings().of_game(id, seed, &viewer)?.to_json(|_| true)));
    Ok(([(CONTENT_TYPE, "application/json")], json.await?))
}
