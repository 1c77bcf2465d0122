//! The web port. It caps how many connections there are, and how long each may take.

use std::{pin::pin, sync::Arc, time::Duration};

use axum::{Router, http::Request};
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};

use super::{AppState, access::Caller, router::router};
use crate::{
    lobby::{Caps, ConnectionLimiter, Permit},
    tcp,
};

/// How long a request's headers may take to arrive. This also limits how long a connection idles.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 16 << 10;
/// After this a connection takes no new request, and has as long again to finish its last.
const MAX_LIFETIME: Duration = Duration::from_secs(120);
/// Extra connections for the host's computer, so that a full server still answers the console.
const HOST_RESERVE: usize = 32;
const FULL_RESPONSE: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nRetry-After: 2\r\nConnection: close\r\n\
    Content-Type: text/plain\r\n\r\n\
    The server has too many web connections (--max-web-connections, --max-per-address).\n";

/// Accepts and serves connections. It never returns.
pub async fn accept(listener: TcpListener, app: Arc<AppState>) {
    let router = router(app.clone());
    let per_address = app.arena.settings().limits.connections_per_address;
    let caps = Caps { total: app.options.connections, per_address: Some(per_address) };
    let limiter = ConnectionLimiter::default();
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            sleep(tcp::ACCEPT_RETRY_DELAY).await;
            continue;
        };
        let Ok(to) = stream.local_addr() else { continue };
        let caller = Caller { from: from.ip().to_canonical(), to: to.ip().to_canonical() };
        match limiter.acquire(caller.from, caps_for(caller, caps)) {
            Ok(permit) => app.arena.spawn(serve(stream, caller, router.clone(), permit)),
            Err(_) => _ = tcp::reject(stream, FULL_RESPONSE),
        }
    }
}

async fn serve(stream: TcpStream, caller: Caller, router: Router, _permit: Permit) {
    _ = tcp::set_options(&stream);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<_>| {
        request.extensions_mut().insert(caller);
        router.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    let mut connection = pin!(connection.with_upgrades());
    if timeout(MAX_LIFETIME, &mut connection).await.is_err() {
        connection.as_mut().graceful_shutdown();
        _ = timeout(MAX_LIFETIME, connection).await;
    }
}

/// The host's computer has no limit per address, and may exceed the total by [`HOST_RESERVE`].
fn caps_for(caller: Caller, caps: Caps) -> Caps {
    if caller.is_local() {
        Caps { total: caps.total.saturating_add(HOST_RESERVE), per_address: None }
    } else {
        caps
    }
}

#[cfg(test)]
mod tests;
