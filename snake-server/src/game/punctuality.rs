//! The referee's record of how promptly one player answers.

use std::{fmt, time::Duration};

use serde::Serialize;

/// A player that leaves this many of its last ticks unanswered has stopped, and is not just late.
const SILENT_TICKS: u32 = 3;

const HOST_OVERLOADED: &str = "because the host was overloaded";

/// Whether a result's `fault` should be held against its player.
pub fn is_players_fault(fault: &str) -> bool {
    !(fault.starts_with("was late on") && fault.ends_with(HOST_OVERLOADED))
}

/// How long the host has kept a player waiting for a core.
#[derive(Clone, Copy, Debug)]
pub enum CoreWait {
    Measured(Duration),
    /// The system does not tell, but more programs are playing than there are cores.
    Likely,
}

/// How promptly a bot has answered in one game. A person is never late.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Punctuality {
    /// The ticks that it was asked to answer.
    pub ticks: u32,
    /// Those that it did not answer in time.
    pub late: u32,
    /// The most ticks by which an answer has come too late.
    pub most_behind: u32,
}

/// How a player had stopped answering in time by the end of its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    NeverAnswered,
    FellBehind { ticks: u32 },
    StoppedAt { tick: u32 },
}

#[derive(Debug, Default)]
pub struct AnswerLog {
    pub(super) punctuality: Punctuality,
    /// The newest tick that the player was asked to answer.
    pub asked: u32,
    /// The newest tick that it has answered, in time or not.
    answered: Option<u32>,
    /// The game's tick when its latest answer arrived.
    arrived_at: u32,
    pub(super) has_pressed: bool,
    /// The ticks on which it was late while the host was overloaded.
    pub(super) overloaded: u32,
}

impl AnswerLog {
    /// Notes an answer to `tick` that arrived when the game was at `current`.
    #[inline]
    pub fn note_answer(&mut self, tick: u32, current: u32) {
        if self.answered < Some(tick) {
            self.answered = Some(tick);
            let behind = current.saturating_sub(tick);
            self.punctuality.most_behind = self.punctuality.most_behind.max(behind);
        }
        self.arrived_at = current;
    }

    /// The fault to report if the host's load accounts for most of the player's late ticks.
    pub(super) fn overload_fault(&self) -> Option<String> {
        let Punctuality { late, ticks, .. } = self.punctuality;
        (self.answered.is_some() && 2 * self.overloaded > late)
            .then(|| format!("was late on {late} of {ticks} ticks {HOST_OVERLOADED}"))
    }

    pub fn silence(&self) -> Option<Silence> {
        match self.answered {
            _ if self.has_pressed => None,
            None => Some(Silence::NeverAnswered),
            Some(tick) if tick + SILENT_TICKS > self.asked => None,
            Some(tick) if self.arrived_at >= tick + SILENT_TICKS => {
                Some(Silence::FellBehind { ticks: self.arrived_at - tick })
            }
            Some(tick) => Some(Silence::StoppedAt { tick: tick + 1 }),
        }
    }
}

/// Worded to follow the player's name.
impl fmt::Display for Silence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeverAnswered => {
                f.write_str("never answered: does it flush its output after each line?")
            }
            Self::FellBehind { ticks } => write!(
                f,
                "fell {ticks} ticks behind: it must think faster, and answer only the newest snapshot"
            ),
            Self::StoppedAt { tick } => write!(f, "stopped answering at tick {tick}"),
        }
    }
}
