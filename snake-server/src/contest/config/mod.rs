//! The TOML file in which a host describes a fest or a ladder.

mod fest;
mod ladder;
mod roster;
mod shared_keys;
mod submissions;
mod table_reader;

pub use fest::{DivisionSettings, FEST_SUFFIX, FestFile, Format, MAX_ENTRANTS};
pub use ladder::LadderFile;
pub use roster::RosterReading;
pub use shared_keys::DEFAULT_SEATS;
pub use submissions::SubmissionsConfig;
