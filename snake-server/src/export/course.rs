//! What a course's ladder and fest have stored about each entrant: ratings, ranks and tokens.

use std::{collections::BTreeMap, io::Write};

use serde::Serialize;

use super::{RowWriter, error::Result};
use crate::{
    contest::{Division, FEST_SUFFIX, TokenKey, name_key},
    fest::{self, FestState, History},
    ladder::{persistence::SeasonState, views::standings},
    store::{Contest, ContestKind, Reader, StoreError},
};

/// By the key of an entrant's name.
#[derive(Default)]
pub struct CourseResults {
    /// Each entrant's rank, and the rating of its newest version that has played.
    ladder: BTreeMap<String, (usize, f64)>,
    fest_ranks: BTreeMap<String, usize>,
}

impl CourseResults {
    pub fn read(db: Reader<'_>, course: &str) -> std::result::Result<Self, StoreError> {
        let mut results = Self::default();
        if let Some(ladder) = db.contest(course)?.filter(|it| it.kind == ContestKind::Ladder) {
            let rows = standings(&SeasonState::load(db, ladder.id)?);
            for row in rows.iter().filter(|row| row.status.is_current()) {
                let key = name_key(&row.name);
                let played = rows.iter().filter(|it| it.games > 0 && name_key(&it.name) == key);
                if let Some(rated) = played.max_by_key(|it| (it.player == row.player, it.player)) {
                    results.ladder.insert(key, (row.rank, rated.rating));
                }
            }
        }
        if let Some(contest) = db.contest(&format!("{course}{FEST_SUFFIX}"))? {
            let rows = fest::stored_standings(db, &contest)?;
            let bots = || rows.iter().filter(|row| row.division == Division::Automated);
            if bots().any(|row| row.games > 0) {
                results.fest_ranks = bots().map(|row| (name_key(&row.name), row.rank)).collect();
            }
        }
        Ok(results)
    }

    pub fn ladder_rank(&self, entrant: &str) -> Option<usize> {
        self.ladder.get(&name_key(entrant)).map(|&(rank, _)| rank)
    }

    pub fn rating(&self, entrant: &str) -> Option<f64> {
        self.ladder.get(&name_key(entrant)).map(|&(_, rating)| rating)
    }

    pub fn fest_rank(&self, entrant: &str) -> Option<usize> {
        self.fest_ranks.get(&name_key(entrant)).copied()
    }
}

/// A contest's entrants, each with the number of times that its token has been reissued there.
pub fn token_issues(
    db: Reader<'_>,
    contest: &Contest,
) -> std::result::Result<Vec<(Division, String, u32)>, StoreError> {
    let mut issues = Vec::new();
    if contest.kind == ContestKind::Ladder {
        let players = SeasonState::load_players(db, contest.id)?.players;
        for (number, player) in players.iter() {
            let record =
                players.entrant(&player.name).filter(|it| it.player == number && !it.retired);
            issues.extend(
                record.map(|it| (Division::Automated, player.name.clone(), it.token_issue)),
            );
        }
    } else {
        let state = FestState::restore(&History::read(db, contest)?)?;
        for (division, bracket) in state.brackets() {
            let names = bracket.entrants.all().map(|id| bracket.entrants.name(id));
            issues.extend(
                names.map(|name| (division, name.to_owned(), state.reissues(division, name))),
            );
        }
    }
    Ok(issues)
}

#[derive(Serialize)]
struct TokenRow<'a> {
    name: &'a str,
    token: String,
    division: Division,
}

/// `contests` are one contest, or a course's ladder and fest, which share their tokens.
pub(super) fn tokens(
    db: Reader<'_>,
    name: &str,
    contests: &[Contest],
    key: &TokenKey,
    writer: &mut RowWriter<impl Write>,
) -> Result<()> {
    let mut entrants = BTreeMap::new();
    for contest in contests {
        for (division, entrant, issue) in token_issues(db, contest)? {
            entrants.entry((division, name_key(&entrant))).or_insert((entrant, 0)).1 += issue;
        }
    }
    for ((division, _), (entrant, issue)) in entrants {
        let token = key.token(name, division, &entrant, issue).reveal();
        writer.push(&TokenRow { name: &entrant, token, division })?;
    }
    Ok(())
}
