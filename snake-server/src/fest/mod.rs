//! A Snake Fest: a tournament from the first draw to the podium.

pub mod bracket;
pub mod handle;
pub mod view;

pub use handle::{Command, Fest, Refusal};
pub use view::{EntrantView, HostView, View};
