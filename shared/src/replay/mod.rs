//! The `.replay` format: a game's settings, start, moves and apples. See docs/reference/replays.md.
//!
//! For the workspace alone: the bytes are promised, and these Rust items are not.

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
