//! Access control. Any web page can make a browser send requests to this port, so each is checked.

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::{FromRequestParts, Request, State},
    http::{
        HeaderMap, HeaderName, HeaderValue, StatusCode,
        header::{self, AUTHORIZATION, HOST, ORIGIN},
        request::Parts,
        uri::Authority,
    },
    middleware::Next,
    response::Response,
};

use super::{AppState, HttpError, HttpResult, WebOptions};

/// How long a request may take, from its headers to the start of its response.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(100);
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";
const PROXY_HEADERS: [&str; 3] = ["forwarded", "x-forwarded-for", "x-real-ip"];
const HTTP_PORT: u16 = 80;
const HTTPS_PORT: u16 = 443;

/// The two ends of a request's connection.
#[derive(Clone, Copy, Debug)]
pub struct Caller {
    pub from: IpAddr,
    pub to: IpAddr,
}

/// A request's `Host` header, which has been checked to name this server.
#[derive(Clone, Debug)]
pub struct HostHeader(pub Authority);

/// An extractor that succeeds only for the host's requests.
pub struct HostAuth;

impl Caller {
    /// Whether the caller is this computer, which may be using its own network address.
    pub fn is_local(self) -> bool {
        self.from.is_loopback() || self.from == self.to
    }
}

impl HostHeader {
    fn address(&self) -> Option<IpAddr> {
        let address: IpAddr = self.0.host().trim_matches(['[', ']']).parse().ok()?;
        Some(address.to_canonical())
    }

    /// Whether the name refers to whichever computer uses it, as `localhost` does.
    pub fn is_loopback(&self) -> bool {
        self.0.host().eq_ignore_ascii_case("localhost")
            || self.address().is_some_and(|own| own.is_loopback() || own.is_unspecified())
    }
}

/// Refuses unknown host names (DNS rebinding), and changes or WebSockets from other sites' pages.
pub async fn check_request(
    State(app): State<Arc<AppState>>,
    Extension(caller): Extension<Caller>,
    mut request: Request,
    next: Next,
) -> HttpResult<Response> {
    let host_header = check_host(request.headers(), caller, &app.options.names)?;
    if !request.method().is_safe() || request.headers().contains_key(header::UPGRADE) {
        check_origin(request.headers(), &host_header, app.options.web.port())?;
    }
    request.extensions_mut().insert(host_header);
    let limit = if request.uri().path() == "/api/me/submissions" {
        UPLOAD_TIMEOUT
    } else {
        REQUEST_TIMEOUT
    };
    tokio::time::timeout(limit, next.run(request)).await.map_err(|_| {
        let message = format!("this request took over {} s", limit.as_secs());
        HttpError::new(StatusCode::REQUEST_TIMEOUT, message)
    })
}

/// Adds the security headers to every response.
pub async fn add_security_headers(request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// The `Authorization: Bearer` value. Secrets are never put in a URL, since URLs are logged.
pub fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}

impl FromRequestParts<Arc<AppState>> for HostAuth {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<AppState>) -> HttpResult<Self> {
        let known = parts.extensions.get::<Caller>().zip(parts.extensions.get());
        let (&caller, host_header) = known.expect("every request has been checked");
        check_local(&parts.headers, caller, host_header, &app.options)?;
        let denied = |why| {
            let message = format!("{why}: open the console's link that the server printed");
            HttpError::new(StatusCode::UNAUTHORIZED, message)
        };
        let guess =
            bearer_token(&parts.headers).ok_or_else(|| denied("this needs the host's secret"))?;
        let host = app.arena.check_secret(caller.from, || app.is_secret(guess).then_some(Self));
        host.await
            .ok_or_else(|| denied("that is not the host's secret, which is new at each start"))
    }
}

fn check_host(headers: &HeaderMap, caller: Caller, names: &[String]) -> HttpResult<HostHeader> {
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let host = host.filter(|host| !host.as_str().contains('@')).map(HostHeader);
    let host =
        host.ok_or_else(|| HttpError::bad_request("this request has no valid Host header"))?;
    let name = host.0.host().trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase();
    if host.is_loopback() || host.address() == Some(caller.to) || names.contains(&name) {
        return Ok(host);
    }
    let message = format!("this server is not called {name}: if it is, add --web-name {name}");
    Err(HttpError::new(StatusCode::MISDIRECTED_REQUEST, message))
}

/// Browsers always send `Origin` with a change or a WebSocket. Other programs need not.
fn check_origin(headers: &HeaderMap, host: &HostHeader, own_port: u16) -> HttpResult<()> {
    let Some(origin) = headers.get(ORIGIN) else { return Ok(()) };
    let (default_port, origin) = match origin.to_str().unwrap_or_default().split_once("://") {
        Some(("http", origin)) => (HTTP_PORT, origin.parse::<Authority>().ok()),
        Some(("https", origin)) => (HTTPS_PORT, origin.parse().ok()),
        _ => (0, None),
    };
    let origin = origin.filter(|it| !it.as_str().contains('@'));
    let is_own_page = origin.is_some_and(|origin| {
        let origin_port = origin.port_u16().unwrap_or(default_port);
        let is_same_port = match host.0.port_u16() {
            Some(port) => port == origin_port,
            None if origin_port == default_port => true,
            // A browser leaves out only the default port, so a proxy has dropped this one, as nginx's
            // `$host` does. Only the browser can then tell a page on another port from ours.
            None => {
                let is_proxied = own_port != HTTP_PORT || has_proxy_header(headers);
                is_proxied && headers.get("sec-fetch-site").is_none_or(|it| it == "same-origin")
            }
        };
        is_same_port && origin.host().eq_ignore_ascii_case(host.0.host())
    });
    let refusal = || HttpError::new(StatusCode::FORBIDDEN, "another site's page cannot do this");
    is_own_page.then_some(()).ok_or_else(refusal)
}

fn has_proxy_header(headers: &HeaderMap) -> bool {
    PROXY_HEADERS.iter().any(|&name| headers.contains_key(name))
}

/// Whether a request comes from the host's own computer.
pub fn is_from_this_computer(parts: &Parts) -> bool {
    let known = parts.extensions.get::<Caller>().zip(parts.extensions.get());
    known.is_some_and(|(&caller, host_header)| is_direct(&parts.headers, caller, host_header))
}

/// Behind a local proxy every caller looks local, so any sign of a proxy counts as remote.
fn is_direct(headers: &HeaderMap, caller: Caller, host_header: &HostHeader) -> bool {
    let names_this_computer = host_header.is_loopback() || host_header.address() == Some(caller.to);
    caller.is_local() && names_this_computer && !has_proxy_header(headers)
}

fn check_local(
    headers: &HeaderMap,
    caller: Caller,
    host_header: &HostHeader,
    options: &WebOptions,
) -> HttpResult<()> {
    if options.remote_console || is_direct(headers, caller, host_header) {
        return Ok(());
    }
    let message = "the console answers only on the host's own computer, at the link that the \
        server printed: --remote-console opens it";
    Err(HttpError::new(StatusCode::FORBIDDEN, message))
}

#[cfg(test)]
mod tests;
