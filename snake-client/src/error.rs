use std::io;

use snake_shared::{
    names::{self, NameError},
    wire::{ErrorCode, WireError},
};

/// Why a client could not connect or play on. It prints as a sentence that says what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing answered at the address.
    #[error("cannot reach a server at {address}: {reason}. To start one, run `snake-server`")]
    #[non_exhaustive]
    Unreachable {
        /// The address, with its port.
        address: String,
        /// What the system said.
        reason: String,
    },
    /// The connection broke and could not be resumed.
    #[error("the connection to the server is lost: {0}")]
    Lost(String),
    /// The server said no, or would have.
    #[error("{message}")]
    #[non_exhaustive]
    Refused {
        /// The protocol's error code, such as `denied`.
        code: String,
        /// The reason.
        message: String,
    },
    /// The server is stopping.
    #[error("{0}")]
    Shutdown(String),
    /// The other end does not speak this protocol.
    #[error("this is not a Snake Fest game port: {0}")]
    Protocol(String),
    /// [`Controls::quit`](crate::Controls::quit) was called, or standard input has ended.
    #[error("the connection is closed")]
    Closed,
}

impl Error {
    pub(crate) fn bad_name(error: NameError) -> Self {
        WireError::new(ErrorCode::BadName, error.to_string()).into()
    }

    pub(crate) fn lost(error: io::Error) -> Self {
        Self::Lost(error.to_string())
    }

    pub(crate) fn protocol(error: impl ToString) -> Self {
        Self::Protocol(names::printable(&error.to_string()))
    }
}

#[doc(hidden)]
impl From<WireError> for Error {
    fn from(error: WireError) -> Self {
        let message = names::printable(&error.message);
        match error.code {
            ErrorCode::Shutdown => Self::Shutdown(message),
            code => Self::Refused { code: code.name(), message },
        }
    }
}
