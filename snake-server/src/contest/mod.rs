//! What a fest and a ladder share: the host's file, the roster, the entrants and their tokens.

mod entrant;
mod fest_file;
mod file;
mod handle;
mod keys;
mod ladder_file;
mod problem;
pub mod qualification;
mod registry;
mod roster;
mod tally;
mod text;
mod token;

pub use entrant::{BotLine, Division, Entrant, name_key};
pub use fest_file::{FestFile, Format, MOST_ENTRANTS, Settings};
pub use handle::{ContestView, Handle, HostEntrantView, Presence, Refusal, Request};
pub use ladder_file::LadderFile;
pub use problem::{FileError, Place, nearest};
pub use registry::EntrantRegistry;
pub use tally::{ConductTally, Tally, ticks_lived};
pub use text::read as read_text;
pub use token::{Token, TokenKey, TokenKeyError};

#[cfg(test)]
mod tests;
