//! HTTP errors, which are sent as JSON to programs and as a page to browsers.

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
use tokio::task::JoinError;

use super::assets;
use crate::{contest::CommandError, editor::QueueFull, store::StoreError};

/// The longest error message that is shown. A longer one is replaced by the status's name.
const MAX_MESSAGE: usize = 8 << 10;

#[derive(Clone, Debug)]
pub struct HttpError {
    status: StatusCode,
    message: String,
}

pub type HttpResult<T> = Result<T, HttpError>;

impl HttpError {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn cannot_write(error: StoreError) -> Self {
        let message = "the database cannot be written just now: the server's log says why".into();
        Self { message, ..Self::from(error) }
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }
}

/// Plain text, like axum's own rejections. [`render_errors`] turns both into JSON or a page.
impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.status, self.message).into_response()
    }
}

/// The cause can name the host's files, so it goes to the log and not to the caller.
impl From<StoreError> for HttpError {
    fn from(error: StoreError) -> Self {
        if error != StoreError::Closed {
            tracing::warn!("a web request failed: {error}");
        }
        // Pages try again after a 503, which would not help with damage.
        match error {
            StoreError::Damaged(_) => Self::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "this part of the database is damaged: the server's log says how",
            ),
            _ => Self::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "the database cannot be read just now: the server's log says why",
            ),
        }
    }
}

impl From<QueueFull> for HttpError {
    fn from(error: QueueFull) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, error.to_string())
    }
}

impl From<JoinError> for HttpError {
    fn from(_: JoinError) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed to work this out")
    }
}

impl From<ReplayError> for HttpError {
    fn from(error: ReplayError) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
    }
}

impl From<CommandError> for HttpError {
    fn from(CommandError(message): CommandError) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }
}

pub async fn render_errors(request: Request, next: Next) -> Response {
    let section = request.uri().path().split('/').nth(1);
    let wants_json = matches!(section, Some("api" | "ws" | "healthz" | "metrics"));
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
    let mut response = if wants_json {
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

/// Escapes text for an element's content. The result is not safe in an attribute.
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
