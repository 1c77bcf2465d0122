//! Runs other people's code with none of the host's rights. docs/reference/sandbox.md has the promises.
//!
//! The server starts itself again as a small helper, which confines itself and then becomes the
//! bot. So no code runs between `fork` and `exec`, and none of this needs `unsafe`.

mod cleaner;
#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod confine;
mod helper;
mod policy;
mod settings;
#[cfg(target_os = "linux")]
mod syscalls;
mod usage;
mod watchdog;

pub use cleaner::Cleaner;
pub use helper::run_if_helper;
pub use policy::{MAX_BUILD_BYTES, MAX_THREADS, Phase, Policy};
pub use settings::{Sandbox, SandboxMode};
pub use watchdog::Watchdog;
