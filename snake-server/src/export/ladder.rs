//! Exports one season of a ladder: its standings, rating history and head-to-head records.

use std::io::Write;

use serde::Serialize;
use snake_shared::GameId;

use super::{Result, RowWriter, format_utc};
use crate::{
    ladder::{
        persistence::SeasonState,
        ratings::is_provisional,
        views::{self, Conduct, Status},
    },
    store::Reader,
};

/// New columns go at the end, since a spreadsheet may find the others by position.
#[derive(Serialize)]
struct StandingRow {
    rank: usize,
    name: String,
    version: Option<String>,
    status: Status,
    floor: f64,
    rating: f64,
    uncertainty: f64,
    games: u64,
    wins: u64,
    mean_score: f64,
    player: u32,
    season: u32,
    #[serde(flatten)]
    conduct: Conduct,
    provisional: bool,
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
    provisional: bool,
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
        writer.push(&StandingRow {
            rank: standing.rank,
            name: standing.name,
            version: standing.version,
            status: standing.status,
            floor: standing.floor,
            rating: standing.rating,
            uncertainty: standing.uncertainty,
            games: standing.games,
            wins: standing.wins,
            mean_score: standing.mean_score,
            player: standing.player,
            season: season.number,
            conduct: Conduct::of(season.stats(standing.player)),
            provisional: standing.provisional,
        })?;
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
                rating: season.ratings().get(number).mean,
                uncertainty: season.ratings().get(number).uncertainty,
                provisional: is_provisional(season.stats(number).tally.games),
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
