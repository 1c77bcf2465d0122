//! What `snake-server replay` can tell about a stored game.

mod ask;
mod summary;

pub use self::{
    ask::{Question, position_at},
    summary::{messages, summary},
};
