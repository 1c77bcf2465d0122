//! Every page is one HTML file, whose script reads the address. One about nothing is a real 404.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, Query, State},
    response::Html,
    routing::get,
};

use super::{Problem, Site, api, assets};

type Page = Result<Html<String>, Problem>;

pub fn routes() -> Router<Arc<Site>> {
    ["/", "/play", "/watch", "/games", "/screen", "/me", "/host", "/host/slips"]
        .into_iter()
        .fold(Router::new(), |router, path| router.route(path, get(async || page())))
        .route("/games/{id}", get(game))
        .route("/fest", get(fest))
        .route("/ladder", get(ladder))
        .route("/ladder/{player}", get(player))
}

fn page() -> Page {
    Ok(Html(assets::page("index.html")))
}

async fn game(State(site): State<Arc<Site>>, Path(id): Path<String>) -> Page {
    let id = api::game_id(&id)?;
    if site.arena.running_games().get(id).is_none() {
        site.stored_game(id).await?;
    }
    page()
}

async fn fest(State(site): State<Arc<Site>>) -> Page {
    site.fest().and_then(|_| page())
}

async fn ladder(State(site): State<Arc<Site>>) -> Page {
    site.ladder().and_then(|_| page())
}

async fn player(
    State(site): State<Arc<Site>>,
    Path(player): Path<String>,
    Query(api::Season { season }): Query<api::Season>,
) -> Page {
    site.bot_page(&player, season).await.and_then(|_| page())
}
