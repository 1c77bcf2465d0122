//! A server for blocking clients, and a TCP proxy to it that can drop connections.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
    time::Duration,
};

use snake_client::{Client, Options, Player, SnakeInterface};
use snake_server::{
    game::Timing,
    lobby::{Arena, Settings},
    store::Store,
    tcp,
};
use snake_shared::Seed;
use tokio::{net::TcpStream, runtime::Runtime, task::JoinSet};

pub struct Server {
    pub arena: Arc<Arena>,
    pub address: SocketAddr,
    pub runtime: Runtime,
}

/// Lockstep with no time limit, so that a busy machine changes nothing.
pub fn untimed(players: usize) -> Settings {
    let (timing, wait) = (Timing::headless(0), Duration::from_secs(3600));
    Settings {
        players,
        timing,
        wait,
        house: snake_server::lobby::House::None,
        seed: Seed(1),
        ..Settings::default()
    }
}

impl Server {
    pub fn start(settings: Settings) -> Self {
        let runtime = Runtime::new().unwrap();
        let _inside = runtime.enter();
        let listener = tcp::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let address = listener.local_addr().unwrap();
        let arena = Arena::open(settings, Store::in_memory().unwrap());
        arena.spawn(tcp::accept(listener, arena.clone()));
        Self { arena, address, runtime }
    }

    /// A client that has asked for a game.
    pub fn join(&self, options: Options) -> Client {
        let mut client = Client::connect(self.address, options).unwrap();
        client.start_game();
        client
    }

    pub fn proxy(&self) -> Proxy {
        let _inside = self.runtime.enter();
        let (listener, server) = (tcp::bind(([127, 0, 0, 1], 0).into()).unwrap(), self.address);
        let address = listener.local_addr().unwrap();
        let links = Arc::<Mutex<JoinSet<()>>>::default();
        let open = links.clone();
        let accepting = tokio::spawn(async move {
            while let Ok((mut near, _)) = listener.accept().await {
                open.lock().unwrap().spawn(async move {
                    let mut far = TcpStream::connect(server).await.unwrap();
                    _ = tokio::io::copy_bidirectional(&mut near, &mut far).await;
                });
            }
        });
        Proxy { address, links, accepting: accepting.abort_handle() }
    }
}

pub struct Proxy {
    pub address: SocketAddr,
    links: Arc<Mutex<JoinSet<()>>>,
    accepting: tokio::task::AbortHandle,
}

impl Proxy {
    /// Drops the connections that are open.
    pub fn drop_connections(&self) {
        self.links.lock().unwrap().abort_all();
    }

    /// Drops the open connections, and stops accepting new ones.
    pub fn shut_down(&self) {
        self.accepting.abort();
        while !self.accepting.is_finished() {
            std::thread::yield_now();
        }
        self.drop_connections();
    }
}

/// A player made of a closure.
pub struct FnPlayer<F: FnMut(&mut dyn SnakeInterface)>(pub F);

impl<F: FnMut(&mut dyn SnakeInterface)> Player for FnPlayer<F> {
    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        self.0(snake);
    }
}
