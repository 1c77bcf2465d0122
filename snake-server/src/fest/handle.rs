//! The host's one interface to a running fest, which the terminal and the web console share.

use std::convert::Infallible;

use serde::{Deserialize, Serialize};
use snake_shared::GameId;

use super::views::{EntrantView, HostView, View};
use crate::contest::{self, ContestHandle, ContestView, Division};

/// Something that the host wants done. None carries a command line: those come only from the host's file.
///
/// Rounds and heats count from 1. A `division` may be left out where only one could be meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Starts a heat, or with no `heat` the next. Giving `round` keeps a stale page from starting the wrong one.
    Start {
        division: Option<Division>,
        round: Option<usize>,
        heat: Option<usize>,
    },
    /// Starts every heat of the current round.
    StartRound {
        division: Option<Division>,
        round: Option<usize>,
    },
    Pause,
    Resume,
    /// Ends the grace period now, for one heat or for all that are waiting.
    Forfeit {
        division: Option<Division>,
        heat: Option<usize>,
    },
    /// Voids a game, finished or under way, and plays it again.
    Replay {
        game: GameId,
    },
    /// Voids a whole heat of the latest round to have begun, and its forfeits with it.
    ReplayHeat {
        division: Option<Division>,
        round: Option<usize>,
        heat: usize,
    },
    Withdraw {
        division: Option<Division>,
        name: String,
    },
    /// Enters a latecomer, as the file now describes it. One who is not in the file connects with a token.
    Add {
        division: Option<Division>,
        name: String,
    },
    /// Takes an entrant's `bot` from the file again, and restarts it.
    ReplaceBot {
        name: String,
    },
    /// Runs an automated entrant's qualification again.
    Check {
        name: String,
    },
    /// Gives an entrant a new token, and disconnects whoever has the old one.
    Reissue {
        division: Option<Division>,
        name: String,
    },
}

/// A running fest. Clones are cheap.
pub type Fest = ContestHandle<View>;
pub(super) type Request = contest::Request<View>;

impl ContestView for View {
    type Command = Command;
    type HostView = HostView;
    type EntrantView = EntrantView;
    type OtherRequest = Infallible;
}
