use std::{fmt::Display, process::ExitCode};

use snake_shared::RulesError;

use super::output::tell;
use crate::{contest::FileError, store::StoreError};

/// Why a command stops, and with what exit status.
#[derive(Debug, PartialEq, Eq)]
pub struct Failure {
    message: String,
    status: u8,
}

impl Failure {
    /// The command was sound and could not be done: status 1.
    pub fn failed(reason: impl Display) -> Self {
        Self { message: reason.to_string(), status: 1 }
    }

    /// Bad usage or a bad file: status 2.
    pub fn usage(reason: impl Display) -> Self {
        Self { message: reason.to_string(), status: 2 }
    }

    pub(super) fn report(self) -> ExitCode {
        tell(format!("error: {}\n", self.message));
        self.status.into()
    }
}

impl From<RulesError> for Failure {
    fn from(error: RulesError) -> Self {
        Self::usage(error)
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        if error.is_bad_file() { Self::usage(error) } else { Self::failed(error) }
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::usage(error)
    }
}
