//! Tells a bot that is broken from one that a worker has not been given.

use std::{collections::BTreeMap, env};

use serde::{Deserialize, Serialize};

use crate::{bots::BotSpec, contest::LadderFile};

/// For each of some bots, how many words of its command name a file on one machine.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct FilesFound(BTreeMap<String, usize>);

impl FilesFound {
    /// Looks on this machine, for the bots of `file` that are `wanted`.
    pub fn here(file: &LadderFile, wanted: impl Fn(&str) -> bool) -> Self {
        let entrants = file.entrants.iter().filter(|entrant| wanted(&entrant.name));
        let counts = entrants.filter_map(|entrant| {
            Some((entrant.name.clone(), count_files(&entrant.bot.as_ref()?.spec().ok()?)))
        });
        Self(counts.collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

/// Whether it is a bot's own fault that it did not start. `workers` has the bots that each worker
/// has failed to start. All must have failed, and one of them with as many files as the ladder has.
pub(super) fn is_bots_fault<'a>(
    name: &str,
    ladder: &FilesFound,
    workers: impl Iterator<Item = &'a FilesFound>,
) -> bool {
    let found: Option<Vec<_>> = workers.map(|failed| failed.0.get(name)).collect();
    let needed = ladder.0.get(name).unwrap_or(&0);
    found.is_some_and(|found| found.into_iter().any(|count| count >= needed))
}

fn count_files(spec: &BotSpec) -> usize {
    let BotSpec::Command { words, folder } = spec else { return 0 };
    let is_here = |word: &&String| folder.join(word).exists();
    let is_on_path = |program: &&String| {
        let program = format!("{program}{}", env::consts::EXE_SUFFIX);
        let folders = env::var_os("PATH").unwrap_or_default();
        env::split_paths(&folders).any(|folder| folder.join(&program).is_file())
    };
    let program = words.iter().take(1).filter(|word| is_here(word) || is_on_path(word));
    program.chain(words.iter().skip(1).filter(is_here)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_is_at_fault_only_if_no_worker_can_start_it_and_one_has_its_files() {
        let found = |count: Option<usize>| {
            FilesFound(count.map(|n| ("Ada".into(), n)).into_iter().collect())
        };
        for (ladder, workers, expected) in [
            (2, &[Some(2)][..], true),
            (2, &[Some(1), Some(2)], true),
            (0, &[Some(1)], true),
            (2, &[Some(1)], false),
            (0, &[Some(2), None], false),
            (0, &[], false),
        ] {
            let failed: Vec<_> = workers.iter().copied().map(found).collect();
            let verdict = is_bots_fault("Ada", &found(Some(ladder)), failed.iter());
            assert_eq!(verdict, expected, "{ladder} {workers:?}");
        }
    }
}
