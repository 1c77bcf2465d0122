//! What a worker's file must have in common with the ladder's.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::contest::LadderFile;

/// The most differences that are named.
const MAX_NAMED: usize = 5;

/// A hash of each thing that decides how a game goes, so that no command crosses the network.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ConfigDigest(BTreeMap<String, String>);

impl ConfigDigest {
    pub fn of(file: &LadderFile) -> Self {
        let mut parts = BTreeMap::from([
            ("the version of snake-server".into(), digest(env!("CARGO_PKG_VERSION"))),
            ("[rules]".into(), digest(&file.rules)),
            ("tick_ms".into(), digest(&file.tick_ms)),
        ]);
        if let Some(config) = &file.submissions {
            parts.insert("[submissions]".into(), digest(&config.sandbox.memory_mb));
        }
        for entrant in file.entrants.iter().filter(|entrant| !entrant.retired) {
            if let Some(bot) = entrant.bot.as_ref().filter(|bot| !bot.is_hand_in()) {
                let hash = digest(&(&bot.text, &entrant.version));
                parts.insert(format!("the entrant {}", entrant.name), hash);
            }
        }
        Self(parts)
    }

    /// Makes `current` describe `file`. Returns whether that changed it.
    pub fn update(current: &watch::Sender<Self>, file: &LadderFile) -> bool {
        let new = Self::of(file);
        current.send_if_modified(|old| std::mem::replace(old, new.clone()) != new)
    }

    pub fn digest(&self) -> String {
        digest(self)
    }

    /// Names what differs, if anything does.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let parts: BTreeSet<_> = self.0.keys().chain(other.0.keys()).collect();
        let differing = parts.into_iter().filter(|&part| self.0.get(part) != other.0.get(part));
        let mut named: Vec<_> = differing.take(MAX_NAMED + 1).map(String::as_str).collect();
        if let Some(extra) = named.get_mut(MAX_NAMED) {
            *extra = "and more";
        }
        (!named.is_empty())
            .then(|| format!("its file differs from the ladder's in {}", named.join(", ")))
    }
}

/// A hash of sixteen characters, which are safe in a NATS subject.
pub(super) fn digest(value: &(impl Serialize + ?Sized)) -> String {
    let json = serde_json::to_vec(value).expect("settings are plain values");
    blake3::hash(&json).to_hex()[..16].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str =
        "name = 'L'\nentrant = [{name = 'Ada', bot = 'cmd:secret'}, {name = 'Bo'}]\n";

    fn config(text: &str) -> ConfigDigest {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        ConfigDigest::of(&LadderFile::load(file.path()).unwrap())
    }

    #[test]
    fn only_what_decides_a_game_has_to_agree_and_no_command_is_shown() {
        let ours = config(FILE);
        assert!(!serde_json::to_string(&ours).unwrap().contains("secret"));
        let alike = config(&(FILE.replace("Bo", "Cy") + "games_per_hour = 5 # slow\nseed = 1"));
        assert_eq!((ours.difference(&alike), ours.digest()), (None, alike.digest()));
        for (text, named) in [
            (FILE.replace("secret", "other"), "in the entrant Ada"),
            (FILE.replace("'Ada'", "'Ada', version = 2"), "in the entrant Ada"),
            (FILE.replace("'Bo'", "'Bo', bot = 'random'"), "in the entrant Bo"),
            (format!("{FILE}tick_ms = 9\nrules.width = 9"), "in [rules], tick_ms"),
        ] {
            assert!(ours.difference(&config(&text)).unwrap().ends_with(named), "{text}");
            assert_ne!(ours.digest(), config(&text).digest());
        }
    }
}
