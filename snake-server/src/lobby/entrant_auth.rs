//! How the arena recognises a contest's entrants.

use std::sync::{Arc, OnceLock};

use snake_shared::names;

use super::visible_form;
use crate::session::Session;

/// The pits under which a fest's divisions and a ladder list their games.
const CONTEST_PITS: [&str; 3] = ["human", "automated", "ladder"];

pub trait EntrantAuth: Send + Sync {
    /// The session of the entrant whose token this is. `human` is what its hello said.
    fn admit(&self, token: &str, human: bool) -> Option<Arc<Session>>;

    /// Why a token that is or was an entrant's is not admitted. `None` for any other token.
    fn why_denied(&self, _token: &str) -> Option<&'static str> {
        None
    }

    /// Whether a guest with this name would be mistaken for an entrant.
    fn is_entrant(&self, name: &str) -> bool;
}

/// Empty unless the arena has a contest. Clones share their content.
#[derive(Clone, Default)]
pub(super) struct ContestAuth(pub Arc<OnceLock<Arc<dyn EntrantAuth>>>);

impl ContestAuth {
    /// The casual pit for a client that asks for `wanted`. It is never one that a contest's
    /// spectators follow.
    pub fn casual_pit(&self, wanted: &str) -> String {
        let seen = visible_form(wanted).to_lowercase();
        let is_taken = self.0.get().is_some() && CONTEST_PITS.contains(&seen.as_str());
        if is_taken { format!("{seen} (casual)") } else { wanted.into() }
    }

    /// `wanted`, with a suffix if it is an entrant's name.
    pub fn guest_name(&self, wanted: &str) -> String {
        names::unique(wanted, |name| self.0.get().is_some_and(|auth| auth.is_entrant(name)))
    }
}
