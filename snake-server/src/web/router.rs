//! The top-level routes, and the middleware that every request passes through.

use std::sync::Arc;

use axum::{
    Router,
    extract::{DefaultBodyLimit, State},
    http::{StatusCode, header::CONTENT_TYPE},
    middleware::{from_fn, from_fn_with_state},
    response::IntoResponse,
    routing::get,
};

use super::{
    AppState, HttpError, HttpResult, access, api, assets, error, pages, starters, websocket,
};

/// The most bytes in a request's body.
const MAX_BODY: usize = 4 << 10;

pub fn router(app: Arc<AppState>) -> Router {
    Router::new()
        .merge(pages::routes())
        .nest("/api", api::routes())
        .route("/assets/{version}/{*path}", get(assets::file))
        .route("/starters/{file}", get(starters::download))
        .route("/ws", get(websocket::upgrade))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .fallback(async || HttpError::not_found("there is nothing at this address"))
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(from_fn_with_state(app.clone(), access::check_request))
        .layer(from_fn(error::render_errors))
        .layer(from_fn(access::add_security_headers))
        .with_state(app)
}

async fn health(State(app): State<Arc<AppState>>) -> HttpResult<&'static str> {
    let read = app.arena.store().read(|db| db.contest("")).await;
    read.map_err(|error| HttpError::from(error).with_status(StatusCode::SERVICE_UNAVAILABLE))?;
    Ok("ok\n")
}

async fn metrics(State(app): State<Arc<AppState>>) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(CONTENT_TYPE, kind)], app.arena.metrics())
}
