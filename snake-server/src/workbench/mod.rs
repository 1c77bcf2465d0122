//! The bot author's commands: `match`, `check` and `replay`.

pub mod check;
mod entry;
mod interview;
pub mod matches;
pub mod replay;
mod stats;

pub use self::{entry::Entry, stats::Sprt};
