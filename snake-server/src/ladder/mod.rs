//! A rated ladder of bots, which runs unattended. docs/reference/ladder.md describes it.
//!
//! `records` and `schedule` are pure: the first says what the games so far add up to, and the
//! second which game comes next. The director joins them to the store, the file and the bots.

mod background;
mod clerk;
mod director;
mod edits;
pub mod handle;
mod job;
pub mod records;
pub mod schedule;
mod stable;
pub mod terminal;
pub mod view;
#[cfg(feature = "nats")]
pub mod workers;

pub use background::Background;
pub use clerk::Clerk;
pub use director::{Director, Options, Stopped};
pub use edits::Edits;
pub use handle::{Command, Ladder};
pub use job::{Job, Unplayed, Workers};
pub use view::{BotPage, EntrantView, View};
