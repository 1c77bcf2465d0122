//! What the public and an entrant see of the running fest or ladder.

use std::sync::Arc;

use axum::{
    Extension, Json,
    extract::{Path, Query, State},
    http::{HeaderMap, StatusCode},
    response::Response,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::paging::page_size;
use crate::{
    ladder::BotPage,
    web::{
        AppState, HttpError, HttpResult, RunningContest,
        access::{Caller, bearer_token},
    },
};

#[derive(Deserialize)]
pub struct SeasonQuery {
    pub season: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandingsQuery {
    offset: Option<usize>,
    limit: Option<usize>,
    season: Option<u32>,
}

pub async fn fest(State(app): State<Arc<AppState>>, headers: HeaderMap) -> HttpResult<Response> {
    Ok(app.view_json.respond(app.fest()?.view(), &headers))
}

pub async fn ladder(State(app): State<Arc<AppState>>, headers: HeaderMap) -> HttpResult<Response> {
    Ok(app.view_json.respond(app.ladder()?.view(), &headers))
}

pub async fn player(
    State(app): State<Arc<AppState>>,
    Path(player): Path<String>,
    Query(SeasonQuery { season }): Query<SeasonQuery>,
) -> HttpResult<Json<BotPage>> {
    app.bot_page(&player, season).await.map(Json)
}

pub async fn standings(
    State(app): State<Arc<AppState>>,
    Query(StandingsQuery { offset, limit, season }): Query<StandingsQuery>,
) -> HttpResult<Json<Value>> {
    let (offset, limit) = (offset.unwrap_or(0), page_size(limit)?);
    match (app.running_contest()?, season) {
        (RunningContest::Fest(_), Some(_)) => Err(HttpError::bad_request("a fest has no seasons")),
        (RunningContest::Fest(fest), None) => {
            let view = fest.view();
            let rows = view.divisions.iter().flat_map(|division| &division.standings);
            Ok(standings_page(&Vec::from_iter(rows), offset, limit))
        }
        (RunningContest::Ladder(ladder), Some(season)) if season != ladder.view().season => {
            let missing = HttpError::not_found(format!("there is no season {season}"));
            Ok(standings_page(&ladder.standings(season).await?.ok_or(missing)?, offset, limit))
        }
        (RunningContest::Ladder(ladder), _) => {
            Ok(standings_page(&ladder.view().standings, offset, limit))
        }
    }
}

pub async fn me(
    State(app): State<Arc<AppState>>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
) -> HttpResult<Json<Value>> {
    let denied = |message| HttpError::new(StatusCode::UNAUTHORIZED, message);
    let contest = app.running_contest()?;
    let token = bearer_token(&headers).ok_or_else(|| denied("this needs an entrant's token"))?;
    let entrant = match &contest {
        RunningContest::Fest(fest) => fest.entrant_view(token).await.map(|view| json!(view)),
        RunningContest::Ladder(ladder) => ladder.entrant_view(token).await.map(|view| json!(view)),
    };
    let entrant = app.arena.check_secret(caller.from, || entrant).await;
    let refusal = match contest {
        RunningContest::Fest(_) if app.course().is_ok() => {
            "that token is not in this fest: check it against the slip. A team with no accepted hand-in is left out"
        }
        _ => "that token is not an entrant's: check it against the slip",
    };
    entrant.map(Json).ok_or_else(|| denied(refusal))
}

fn standings_page(rows: &[impl Serialize], offset: usize, limit: usize) -> Json<Value> {
    let rest = rows.get(offset..).unwrap_or_default();
    let next = (rest.len() > limit).then(|| offset + limit);
    Json(json!({ "standings": rest[..limit.min(rest.len())], "next": next }))
}
