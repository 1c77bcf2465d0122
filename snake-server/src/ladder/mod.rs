//! A rated ladder of bots, which runs unattended. docs/ladder.md is its guide.

pub mod handle;
pub mod records;
pub mod view;

pub use handle::{Command, Ladder};
pub use view::{BotPage, EntrantView, HostView, View};
