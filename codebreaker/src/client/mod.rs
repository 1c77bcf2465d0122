//! The client for both games: on a terminal, through pipes, or playing by itself.

mod auto;
mod connection;
mod screen;

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use tokio::time::{Instant, sleep_until};

use self::connection::{Connection, MAX_LINE, Received, TIMEOUT};
use self::screen::Screen;
use crate::protocol::{EXIT, Incoming, LineReader, is_exit};

/// How long the server has to say goodbye after `EXIT`.
const GOODBYE_WAIT: Duration = Duration::from_secs(5);

pub async fn run(host: &str, port: u16, auto: bool) -> anyhow::Result<()> {
    let mut server = Connection::open(host, port).await?;
    let typing = io::stdin().is_terminal() && !auto;
    let mut screen = Screen::new(typing);
    let result = if auto {
        auto::play(&mut server, &mut screen).await
    } else {
        relay(&mut server, &mut screen, typing).await
    };
    let _ = screen.leave_prompt();

    // A broken pipe here can only be standard output, whose reader (such as `head`) has finished.
    // That is not an error.
    let is_broken_pipe = |error: &anyhow::Error| {
        let kind = error.downcast_ref().map(io::Error::kind);
        kind == Some(io::ErrorKind::BrokenPipe)
    };
    result.or_else(|error| if is_broken_pipe(&error) { Ok(()) } else { Err(error) })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Connected,
    /// A response is under way. It lasts as long as another player takes.
    Listening,
    Prompted,
    Leaving,
}

/// Passes lines both ways until the server closes.
///
/// From a pipe, one line is read for each marker. When a person is `typing`, lines are read at any
/// time, so that they can leave while they wait for an opponent.
async fn relay(server: &mut Connection, screen: &mut Screen, typing: bool) -> anyhow::Result<()> {
    let mut input = LineReader::new(tokio::io::stdin(), MAX_LINE);
    let mut phase = Phase::Connected;
    // Whether any text has come since the last marker: if so, the end of the stream is a goodbye.
    let mut text_since_marker = false;
    let mut deadline = Instant::now() + TIMEOUT;
    loop {
        let timed = matches!(phase, Phase::Connected | Phase::Leaving);
        let wanted = phase == Phase::Prompted || (typing && phase != Phase::Leaving);
        tokio::select! {
            biased;
            () = sleep_until(deadline), if timed => {
                ensure!(phase == Phase::Leaving, "the server sent no greeting. Is that the right port?");
                return Ok(());
            }
            received = server.receive() => match (received, phase) {
                (Ok(Received::Text(line)), _) => {
                    screen.show(&line)?;
                    if phase == Phase::Connected {
                        phase = Phase::Listening;
                    }
                    text_since_marker = true;
                }
                (Ok(Received::Prompted), Phase::Leaving) => {}
                (Ok(Received::Prompted), _) => {
                    screen.prompt()?;
                    phase = Phase::Prompted;
                    text_since_marker = false;
                }
                (Ok(Received::Closed) | Err(_), Phase::Leaving) => return Ok(()),
                (Ok(Received::Closed), _) => {
                    ensure!(text_since_marker, "the server closed the connection without a goodbye");
                    return Ok(());
                }
                (Err(error), _) => return Err(error),
            },
            incoming = input.next(), if wanted => {
                let line = match incoming.context("cannot read standard input")? {
                    Incoming::Line(line) => {
                        screen.entered();
                        line
                    }
                    Incoming::End => EXIT.into(),
                    Incoming::TooLong => bail!("a line of input has more than {MAX_LINE} bytes"),
                };
                server.send(&line).await;
                phase = if is_exit(&line) { Phase::Leaving } else { Phase::Listening };
                deadline = Instant::now() + GOODBYE_WAIT;
            }
        }
    }
}
