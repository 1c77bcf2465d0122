//! The start-up that `serve`, `fest` and `ladder` share.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    path::PathBuf,
    sync::Arc,
};

use snake_shared::wire::DEFAULT_PORT;
use tokio::net::TcpListener;

use super::{CliError, database, descriptors, output::print_stderr};
use crate::{
    addresses,
    contest::{Entrant, EntrantRegistry, submissions::Submissions},
    editor::{Editor, EditorSettings},
    lobby::{Arena, Limits, Settings},
    store::{DEFAULT_FILE, Store},
    tcp, web,
};

const DEFAULT_WEB_CONNECTIONS: usize = 2048;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Hosting")]
pub struct ServerFlags {
    /// The game port; 0 is any free port
    #[arg(long, default_value_t = DEFAULT_PORT)]
    pub port: u16,
    /// The web arena's port; 0 is any free port [default: 7778, or 0 with --port 0]
    #[arg(long, value_name = "PORT")]
    pub web_port: Option<u16>,
    /// The address to listen on; 0.0.0.0 lets the whole network in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    pub bind: IpAddr,
    /// The database of games, created on first use
    #[arg(long, value_name = "FILE", default_value = DEFAULT_FILE)]
    pub db: PathBuf,
    /// Another name or address by which browsers reach this server, as behind a proxy; repeatable
    #[arg(long, value_name = "NAME", value_parser = web_name)]
    pub web_name: Vec<String>,
    /// Let other computers use the host's console, given its secret
    #[arg(long)]
    pub remote_console: bool,
    /// Who may run code in the editor; auto is this computer, and the entrants of a course
    #[arg(long, value_name = "WHO", value_enum, default_value_t)]
    pub editor: web::EditorAccess,
    /// The most HTTP connections at once; a WebSocket counts as a game connection
    #[arg(long, value_name = "N", default_value_t = DEFAULT_WEB_CONNECTIONS)]
    pub max_web_connections: usize,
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

/// Ports that are bound but not yet served, so that a busy port fails before anything is written.
pub struct BoundPorts {
    game: TcpListener,
    web: TcpListener,
    options: web::WebOptions,
    limits: Limits,
    db: PathBuf,
}

/// A server that is accepting connections.
pub struct RunningServer {
    pub arena: Arc<Arena>,
    /// The game port's address, as bound.
    pub game: SocketAddr,
    /// The web port's address, as bound.
    pub web: SocketAddr,
    pub(super) app: Arc<web::AppState>,
}

impl ServerFlags {
    /// `entrants` are those of the contest, if there is one.
    pub fn bind(&self, entrants: &[Entrant]) -> Result<BoundPorts, CliError> {
        let game = listen(SocketAddr::new(self.bind, self.port), "--port")?;
        let web_port = self.web_port.unwrap_or(if self.port == 0 { 0 } else { web::DEFAULT_PORT });
        if web_port == self.port && web_port != 0 {
            let message = format!("--port and --web-port are both {web_port}: change one of them");
            return Err(CliError::usage(message));
        }
        let web = listen(SocketAddr::new(self.bind, web_port), "--web-port")?;
        let mut limits = Limits {
            connections: self.max_connections,
            connections_per_address: self.max_per_address,
            games: self.max_games,
            ..Limits::DEFAULT
        };
        let mut web_connections = self.max_web_connections;
        if let Some(note) =
            descriptors::fit(&mut limits, &mut web_connections, descriptors::needed_for(entrants))
        {
            print_stderr(note);
        }
        let options = web::WebOptions {
            web: web.local_addr().map_err(CliError::failed)?,
            game_port: game.local_addr().map_err(CliError::failed)?.port(),
            names: self.web_name.clone(),
            remote_console: self.remote_console,
            editor: self.editor,
            connections: web_connections,
        };
        Ok(BoundPorts { game, web, options, limits, db: self.db.clone() })
    }
}

/// A contest whose entrants may connect, and whose pages are served.
pub struct ServedContest {
    pub contest: web::RunningContest,
    pub registry: Arc<EntrantRegistry>,
    pub submissions: Option<Arc<Submissions>>,
}

impl BoundPorts {
    /// Starts serving. `settings` are for casual games; the flags replace its limits.
    pub fn open(
        self,
        settings: Settings,
        store: Store,
        contest: Option<ServedContest>,
    ) -> Result<RunningServer, CliError> {
        let game = self.game.local_addr().map_err(CliError::failed)?;
        let course = contest.as_ref().and_then(|contest| contest.submissions.as_ref());
        let editor = Editor::new(EditorSettings {
            rules: settings.rules,
            tick_ms: course.map_or(settings.timing.tick_ms, |it| it.course().tick_ms),
            secrets: vec![self.db],
        });
        let editor = editor.map_err(CliError::failed)?;
        let settings = Settings {
            limits: self.limits,
            web_port: Some(self.options.web.port()),
            contest: contest.as_ref().map(|it| it.contest.stored_name()),
            ..settings
        };
        let arena = Arena::open(settings, store);
        let web = self.options.web;
        let app = web::AppState::new(arena.clone(), editor, self.options);
        // Pages that were open before a restart are already waiting, and must find the contest.
        if let Some(ServedContest { contest, registry, submissions }) = contest {
            arena.set_entrant_auth(registry.clone());
            app.set_contest(contest);
            if let Some(submissions) = submissions {
                app.set_course(submissions, registry);
            }
        }
        arena.spawn(tcp::accept(self.game, arena.clone()));
        arena.spawn(web::accept(self.web, app.clone()));
        Ok(RunningServer { arena, game, web, app })
    }
}

impl RunningServer {
    /// The address that players should use: on the network if the server is open to it.
    pub fn host(&self) -> IpAddr {
        addresses::reachable(self.game.ip())
    }

    /// The web arena's address for players, with no path.
    pub fn web_url(&self) -> String {
        format!("http://{}", SocketAddr::new(self.host(), self.web.port()))
    }

    /// The link that opens the host's console on this computer. It holds the secret.
    pub fn console_url(&self) -> String {
        let own = match self.web.ip() {
            IpAddr::V4(any) if any.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(any) if any.is_unspecified() => Ipv6Addr::LOCALHOST.into(),
            bound => bound,
        };
        format!("http://{}/host#{}", SocketAddr::new(own, self.web.port()), self.app.secret())
    }

    /// Where the server listens and how to join, for standard error.
    pub fn banner(&self) -> String {
        let join = SocketAddr::new(self.host(), self.game.port());
        let mut lines = vec![
            format!("Snake Fest is listening on {}", self.game),
            format!("  Arena:      {}", self.web_url()),
            format!("  Console:    {}", self.console_url()),
            format!("  Play:       snake-client {join}"),
            format!("  Add a bot:  snake-bot {join}"),
        ];
        lines.extend(self.editor_line());
        if std::env::var_os("CARGO_MANIFEST_DIR").is_some() {
            lines.push(format!(
                "  From this checkout: cargo run --release -p snake-client -- {join}"
            ));
        }
        let others = addresses::others(self.game.ip());
        if !others.is_empty() {
            lines.push("If the room cannot reach that address, open the arena at another. Its QR code then has that one:".into());
            lines.extend(others.iter().map(|other| {
                format!(
                    "  http://{} ({})",
                    SocketAddr::new(other.ip, self.web.port()),
                    other.interface
                )
            }));
        }
        if self.game.ip().is_loopback() {
            lines
                .push("Only this computer can join. To let the room in, add --bind 0.0.0.0".into());
        }
        lines.join("\n")
    }

    fn editor_line(&self) -> Option<String> {
        let is_private = self.app.editor_access() == web::EditorAccess::Auto;
        let note = if is_private && !self.game.ip().is_loopback() {
            " (--editor everyone lets guests run code there)"
        } else {
            ""
        };
        (self.app.editor_access() != web::EditorAccess::Off)
            .then(|| format!("  Editor:     {}/editor{note}", self.web_url()))
    }

    /// Tells every client that the server is stopping, and flushes the store.
    pub async fn close(self) {
        self.app.editor.close().await;
        self.arena.close().await;
    }
}

/// What a contest needs before it opens its ports.
pub struct ContestResources {
    pub ports: BoundPorts,
    pub store: Store,
    pub registry: Arc<EntrantRegistry>,
}

impl ContestResources {
    /// Binds the ports before opening the database and its key, so a busy port writes nothing.
    pub async fn open(
        flags: &ServerFlags,
        contest: &str,
        entrants: &[Entrant],
    ) -> Result<Self, CliError> {
        let ports = flags.bind(entrants)?;
        let store = database::open_store(&flags.db)?;
        let key = database::open_key(&store, &flags.db, contest).await?;
        Ok(Self { ports, store, registry: EntrantRegistry::new(contest, key) })
    }
}

fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener, CliError> {
    let (ip, port) = (address.ip(), address.port());
    tcp::bind(address).map_err(|error| {
        CliError::failed(match error.kind() {
            io::ErrorKind::AddrInUse => {
                format!("port {port} is busy: stop the other server, or choose another with {flag}")
            }
            io::ErrorKind::AddrNotAvailable => {
                format!("--bind {ip} is not an address of this computer: 0.0.0.0 means all of them")
            }
            _ => format!("cannot listen on {address} ({flag}): {error}"),
        })
    })
}

fn web_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase();
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    match name.parse::<IpAddr>() {
        Ok(address) => Ok(address.to_string()),
        _ if !name.is_empty() && name.chars().all(plain) => Ok(name),
        _ => Err("give a name with no scheme, port or path, such as snakes.example.org"),
    }
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    let text = if text.eq_ignore_ascii_case("localhost") { "127.0.0.1" } else { text };
    text.parse().map_err(|_| "give an IP address with no port, such as 0.0.0.0")
}
