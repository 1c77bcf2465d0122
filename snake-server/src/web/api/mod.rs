//! The JSON API under `/api`. Released routes and fields must keep working.

mod contest;
mod entrant;
mod game_search;
mod games;
mod host;
mod join;
mod paging;
mod submissions;

use std::sync::Arc;

use axum::{
    Router,
    routing::{get, post},
};

pub(super) use self::{contest::SeasonQuery, games::game_id};
use super::AppState;

pub fn routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/server", get(join::server))
        .route("/qr", get(join::qr))
        .route("/pits", get(games::pits))
        .route("/games", get(game_search::search))
        .route("/games/{id}", get(games::game))
        .route("/games/{id}/replay", get(games::replay))
        .route("/games/{id}/timeline", get(games::timeline))
        .route("/games/{id}/snapshots", get(games::snapshots))
        .route("/standings", get(contest::standings))
        .route("/fest", get(contest::fest))
        .route("/ladder", get(contest::ladder))
        .route("/ladder/{player}", get(contest::player))
        .route("/contests", get(contest::stored))
        .route("/me", get(entrant::me))
        .route("/me/faults", get(entrant::faults))
        .route("/me/submissions", get(submissions::own_list).post(submissions::submit))
        .route("/me/submissions/{id}/file", get(submissions::own_file))
        .route("/host/submissions", get(submissions::class_list))
        .route("/host/submissions/{id}/file", get(submissions::any_file))
        .route("/host/extension", post(submissions::extend))
        .route("/host", get(host::console))
        .route("/host/faults", get(host::faults))
        .route("/host/slips", get(host::slips))
        .route("/host/commands", post(host::command))
}
