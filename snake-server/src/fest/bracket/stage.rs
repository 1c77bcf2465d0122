//! Where an entrant stands at this moment, which decides what it should do next.

use serde::Serialize;

use super::next_round::RoundKind;
use super::progress::Bracket;
use super::standings::{Standing, Status};
use crate::contest::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// It has a heat to play.
    InHeat,
    /// It sits this round out.
    Bye,
    /// It has won a place in a knockout's next round, which is not drawn yet.
    Through,
    /// It has played its part in this round, and others have not.
    Waiting,
    /// It forfeited this round's heat, and is still entered for any further round.
    MissedHeat,
    /// It entered after this round had begun.
    Latecomer,
    KnockedOut,
    /// It is out because it forfeited.
    Forfeited,
    Withdrawn,
    /// The division is over, and it has won.
    Champion,
    /// The division is over, and another entrant has won.
    Finished,
}

impl Stage {
    pub fn of(bracket: &Bracket, standing: &Standing) -> Self {
        let entrant = standing.entrant;
        let is_knockout = bracket.structure.format == Format::Knockout;
        let round = bracket.rounds().last();
        let mut rows = round.iter().flat_map(|round| &round.heats).flat_map(|heat| &heat.table);
        let row = rows.find(|row| row.entrant == entrant);
        let entered = bracket.entrants.entered_since(entrant, usize::MAX);
        let has_entered_late = entered.is_some_and(|first| first >= bracket.rounds().len());
        match standing.status {
            Status::Withdrawn => Self::Withdrawn,
            _ if bracket.heat_of(entrant).is_some() => Self::InHeat,
            Status::KnockedOut => Self::KnockedOut,
            Status::Forfeited if is_knockout || bracket.is_over() => Self::Forfeited,
            _ if bracket.is_over() && standing.rank == 1 => Self::Champion,
            _ if bracket.is_over() => Self::Finished,
            _ if round.is_some_and(|round| round.byes.contains(&entrant)) => Self::Bye,
            _ if round.is_some_and(|round| round.kind == RoundKind::PlayOff) => Self::Waiting,
            _ if row.is_none() || has_entered_late => Self::Latecomer,
            _ if row.is_some_and(|row| row.absent) => Self::MissedHeat,
            _ if is_knockout => Self::Through,
            _ => Self::Waiting,
        }
    }
}
