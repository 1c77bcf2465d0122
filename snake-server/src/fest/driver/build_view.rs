//! Builds the views of a running fest.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::scheduler::Scheduler;
use crate::contest::{Division, Format, Token};
use crate::fest::bracket::{EntrantId, Heat, HeatId, Round, RoundKind, Standing, standings};
use crate::fest::standing_views::standing_view;
use crate::fest::views::*;

/// A division shows as many of its latest rounds as hold this many heats.
const MAX_HEATS: usize = 1000;
const MAX_ROUNDS_TO_COME: usize = 10;
const LOG_LINES: usize = 40;
/// A shorter wait is only a player asking for its next game, and is not worth showing.
const MIN_WAIT_SHOWN: Duration = Duration::from_secs(1);

pub(super) fn host(fest: &Scheduler) -> HostView {
    let mut entrants = Vec::new();
    for (division, bracket) in fest.state.brackets() {
        let mut standings = standings(bracket);
        standings.sort_by_key(|standing| standing.entrant);
        entrants.extend(standings.iter().map(|standing| HostEntrantView {
            entrant: entrant_view(fest, division, standing),
            token: fest.entrants.token(division, standing.entrant),
            bot: fest.entrants.get(division, standing.entrant).bot_text.clone(),
        }));
    }
    HostView { entrants }
}

/// What the owner of `token` sees of itself.
pub(super) fn own(fest: &Scheduler, token: Token) -> Option<EntrantView> {
    let (division, name) = fest.entrants.registry.owner_of(token)?;
    let bracket = fest.state.has(division).then(|| fest.state.bracket(division))?;
    let entrant = bracket.entrants.find(&name)?;
    let standing = standings(bracket).into_iter().find(|standing| standing.entrant == entrant)?;
    Some(entrant_view(fest, division, &standing))
}

/// `to_come` has the heat sizes of the rounds that are not drawn yet.
pub(super) fn division(
    fest: &Scheduler,
    division: Division,
    to_come: &[Vec<usize>],
) -> DivisionView {
    let bracket = fest.state.bracket(division);
    let structure = bracket.structure;
    let drawn = bracket.rounds();
    // A game that lost its last rival to a withdrawal is still played out, and counts.
    let over = bracket.is_over() && !fest.heats.by_key.keys().any(|key| key.0 == division);
    let heats_in = |round: Option<&Round>| round.map_or(1, |round| round.heats.len());
    let shown = match structure.format {
        Format::Knockout => drawn.len(),
        _ => (MAX_HEATS / heats_in(drawn.first()).max(heats_in(drawn.last()))).max(2),
    };
    let shown = drawn.len().saturating_sub(shown)..drawn.len();
    let rounds: Vec<RoundView> = shown.map(|index| round_view(fest, division, index)).collect();
    let mut last_heats = rounds.last().into_iter().flat_map(|round| &round.heats);
    let standings = standings(bracket);
    let view = |standing| live_standing_view(fest, division, standing);
    DivisionView {
        division,
        format: structure.format,
        seats: structure.seats,
        games_in_heat: structure.games,
        over,
        rounds_to_come: to_come.iter().take(MAX_ROUNDS_TO_COME).cloned().collect(),
        rounds_expected: drawn.iter().filter(|it| it.kind != RoundKind::PlayOff).count()
            + to_come.len(),
        next_heat: last_heats.find(|heat| heat.state == HeatState::Drawn).map(|heat| heat.number),
        rounds,
        podium: standings.iter().filter(|it| over && it.is_on_podium()).map(view).collect(),
        standings: standings.iter().map(view).collect(),
    }
}

fn live_standing_view(fest: &Scheduler, division: Division, standing: &Standing) -> StandingView {
    StandingView {
        members: fest.entrants.get(division, standing.entrant).members.clone(),
        qualification: fest.qualifier.status(&fest.state, division, standing.entrant),
        ..standing_view(&fest.state, division, standing)
    }
}

fn entrant_view(fest: &Scheduler, division: Division, standing: &Standing) -> EntrantView {
    let registered = fest.entrants.get(division, standing.entrant);
    let lateness = fest.state.lateness(division, &registered.name);
    let failures = fest.state.failures(division, standing.entrant).unwrap_or_default().to_vec();
    let report = fest.qualifier.reports.get(&standing.entrant).filter(|_| !failures.is_empty());
    let log = match report {
        Some(report) => report.lines().map(String::from).collect(),
        None => registered.log.last(LOG_LINES),
    };
    EntrantView {
        standing: live_standing_view(fest, division, standing),
        presence: registered.connection(),
        late: lateness.late,
        ticks: lateness.ticks,
        details: EntrantDetails {
            stage: Stage::of(fest.state.bracket(division), standing),
            next_heat: next_heat(fest, division, standing.entrant),
            failures,
        },
        log,
    }
}

fn next_heat(fest: &Scheduler, division: Division, entrant: EntrantId) -> Option<NextHeat> {
    let bracket = fest.state.bracket(division);
    let (id, heat) = bracket.heat_of(entrant)?;
    let HeatView { number, state, live, missing, forfeit_in, .. } =
        heat_view(fest, division, id, heat);
    let title = bracket.rounds()[id.round].kind.title(id.round);
    let rivals: Vec<EntrantId> =
        heat.entrants.iter().copied().filter(|&other| other != entrant).collect();
    let rivals = bracket.entrants.names(&rivals);
    Some(NextHeat {
        round: id.round + 1,
        title,
        heat: number,
        state,
        rivals,
        live,
        missing,
        forfeit_in,
    })
}

fn round_view(fest: &Scheduler, division: Division, round: usize) -> RoundView {
    let bracket = fest.state.bracket(division);
    let Round { kind, heats, byes } = &bracket.rounds()[round];
    let view = |(index, heat)| heat_view(fest, division, HeatId { round, heat: index }, heat);
    RoundView {
        number: round + 1,
        title: kind.title(round),
        heats: heats.iter().enumerate().map(view).collect(),
        byes: bracket.entrants.names(byes),
    }
}

fn heat_view(fest: &Scheduler, division: Division, id: HeatId, heat: &Heat) -> HeatView {
    let bracket = fest.state.bracket(division);
    let name = |entrant| bracket.entrants.name(entrant).to_owned();
    let eliminates = bracket.structure.format == Format::Knockout
        && bracket.rounds()[id.round].kind == RoundKind::Ordinary;
    let rows = heat.table.iter().map(|row| HeatRowView {
        name: name(row.entrant),
        place: row.place,
        points: row.totals.sort_key.points(),
        margin: row.totals.sort_key.margin(),
        absent: row.absent,
        advances: eliminates && heat.advances(row),
        tie_break: row.tie_break,
    });
    let games = bracket.games(id).map(|(game, played, void)| {
        let mut first = played.results.iter().filter(|result| result.rank == 1);
        let winner = first.next().filter(|_| first.next().is_none()).map(|it| name(it.entrant));
        let faults = fest.state.faults(played.id).to_vec();
        let play_off = game >= heat.games;
        GameView { id: played.id, number: game + 1, play_off, void, winner, faults }
    });
    let active = fest.heats.by_key.get(&(division, id));
    let game = active.and_then(|active| active.game.as_ref());
    let live = game.filter(|game| game.is_live.load(Ordering::Relaxed)).map(|game| game.id);
    let grace = active.and_then(|active| active.grace).filter(|it| it.waited >= MIN_WAIT_SHOWN);
    let needed = heat.next.as_ref().filter(|_| game.is_none()).map_or(&[][..], |it| &it.players);
    HeatView {
        number: id.heat + 1,
        state: match (live, active) {
            (Some(_), _) => HeatState::Playing,
            _ if heat.is_over() => HeatState::Over,
            (None, Some(_)) => HeatState::Called,
            (None, None) => HeatState::Drawn,
        },
        entrants: rows.collect(),
        games: games.collect(),
        live,
        game_number: heat.next.as_ref().map(|next| next.game + 1),
        missing: bracket.entrants.names(&fest.missing(division, needed)),
        forfeit_in: grace.map(|grace| grace.left.as_millis().div_ceil(1000) as u64),
    }
}
