//! The bot author's commands: `match`, `check` and `replay`.

mod entry;
pub mod matches;
pub mod replay;
mod stats;

pub use self::{entry::Entry, stats::Sprt};
