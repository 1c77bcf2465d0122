//! The `.replay` format: a game's settings, start, moves and apples. See docs/reference/replays.md.
//!
//! The bytes are promised, and so are the two items that the crate's root exports. The rest is for
//! the workspace alone.

mod bits;
mod error;
mod file;
mod format;
mod header;
mod keyframes;
mod playback;
mod recorder;

pub use self::{
    error::ReplayError,
    file::Replay,
    format::{MAX_BYTES, VERSION},
    keyframes::Keyframes,
    playback::Playback,
    recorder::Recorder,
};
