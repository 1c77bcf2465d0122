//! Writes stored games into a folder, as `.replay` files with their `.drawings` beside them.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::Path,
};

use snake_shared::{Outcome, Replay};

use super::Result;
use crate::{
    store::{DamagedRow, Reader, Scope, Seq, Viewer},
    tools::matches::{drawings_path, replay_path},
};

#[derive(Debug, Default)]
pub struct ExportedReplays {
    /// How many of the games now have their file in the folder.
    pub files: u64,
    /// How many games no longer have a replay in the store.
    pub dropped: usize,
    /// The games whose stored replay does not open.
    pub damaged: Vec<DamagedRow>,
}

pub fn replays(db: Reader<'_>, scope: Scope, folder: &Path) -> Result<ExportedReplays> {
    let in_path = |path: &Path, error: io::Error| {
        io::Error::new(error.kind(), format!("{}: {error}", path.display()))
    };
    fs::create_dir_all(folder).map_err(|error| in_path(folder, error))?;
    let mut exported = ExportedReplays::default();
    for game in db.games(scope, Seq::default()) {
        let Outcome { game: id, seed, .. } = game?.outcome;
        let Some(bytes) = db.replay(id)? else {
            exported.dropped += 1;
            continue;
        };
        if let Err(error) = Replay::from_bytes(&bytes) {
            let name = format!("the replay of game {id}");
            exported.damaged.push(DamagedRow { name, reason: error.to_string() });
            continue;
        }
        let path = replay_path(folder, id);
        write_new(&path, &bytes).map_err(|error| in_path(&path, error))?;
        exported.files += 1;
        let drawings = db.drawings().of_game(id, seed, &Viewer::Host)?;
        if !drawings.is_empty() {
            let path = drawings_path(folder, id);
            write_new(&path, &drawings.to_json(|_| true)).map_err(|error| in_path(&path, error))?;
        }
    }
    Ok(exported)
}

/// Never replaces a file, since `match --replays` and other databases use the same names. One from
/// an earlier export of the same game is accepted. A failure leaves no file.
fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::File::create_new(path) {
        Ok(mut file) => file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path)),
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        Err(_) if fs::metadata(path)?.len() == bytes.len() as u64 && fs::read(path)? == bytes => {
            Ok(())
        }
        Err(_) => Err(io::Error::other("a different file has that name, so use another folder")),
    }
}
