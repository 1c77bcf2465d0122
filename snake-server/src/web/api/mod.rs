//! The JSON under `/api`. Every route and field is a promise.

mod contest;
mod games;
mod host;
mod join;

use std::sync::Arc;

use axum::{
    Router,
    routing::{get, post},
};

pub(super) use self::{
    contest::{Printed, Season},
    games::game_id,
};
use super::{Problem, Site};

const DEFAULT_PAGE: usize = 50;
const LONGEST_PAGE: usize = 200;

pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/server", get(join::server))
        .route("/qr", get(join::qr))
        .route("/pits", get(games::pits))
        .route("/games", get(games::recent))
        .route("/games/{id}", get(games::game))
        .route("/games/{id}/replay", get(games::replay))
        .route("/games/{id}/timeline", get(games::timeline))
        .route("/games/{id}/snapshots", get(games::snapshots))
        .route("/standings", get(contest::standings))
        .route("/fest", get(contest::fest))
        .route("/ladder", get(contest::ladder))
        .route("/ladder/{player}", get(contest::player))
        .route("/me", get(contest::me))
        .route("/host", get(host::console))
        .route("/host/slips", get(host::slips))
        .route("/host/commands", post(host::command))
}

fn page_size(limit: Option<usize>) -> Result<usize, Problem> {
    match limit.unwrap_or(DEFAULT_PAGE) {
        limit @ 1..=LONGEST_PAGE => Ok(limit),
        limit => Err(Problem::bad(format!("limit must be from 1 to {LONGEST_PAGE}, not {limit}"))),
    }
}
