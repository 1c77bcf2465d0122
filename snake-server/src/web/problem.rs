//! Every refusal, as JSON under `/api` and as a page elsewhere.

use axum::{
    Json,
    body::to_bytes,
    extract::Request,
    http::{
        HeaderValue, StatusCode,
        header::{ALLOW, WWW_AUTHENTICATE},
    },
    middleware::Next,
    response::{Html, IntoResponse, Response},
};
use serde_json::json;
use snake_shared::replay::ReplayError;

use super::assets;
use crate::{contest::CommandError, store::StoreError};

/// The longest message that is passed on.
const MAX_MESSAGE: usize = 8 << 10;

#[derive(Clone, Debug)]
pub struct Problem {
    status: StatusCode,
    message: String,
}

impl Problem {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn bad(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }
}

/// Plain text, as axum's own rejections are. [`explain`] dresses both.
impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, self.message).into_response()
    }
}

/// The cause can name the host's files, so it goes to the log and not to the caller.
impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        if error != StoreError::Closed {
            tracing::warn!("a web request failed: {error}");
        }
        let message = "the database cannot be read just now: the server's log says why";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, message)
    }
}

impl From<ReplayError> for Problem {
    fn from(error: ReplayError) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
    }
}

impl From<CommandError> for Problem {
    fn from(CommandError(message): CommandError) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }
}

pub async fn explain(request: Request, next: Next) -> Response {
    let section = request.uri().path().split('/').nth(1);
    let for_a_program = matches!(section, Some("api" | "ws" | "healthz" | "metrics"));
    let response = next.run(request).await;
    let status = response.status();
    if !status.is_client_error() && !status.is_server_error() {
        return response;
    }
    let (parts, body) = response.into_parts();
    let message = match to_bytes(body, MAX_MESSAGE).await {
        Ok(text) if !text.is_empty() => String::from_utf8_lossy(&text).into_owned(),
        _ => status.canonical_reason().unwrap_or_default().to_lowercase(),
    };
    let mut response = if for_a_program {
        (status, Json(json!({ "error": message }))).into_response()
    } else {
        let page = assets::page("error.html").replace("{status}", status.as_str());
        (status, Html(page.replace("{message}", &escape(&message)))).into_response()
    };
    let headers = response.headers_mut();
    headers.extend(parts.headers.get(ALLOW).map(|methods| (ALLOW, methods.clone())));
    if status == StatusCode::UNAUTHORIZED {
        headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

/// For an element's content, and not for an attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_message_stays_text_in_a_page() {
        assert_eq!(super::escape("<b>&lt;"), "&lt;b&gt;&amp;lt;");
    }
}
