//! Connecting to a broker, with the credentials and certificates that NATS's own tools take.

use std::{env, path::PathBuf, time::Duration};

use async_nats::{Client, ConnectOptions, ServerAddr};
use percent_encoding::percent_decode_str;

use super::refusals::Refusals;

/// A broker that has vanished without closing the connection is noticed after three of these.
const PING_EVERY: Duration = Duration::from_secs(5);
const MAX_RECONNECT_WAIT: Duration = Duration::from_secs(2);

/// None of these shows a password.
#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error("{0}")]
    Usage(String),
    #[error("cannot use the NATS broker at {at}: {reason}. Is `nats-server -js` running there?")]
    Unreachable { at: String, reason: String },
    #[error(
        "the NATS broker at {at} refused: {reason}. Check NATS_USER and NATS_PASSWORD, NATS_TOKEN or NATS_CREDS"
    )]
    Refused { at: String, reason: String },
    #[error(
        "TLS with the NATS broker at {at} failed: {reason}. Check NATS_CA, and NATS_CERT and NATS_KEY if it wants a client's certificate"
    )]
    Tls { at: String, reason: String },
}

/// `urls` may list a cluster's servers, with commas. Once connected, it reconnects for ever.
pub(super) async fn connect(urls: &str, refusals: Refusals) -> Result<Client, ConnectError> {
    let servers: Result<Vec<ServerAddr>, _> =
        urls.split(',').map(|url| url.trim().parse()).collect();
    let is_usable = |server: &ServerAddr| !server.host().is_empty() && !server.is_websocket();
    let servers = servers.ok().filter(|all| all.iter().all(is_usable)).ok_or_else(|| {
        ConnectError::Usage("--nats takes a URL such as nats://HOST:4222 or tls://HOST:4222".into())
    })?;
    let at: Vec<_> =
        servers.iter().map(|server| format!("{}:{}", server.host(), server.port())).collect();
    let options = options(&servers[0]).await?.event_callback(move |event| {
        refusals.note_event(event);
        async {}
    });
    options.connect(servers).await.map_err(|error| {
        use async_nats::ConnectErrorKind::{Authentication, AuthorizationViolation, Tls};
        let (at, reason) = (at.join(", "), error.to_string());
        // A failed handshake is often reported as an I/O error.
        let is_about_tls = reason.to_lowercase().contains("certificate");
        match error.kind() {
            kind if kind == Tls || is_about_tls => ConnectError::Tls { at, reason },
            Authentication | AuthorizationViolation => ConnectError::Refused { at, reason },
            _ => ConnectError::Unreachable { at, reason },
        }
    })
}

async fn options(url: &ServerAddr) -> Result<ConnectOptions, ConnectError> {
    let mut options = ConnectOptions::new()
        .name("snake-server")
        .ping_interval(PING_EVERY)
        .reconnect_delay_callback(|attempts| {
            let retries = attempts.saturating_sub(1).min(100) as u32;
            MAX_RECONNECT_WAIT.min(Duration::from_millis(100) * retries)
        });
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let user = url.username().map(decoded).or_else(|| env_var("NATS_USER"));
    let password = url.password().map(decoded).or_else(|| env_var("NATS_PASSWORD"));
    options = match (user, password, env_var("NATS_TOKEN")) {
        (Some(user), Some(password), _) => options.user_and_password(user, password),
        (Some(token), None, _) | (None, _, Some(token)) => options.token(token),
        (None, _, None) => options,
    };
    if let Some(path) = env_file("NATS_CREDS")? {
        let unreadable = |error| ConnectError::Usage(format!("NATS_CREDS: {error}"));
        options = options.credentials_file(path).await.map_err(unreadable)?;
    }
    if let Some(path) = env_file("NATS_CA")? {
        options = options.add_root_certificates(path).require_tls(true);
    }
    match (env_file("NATS_CERT")?, env_file("NATS_KEY")?) {
        (Some(cert), Some(key)) => Ok(options.add_client_certificate(cert, key).require_tls(true)),
        (None, None) => Ok(options),
        _ => Err(ConnectError::Usage("NATS_CERT and NATS_KEY go together: set both".into())),
    }
}

fn env_var(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn env_file(name: &str) -> Result<Option<PathBuf>, ConnectError> {
    match env_var(name).map(PathBuf::from) {
        Some(path) if !path.is_file() => {
            Err(ConnectError::Usage(format!("{name} names {}, which is no file", path.display())))
        }
        path => Ok(path),
    }
}
