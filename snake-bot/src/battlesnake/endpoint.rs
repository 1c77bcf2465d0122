//! HTTP requests to one Battlesnake.

use std::{
    env, fs,
    io::ErrorKind,
    sync::{Arc, LazyLock, Mutex, PoisonError},
    time::{Duration, Instant},
};

use rustls::CertificateError;
use snake_client::shared::names;
use ureq::{
    Agent, RequestBuilder,
    config::Config,
    http::{Uri, header::LOCATION},
    tls::{PemItem, RootCerts, TlsConfig, parse_pem},
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{DefaultConnector, NextTimeout},
    },
};

use super::{Url, api, quote::quote};

/// The most bytes in a reply's body, and in its headers.
const MAX_REPLY: usize = 64 << 10;
/// Long, because a bot on free hosting may have to wake up first.
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);
const ADDRESS_TTL: Duration = Duration::from_secs(60);
/// Connections kept alive: one for each game that the bot plays at once.
const MAX_IDLE_CONNECTIONS: usize = 64;
/// The redirects that one request may follow, as in the official engine.
const MAX_REDIRECTS: usize = 9;

/// Mozilla's roots, or those in `SSL_CERT_FILE` for a host with an authority of its own.
static ROOTS: LazyLock<RootCerts> = LazyLock::new(|| {
    let Some(path) = env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) else {
        return RootCerts::WebPki;
    };
    // If the file cannot be read, no authority is trusted. Falling back would trust the roots that
    // the file was meant to replace.
    let pem = fs::read(path).unwrap_or_default();
    let certificates = parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    certificates.into()
});

/// A Battlesnake's server. Clones share its kept-alive connections.
#[derive(Clone, Debug)]
pub struct Endpoint {
    url: Url,
    agent: Agent,
}

/// Why a request had no usable reply. The text is safe to print.
#[derive(Debug, thiserror::Error)]
pub(super) enum RequestError {
    #[error("no reply in time")]
    Timeout,
    #[error("{0}")]
    Other(String),
}

/// The settings of every HTTP request that Snake Fest makes.
#[doc(hidden)]
pub fn http_config() -> ureq::config::ConfigBuilder<ureq::typestate::AgentScope> {
    #[allow(deprecated, reason = "ring lacks only post-quantum key exchange, and builds quickly")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography);
    Agent::config_builder()
        .tls_config(tls.root_certs(ROOTS.clone()).build())
        .user_agent(concat!("snake-fest/", env!("CARGO_PKG_VERSION")))
        // A proxy named in the environment would add its delay to every move, even on loopback.
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
}

impl Endpoint {
    /// Sends nothing yet.
    pub fn new(url: Url) -> Self {
        let config = http_config()
            .max_response_header_size(MAX_REPLY)
            .max_idle_connections(MAX_IDLE_CONNECTIONS)
            .max_idle_connections_per_host(MAX_IDLE_CONNECTIONS)
            .build();
        let agent =
            Agent::with_parts(config, DefaultConnector::default(), CachingResolver::default());
        Self { url, agent }
    }

    /// Checks with `GET /` that a Battlesnake is there, or says why not. It blocks for up to 10 s.
    pub fn probe(&self) -> Result<(), String> {
        match self.request(self.url.root(), None, PROBE_TIMEOUT) {
            Ok(body) => check_details(&body),
            Err(RequestError::Timeout) => Err(format!("no reply in {} s", PROBE_TIMEOUT.as_secs())),
            Err(RequestError::Other(reason)) => Err(reason),
        }
    }

    /// Where it is.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Returns the reply's body, or what went wrong. A connection that times out is closed, so a
    /// late reply is never taken for the next one.
    pub(super) fn post(
        &self,
        action: &str,
        request: &api::Request,
        wait: Duration,
    ) -> Result<Vec<u8>, RequestError> {
        let json =
            serde_json::to_vec(request).map_err(|error| RequestError::Other(error.to_string()))?;
        self.request(self.url.of(action), Some(&json), wait)
    }

    /// A `POST` of `json`, or else a `GET`. Redirects are followed within `wait`, and only within
    /// the origin, so that a bot cannot point the host's requests, or its password, elsewhere.
    fn request(
        &self,
        mut address: String,
        mut json: Option<&[u8]>,
        wait: Duration,
    ) -> Result<Vec<u8>, RequestError> {
        let began = Instant::now();
        for _ in 0..=MAX_REDIRECTS {
            let left = wait.saturating_sub(began.elapsed());
            let response = match json {
                Some(json) => self
                    .prepare(self.agent.post(&address), left)
                    .content_type("application/json")
                    .send(json),
                None => self.prepare(self.agent.get(&address), left).call(),
            };
            let (head, body) = response.map_err(describe)?.into_parts();
            let body = body.into_with_config().limit(MAX_REPLY as u64).read_to_vec();
            let status = head.status;
            let location = head.headers.get(LOCATION).and_then(|it| it.to_str().ok());
            let location = match (status.as_u16(), location) {
                (200, _) => return body.map_err(describe),
                (307 | 308, Some(location)) => location,
                // The official engine's client, like a browser, follows these with a `GET`.
                (301..=303, Some(location)) => {
                    json = None;
                    location
                }
                _ => return Err(RequestError::Other(format!("it answered {status}"))),
            };
            address = self.url.redirected(&address, location).ok_or_else(|| {
                RequestError::Other(format!(
                    "it answered {status}, to another scheme, host or port: give that URL instead"
                ))
            })?;
        }
        Err(RequestError::Other(format!("it redirected more than {MAX_REDIRECTS} times")))
    }

    fn prepare<B>(&self, request: RequestBuilder<B>, wait: Duration) -> RequestBuilder<B> {
        let request = request.config().timeout_global(Some(wait)).build();
        match self.url.authorization() {
            Some(value) => request.header("authorization", value),
            None => request,
        }
    }
}

fn describe(error: ureq::Error) -> RequestError {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    RequestError::Other(match error {
        ureq::Error::Timeout(_) => return RequestError::Timeout,
        ureq::Error::BodyExceedsLimit(_) | ureq::Error::LargeResponseHeader(..) => {
            format!("its reply is over the limit of {} KiB", MAX_REPLY >> 10)
        }
        ureq::Error::Io(error) => match error.kind() {
            UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe => {
                "it dropped the connection".into()
            }
            ErrorKind::ConnectionRefused => "nothing is listening there".into(),
            _ => match error.get_ref().and_then(|cause| cause.downcast_ref()) {
                Some(rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer)) => {
                    "its certificate's authority is unknown: SSL_CERT_FILE can name a file of them"
                        .into()
                }
                _ => names::printable(&error.to_string()),
            },
        },
        // ureq's message would include the query, which may be a secret.
        ureq::Error::BadUri(_) => "its URL is not valid".into(),
        error => names::printable(&error.to_string()),
    })
}

/// Like the official engine, this takes any JSON object that does not claim another version.
fn check_details(body: &[u8]) -> Result<(), String> {
    let details: serde_json::Map<_, _> = serde_json::from_slice(body)
        .map_err(|_| format!("`GET /` gave {} instead of a JSON object", quote(body)))?;
    match details.get("apiversion").and_then(|version| version.as_str()) {
        None | Some(api::VERSION) => Ok(()),
        Some(other) => Err(format!("it speaks API version {}, not 1", quote(other.as_bytes()))),
    }
}

/// Caches the endpoint's addresses. By default ureq starts a thread to look them up for every
/// request, even on a kept-alive connection.
#[derive(Debug, Default)]
struct CachingResolver(Mutex<Option<(Instant, ResolvedSocketAddrs)>>);

impl Resolver for CachingResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let entry = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = match entry().clone() {
            Some((found, addresses)) if found.elapsed() < ADDRESS_TTL => return Ok(addresses),
            stale => stale.map(|(_, addresses)| addresses),
        };
        let looked_up = DefaultResolver::default().resolve(uri, config, timeout);
        let mut addresses = looked_up.or_else(|error| known.ok_or(error))?;
        // Most bots listen on IPv4 alone, and Windows takes seconds to refuse `localhost` on IPv6.
        addresses.sort_by_key(|address| address.is_ipv6());
        *entry() = Some((Instant::now(), addresses.clone()));
        Ok(addresses)
    }
}
