//! A Snake Fest: a tournament from the first draw to the podium.

mod book;
pub mod bracket;
mod changes;
mod driver;
pub mod handle;
mod plan;
mod present;
mod record;
pub mod terminal;
pub mod view;

pub use driver::{Driver, Halt, Mode, OpenError, Programme};
pub use handle::{Command, CommandError, Fest};
pub use plan::{plan, timing};
pub use present::stored_standings;
pub use record::History;
pub use view::View;
