//! The referee's record of how promptly one player answers.

use std::fmt;

use serde::Serialize;

/// A player that leaves this many of its last ticks unanswered has stopped, and is not just late.
const SILENT_TICKS: u32 = 3;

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
