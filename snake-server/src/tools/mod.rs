//! The bot author's commands `match` and `replay`.

pub mod matches;
mod named_spec;
pub mod replay;
mod stats;

pub use self::{named_spec::NamedSpec, stats::Sprt};
