//! A strategy as a Battlesnake: `snake-bot --http`.

use std::{
    io::{self, Write},
    net::{Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs},
    process::ExitCode,
    sync::Arc,
    time::Instant,
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, State},
    http::StatusCode,
    routing::{get, post},
    serve::ListenerExt,
};
use snake_client::shared::names;

use super::{
    api,
    quote::quote,
    sessions::Sessions,
    translation::{SOLO, STANDARD},
};
use crate::Strategy;

/// The most bytes in a request. The largest board, full of snakes, fits.
const MAX_REQUEST: usize = 4 << 20;
/// The most moves that are computed at once. Further requests wait.
const MAX_CONCURRENT_MOVES: usize = 32;

type HttpError = (StatusCode, String);

/// Reads `PORT`, which is on loopback, or `HOST:PORT`.
pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    if let Ok(port) = text.parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found = text.to_socket_addrs().into_iter().flatten().min_by_key(SocketAddr::is_ipv6);
    found.ok_or("use a port, such as 8000, or an address and a port, such as 0.0.0.0:8000")
}

/// Answers Battlesnake engines at `address`, in any number of games, until the process ends.
pub fn run(address: SocketAddr, strategy: Strategy) -> ExitCode {
    let served = TcpListener::bind(address).and_then(|listener| {
        let bound = listener.local_addr()?;
        log(&format!("{strategy} is a Battlesnake at http://{bound}"));
        if bound.ip().is_loopback() {
            log(&format!("To let other machines in, use --http 0.0.0.0:{}", bound.port()));
        }
        serve(listener, strategy)
    });
    let Err(error) = served else { return ExitCode::SUCCESS };
    log(&format!("error: cannot serve on {address}: {error}"));
    ExitCode::FAILURE
}

fn serve(listener: TcpListener, strategy: Strategy) -> io::Result<()> {
    let routes = Router::new()
        .route("/", get(details))
        .route("/start", post(start))
        .route("/move", post(choose))
        .route("/end", post(end))
        .layer(DefaultBodyLimit::max(MAX_REQUEST))
        .with_state(Arc::new(Sessions::new(strategy)));
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().max_blocking_threads(MAX_CONCURRENT_MOVES).build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        axum::serve(listener.tap_io(|socket| _ = socket.set_nodelay(true)), routes).await
    })
}

async fn details(State(sessions): State<Arc<Sessions>>) -> Json<api::Details> {
    let version = format!("{} {}", sessions.strategy(), env!("CARGO_PKG_VERSION"));
    Json(api::Details {
        apiversion: api::VERSION,
        version,
        customizations: api::Customizations::default(),
    })
}

async fn start(body: Bytes) -> Result<(), HttpError> {
    let api::Request { game, board, .. } = parse(&body)?;
    let name = game.ruleset.name;
    if !["", STANDARD, SOLO].contains(&name.as_str()) {
        log(&format!("warning: playing a {} game as a standard one", quote(name.as_bytes())));
    } else if let Some(map) = game.map.filter(|map| !["", STANDARD].contains(&map.as_str())) {
        // The royale map has no hazards until its board first shrinks.
        let map = quote(map.as_bytes());
        log(&format!(
            "warning: playing the {map} map as the standard one: the bot sees no hazards"
        ));
    } else if !board.hazards.is_empty() {
        log("warning: this game has hazards, which the bot does not see");
    }
    Ok(())
}

async fn choose(
    State(sessions): State<Arc<Sessions>>,
    body: Bytes,
) -> Result<Json<api::Reply>, HttpError> {
    let arrived = Instant::now();
    let request = parse(&body)?;
    let joined = tokio::task::spawn_blocking(move || sessions.choose(&request, arrived)).await;
    let chosen = joined.map_err(|_| (StatusCode::INTERNAL_SERVER_ERROR, "the bot crashed".into()));
    let direction =
        chosen?.map_err(|error| bad_request(format!("cannot play this board: {error}")))?;
    Ok(Json(api::Reply { r#move: direction.into(), shout: serde_json::Value::Null }))
}

async fn end(State(sessions): State<Arc<Sessions>>, body: Bytes) -> Result<(), HttpError> {
    let request = parse(&body)?;
    sessions.end(&request);
    let api::Request { game, turn, board, you } = request;
    let alive = board.snakes.iter().any(|snake| snake.id == you.id);
    let fate = match (alive, board.snakes.len()) {
        (true, 1) => "won",
        (true, _) => "alive",
        (false, 0) => "no survivor",
        (false, _) => "lost",
    };
    // A closed pipe is no reason to stop playing.
    _ = writeln!(io::stdout(), "game {} of {turn} ticks: {fate}", quote(game.id.as_bytes()));
    Ok(())
}

fn parse(body: &[u8]) -> Result<api::Request, HttpError> {
    serde_json::from_slice(body)
        .map_err(|error| bad_request(format!("this is not a Battlesnake request: {error}")))
}

fn bad_request(reason: String) -> HttpError {
    let reason: String = names::printable(&reason).chars().take(200).collect();
    log(&reason);
    (StatusCode::BAD_REQUEST, reason)
}

fn log(line: &str) {
    _ = writeln!(io::stderr(), "{line}");
}
