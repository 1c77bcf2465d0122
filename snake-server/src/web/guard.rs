//! Who may ask what. A browser will carry any page's requests to this port, so each is checked.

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

use super::{Options, Problem, Site};

/// How long a request may take, from its head to the start of its answer.
const ANSWER_WITHIN: Duration = Duration::from_secs(15);
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";
const PROXY_HEADERS: [&str; 3] = ["forwarded", "x-forwarded-for", "x-real-ip"];

/// The two ends of a request's connection.
#[derive(Clone, Copy, Debug)]
pub struct Caller {
    pub from: IpAddr,
    pub to: IpAddr,
}

/// A request's `Host`, which is one of ours.
#[derive(Clone, Debug)]
pub struct Addressed(pub Authority);

/// Proof that a request is the host's.
pub struct Host;

impl Caller {
    /// Whether it is this computer, which may be calling its own address on the network.
    pub fn is_local(self) -> bool {
        self.from.is_loopback() || self.from == self.to
    }
}

impl Addressed {
    fn address(&self) -> Option<IpAddr> {
        let address: IpAddr = self.0.host().trim_matches(['[', ']']).parse().ok()?;
        Some(address.to_canonical())
    }

    /// Whether it means "this computer" to whoever reads it.
    pub fn is_loopback(&self) -> bool {
        self.0.host().eq_ignore_ascii_case("localhost")
            || self.address().is_some_and(|own| own.is_loopback() || own.is_unspecified())
    }
}

/// Refuses another site's name for our address, as in DNS rebinding, and another site's pages.
pub async fn admit(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let addressed = check_host(request.headers(), caller, &site.options.names)?;
    if !request.method().is_safe() || request.headers().contains_key(header::UPGRADE) {
        check_origin(request.headers(), &addressed)?;
    }
    request.extensions_mut().insert(addressed);
    tokio::time::timeout(ANSWER_WITHIN, next.run(request)).await.map_err(|_| {
        let message = format!("this request took over {} s", ANSWER_WITHIN.as_secs());
        Problem::new(StatusCode::REQUEST_TIMEOUT, message)
    })
}

/// Adds the headers that every answer has.
pub async fn protect(request: Request, next: Next) -> Response {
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

/// What follows `Authorization: Bearer`. Secrets never travel in an address, where logs keep them.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}

impl FromRequestParts<Arc<Site>> for Host {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Problem> {
        let known = parts.extensions.get::<Caller>().zip(parts.extensions.get());
        let (&caller, addressed) = known.expect("every request has been admitted");
        check_place(&parts.headers, caller, addressed, &site.options)?;
        let denied = |why| {
            let message = format!("{why}: open the console's link that the server printed");
            Problem::new(StatusCode::UNAUTHORIZED, message)
        };
        let guess = bearer(&parts.headers).ok_or_else(|| denied("this needs the host's secret"))?;
        let host = site.arena.check_secret(caller.from, || site.is_secret(guess).then_some(Self));
        host.await
            .ok_or_else(|| denied("that is not the host's secret, which is new at each start"))
    }
}

fn check_host(headers: &HeaderMap, caller: Caller, names: &[String]) -> Result<Addressed, Problem> {
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let host = host.filter(|host| !host.as_str().contains('@')).map(Addressed);
    let host = host.ok_or_else(|| Problem::bad("this request has no valid Host header"))?;
    let name = host.0.host().trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase();
    if host.is_loopback() || host.address() == Some(caller.to) || names.contains(&name) {
        return Ok(host);
    }
    let message = format!("this server is not called {name}: if it is, add --web-name {name}");
    Err(Problem::new(StatusCode::MISDIRECTED_REQUEST, message))
}

/// Browsers always say where a change or a WebSocket comes from. Other programs need not.
fn check_origin(headers: &HeaderMap, Addressed(host): &Addressed) -> Result<(), Problem> {
    let Some(origin) = headers.get(ORIGIN) else { return Ok(()) };
    match origin.to_str().unwrap_or_default().split_once("://") {
        Some(("http" | "https", origin)) if *host == *origin => Ok(()),
        _ => Err(Problem::new(StatusCode::FORBIDDEN, "another site's page cannot do this")),
    }
}

/// A proxy on this computer makes the whole world look local, so any sign of one counts as remote.
fn check_place(
    headers: &HeaderMap,
    caller: Caller,
    addressed: &Addressed,
    options: &Options,
) -> Result<(), Problem> {
    let direct = addressed.is_loopback() || addressed.address() == Some(caller.to);
    let proxied = PROXY_HEADERS.iter().any(|&name| headers.contains_key(name));
    if options.remote_console || (caller.is_local() && direct && !proxied) {
        return Ok(());
    }
    let message = "the console answers only on the host's own computer, at the link that the \
        server printed: --remote-console opens it";
    Err(Problem::new(StatusCode::FORBIDDEN, message))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OURS: IpAddr = IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 1));
    const GUEST: Caller =
        Caller { from: IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 7)), to: OURS };

    fn addressed(host: &'static str) -> Result<Addressed, Problem> {
        let headers = HeaderMap::from_iter([(HOST, HeaderValue::from_static(host))]);
        check_host(&headers, GUEST, &["snakes.example".into()])
    }

    #[test]
    fn only_our_own_addresses_and_names_are_answered() {
        for host in ["192.0.2.1:7778", "[::ffff:192.0.2.1]", "[::1]:80", "Snakes.Example.:443"] {
            assert!(addressed(host).is_ok(), "{host}");
        }
        for host in ["192.0.2.2", "localhost.example", "x.snakes.example", "a@localhost", "", "/"] {
            assert!(addressed(host).is_err(), "{host}");
        }
    }

    #[test]
    fn the_console_answers_another_computer_only_once_opened() {
        let allowed = |caller, remote_console| {
            let options = Options {
                web: (OURS, 7778).into(),
                game_port: 7777,
                names: Vec::new(),
                remote_console,
                connections: 1,
            };
            let host = addressed("192.0.2.1:7778").unwrap();
            check_place(&HeaderMap::new(), caller, &host, &options).is_ok()
        };
        assert!(allowed(Caller { from: OURS, to: OURS }, false));
        assert!(!allowed(GUEST, false));
        assert!(allowed(GUEST, true));
    }
}
