//! The files that `--replays` and `--logs` name.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use snake_shared::GameId;

use crate::{
    bots::{BotLog, BotSpec},
    game::{FinishedGame, GameDrawings},
    tools::NamedSpec,
};

/// Makes the folder, and numbers a match's games on from those in it, so that none is overwritten.
pub fn first_free_game(folder: &Path) -> Result<u64> {
    let files = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
    let files = files.with_context(|| format!("cannot keep replays in {}", folder.display()))?;
    let number = |file: fs::DirEntry| {
        file.file_name().to_str()?.strip_suffix(".replay")?.parse::<u32>().ok()
    };
    Ok(files.flatten().filter_map(number).max().map_or(1, |last| u64::from(last) + 1))
}

pub fn replay_path(folder: &Path, game: GameId) -> PathBuf {
    folder.join(format!("{game}.replay"))
}

pub fn drawings_path(folder: &Path, game: GameId) -> PathBuf {
    folder.join(format!("{game}.drawings"))
}

pub fn save_replay(folder: &Path, finished: &FinishedGame) -> Result<()> {
    write(&replay_path(folder, finished.outcome.game), &finished.replay)
}

/// Writes no file if nothing was drawn or printed.
pub fn save_drawings(folder: &Path, drawings: &GameDrawings) -> Result<()> {
    let path = drawings_path(folder, drawings.game);
    if drawings.is_empty() {
        // One that has outlived its replay would be taken for this game's.
        _ = fs::remove_file(path);
        return Ok(());
    }
    write(&path, &drawings.to_json(|_| true))
}

/// A failure leaves no file.
fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes)
        .inspect_err(|_| _ = fs::remove_file(path))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// A log for each bot. Unless the bot is built in, it goes to a file in `folder` as well.
pub fn open_logs(folder: Option<&Path>, bots: &[NamedSpec]) -> Result<Vec<BotLog>> {
    let open = |(bot, file): (&NamedSpec, String)| match (folder, &bot.spec) {
        (Some(folder), BotSpec::Command { .. } | BotSpec::Source(_) | BotSpec::Url(_)) => {
            fs::create_dir_all(folder)
                .and_then(|()| BotLog::with_file(&folder.join(file)))
                .with_context(|| format!("cannot keep logs in {}", folder.display()))
        }
        _ => Ok(BotLog::default()),
    };
    bots.iter().zip(log_names(bots.iter().map(|bot| bot.name.as_str()))).map(open).collect()
}

/// File names that stay inside the folder, and differ even where case is ignored.
fn log_names<'a>(bots: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut files: Vec<String> = Vec::new();
    for name in bots {
        let mut stem = name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let taken = |stem: &str| files.iter().any(|f| f.to_lowercase() == stem.to_lowercase());
        while taken(&stem) || is_device(&stem) {
            stem.push('_');
        }
        files.push(stem);
    }
    files.into_iter().map(|stem| stem + ".log").collect()
}

/// On Windows these name devices, whatever their extension.
fn is_device(stem: &str) -> bool {
    let stem = stem.to_lowercase();
    let port = stem.strip_suffix(|c: char| c.is_ascii_digit());
    matches!(&*stem, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_name_makes_a_file_of_its_own_inside_the_folder() {
        let files = super::log_names(["Ada", "ada", "../up", "bot 2", "蛇", "NUL"].into_iter());
        assert_eq!(files, ["Ada.log", "ada_.log", "___up.log", "bot_2.log", "蛇.log", "NUL_.log"]);
    }
}
