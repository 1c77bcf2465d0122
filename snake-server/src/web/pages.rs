//! The page routes. All serve one HTML file, or a 404 if the game, contest or bot does not exist.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, Query, State},
    response::Html,
    routing::get,
};

use super::{AppState, HttpResult, api, assets};

type Page = HttpResult<Html<String>>;

pub fn routes() -> Router<Arc<AppState>> {
    ["/", "/play", "/watch", "/games", "/editor", "/screen", "/me", "/host", "/host/slips"]
        .into_iter()
        .fold(Router::new(), |router, path| router.route(path, get(async || page())))
        .route("/games/{id}", get(game))
        .route("/replays/{key}", get(temporary_replay))
        .route("/fest", get(fest))
        .route("/ladder", get(ladder))
        .route("/ladder/{player}", get(player))
}

fn page() -> Page {
    Ok(Html(assets::page("index.html")))
}

async fn game(State(app): State<Arc<AppState>>, Path(id): Path<String>) -> Page {
    let id = api::game_id(&id)?;
    if app.arena.running_games().get(id).is_none() {
        app.stored_game(id).await?;
    }
    page()
}

async fn temporary_replay(State(app): State<Arc<AppState>>, Path(key): Path<String>) -> Page {
    app.temporary_replay(api::replay_key(&key)?).and_then(|_| page())
}

async fn fest(State(app): State<Arc<AppState>>) -> Page {
    app.fest().and_then(|_| page())
}

async fn ladder(State(app): State<Arc<AppState>>) -> Page {
    app.ladder().and_then(|_| page())
}

async fn player(
    State(app): State<Arc<AppState>>,
    Path(player): Path<String>,
    Query(api::SeasonQuery { season }): Query<api::SeasonQuery>,
) -> Page {
    app.bot_page(&player, season).await.and_then(|_| page())
}
