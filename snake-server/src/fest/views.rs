//! What spectators, the host and an entrant are shown. Rounds, heats and games count from 1.

use serde::Serialize;
use snake_shared::GameId;

pub use super::bracket::{Stage, Status, TieBreak};
pub use crate::contest::qualification::Qualification;
use crate::contest::{self, Division, Format};

/// The whole fest, without its secrets.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct View {
    pub name: String,
    /// Its name in the store, which in a course differs from the ladder's.
    #[serde(skip)]
    pub stored_name: String,
    /// Heats start by themselves.
    pub auto: bool,
    pub rehearsal: bool,
    /// Why the fest is paused, if it is.
    pub paused: Option<String>,
    pub over: bool,
    /// The games that count, which leaves out void ones.
    pub games: usize,
    pub divisions: Vec<DivisionView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DivisionView {
    pub division: Division,
    pub format: Format,
    pub seats: usize,
    pub games_in_heat: usize,
    pub over: bool,
    /// The rounds drawn so far, oldest first. A fest of thousands of heats shows only its latest rounds.
    pub rounds: Vec<RoundView>,
    /// The sizes of the heats in each round that is not drawn yet, for the first few.
    pub rounds_to_come: Vec<Vec<usize>>,
    /// How many rounds there will be in all, play-offs aside.
    pub rounds_expected: usize,
    /// The first heat of the last round that is waiting for the host.
    pub next_heat: Option<usize>,
    pub standings: Vec<StandingView>,
    /// Empty until the division is over. A knockout's third place can be shared.
    pub podium: Vec<StandingView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RoundView {
    pub number: usize,
    /// "Round 2", "Final" or "Play-off".
    pub title: String,
    pub heats: Vec<HeatView>,
    pub byes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum HeatState {
    /// Waiting for the host.
    Drawn,
    /// Started, and waiting for missing entrants, a free core or the end of a pause.
    Called,
    Playing,
    Over,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HeatView {
    pub number: usize,
    pub state: HeatState,
    /// Best first.
    pub entrants: Vec<HeatRowView>,
    /// Stored games, in the order of the heat.
    pub games: Vec<GameView>,
    /// The game under way, to watch.
    pub live: Option<GameId>,
    /// The number of the game under way or next. Above `games_in_heat` it is a play-off.
    pub game_number: Option<usize>,
    /// The entrants needed for the next game who are not connected and ready.
    pub missing: Vec<String>,
    /// Seconds until the missing entrants forfeit, once the heat has been started.
    pub forfeit_in: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HeatRowView {
    pub name: String,
    pub place: usize,
    /// A game gives 100 for beating every rival and 0 for beating none.
    pub points: f64,
    /// Apples more than the rivals' mean.
    pub margin: f64,
    /// Forfeited or withdrew.
    pub absent: bool,
    /// Through to a knockout's next round.
    pub advances: bool,
    pub tie_break: Option<TieBreak>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct GameView {
    pub id: GameId,
    pub number: usize,
    pub play_off: bool,
    pub void: bool,
    pub winner: Option<String>,
    /// Its players' faults, such as "Ada exited with status 1 at tick 12".
    pub faults: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StandingView {
    pub name: String,
    pub division: Division,
    pub members: Vec<String>,
    pub rank: usize,
    pub status: Status,
    /// A Swiss's total, a round-robin's mean game, or those of its last heat in a knockout.
    pub points: f64,
    pub margin: f64,
    pub games: u64,
    pub wins: u64,
    pub mean_score: f64,
    pub tie_break: Option<TieBreak>,
    /// `None` where there is no qualification.
    pub qualification: Option<Qualification>,
}

/// For the host alone.
#[derive(Clone, Default, Serialize)]
pub struct HostView {
    pub entrants: Vec<HostEntrantView>,
}

pub type HostEntrantView = contest::HostEntrantView<EntrantView>;

pub type EntrantView = contest::EntrantView<StandingView, EntrantDetails>;

/// The part of an entrant's own view that only a fest has.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EntrantDetails {
    pub stage: Stage,
    pub next_heat: Option<NextHeat>,
    /// What it failed in qualification. It names secret positions and never shows them.
    pub failures: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NextHeat {
    pub round: usize,
    pub title: String,
    pub heat: usize,
    pub state: HeatState,
    pub rivals: Vec<String>,
    pub live: Option<GameId>,
    /// As in [`HeatView`].
    pub missing: Vec<String>,
    pub forfeit_in: Option<u64>,
}
