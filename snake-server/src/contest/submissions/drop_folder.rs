//! Reads the folder in which the host puts what a school's system has collected.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::Course;
use crate::{
    bots::{Upload, for_each_entry},
    contest::{Entrant, look_alike_key},
};

/// When a file, or anything in a folder, was last written, and the bytes that it holds.
type Stamp = (Option<SystemTime>, u64);

#[derive(Default)]
pub(super) struct DropFolder {
    /// Each item's stamp at the last look, and whether it has been dealt with since it changed.
    seen: HashMap<PathBuf, (Stamp, bool)>,
    /// The entrants at the last look. A new one may be whom an item is named after.
    names: Vec<String>,
    has_looked: bool,
    was_unreadable: bool,
}

impl DropFolder {
    /// Each new or changed item with its entrant, oldest first, or a message for the host. After the
    /// first look, an item must stay the same for two looks, since it may still be being copied.
    pub fn look(&mut self, course: &Course) -> Vec<Result<(String, Upload), String>> {
        let Some(folder) = &course.config.folder else { return Vec::new() };
        let is_first_look = !std::mem::replace(&mut self.has_looked, true);
        let listing = fs::read_dir(folder);
        let was_unreadable = std::mem::replace(&mut self.was_unreadable, listing.is_err());
        let entries = match listing {
            Ok(entries) => entries.flatten(),
            Err(_) if was_unreadable => return Vec::new(),
            Err(error) => {
                return vec![Err(format!(
                    "The folder {} cannot be read: {error}",
                    folder.display()
                ))];
            }
        };
        let names: Vec<_> = course.entrants.iter().map(|entrant| entrant.name.clone()).collect();
        if std::mem::replace(&mut self.names, names) != self.names {
            self.seen.clear();
        }
        let mut ready = Vec::new();
        for path in entries.map(|entry| entry.path()).filter(|path| !is_clutter(path)) {
            let stamp = stamp(&path);
            let before = self.seen.get(&path).filter(|(old, _)| *old == stamp);
            let is_steady = before.is_some() || is_first_look;
            if is_steady && !before.is_some_and(|&(_, is_done)| is_done) {
                ready.push((stamp, path.clone()));
            }
            self.seen.insert(path, (stamp, is_steady));
        }
        ready.sort();
        let read = |(_, path): (Stamp, PathBuf)| {
            let item =
                owner(&path, course).and_then(|it| Ok((it.name.clone(), Upload::read(&path)?)));
            item.map_err(|why| format!("{} is not taken: {why}.", path.display()))
        };
        ready.into_iter().map(read).collect()
    }

    /// Has every item looked at again, as after the store has failed to take one.
    pub fn forget(&mut self) {
        self.seen.clear();
    }
}

/// The entrant that an item is named after: by its own name, or else a student's name or id. Schools'
/// systems add to those after an underscore, as in `Student 1_4711_assignsubmission_file_`.
fn owner<'a>(path: &Path, course: &'a Course) -> Result<&'a Entrant, String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let prefixes = name.rmatch_indices('_').map(|(end, _)| &name[..end]);
    // A browser names a second download `Team 1 (2).py`.
    let original = stem.strip_suffix(')').and_then(|it| Some(it.rsplit_once('(')?.0));
    for wanted in [&*name, &*stem]
        .into_iter()
        .chain(original)
        .chain(prefixes)
        .map(key)
        .filter(|it| !it.is_empty())
    {
        let by_name = |entrant: &&Entrant| key(&entrant.name) == wanted;
        let by_student = |entrant: &&Entrant| {
            let labels = entrant
                .students
                .iter()
                .flat_map(|it| it.columns.iter().map(|(_, cell)| cell).chain([&it.name]));
            labels.map(|label| key(label)).any(|label| label == wanted)
        };
        let mut found: Vec<_> = course.students_entrants().filter(by_name).collect();
        if found.is_empty() {
            found = course.students_entrants().filter(by_student).collect();
        }
        match found[..] {
            [] => {}
            [only] => return Ok(only),
            [one, other, ..] => {
                return Err(format!("it could be {}'s or {}'s", one.name, other.name));
            }
        }
    }
    Err("it is not named after an entrant, or after a student's name or id".into())
}

/// Letters and digits alone, except that `Team 1-2` stays apart from `Team 12`.
fn key(text: &str) -> String {
    let mut key = String::new();
    for word in look_alike_key(text).split(|it: char| !it.is_alphanumeric()) {
        if key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            key.push(' ');
        }
        key += word;
    }
    key
}

fn stamp(path: &Path) -> Stamp {
    let own = fs::metadata(path).ok();
    let mut stamp = own.map_or((None, 0), |it| (it.modified().ok(), it.len()));
    for_each_entry(path, |_, it| stamp = (stamp.0.max(it.modified().ok()), stamp.1 + it.len()));
    stamp
}

fn is_clutter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&&*name)
}
