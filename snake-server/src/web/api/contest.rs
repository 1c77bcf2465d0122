//! What the public and an entrant see of the running fest or ladder.

use std::{any::Any, sync::Arc};

use axum::{
    Extension, Json,
    extract::{Path, Query, State},
    http::{
        HeaderMap, StatusCode,
        header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH},
    },
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Problem, Site, page_size};
use crate::{
    fest::Fest,
    ladder::{BotPage, Ladder},
    web::{
        Contest,
        guard::{Caller, bearer},
    },
};

#[derive(Deserialize)]
pub struct Season {
    pub season: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Standings {
    offset: Option<usize>,
    limit: Option<usize>,
    season: Option<u32>,
}

/// The newest view, with its JSON and its `ETag`. A whole room asks for it every second.
#[derive(Default)]
pub struct Printed(Mutex<Option<(AnyView, Bytes, String)>>);

type AnyView = Arc<dyn Any + Send + Sync>;

impl Printed {
    fn answer(&self, view: Arc<impl Serialize + Any + Send + Sync>, asked: &HeaderMap) -> Response {
        let mut printed = self.0.lock();
        printed.take_if(|(old, ..)| !std::ptr::addr_eq(Arc::as_ptr(old), Arc::as_ptr(&view)));
        let (_, json, tag) = printed.get_or_insert_with(|| {
            let json = serde_json::to_vec(&*view).expect("views have only text keys");
            let tag = format!("\"{}\"", &blake3::hash(&json).to_hex()[..32]);
            (view, json.into(), tag)
        });
        let headers = [(ETAG, tag.as_str()), (CACHE_CONTROL, "no-cache")];
        if asked.get(IF_NONE_MATCH).is_some_and(|held| held == tag.as_str()) {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        (headers, [(CONTENT_TYPE, "application/json")], json.clone()).into_response()
    }
}

pub async fn fest(State(site): State<Arc<Site>>, headers: HeaderMap) -> Result<Response, Problem> {
    Ok(site.printed.answer(site.fest()?.view(), &headers))
}

pub async fn ladder(
    State(site): State<Arc<Site>>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    Ok(site.printed.answer(site.ladder()?.view(), &headers))
}

pub async fn player(
    State(site): State<Arc<Site>>,
    Path(player): Path<String>,
    Query(Season { season }): Query<Season>,
) -> Result<Json<BotPage>, Problem> {
    site.bot_page(&player, season).await.map(Json)
}

pub async fn standings(
    State(site): State<Arc<Site>>,
    Query(Standings { offset, limit, season }): Query<Standings>,
) -> Result<Json<Value>, Problem> {
    let (offset, limit) = (offset.unwrap_or(0), page_size(limit)?);
    match (site.running_contest()?, season) {
        (Contest::Fest(_), Some(_)) => Err(Problem::bad("a fest has no seasons")),
        (Contest::Fest(fest), None) => {
            let view = fest.view();
            let rows = view.divisions.iter().flat_map(|division| &division.standings);
            Ok(page_of(&Vec::from_iter(rows), offset, limit))
        }
        (Contest::Ladder(ladder), Some(season)) if season != ladder.view().season => {
            let missing = Problem::not_found(format!("there is no season {season}"));
            Ok(page_of(&ladder.standings(season).await?.ok_or(missing)?, offset, limit))
        }
        (Contest::Ladder(ladder), _) => Ok(page_of(&ladder.view().standings, offset, limit)),
    }
}

pub async fn me(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
) -> Result<Json<Value>, Problem> {
    let denied = |message| Problem::new(StatusCode::UNAUTHORIZED, message);
    let contest = site.running_contest()?;
    let token = bearer(&headers).ok_or_else(|| denied("this needs an entrant's token"))?;
    let entrant = match contest {
        Contest::Fest(fest) => fest.entrant_view(token).await.map(|view| json!(view)),
        Contest::Ladder(ladder) => ladder.entrant_view(token).await.map(|view| json!(view)),
    };
    let entrant = site.arena.check_secret(caller.from, || entrant).await;
    entrant
        .map(Json)
        .ok_or_else(|| denied("that token is not an entrant's: check it against the slip"))
}

fn page_of(rows: &[impl Serialize], offset: usize, limit: usize) -> Json<Value> {
    let rest = rows.get(offset..).unwrap_or_default();
    let next = (rest.len() > limit).then(|| offset + limit);
    Json(json!({ "standings": rest[..limit.min(rest.len())], "next": next }))
}

impl Site {
    pub(super) fn running_contest(&self) -> Result<&Contest, Problem> {
        self.contest().ok_or_else(|| Problem::not_found("this server runs no fest or ladder"))
    }

    pub(in crate::web) fn fest(&self) -> Result<&Fest, Problem> {
        match self.contest() {
            Some(Contest::Fest(fest)) => Ok(fest),
            _ => Err(Problem::not_found("this server is not running a fest")),
        }
    }

    pub(in crate::web) fn ladder(&self) -> Result<&Ladder, Problem> {
        match self.contest() {
            Some(Contest::Ladder(ladder)) => Ok(ladder),
            _ => Err(Problem::not_found("this server is not running a ladder")),
        }
    }

    pub(in crate::web) async fn bot_page(
        &self,
        player: &str,
        season: Option<u32>,
    ) -> Result<BotPage, Problem> {
        let missing = || Problem::not_found("that season of the ladder has no such bot");
        let (ladder, player) = (self.ladder()?, player.parse().map_err(|_| missing())?);
        ladder.bot_page(player, season).await?.ok_or_else(missing)
    }
}
