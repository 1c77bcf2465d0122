//! The server's version, its contest, its house bots, and the addresses at which players join.

use std::{convert::Infallible, net::SocketAddr, sync::Arc};

use axum::{
    Json,
    extract::{FromRequestParts, State},
    http::{header::CONTENT_TYPE, request::Parts},
    response::IntoResponse,
};
use qrcode::{QrCode, render::svg};
use serde::Serialize;
use serde_json::{Value, json};
use snake_shared::wire::{Level, PROTOCOL};

use crate::{
    addresses,
    lobby::House,
    web::{AppState, EditorAccess, HttpError, HttpResult, RunningContest, access::HostHeader},
};

#[derive(Serialize)]
pub struct JoinInfo {
    /// The arena's address, with no path.
    pub web: String,
    /// The game port, as `snake-client` and `snake-bot` take it.
    game: String,
    /// Whether another computer can use these addresses.
    open: bool,
}

/// The address that the caller used also works for others on its network, unless it is loopback.
impl FromRequestParts<Arc<AppState>> for JoinInfo {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        app: &Arc<AppState>,
    ) -> Result<Self, Infallible> {
        let host_header: &HostHeader =
            parts.extensions.get().expect("every request has been checked");
        let (web, game_port) = (app.options.web, app.options.game_port);
        if host_header.is_loopback() {
            let host = addresses::reachable(web.ip());
            return Ok(Self {
                web: format!("http://{}", SocketAddr::new(host, web.port())),
                game: SocketAddr::new(host, game_port).to_string(),
                open: !host.is_loopback(),
            });
        }
        let secure = parts.headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
        Ok(Self {
            web: format!("{}://{}", if secure { "https" } else { "http" }, host_header.0),
            game: format!("{}:{game_port}", host_header.0.host()),
            open: true,
        })
    }
}

pub async fn server(State(app): State<Arc<AppState>>, join: JoinInfo) -> Json<Value> {
    let contest = app.contest().map(|contest| match contest {
        RunningContest::Fest(fest) => json!({ "kind": "fest", "name": fest.view().name }),
        RunningContest::Ladder(ladder) => json!({ "kind": "ladder", "name": ladder.view().name }),
    });
    let (house, levels) = match app.arena.settings().house {
        House::Default => (None, &Level::ALL[..]),
        House::Bot(bot) => (Some(bot.name()), &Level::ALL[..]),
        House::None => (Some("none"), &[][..]),
    };
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "protocol": PROTOCOL,
        "contest": contest,
        "join": join,
        "editor": app.options.editor != EditorAccess::Off,
        "house": house,
        "levels": levels,
    }))
}

pub async fn qr(join: JoinInfo) -> HttpResult<impl IntoResponse> {
    Ok(([(CONTENT_TYPE, "image/svg+xml")], qr_code(&join.web)?))
}

/// Returns a QR code for `link`, as SVG.
pub fn qr_code(link: &str) -> HttpResult<String> {
    let code = QrCode::new(link)
        .map_err(|_| HttpError::bad_request("the address is too long to encode"))?;
    Ok(code.render::<svg::Color<'_>>().module_dimensions(1, 1).build())
}
