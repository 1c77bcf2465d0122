//! The computer plays Hit & Blow alone.

use anyhow::{Context, bail, ensure};
use tokio::time::timeout;

use super::connection::{Connection, Received, TIMEOUT};
use super::screen::Screen;
use crate::code::{LENGTH, Score};
use crate::hit_and_blow::solver::Solver;
use crate::hit_and_blow::{GREETING, PLAY_ALONE, pegs};

/// The parts of one response that the solver needs.
#[derive(Default)]
struct ResponseSummary {
    greeted: bool,
    score: Option<Score>,
}

pub async fn play(server: &mut Connection, screen: &mut Screen) -> anyhow::Result<()> {
    ensure!(
        response(server, screen).await?.greeted,
        "--auto plays only Hit & Blow, and the server did not offer a game of it"
    );
    server.send(PLAY_ALONE).await;
    response(server, screen).await?;

    let mut solver = Solver::new();
    while let Some(guess) = solver.guess() {
        server.send(&pegs::numbers(guess)).await;
        let score = response(server, screen).await?.score;
        let score = score.context("the server did not score the last guess")?;
        if score.exact == LENGTH {
            return Ok(());
        }
        solver.learn(guess, score);
    }
    bail!("no code fits the scores that the server gave")
}

/// Shows the next response, up to its marker or the end of the stream.
async fn response(server: &mut Connection, screen: &mut Screen) -> anyhow::Result<ResponseSummary> {
    let read = async {
        let mut summary = ResponseSummary::default();
        while let Received::Text(line) = server.receive().await? {
            screen.show(&line)?;
            summary.greeted |= line == GREETING;
            summary.score = summary.score.or(pegs::find_score(&line));
        }
        Ok(summary)
    };
    let summary = timeout(TIMEOUT, read).await;
    summary.ok().context("the server is not answering")?
}
