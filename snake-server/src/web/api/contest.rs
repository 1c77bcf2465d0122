//! What the public sees of fests and ladders.

use std::{cell::RefCell, sync::Arc};

use axum::{
    Json,
    extract::{Path, Query, State},
    http::HeaderMap,
    response::Response,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::paging::page_size;
use crate::{
    ladder::{BotPage, persistence::seasons_of},
    web::{AppState, HttpError, HttpResult, RunningContest},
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
    let view = app.fest()?.view();
    app.note_poll();
    Ok(app.view_json.respond(view, &headers))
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

/// Every fest and ladder in the database, oldest first.
pub async fn stored(State(app): State<Arc<AppState>>) -> HttpResult<Json<Value>> {
    let contests = app.arena.store().read(|db| {
        let skipped = RefCell::default();
        let mut contests = Vec::new();
        for contest in db.skipping_damage(&skipped).contests()? {
            let seasons = seasons_of(db, &contest)?;
            contests
                .push(json!({ "name": contest.name, "kind": contest.kind, "seasons": seasons }));
        }
        Ok(contests)
    });
    Ok(Json(json!({ "contests": contests.await? })))
}

fn standings_page(rows: &[impl Serialize], offset: usize, limit: usize) -> Json<Value> {
    let rest = rows.get(offset..).unwrap_or_default();
    let next = (rest.len() > limit).then(|| offset + limit);
    Json(json!({ "standings": rest[..limit.min(rest.len())], "next": next }))
}
