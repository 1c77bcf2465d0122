//! Exports one season of a ladder: its standings, rating history and head-to-head records.

use std::io::Write;

use serde::Serialize;
use snake_shared::GameId;

use super::{Result, RowWriter, format_utc};
use crate::{
    ladder::{
        persistence::SeasonState,
        views::{self, Conduct, Standing},
    },
    store::Reader,
};

#[derive(Serialize)]
struct StandingRow {
    #[serde(flatten)]
    standing: Standing,
    season: u32,
    #[serde(flatten)]
    conduct: Conduct,
}

#[derive(Serialize)]
struct RatingRow<'a> {
    game: GameId,
    stored_utc: &'a str,
    name: &'a str,
    version: Option<&'a str>,
    games: u64,
    rating: f64,
    uncertainty: f64,
}

#[derive(Serialize)]
struct HeadToHeadRow<'a> {
    name: &'a str,
    version: Option<&'a str>,
    rival: String,
    rival_version: Option<String>,
    above: u64,
    level: u64,
    below: u64,
}

pub fn standings(season: &SeasonState, writer: &mut RowWriter<impl Write>) -> Result<()> {
    for standing in views::standings(season) {
        let conduct = Conduct::of(season.stats(standing.player));
        writer.push(&StandingRow { standing, season: season.number, conduct })?;
    }
    Ok(())
}

/// Every bot's rating after each of its games. `start` is the season before its first game.
pub fn ratings(
    db: Reader<'_>,
    mut start: SeasonState,
    writer: &mut RowWriter<impl Write>,
) -> Result<()> {
    start.count_games(db, |season, game, lineup| {
        let stored_utc = format_utc(game.stored_ms);
        for &number in &lineup.players {
            let Some(player) = season.players.get(number) else { continue };
            writer.push(&RatingRow {
                game: game.outcome.game,
                stored_utc: &stored_utc,
                name: &player.name,
                version: player.version.as_deref(),
                games: season.stats(number).tally.games,
                rating: season.stats(number).rating.mean,
                uncertainty: season.stats(number).rating.uncertainty,
            })?;
        }
        Ok(())
    })
}

pub fn head_to_head(season: &SeasonState, writer: &mut RowWriter<impl Write>) -> Result<()> {
    for standing in views::standings(season) {
        for rival in views::head_to_head(season, standing.player) {
            writer.push(&HeadToHeadRow {
                name: &standing.name,
                version: standing.version.as_deref(),
                rival: rival.name,
                rival_version: rival.version,
                above: rival.above,
                level: rival.level,
                below: rival.below,
            })?;
        }
    }
    Ok(())
}
