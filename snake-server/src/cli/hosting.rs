//! The start-up that `serve`, `fest` and `ladder` share.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::PathBuf,
    sync::Arc,
};

use snake_shared::wire::DEFAULT_PORT;
use tokio::net::TcpListener;

use super::Failure;
use crate::{
    arena::{Arena, Gate, Limits, Settings},
    store::Store,
    tcp,
};

/// Descriptors kept from guests, for the store, bots' pipes, web pages and entrants.
const RESERVED_DESCRIPTORS: u64 = 1024;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Hosting")]
pub struct HostingFlags {
    /// The game port; 0 is any free port
    #[arg(long, default_value_t = DEFAULT_PORT)]
    pub port: u16,
    /// The address to listen on; 0.0.0.0 lets the whole network in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    pub bind: IpAddr,
    /// The database of games, created on first use
    #[arg(long, value_name = "FILE", default_value = "snakefest.db")]
    pub db: PathBuf,
    /// The most connections at once, not counting entrants
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.connections)]
    pub max_connections: usize,
    /// The most connections from one address other than loopback
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.connections_per_address)]
    pub max_per_address: usize,
    /// The most casual games at once
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.games)]
    pub max_games: usize,
}

/// Ports that are held and not yet answered, so that a busy one fails before anything is written.
pub struct Ports {
    game: TcpListener,
    limits: Limits,
}

/// A server that is answering.
pub struct Hosting {
    pub arena: Arc<Arena>,
    /// The game port's address, as bound.
    pub game: SocketAddr,
}

impl HostingFlags {
    pub fn bind(&self) -> Result<Ports, Failure> {
        let game = listen(SocketAddr::new(self.bind, self.port), "--port")?;
        let limits = Limits {
            connections: self.connections(),
            connections_per_address: self.max_per_address,
            games: self.max_games,
        };
        Ok(Ports { game, limits })
    }

    /// Raises the limit on open files as far as is needed and allowed, and stays within it.
    fn connections(&self) -> usize {
        let wanted = (self.max_connections as u64).saturating_add(RESERVED_DESCRIPTORS);
        let allowed = rlimit::increase_nofile_limit(wanted).unwrap_or(wanted);
        if allowed >= wanted {
            return self.max_connections;
        }
        let room = (allowed - RESERVED_DESCRIPTORS.min(allowed / 4)) as usize;
        if room < self.max_connections {
            eprintln!(
                "note: this process may open {allowed} files, so it takes {room} connections; see `ulimit -n`"
            );
        }
        room.min(self.max_connections)
    }
}

impl Ports {
    /// Starts answering. `settings` are for casual games; the flags replace its limits.
    pub fn open(
        self,
        settings: Settings,
        store: Store,
        gate: Option<Arc<dyn Gate>>,
    ) -> Result<Hosting, Failure> {
        let game = self.game.local_addr().map_err(Failure::failed)?;
        let arena = Arena::open(Settings { limits: self.limits, ..settings }, store);
        gate.into_iter().for_each(|gate| arena.set_gate(gate));
        arena.spawn(tcp::accept(self.game, arena.clone()));
        Ok(Hosting { arena, game })
    }
}

impl Hosting {
    /// The address that players should use: on the network if the server is open to it.
    pub fn host(&self) -> IpAddr {
        let bound = self.game.ip();
        if !bound.is_unspecified() {
            return bound;
        }
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
        let usable = interfaces
            .iter()
            .filter(|interface| !interface.is_loopback() && !interface.is_link_local());
        let best =
            usable.min_by_key(|interface| (interface.ip().is_ipv6(), !interface.is_oper_up()));
        best.map_or(Ipv4Addr::LOCALHOST.into(), |interface| interface.ip())
    }

    /// Where the server listens and how to join, for standard error.
    pub fn banner(&self) -> String {
        let join = SocketAddr::new(self.host(), self.game.port());
        let mut lines = vec![
            format!("Snake Fest is listening on {}", self.game),
            format!("  Play:       snake-client {join}"),
            format!("  Add a bot:  snake-bot {join}"),
        ];
        if std::env::var_os("CARGO_MANIFEST_DIR").is_some() {
            lines.push(format!(
                "  From this checkout: cargo run --release -p snake-client -- {join}"
            ));
        }
        if self.game.ip().is_loopback() {
            lines
                .push("Only this computer can join. To let the room in, add --bind 0.0.0.0".into());
        }
        lines.join("\n")
    }

    /// Tells every client, and flushes the store.
    pub async fn close(self) {
        self.arena.close().await;
    }
}

fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener, Failure> {
    tcp::bind(address).map_err(|error| {
        Failure::failed(match error.kind() {
            io::ErrorKind::AddrInUse => {
                format!(
                    "port {} is busy: stop the other server, or choose another with {flag}",
                    address.port()
                )
            }
            io::ErrorKind::AddrNotAvailable => {
                format!(
                    "--bind {} is not an address of this computer: 0.0.0.0 means all of them",
                    address.ip()
                )
            }
            _ => format!("cannot listen on {address} ({flag}): {error}"),
        })
    })
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    let text = if text.eq_ignore_ascii_case("localhost") { "127.0.0.1" } else { text };
    text.parse().map_err(|_| "give an IP address with no port, such as 0.0.0.0")
}
