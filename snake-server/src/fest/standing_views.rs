//! Builds the view of a standing, for a running fest or a stored one.

use super::bracket::{Standing, standings};
use super::state::FestState;
use super::stored::History;
use super::views::{Qualification, StandingView};
use crate::contest::{Division, name_key};
use crate::store::{Contest, Reader, StoreError};

/// Every division's standings, from the store alone.
pub fn stored_standings(
    db: Reader<'_>,
    contest: &Contest,
) -> Result<Vec<StandingView>, StoreError> {
    let state = FestState::restore(&History::read(db, contest)?)?;
    let mut views = Vec::new();
    for (division, bracket) in state.brackets() {
        views.extend(standings(bracket).iter().map(|it| standing_view(&state, division, it)));
    }
    Ok(views)
}

/// A running fest replaces `members` and `qualification` with what it knows.
pub(super) fn standing_view(state: &FestState, division: Division, it: &Standing) -> StandingView {
    let name = state.bracket(division).entrants.name(it.entrant);
    let members = state.settings.teams.get(&division).and_then(|teams| teams.get(&name_key(name)));
    StandingView {
        name: name.to_owned(),
        division,
        members: members.cloned().unwrap_or_default(),
        rank: it.rank,
        status: it.status,
        points: it.sort_key.points(),
        margin: it.sort_key.margin(),
        games: it.totals.played.games,
        wins: it.totals.played.wins,
        mean_score: it.totals.played.mean_score(),
        tie_break: it.tie_break,
        qualification: state.failures(division, it.entrant).map(|failures| match failures {
            [] => Qualification::Passed,
            _ => Qualification::Failed,
        }),
    }
}
