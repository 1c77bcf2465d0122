//! A season's table.

use std::{cmp::Reverse, collections::HashMap};

use serde::Serialize;

use crate::{
    contest::name_key,
    ladder::{
        persistence::SeasonState,
        ratings::{Rating, TableOrder, is_provisional},
    },
};

/// One version of one entrant, in one season.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub rank: usize,
    pub name: String,
    pub version: Option<String>,
    pub status: Status,
    /// What it is ranked by, unless it is provisional: `rating` less three times `uncertainty`.
    pub floor: f64,
    pub rating: f64,
    /// One standard deviation.
    pub uncertainty: f64,
    pub games: u64,
    pub wins: u64,
    pub mean_score: f64,
    /// The number of this version of this entrant, which never changes.
    pub player: u32,
    /// It has had too few games for its place to be relied on.
    pub provisional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Active,
    /// It connects with a token, and is not connected.
    Away,
    #[serde(rename = "benched")]
    Suspended,
    /// It has not passed the ladder's qualification.
    Unqualified,
    Retired,
    /// Another version of the entrant plays instead.
    Replaced,
}

impl Status {
    /// Whether it is still on the ladder.
    pub fn is_current(self) -> bool {
        !matches!(self, Self::Retired | Self::Replaced)
    }
}

/// The parts of a table, from the top.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Placed,
    /// No version of the entrant has played.
    Unplayed,
    /// Retired or replaced, before the season ended.
    Left,
}

/// Best first, then entrants yet to play, then the retired and the replaced. Equals share a rank.
/// A new version stands in its predecessor's place until its first game.
pub fn standings(season: &SeasonState) -> Vec<Standing> {
    let record = season.players.seasons().iter().find(|it| it.number == season.number);
    let final_players = record.and_then(|record| record.final_players.as_ref());
    // An entrant that leaves or returns later must not change the ranks of a season that is over.
    let has_left = |row: &Standing| match final_players {
        Some(players) => players.binary_search(&row.player).is_err(),
        None => !row.status.is_current(),
    };
    let mut rows = unranked_rows(season);
    rows.retain(|row| row.games > 0 || final_players.is_none() && !has_left(row));

    let rated = |row: &Standing| (season.ratings().get(row.player), row.games);
    let order = TableOrder::new(rows.iter().filter(|row| !has_left(row)).map(rated));
    let played = rows.iter().filter(|row| row.games > 0);
    let newest_played: HashMap<String, (Rating, u64)> =
        played.map(|row| (name_key(&row.name), rated(row))).collect();
    let place = |row: &Standing| {
        let known = match row.games {
            0 => newest_played.get(&name_key(&row.name)).copied(),
            _ => Some(rated(row)),
        };
        let Some((rating, games)) = known else { return (Group::Unplayed, Reverse(0)) };
        let group = if has_left(row) { Group::Left } else { Group::Placed };
        (group, Reverse(order.key(rating, games)))
    };
    let mut table: Vec<_> = rows.into_iter().map(|row| (place(&row), row)).collect();
    table.sort_by(|(a_place, a), (b_place, b)| (a_place, &a.name).cmp(&(b_place, &b.name)));

    // A finished season lists only those who played, so the others must not affect their ranks.
    let (mut played_above, mut rank, mut last_place) = (0, 0, None);
    for (place, row) in &mut table {
        if last_place.replace(*place) != Some(*place) {
            rank = played_above + 1;
        }
        row.rank = rank;
        played_above += usize::from(row.games > 0);
    }
    table.into_iter().map(|(_, row)| row).collect()
}

/// Every player that the ladder has had, with its status today.
fn unranked_rows(season: &SeasonState) -> Vec<Standing> {
    let rows = season.players.iter().map(|(number, player)| {
        let status = match season.players.entrant(&player.name) {
            Some(entrant) if entrant.player != number => Status::Replaced,
            Some(entrant) if !entrant.retired => Status::Active,
            _ => Status::Retired,
        };
        let (tally, rating) = (&season.stats(number).tally, season.ratings().get(number));
        Standing {
            rank: 0,
            name: player.name.clone(),
            version: player.version.clone(),
            status,
            floor: rating.floor(),
            rating: rating.mean,
            uncertainty: rating.uncertainty,
            games: tally.games,
            wins: tally.wins,
            mean_score: tally.mean_score(),
            player: number,
            provisional: is_provisional(tally.games),
        }
    });
    rows.collect()
}
