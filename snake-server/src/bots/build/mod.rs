//! Turns a source file or a zip into a bot that runs in the sandbox.

mod builder;
mod compiler;
mod entry_point;
mod installed;
mod language;
mod source_bot;
mod upload;

pub use builder::{Builder, BuiltBot};
pub use compiler::{BUILD_TIME, BuildError, for_each_entry};
pub use language::{CustomLanguage, Language};
pub use source_bot::SourceBot;
pub use upload::{MAX_FILES, MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, Upload};
