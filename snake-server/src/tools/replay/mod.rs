//! What `snake-server replay` can tell about a stored game.

mod ask;
mod escape;
mod last_chance;
mod scenario;
mod summary;
mod why;

pub use self::{
    ask::{Question, position_at},
    last_chance::last_chances,
    summary::{messages, summary},
    why::explain,
};
