//! One game: the referee, which knows no socket or clock, and the tick loop that drives it.

mod clock;
mod control;
mod deadlines;
mod drawing_recorder;
mod drawings;
mod finished;
mod inbox;
mod live;
mod metrics;
mod punctuality;
mod referee;
mod runner;
mod seat;
mod snapshot;
mod tick_loop;
mod timing;

pub use clock::{Clock, now, unix_micros};
pub use control::GameControl;
pub use drawing_recorder::{DrawingRecorder, Recording};
pub use drawings::{Author, CompressedDrawings, GameDrawings};
pub use finished::{FinishedGame, SeatReport};
pub use inbox::{Inbox, Input, Pending};
pub use live::{LiveGame, SpectatorView};
pub use metrics::TickMetrics;
pub use punctuality::{AnswerLog, CoreWait, Punctuality, Silence, is_players_fault};
pub use referee::{MAX_STRETCH, Referee, UNMEASURED_FRACTION};
pub use runner::{GameSetup, Runner, UnannouncedGame};
pub use seat::{Fault, NamedSeat, Seat, SeatStart, TimedAnswer};
pub use snapshot::SharedSnapshot;
pub use tick_loop::Aborted;
pub use timing::Timing;
