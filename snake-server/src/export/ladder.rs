//! One season of a ladder.

use std::io::Write;

use serde::Serialize;
use snake_shared::GameId;

use super::{ExportError, Sheet, utc};
use crate::{
    ladder::{
        records::Book,
        view::{Conduct, Standing},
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
struct MeetingRow<'a> {
    name: &'a str,
    version: Option<&'a str>,
    rival: String,
    rival_version: Option<String>,
    above: u64,
    level: u64,
    below: u64,
}

pub fn standings(book: &Book, sheet: &mut Sheet<impl Write>) -> Result<(), ExportError> {
    for standing in book.standings() {
        let conduct = book.conduct(standing.player);
        sheet.push(&StandingRow { standing, season: book.season(), conduct })?;
    }
    Ok(())
}

/// Every bot's rating after each of its games. `blank` is the season before its first.
pub fn ratings(
    db: Reader<'_>,
    mut blank: Book,
    sheet: &mut Sheet<impl Write>,
) -> Result<(), ExportError> {
    blank.count_all(db, |book, game, lineup| {
        let stored_utc = utc(game.stored_ms);
        for &number in &lineup.players {
            let Some(player) = book.roll().player(number) else { continue };
            sheet.push(&RatingRow {
                game: game.outcome.game,
                stored_utc: &stored_utc,
                name: &player.name,
                version: player.version.as_deref(),
                games: book.games_of(number),
                rating: book.rating(number).mean,
                uncertainty: book.rating(number).uncertainty,
            })?;
        }
        Ok(())
    })
}

pub fn head_to_head(book: &Book, sheet: &mut Sheet<impl Write>) -> Result<(), ExportError> {
    for standing in book.standings() {
        for met in book.head_to_head(standing.player) {
            sheet.push(&MeetingRow {
                name: &standing.name,
                version: standing.version.as_deref(),
                rival: met.name,
                rival_version: met.version,
                above: met.above,
                level: met.level,
                below: met.below,
            })?;
        }
    }
    Ok(())
}
