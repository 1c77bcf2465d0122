//! Exports stored games: an object for each game in JSON, and a row for each snake in CSV.

use std::io::Write;

use serde::Serialize;
use snake_shared::{Cause, GameId};

use super::{Result, RowWriter, format_utc};
use crate::store::{Reader, Scope, Seq};

#[derive(Serialize)]
struct Row<'a> {
    game: GameId,
    stored_utc: &'a str,
    contest: Option<&'a str>,
    pit: Option<&'a str>,
    void: bool,
    ticks: u32,
    seat: usize,
    name: &'a str,
    rank: usize,
    score: u32,
    late: u32,
    death_tick: Option<u32>,
    cause: Option<Cause>,
    killed_by: Option<&'a str>,
    fault: Option<&'a str>,
    thinking_mean_ms: f64,
    seed: String,
    /// As JSON, since each kind of contest has its own.
    detail: Option<&'a str>,
}

pub fn games(db: Reader<'_>, scope: Scope, writer: &mut RowWriter<impl Write>) -> Result<()> {
    for game in db.games(scope, Seq::default()) {
        let game = game?;
        if !writer.is_csv() {
            writer.push(&game)?;
            continue;
        }
        let (outcome, stored_utc) = (&game.outcome, format_utc(game.stored_ms));
        let detail = (!game.detail.is_null()).then(|| game.detail.to_string());
        for (placing, thinking) in outcome.results.iter().zip(&game.thinking) {
            let by = placing.death.and_then(|death| death.by);
            let killer = outcome.results.iter().find(|other| Some(other.id) == by);
            writer.push(&Row {
                game: outcome.game,
                stored_utc: &stored_utc,
                contest: game.contest.as_deref(),
                pit: game.pit.as_deref(),
                void: game.void,
                ticks: outcome.ticks,
                seat: placing.id,
                name: &placing.name,
                rank: placing.rank,
                score: placing.score,
                late: placing.late,
                death_tick: placing.death.map(|death| death.tick),
                cause: placing.death.map(|death| death.cause),
                killed_by: killer.map(|killer| killer.name.as_str()),
                fault: placing.fault.as_deref(),
                thinking_mean_ms: thinking.mean_us as f64 / 1000.0,
                seed: outcome.seed.to_string(),
                detail: detail.as_deref(),
            })?;
        }
    }
    Ok(())
}
