//! A Snake Fest: a tournament from the first draw to the podium.

pub mod bracket;
mod config;
mod driver;
mod handle;
mod reconcile;
mod standing_views;
mod state;
mod stored;
pub mod views;

pub use config::{FestConfig, Mode};
pub use driver::{Driver, OpenError, RunError};
pub use handle::{Command, Fest};
pub use standing_views::stored_standings;
pub use state::FestState;
pub use stored::History;
pub use views::View;
