//! The web port. It caps how many connections there are, and how long each may take.

use std::{collections::HashMap, net::IpAddr, pin::pin, sync::Arc, time::Duration};

use axum::{Router, http::Request};
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use parking_lot::Mutex;
use tokio::{
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};

use super::{Site, guard::Caller};
use crate::tcp;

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
    let crowd = Crowd::new(site.options.connections, per_address);
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            sleep(tcp::RETRY_ACCEPT).await;
            continue;
        };
        let Ok(to) = stream.local_addr() else { continue };
        let caller = Caller { from: from.ip().to_canonical(), to: to.ip().to_canonical() };
        match crowd.enter(caller) {
            Some(place) => site.arena.spawn(serve(stream, caller, router.clone(), place)),
            None => _ = tcp::turn_away(stream, FULL),
        }
    }
}

async fn serve(stream: TcpStream, caller: Caller, router: Router, _place: Place) {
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

struct Crowd {
    most: usize,
    most_from_one: usize,
    counts: Mutex<(usize, HashMap<IpAddr, usize>)>,
}

/// One connection's place. Dropping it gives the place up.
struct Place(Arc<Crowd>, IpAddr);

impl Crowd {
    fn new(most: usize, most_from_one: usize) -> Arc<Self> {
        Arc::new(Self { most, most_from_one, counts: Mutex::default() })
    }

    fn enter(self: &Arc<Self>, caller: Caller) -> Option<Place> {
        let (total, by_address) = &mut *self.counts.lock();
        let own = by_address.get(&caller.from).copied().unwrap_or(0);
        let room = if caller.is_local() {
            *total < self.most.saturating_add(KEPT_FOR_THE_HOST)
        } else {
            *total < self.most && own < self.most_from_one
        };
        room.then(|| {
            *total += 1;
            by_address.insert(caller.from, own + 1);
            Place(self.clone(), caller.from)
        })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let (total, by_address) = &mut *self.0.counts.lock();
        *total -= 1;
        if let Some(own @ 2..) = by_address.remove(&self.1) {
            by_address.insert(self.1, own - 1);
        }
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
        let crowd = Crowd::new(3, 2);
        let mut places = vec![crowd.enter(from(7)).unwrap(), crowd.enter(from(7)).unwrap()];
        assert!(crowd.enter(from(7)).is_none());
        places.push(crowd.enter(from(8)).unwrap());
        assert!(crowd.enter(from(9)).is_none());
        let hosts: Vec<_> = std::iter::from_fn(|| crowd.enter(from(1))).collect();
        assert_eq!(hosts.len(), KEPT_FOR_THE_HOST);

        drop((hosts, places));
        assert_eq!(*crowd.counts.lock(), (0, HashMap::new()));
    }
}
