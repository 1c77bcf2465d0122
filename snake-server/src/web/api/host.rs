//! The host's console. Every handler requires [`HostAuth`], and no command names a program to run.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Query, State},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use snake_shared::GameId;

use super::join::{JoinInfo, qr_code};
use crate::web::{AppState, HttpError, HttpResult, RunningContest, access::HostAuth};

/// The most connected clients that the console lists.
const MAX_CLIENTS: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FaultsQuery {
    game: GameId,
}

pub async fn console(_: HostAuth, State(app): State<Arc<AppState>>) -> HttpResult<Json<Value>> {
    let contest = match app.contest() {
        Some(contest) => host_view(contest).await?,
        None => Value::Null,
    };
    let clients = app.arena.clients(MAX_CLIENTS);
    let connections = app.arena.connections();
    Ok(Json(json!({ "connections": connections, "clients": clients, "contest": contest })))
}

pub async fn slips(
    _: HostAuth,
    State(app): State<Arc<AppState>>,
    join: JoinInfo,
) -> HttpResult<Json<Value>> {
    let view = host_view(app.running_contest()?).await?;
    let mut slips = Vec::new();
    for entrant in view["entrants"].as_array().into_iter().flatten() {
        let Some(token) = entrant["token"].as_str() else { continue };
        slips.push(json!({
            "name": entrant["name"],
            "division": entrant["division"],
            "members": entrant["members"],
            "host_run": entrant["presence"] == "host_run",
            "token": token,
            "qr": qr_code(&format!("{}/me#{token}", join.web))?,
        }));
        // Generating hundreds of QR codes without yielding would delay a tick.
        tokio::task::yield_now().await;
    }
    Ok(Json(json!({ "join": join, "slips": slips })))
}

pub async fn faults(
    _: HostAuth,
    State(app): State<Arc<AppState>>,
    Query(FaultsQuery { game }): Query<FaultsQuery>,
) -> HttpResult<Json<Value>> {
    let faults = app.arena.store().read(move |db| db.faults().of_game(game)).await?;
    Ok(Json(json!({ "faults": faults })))
}

pub async fn command(
    _: HostAuth,
    State(app): State<Arc<AppState>>,
    Json(command): Json<Value>,
) -> HttpResult<Json<Value>> {
    let message = match app.running_contest()? {
        RunningContest::Fest(fest) => fest.command(parse(command)?).await?,
        RunningContest::Ladder(ladder) => ladder.command(parse(command)?).await?,
    };
    Ok(Json(json!({ "message": message })))
}

async fn host_view(contest: &RunningContest) -> HttpResult<Value> {
    Ok(match contest {
        RunningContest::Fest(fest) => json!(fest.host_view().await?),
        RunningContest::Ladder(ladder) => json!(ladder.host_view().await?),
    })
}

fn parse<Command: DeserializeOwned>(command: Value) -> HttpResult<Command> {
    serde_json::from_value(command)
        .map_err(|error| HttpError::bad_request(format!("not a command: {error}")))
}
