//! The client for both games: on a terminal, through pipes, or playing by itself.

mod auto;
mod connection;
mod screen;

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use tokio::time::{Instant, sleep_until};

use self::connection::{Connection, Heard, MAX_LINE, PATIENCE};
use self::screen::Screen;
use crate::protocol::{EXIT, Incoming, LineReader, is_exit};

/// How long the server has to say goodbye after `EXIT`.
const GOODBYE_WAIT: Duration = Duration::from_secs(5);

pub async fn run(host: &str, port: u16, auto: bool) -> anyhow::Result<()> {
    let mut server = Connection::open(host, port).await?;
    let typing = io::stdin().is_terminal() && !auto;
    let mut screen = Screen::new(typing);
    let outcome = if auto {
        auto::play(&mut server, &mut screen).await
    } else {
        relay(&mut server, &mut screen, typing).await
    };
    let _ = screen.leave_prompt();

    // Only writes to the screen can break a pipe here. Their reader, `head` say, has seen enough.
    let unread = |error: &anyhow::Error| {
        let kind = error.downcast_ref().map(io::Error::kind);
        kind == Some(io::ErrorKind::BrokenPipe)
    };
    outcome.or_else(|error| if unread(&error) { Ok(()) } else { Err(error) })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Connected,
    /// A response is under way. It lasts as long as another player takes.
    Listening,
    Asked,
    Leaving,
}

/// Passes lines both ways until the server closes.
///
/// A pipe gives up one line for each marker. Someone `typing` is heard at any time, so that they
/// can leave while they wait for an opponent.
async fn relay(server: &mut Connection, screen: &mut Screen, typing: bool) -> anyhow::Result<()> {
    let mut input = LineReader::new(tokio::io::stdin(), MAX_LINE);
    let mut phase = Phase::Connected;
    // Whether any text has come since the last marker: if so, the end of the stream is a goodbye.
    let mut spoke_last = false;
    let mut deadline = Instant::now() + PATIENCE;
    loop {
        let timed = matches!(phase, Phase::Connected | Phase::Leaving);
        let wanted = phase == Phase::Asked || (typing && phase != Phase::Leaving);
        tokio::select! {
            biased;
            () = sleep_until(deadline), if timed => {
                ensure!(phase == Phase::Leaving, "the server sent no greeting. Is that the right port?");
                return Ok(());
            }
            heard = server.hear() => match (heard, phase) {
                (Ok(Heard::Text(line)), _) => {
                    screen.show(&line)?;
                    if phase == Phase::Connected {
                        phase = Phase::Listening;
                    }
                    spoke_last = true;
                }
                (Ok(Heard::Asked), Phase::Leaving) => {}
                (Ok(Heard::Asked), _) => {
                    screen.prompt()?;
                    phase = Phase::Asked;
                    spoke_last = false;
                }
                (Ok(Heard::Closed) | Err(_), Phase::Leaving) => return Ok(()),
                (Ok(Heard::Closed), _) => {
                    ensure!(spoke_last, "the server closed the connection without a goodbye");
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
                server.say(&line).await;
                phase = if is_exit(&line) { Phase::Leaving } else { Phase::Listening };
                deadline = Instant::now() + GOODBYE_WAIT;
            }
        }
    }
}
