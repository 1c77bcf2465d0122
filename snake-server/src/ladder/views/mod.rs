//! What the public, the host and an entrant are shown. Field names are those of the JSON API.

mod bot_page;
mod live;
mod standings;

pub use bot_page::{BotPage, Conduct, bot_page, head_to_head};
pub use live::*;
pub use standings::{Standing, Status, standings};
