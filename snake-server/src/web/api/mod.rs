//! The JSON API under `/api`. Released routes and fields must keep working.

mod analysis;
mod contest;
mod drawings;
mod editor;
mod entrant;
mod game_search;
mod games;
mod host;
mod join;
mod paging;
mod replays;
mod submissions;

use std::sync::Arc;

use axum::{
    Router,
    extract::DefaultBodyLimit,
    routing::{get, post},
};

pub(super) use self::{contest::SeasonQuery, games::game_id, replays::replay_key};
use super::AppState;

pub fn routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/server", get(join::server))
        .route("/qr", get(join::qr))
        .route("/pits", get(games::pits))
        .route("/games", get(game_search::search))
        .route("/games/{id}", get(games::game))
        .route("/games/{id}/drawings", get(drawings::stored))
        .nest("/games/{id}", replay_routes())
        .route("/replays", post(replays::upload))
        .route("/replays/{key}", get(replays::temporary_game))
        .route("/replays/{key}/drawings", get(drawings::temporary))
        .nest("/replays/{key}", replay_routes())
        .merge(editor_routes())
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

/// What a stored game and a temporary replay both have.
fn replay_routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/replay", get(replays::file))
        .route("/timeline", get(replays::timeline))
        .route("/snapshots", get(replays::snapshots))
        .route("/why", get(analysis::why))
        .route("/advice", get(analysis::advice))
        .route("/test", get(analysis::test))
}

fn editor_routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/editor", get(editor::describe))
        .route("/editor/runs", post(editor::start_run))
        .route("/editor/runs/{id}", get(editor::run))
        .route("/editor/runs/{id}/cancel", post(editor::cancel_run))
        .route("/editor/package", post(editor::package))
        .route("/me/drafts", get(editor::drafts).post(editor::save_draft))
        .layer(DefaultBodyLimit::max(editor::MAX_BODY))
}
