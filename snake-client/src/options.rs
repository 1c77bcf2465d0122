use std::time::Duration;

use snake_shared::{
    names,
    wire::{Hello, Level, PROTOCOL, WireError},
};

use crate::Error;

const GUEST_RESUME_TIMEOUT: Duration = Duration::from_secs(10);
/// Long enough for a host to start a fest or ladder again.
const ENTRANT_RESUME_TIMEOUT: Duration = Duration::from_secs(60);

/// Who a [`Client`](crate::Client) is. The default is a nameless bot in the pit `main`.
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    name: Option<String>,
    pub(crate) pit: Option<String>,
    pub(crate) token: Option<String>,
    pub(crate) human: bool,
    pub(crate) level: Option<Level>,
    pub(crate) friends: bool,
    resume_timeout: Option<Duration>,
}

impl Options {
    /// A nameless bot in the pit `main`.
    pub fn new() -> Self {
        Self::default()
    }

    /// The name to play under: 1 to 24 characters.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The pit to play or watch in. Those who name the same pit play together.
    pub fn pit(self, pit: impl Into<String>) -> Self {
        Self { pit: Some(pit.into()), ..self }
    }

    /// The token of an entrant in a fest or ladder. With a pit too, it plays practice games there.
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// Says that a person is at the keys: every turn is a key press, sent at once, and nothing is
    /// answered for them.
    pub fn human(self) -> Self {
        Self { human: true, ..self }
    }

    /// The level of the house bots. For the workspace alone.
    #[doc(hidden)]
    pub fn level(self, level: Option<Level>) -> Self {
        Self { level, ..self }
    }

    /// Makes the pit wait until one of its players starts it. For the workspace alone.
    #[doc(hidden)]
    pub fn friends(self, friends: bool) -> Self {
        Self { friends, ..self }
    }

    /// How long to keep trying to resume a lost connection: by default 10 s, or 60 s with a token.
    pub fn resume_for(self, patience: Duration) -> Self {
        Self { resume_timeout: Some(patience), ..self }
    }

    pub(crate) fn resume_timeout(&self) -> Duration {
        self.resume_timeout.unwrap_or(if self.token.is_some() {
            ENTRANT_RESUME_TIMEOUT
        } else {
            GUEST_RESUME_TIMEOUT
        })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Some(name) = &self.name {
            names::check(name).map_err(Error::bad_name)?;
        }
        if let Some(pit) = &self.pit {
            names::check(pit).map_err(WireError::bad_pit)?;
        }
        Ok(())
    }

    /// With a token, `resume` is not sent: the token gets the seat back by itself, and still works
    /// after the server restarts.
    pub(crate) fn hello(&self, resume: Option<&str>) -> Hello {
        Hello {
            protocol: PROTOCOL,
            name: self.name.clone().filter(|_| resume.is_none()),
            human: self.human.then_some(true),
            token: self.token.clone(),
            resume: resume.filter(|_| self.token.is_none()).map(String::from),
        }
    }
}

/// Leaves out the token, which is a secret.
impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut options = f.debug_struct("Options");
        options.field("name", &self.name).field("pit", &self.pit).field("human", &self.human);
        options.finish_non_exhaustive()
    }
}
