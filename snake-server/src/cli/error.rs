use std::fmt::Display;

use snake_shared::RulesError;

use crate::{contest::FileError, store::StoreError};

/// Why a command stops, and with what exit status.
#[derive(Debug, PartialEq, Eq)]
pub struct CliError {
    pub(super) message: String,
    pub(super) status: u8,
}

impl CliError {
    /// The command was valid but could not be carried out: status 1.
    pub fn failed(reason: impl Display) -> Self {
        Self { message: reason.to_string(), status: 1 }
    }

    /// Bad usage or a bad file: status 2.
    pub fn usage(reason: impl Display) -> Self {
        Self { message: reason.to_string(), status: 2 }
    }
}

impl From<RulesError> for CliError {
    fn from(error: RulesError) -> Self {
        Self::usage(error)
    }
}

impl From<StoreError> for CliError {
    fn from(error: StoreError) -> Self {
        if error.is_bad_file() { Self::usage(error) } else { Self::failed(error) }
    }
}

impl From<FileError> for CliError {
    fn from(error: FileError) -> Self {
        Self::usage(error)
    }
}
