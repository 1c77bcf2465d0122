//! The errors that end the program.

use std::io;

use snake_client::Error;

/// Why the program stops early.
#[derive(Debug)]
pub enum ExitError {
    /// Bad usage or a bad file.
    Usage(String),
    Failed(String),
    Signal(u8),
}

impl From<io::Error> for ExitError {
    fn from(error: io::Error) -> Self {
        Self::Failed(format!("cannot use the terminal: {error}"))
    }
}

impl From<Error> for ExitError {
    fn from(error: Error) -> Self {
        match &error {
            Error::Refused { code, .. } if code == "bad_name" => Self::Usage(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}
