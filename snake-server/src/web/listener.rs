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

use super::{Site, guard::Caller};
use crate::{
    lobby::{Caps, ConnectionLimiter, Permit},
    tcp,
};

/// How long a request's head may take to arrive, and so how long a connection may sit idle.
const HEAD_WITHIN: Duration = Duration::from_secs(10);
const MAX_HEAD: usize = 16 << 10;
/// After this a connection takes no new request, and has as long again to finish its last.
const LIFETIME: Duration = Duration::from_secs(120);
/// Room beyond the cap for the host's own computer, so that a crowd cannot shut the console out.
const KEPT_FOR_THE_HOST: usize = 32;
const FULL: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nRetry-After: 2\r\nConnection: close\r\n\
    Content-Type: text/plain\r\n\r\n\
    The server has too many web connections (--max-web-connections, --max-per-address).\n";

/// Answers every connection. It never returns.
pub async fn accept(listener: TcpListener, site: Arc<Site>) {
    let router = super::router(site.clone());
    let per_address = site.arena.settings().limits.connections_per_address;
    let caps = Caps { total: site.options.connections, per_address: Some(per_address) };
    let limiter = ConnectionLimiter::default();
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            sleep(tcp::RETRY_ACCEPT).await;
            continue;
        };
        let Ok(to) = stream.local_addr() else { continue };
        let caller = Caller { from: from.ip().to_canonical(), to: to.ip().to_canonical() };
        match limiter.acquire(caller.from, caps_for(caller, caps)) {
            Ok(permit) => site.arena.spawn(serve(stream, caller, router.clone(), permit)),
            Err(_) => _ = tcp::turn_away(stream, FULL),
        }
    }
}

async fn serve(stream: TcpStream, caller: Caller, router: Router, _permit: Permit) {
    _ = tcp::tune(&stream);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<_>| {
        request.extensions_mut().insert(caller);
        router.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_WITHIN)
        .max_buf_size(MAX_HEAD)
        .serve_connection(TokioIo::new(stream), service);
    let mut connection = pin!(connection.with_upgrades());
    if timeout(LIFETIME, &mut connection).await.is_err() {
        connection.as_mut().graceful_shutdown();
        _ = timeout(LIFETIME, connection).await;
    }
}

/// The host's own computer has no cap by address, and some room beyond the cap for all.
fn caps_for(caller: Caller, caps: Caps) -> Caps {
    if caller.is_local() {
        Caps { total: caps.total.saturating_add(KEPT_FOR_THE_HOST), per_address: None }
    } else {
        caps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from(last: u8) -> Caller {
        Caller { from: [192, 0, 2, last].into(), to: [192, 0, 2, 1].into() }
    }

    #[test]
    fn neither_one_address_nor_a_crowd_takes_the_hosts_room() {
        let limiter = ConnectionLimiter::default();
        let caps = Caps { total: 3, per_address: Some(2) };
        let enter = |caller: Caller| limiter.acquire(caller.from, caps_for(caller, caps)).ok();
        let mut places = vec![enter(from(7)).unwrap(), enter(from(7)).unwrap()];
        assert!(enter(from(7)).is_none());
        places.push(enter(from(8)).unwrap());
        assert!(enter(from(9)).is_none());
        let hosts: Vec<_> = std::iter::from_fn(|| enter(from(1))).collect();
        assert_eq!(hosts.len(), KEPT_FOR_THE_HOST);

        drop((hosts, places));
        assert!(enter(from(7)).is_some());
    }
}
