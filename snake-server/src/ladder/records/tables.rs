//! A season's ledger, as people read it.

use std::cmp::Reverse;

use snake_shared::Cause;

use super::ledger::Record;
use super::{Book, Lineup, Rating};
use crate::contest::name_key;
use crate::ladder::view::{BotPage, Conduct, HeadToHead, RatingPoint, Standing, Status};
use crate::store::{Reader, Scope, StoreError};

const LOSSES_SHOWN: usize = 20;

impl Book {
    /// Best first, then those yet to play, then the retired and the replaced. Equals share a rank.
    pub fn standings(&self) -> Vec<Standing> {
        let (unplayed, is_over) = (Record::default(), self.ended().is_some());
        let mut table = Vec::new();
        for (number, player, status) in self.roll.players() {
            let record = match self.ledger.records.get(&number) {
                Some(record) => record,
                None if status == Status::Active && !is_over => &unplayed,
                None => continue,
            };
            table.push(Standing {
                rank: 0,
                name: player.name.clone(),
                version: player.version.clone(),
                status,
                floor: record.rating.floor(),
                rating: record.rating.mean,
                uncertainty: record.rating.uncertainty,
                games: record.games,
                wins: record.wins,
                mean_score: mean(record.score, record.games),
                player: number,
            });
        }
        // Leaving later must not change the table of a season that is over.
        let group = |it: &Standing| (!is_over && !it.status.is_current(), it.games == 0);
        table.sort_by(|a, b| {
            let by_group = group(a).cmp(&group(b));
            by_group.then(b.floor.total_cmp(&a.floor)).then_with(|| a.name.cmp(&b.name))
        });
        for place in 0..table.len() {
            let equal = table[..place].last().filter(|above| above.floor == table[place].floor);
            table[place].rank = equal.map_or(place + 1, |above| above.rank);
        }
        table
    }

    pub fn conduct(&self, player: u32) -> Conduct {
        let unplayed = Record::default();
        let record = self.ledger.records.get(&player).unwrap_or(&unplayed);
        let deaths = |cause| record.deaths.get(cause).copied().unwrap_or(0);
        Conduct {
            deaths: Cause::ALL.iter().map(|cause| (*cause, deaths(cause))).collect(),
            survived: record.games - record.deaths.values().sum::<u64>(),
            faults: record.faults,
            ticks: record.ticks,
            late: record.late,
            thinking_mean_ms: mean(record.thinking_us, record.answers) / 1000.0,
            thinking_p99_ms: mean(record.p99_us, record.games) / 1000.0,
            thinking_max_ms: record.max_us as f64 / 1000.0,
        }
    }

    /// Most met first.
    pub fn head_to_head(&self, player: u32) -> Vec<HeadToHead> {
        let rivals = self.ledger.records.get(&player).into_iter().flat_map(|record| &record.rivals);
        let met = rivals.filter_map(|(&player, &[above, level, below])| {
            let rival = self.roll.player(player)?.clone();
            Some(HeadToHead {
                player,
                name: rival.name,
                version: rival.version,
                above,
                level,
                below,
            })
        });
        let mut met: Vec<_> = met.collect();
        met.sort_by_key(|rival| Reverse(rival.above + rival.level + rival.below));
        met
    }

    /// `None` if the player has no part in this season.
    pub fn page(&self, db: Reader<'_>, player: u32) -> Result<Option<BotPage>, StoreError> {
        let mut versions = self.standings();
        let Some(place) = versions.iter().position(|standing| standing.player == player) else {
            return Ok(None);
        };
        let standing = versions.remove(place);
        let key = name_key(&standing.name);
        versions.retain(|other| name_key(&other.name) == key);
        let mut losses =
            db.recent(Scope::Losses(self.contest, player), self.ended(), LOSSES_SHOWN)?;
        losses.retain(|game| game.detail().is_ok_and(|filed: Lineup| filed.season == self.season));
        Ok(Some(BotPage {
            standing,
            season: self.season,
            conduct: self.conduct(player),
            history: self.history(player),
            head_to_head: self.head_to_head(player),
            versions,
            losses,
        }))
    }

    fn history(&self, player: u32) -> Vec<RatingPoint> {
        let point =
            |games, Rating { mean, uncertainty }| RatingPoint { games, rating: mean, uncertainty };
        let earlier = self.ledger.records.get(&player).into_iter().flat_map(|record| {
            (0..).zip(&record.history).map(move |(n, &rating)| point(n << record.thinned, rating))
        });
        earlier.chain([point(self.games_of(player), self.rating(player))]).collect()
    }
}

fn mean(total: u64, count: u64) -> f64 {
    total as f64 / count.max(1) as f64
}
