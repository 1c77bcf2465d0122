//! The console. Every handler takes [`Host`], and no command can carry a command line.

use std::sync::Arc;

use axum::{Extension, Json, extract::State, http::HeaderMap};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    Problem, Site,
    join::{Join, qr_code},
};
use crate::web::{
    Contest,
    guard::{Addressed, Host},
};

/// The most connected clients that the console lists.
const MOST_CLIENTS: usize = 500;

pub async fn console(_: Host, State(site): State<Arc<Site>>) -> Result<Json<Value>, Problem> {
    let contest = match site.contest() {
        Some(contest) => host_view(contest).await?,
        None => Value::Null,
    };
    let clients = site.arena.clients(MOST_CLIENTS);
    Ok(Json(
        json!({ "connections": site.arena.connections(), "clients": clients, "contest": contest }),
    ))
}

pub async fn slips(
    _: Host,
    State(site): State<Arc<Site>>,
    Extension(addressed): Extension<Addressed>,
    headers: HeaderMap,
) -> Result<Json<Value>, Problem> {
    let view = host_view(site.running_contest()?).await?;
    let (join, mut slips) = (Join::new(&site, &addressed, &headers), Vec::new());
    for entrant in view["entrants"].as_array().into_iter().flatten() {
        let Some(token) = entrant["token"].as_str() else { continue };
        slips.push(json!({
            "name": entrant["name"],
            "division": entrant["division"],
            "members": entrant["members"],
            "host_run": entrant["bot"].is_string(),
            "token": token,
            "qr": qr_code(&format!("{}/me#{token}", join.web))?,
        }));
        // Five hundred codes in a row would hold up a tick.
        tokio::task::yield_now().await;
    }
    Ok(Json(json!({ "join": join, "slips": slips })))
}

pub async fn command(
    _: Host,
    State(site): State<Arc<Site>>,
    Json(command): Json<Value>,
) -> Result<Json<Value>, Problem> {
    let message = match site.running_contest()? {
        Contest::Fest(fest) => fest.command(parse(command)?).await?,
        Contest::Ladder(ladder) => ladder.command(parse(command)?).await?,
    };
    Ok(Json(json!({ "message": message })))
}

async fn host_view(contest: &Contest) -> Result<Value, Problem> {
    Ok(match contest {
        Contest::Fest(fest) => json!(fest.host_view().await?),
        Contest::Ladder(ladder) => json!(ladder.host_view().await?),
    })
}

fn parse<Command: DeserializeOwned>(command: Value) -> Result<Command, Problem> {
    serde_json::from_value(command).map_err(|error| Problem::bad(format!("not a command: {error}")))
}
