//! One connection: it carries lines between a socket and a seat, and keeps the limits.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::time::{Instant, sleep_until, timeout};

use super::shared_game::Seat;
use crate::game::{Game, LeaveReason};
use crate::protocol::{Incoming, LineReader, MAX_LINE, NextStep, Response, is_exit, send};

/// The most lines kept for a player who sends them before being asked.
pub const MAX_EARLY_LINES: usize = 16;
const LINGER: Duration = Duration::from_secs(30);

pub async fn play<G: Game>(
    mut stream: impl AsyncRead + AsyncWrite + Unpin,
    mut seat: Seat<G>,
    idle: Duration,
) {
    match serve_session(&mut stream, &mut seat, idle).await {
        Ok(()) => close_gracefully(stream).await,
        Err(_) => seat.leave(LeaveReason::Left),
    }
}

pub async fn reject(mut stream: impl AsyncRead + AsyncWrite + Unpin) {
    // BetterClient crashes if the stream ends before the first marker, so this takes two responses.
    let text = Response::ask("Sorry, the server is full. Try again later.").encode()
        + &LeaveReason::Left.goodbye().encode();
    if send(&mut stream, &text).await.is_ok() {
        close_gracefully(stream).await;
    }
}

/// Returns once the last response is written.
async fn serve_session<G: Game>(
    stream: impl AsyncRead + AsyncWrite,
    seat: &mut Seat<G>,
    idle: Duration,
) -> io::Result<()> {
    let (reader, mut writer) = tokio::io::split(stream);
    let mut lines = LineReader::new(reader, MAX_LINE);
    let mut early = VecDeque::<String>::new();
    let mut asked = false;
    let mut deadline = Instant::now() + idle;

    loop {
        tokio::select! {
            // Responses come first: they say whether a line is wanted, and move the deadline.
            biased;
            response = seat.response() => {
                let response = response.ok_or(io::ErrorKind::ConnectionAborted)?;
                deadline = Instant::now() + idle;
                send(&mut writer, &response.encode()).await?;
                asked = match response.then {
                    NextStep::Ask => true,
                    NextStep::Hold => false,
                    NextStep::Close => return Ok(()),
                };
            }
            () = sleep_until(deadline) => seat.leave(LeaveReason::Idle),
            Some(line) = async { early.pop_front() }, if asked => seat.answer(&line),
            // A waiting player is read too, so that their leaving is seen at once.
            incoming = lines.next() => match incoming? {
                Incoming::End => seat.leave(LeaveReason::Left),
                Incoming::TooLong => seat.leave(LeaveReason::LineTooLong),
                Incoming::Line(line) if is_exit(&line) || G::is_request_to_leave(&line) => {
                    seat.leave(LeaveReason::Left);
                }
                Incoming::Line(line) if asked => seat.answer(&line),
                Incoming::Line(_) if early.len() == MAX_EARLY_LINES => {
                    seat.leave(LeaveReason::TooManyEarlyLines);
                }
                Incoming::Line(line) => {
                    early.push_back(line);
                    let note = Response::hold("It is not your turn. That line is kept until it is.");
                    send(&mut writer, &note.encode()).await?;
                }
            },
        }
    }
}

/// Closing a socket with unread input resets it, which can destroy the last response on its way.
/// So this ends our side, and discards input until the client ends theirs.
async fn close_gracefully(mut stream: impl AsyncRead + AsyncWrite + Unpin) {
    let _ = stream.shutdown().await;
    let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}
