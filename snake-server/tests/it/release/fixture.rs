//! Finds each release's fixtures, and today's programs.

use std::{
    env::consts::EXE_SUFFIX,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::program::{Folder, PROGRAM, in_repository};

/// The folder of `scenario` in each release.
pub fn originals(scenario: &str) -> Vec<PathBuf> {
    let releases = files(&in_repository("snake-server/tests/it/release/fixtures"));
    releases.into_iter().filter(|path| path.is_dir()).map(|path| path.join(scenario)).collect()
}

/// A copy of `scenario` from each release, since opening a database may change it.
pub fn copies(scenario: &str) -> impl Iterator<Item = Folder> {
    originals(scenario).into_iter().map(|original| {
        println!("{}", original.display());
        let folder = Folder::new();
        for file in files(&original) {
            fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
        }
        folder
    })
}

/// Fails on an empty folder, so that a loop over the result always checks something.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty(), "{} is empty", folder.display());
    files
}

/// Any of the workspace's programs.
pub fn program(name: &str) -> Command {
    let path = Path::new(PROGRAM).with_file_name(format!("{name}{EXE_SUFFIX}"));
    assert!(path.exists(), "run `cargo test --workspace`, which builds {name}");
    Command::new(path)
}
