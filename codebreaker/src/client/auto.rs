//! The computer plays Hit & Blow alone.

use anyhow::{Context, bail, ensure};
use tokio::time::timeout;

use super::connection::{Connection, Heard, PATIENCE};
use super::screen::Screen;
use crate::code::{LENGTH, Score};
use crate::hit_and_blow::solver::Solver;
use crate::hit_and_blow::{GREETING, PLAY_ALONE, pegs};

/// What matters in one response.
#[derive(Default)]
struct Gist {
    greeted: bool,
    score: Option<Score>,
}

pub async fn play(server: &mut Connection, screen: &mut Screen) -> anyhow::Result<()> {
    ensure!(
        response(server, screen).await?.greeted,
        "--auto plays only Hit & Blow, and the server did not offer a game of it"
    );
    server.say(PLAY_ALONE).await;
    response(server, screen).await?;

    let mut solver = Solver::new();
    while let Some(guess) = solver.guess() {
        server.say(&pegs::numbers(guess)).await;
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
async fn response(server: &mut Connection, screen: &mut Screen) -> anyhow::Result<Gist> {
    let read = async {
        let mut gist = Gist::default();
        while let Heard::Text(line) = server.hear().await? {
            screen.show(&line)?;
            gist.greeted |= line == GREETING;
            gist.score = gist.score.or(pegs::find_score(&line));
        }
        Ok(gist)
    };
    let gist = timeout(PATIENCE, read).await;
    gist.ok().context("the server is not answering")?
}
