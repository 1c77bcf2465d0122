//! A season's table.

use serde::Serialize;

use crate::ladder::persistence::SeasonState;

/// One version of one entrant, in one season.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub rank: usize,
    pub name: String,
    pub version: Option<String>,
    pub status: Status,
    /// What it is ranked by: `rating` less three times `uncertainty`.
    pub floor: f64,
    pub rating: f64,
    /// One standard deviation.
    pub uncertainty: f64,
    pub games: u64,
    pub wins: u64,
    pub mean_score: f64,
    /// The number of this version of this entrant, which never changes.
    pub player: u32,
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

/// Best first, then those yet to play, then the retired and the replaced. Equals share a rank.
pub fn standings(season: &SeasonState) -> Vec<Standing> {
    let is_over = season.end().is_some();
    let mut table = Vec::new();
    for (number, player) in season.players.iter() {
        let status = match season.players.entrant(&player.name) {
            Some(entrant) if entrant.player != number => Status::Replaced,
            Some(entrant) if !entrant.retired => Status::Active,
            _ => Status::Retired,
        };
        let stats = season.stats(number);
        if stats.tally.games == 0 && (is_over || status != Status::Active) {
            continue;
        }
        table.push(Standing {
            rank: 0,
            name: player.name.clone(),
            version: player.version.clone(),
            status,
            floor: stats.rating.floor(),
            rating: stats.rating.mean,
            uncertainty: stats.rating.uncertainty,
            games: stats.tally.games,
            wins: stats.tally.wins,
            mean_score: stats.tally.mean_score(),
            player: number,
        });
    }
    // An entrant that leaves later must not change the table of a season that is over.
    let group = |row: &Standing| (!is_over && !row.status.is_current(), row.games == 0);
    table.sort_by(|a, b| {
        let by_group = group(a).cmp(&group(b));
        by_group.then(b.floor.total_cmp(&a.floor)).then_with(|| a.name.cmp(&b.name))
    });
    for index in 0..table.len() {
        let tied_with = table[..index].last().filter(|above| above.floor == table[index].floor);
        table[index].rank = tied_with.map_or(index + 1, |above| above.rank);
    }
    table
}
