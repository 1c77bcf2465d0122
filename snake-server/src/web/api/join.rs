//! What this server is, and how to reach it.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Extension, Json,
    extract::State,
    http::{HeaderMap, header::CONTENT_TYPE},
    response::IntoResponse,
};
use qrcode::{QrCode, render::svg};
use serde::Serialize;
use serde_json::{Value, json};
use snake_shared::wire::PROTOCOL;

use super::{Problem, Site};
use crate::{
    tcp,
    web::{Contest, guard::Addressed},
};

#[derive(Serialize)]
pub struct Join {
    /// The arena's address, with no path.
    pub web: String,
    /// The game port, as `snake-client` and `snake-bot` take it.
    game: String,
    /// Whether these mean anything on another computer.
    open: bool,
}

impl Join {
    /// An address that worked for this caller works for its neighbours, unless it is loopback.
    pub fn new(site: &Site, addressed: &Addressed, headers: &HeaderMap) -> Self {
        let (web, game_port) = (site.options.web, site.options.game_port);
        if addressed.is_loopback() {
            let host = tcp::reachable(web.ip());
            return Self {
                web: format!("http://{}", SocketAddr::new(host, web.port())),
                game: SocketAddr::new(host, game_port).to_string(),
                open: !host.is_loopback(),
            };
        }
        let secure = headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
        Self {
            web: format!("{}://{}", if secure { "https" } else { "http" }, addressed.0),
            game: format!("{}:{game_port}", addressed.0.host()),
            open: true,
        }
    }
}

pub async fn server(
    State(site): State<Arc<Site>>,
    Extension(addressed): Extension<Addressed>,
    headers: HeaderMap,
) -> Json<Value> {
    let contest = site.contest().map(|contest| match contest {
        Contest::Fest(fest) => json!({ "kind": "fest", "name": fest.view().name }),
        Contest::Ladder(ladder) => json!({ "kind": "ladder", "name": ladder.view().name }),
    });
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "protocol": PROTOCOL,
        "contest": contest,
        "join": Join::new(&site, &addressed, &headers),
    }))
}

pub async fn qr(
    State(site): State<Arc<Site>>,
    Extension(addressed): Extension<Addressed>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    let picture = qr_code(&Join::new(&site, &addressed, &headers).web)?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], picture))
}

/// An SVG file.
pub fn qr_code(link: &str) -> Result<String, Problem> {
    let code = QrCode::new(link).map_err(|_| Problem::bad("the address is too long to encode"))?;
    Ok(code.render::<svg::Color<'_>>().module_dimensions(1, 1).build())
}
