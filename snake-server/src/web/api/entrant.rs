//! What a signed-in entrant sees of itself.

use std::sync::Arc;

use axum::{
    Json,
    extract::{FromRequestParts, Query, State},
    http::{StatusCode, request::Parts},
};
use serde::Deserialize;
use serde_json::{Value, json};
use snake_shared::GameId;

use super::paging::page_size;
use crate::{
    contest::{Division, Token},
    web::{
        AppState, HttpError, HttpResult, RunningContest,
        access::{Caller, bearer_token},
    },
};

/// The entrant whose token a request bears.
pub struct SignedIn {
    /// Its contest's name in the store.
    pub(super) contest: String,
    pub(super) division: Division,
    pub(super) name: String,
    view: Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FaultsQuery {
    game: Option<GameId>,
    limit: Option<usize>,
}

impl FromRequestParts<Arc<AppState>> for SignedIn {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<AppState>) -> HttpResult<Self> {
        let denied = |message| HttpError::new(StatusCode::UNAUTHORIZED, message);
        let contest = app.running_contest()?;
        let token =
            bearer_token(&parts.headers).ok_or_else(|| denied("this needs an entrant's token"))?;
        let from = parts.extensions.get::<Caller>().expect("every request has been checked").from;
        let found = Self::find(app, contest, token).await;
        // A driver that has stopped knows no token, which must not sign the entrant out.
        if found.is_none() && contest.has_stopped() {
            return Err(HttpError::new(StatusCode::SERVICE_UNAVAILABLE, "the server is stopping"));
        }
        app.arena.check_token(from, token, || found).await.map_err(denied)
    }
}

impl SignedIn {
    async fn find(app: &AppState, contest: &RunningContest, token: &str) -> Option<Self> {
        match contest {
            RunningContest::Fest(fest) => {
                let contest = fest.view().stored_name.clone();
                if let Some(view) = fest.entrant_view(token).await {
                    let (division, name) = (view.standing.division, view.standing.name.clone());
                    return Some(Self { contest, division, name, view: json!(view) });
                }
                // A running fest has every registered entrant but those that its course left out.
                let registry = &app.course().ok().filter(|_| !fest.has_stopped())?.registry;
                let (division, name) = registry.owner_of(Token::parse(token)?)?;
                let view = json!({ "name": name, "division": division, "stage": "left_out" });
                Some(Self { contest, division, name, view })
            }
            RunningContest::Ladder(ladder) => {
                let view = ladder.entrant_view(token).await?;
                let (contest, name) = (ladder.view().name.clone(), view.standing.name.clone());
                Some(Self { contest, division: Division::Automated, name, view: json!(view) })
            }
        }
    }
}

pub async fn me(entrant: SignedIn, State(app): State<Arc<AppState>>) -> Json<Value> {
    let mut view = entrant.view;
    if let Ok(fest) = app.fest() {
        view["paused"] = json!(fest.view().paused);
        app.note_poll();
    }
    Json(view)
}

pub async fn faults(
    SignedIn { contest, division, name, .. }: SignedIn,
    State(app): State<Arc<AppState>>,
    Query(FaultsQuery { game, limit }): Query<FaultsQuery>,
) -> HttpResult<Json<Value>> {
    let limit = page_size(limit)?;
    let store = app.arena.store();
    let mut faults =
        store.read(move |db| db.faults().of_entrant(&contest, division.as_str(), &name)).await?;
    faults.retain(|fault| game.is_none_or(|game| fault.game == game));
    faults.truncate(limit);
    Ok(Json(json!({ "faults": faults })))
}
