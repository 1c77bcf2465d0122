//! What a worker's file must have in common with the ladder's.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::contest::LadderFile;

/// The most differences that are named.
const NAMED: usize = 5;

/// A hash of each thing that decides how a game goes, so that no command crosses the network.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Terms(BTreeMap<String, String>);

impl Terms {
    pub fn of(file: &LadderFile) -> Self {
        let mut parts = BTreeMap::from([
            ("the version of snake-server".into(), digest(env!("CARGO_PKG_VERSION"))),
            ("[rules]".into(), digest(&file.rules)),
            ("tick_ms".into(), digest(&file.tick_ms)),
        ]);
        for entrant in file.entrants.iter().filter(|entrant| !entrant.retired) {
            if let Some(bot) = &entrant.bot {
                let hash = digest(&(&bot.text, &entrant.version));
                parts.insert(format!("the entrant {}", entrant.name), hash);
            }
        }
        Self(parts)
    }

    pub fn digest(&self) -> String {
        digest(self)
    }

    /// Names what differs, if anything does.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let parts: BTreeSet<_> = self.0.keys().chain(other.0.keys()).collect();
        let differing = parts.into_iter().filter(|&part| self.0.get(part) != other.0.get(part));
        let mut named: Vec<_> = differing.take(NAMED + 1).map(String::as_str).collect();
        named.get_mut(NAMED).into_iter().for_each(|sixth| *sixth = "and more");
        (!named.is_empty())
            .then(|| format!("its file differs from the ladder's in {}", named.join(", ")))
    }
}

/// Sixteen characters that are safe in a subject.
pub(super) fn digest(value: &(impl Serialize + ?Sized)) -> String {
    let json = serde_json::to_vec(value).expect("terms are plain values");
    blake3::hash(&json).to_hex()[..16].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str =
        "name = 'L'\nentrant = [{name = 'Ada', bot = 'cmd:secret'}, {name = 'Bo'}]\n";

    fn terms(text: &str) -> Terms {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Terms::of(&LadderFile::load(file.path()).unwrap())
    }

    #[test]
    fn only_what_decides_a_game_has_to_agree_and_no_command_is_shown() {
        let ours = terms(FILE);
        assert!(!serde_json::to_string(&ours).unwrap().contains("secret"));
        let alike = terms(&(FILE.replace("Bo", "Cy") + "games_per_hour = 5 # slow\nseed = 1"));
        assert_eq!((ours.difference(&alike), ours.digest()), (None, alike.digest()));
        for (text, named) in [
            (FILE.replace("secret", "other"), "in the entrant Ada"),
            (FILE.replace("'Ada'", "'Ada', version = 2"), "in the entrant Ada"),
            (FILE.replace("'Bo'", "'Bo', bot = 'random'"), "in the entrant Bo"),
            (format!("{FILE}tick_ms = 9\nrules.width = 9"), "in [rules], tick_ms"),
        ] {
            assert!(ours.difference(&terms(&text)).unwrap().ends_with(named), "{text}");
            assert_ne!(ours.digest(), terms(&text).digest());
        }
    }
}
