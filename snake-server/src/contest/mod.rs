//! What a fest and a ladder share: the host's file, the roster, the entrants and their tokens.

mod config;
mod entrant;
mod file_error;
mod handle;
mod names;
pub mod qualification;
mod registry;
mod roster;
pub mod submissions;
mod tally;
mod text_file;
mod token;
mod views;

pub use config::{
    DEFAULT_SEATS, DivisionSettings, FEST_SUFFIX, FestFile, Format, LadderFile, MAX_ENTRANTS,
    RosterReading, SubmissionsConfig,
};
pub use entrant::{ConfiguredBot, Division, Entrant};
pub use file_error::{FileError, Location};
pub use handle::{CommandError, ContestHandle, ContestView, Request};
pub use names::{closest_match, find_by_name, look_alike_key, look_alike_warning, name_key};
pub use registry::EntrantRegistry;
pub use tally::{ConductTally, Tally, ticks_lived};
pub use text_file::read as read_text;
pub use token::{Token, TokenKey, TokenKeyError};
pub use views::{ConnectionState, EntrantView, HostEntrantView};

#[cfg(test)]
mod tests;
