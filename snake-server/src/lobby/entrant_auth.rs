//! How the arena recognises a contest's entrants.

use std::sync::{Arc, OnceLock};

use snake_shared::names;

use crate::session::Session;

pub trait EntrantAuth: Send + Sync {
    /// The session of the entrant whose token this is. `human` is what its hello said.
    fn admit(&self, token: &str, human: bool) -> Option<Arc<Session>>;

    /// Whether a guest with this name would be mistaken for an entrant.
    fn is_entrant(&self, name: &str) -> bool;
}

/// Empty unless the arena has a contest. Clones share their content.
#[derive(Clone, Default)]
pub(super) struct ContestAuth(pub Arc<OnceLock<Arc<dyn EntrantAuth>>>);

impl ContestAuth {
    /// `wanted`, with a suffix if it is an entrant's name.
    pub fn guest_name(&self, wanted: &str) -> String {
        names::unique(wanted, |name| self.0.get().is_some_and(|auth| auth.is_entrant(name)))
    }
}
