//! The web arena: pages, the JSON API and the WebSocket. docs/reference/http-api.md has the routes.
//!
//! It translates and holds no game logic. The pages themselves are in the package's `web` folder.

mod api;
mod assets;
mod guard;
mod listener;
mod pages;
mod problem;
mod reel;
mod shelf;
mod site;
mod socket;

use std::sync::Arc;

use axum::{
    Router,
    extract::{DefaultBodyLimit, State},
    http::header::CONTENT_TYPE,
    middleware::{from_fn, from_fn_with_state},
    response::IntoResponse,
    routing::get,
};

use self::problem::Problem;
pub use self::{
    listener::accept,
    reel::Reel,
    site::{Contest, Options, Site},
};

/// The web port, unless a flag gives another.
pub const DEFAULT_PORT: u16 = 7778;
/// The most bytes in a request's body.
const MAX_BODY: usize = 4 << 10;

fn router(site: Arc<Site>) -> Router {
    Router::new()
        .merge(pages::routes())
        .nest("/api", api::routes())
        .route("/assets/{version}/{*path}", get(assets::file))
        .route("/ws", get(socket::upgrade))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .fallback(async || Problem::not_found("there is nothing at this address"))
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(from_fn_with_state(site.clone(), guard::admit))
        .layer(from_fn(problem::explain))
        .layer(from_fn(guard::protect))
        .with_state(site)
}

async fn health(State(site): State<Arc<Site>>) -> Result<&'static str, Problem> {
    site.arena.store().read(|db| db.contest("")).await?;
    Ok("ok\n")
}

async fn metrics(State(site): State<Arc<Site>>) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(CONTENT_TYPE, kind)], site.arena.metrics())
}
