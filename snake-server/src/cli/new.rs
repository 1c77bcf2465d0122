//! `new`, which writes a starter bot.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use snake_starters::{RUST_LIBRARY_PATH, STARTERS, Starter};

use super::{
    CliError,
    output::{print, warn},
};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  snake-server new python my-bot
  snake-server match --bot src:my-bot --bot greedy")]
pub struct Flags {
    /// The bot's language
    #[arg(value_name = "LANGUAGE", ignore_case = true, value_parser = starter_parser())]
    starter: Starter,
    /// The folder to write it in; no file there is overwritten
    dir: PathBuf,
}

fn starter_parser() -> impl TypedValueParser<Value = Starter> {
    PossibleValuesParser::new(STARTERS.map(|starter| starter.language))
        .try_map(|language| Starter::find(&language.to_lowercase()).ok_or("unknown language"))
}

pub fn run(Flags { starter, dir }: Flags) -> Result<ExitCode, CliError> {
    let mut paths = starter.files.iter().map(|file| dir.join(file.path));
    if let Some(path) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(CliError::usage(format!(
            "{} already exists, so nothing was written: choose another folder",
            path.display()
        )));
    }
    for file in starter.files {
        let path = dir.join(file.path);
        let text = match file.path {
            "Cargo.toml" => link_rust_library(file.text, &path),
            _ => file.text.into(),
        };
        create(&path, &text).map_err(|error| {
            CliError::failed(format!("cannot write {}: {error}", path.display()))
        })?;
    }
    let source = dir.join(starter.files[0].path);
    let commands = next_commands(starter, &dir);
    print(format_args!("Your bot is {}. To play a match:\n\n{commands}\n", source.display()))?;
    Ok(ExitCode::SUCCESS)
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::File::create_new(path)?.write_all(text.as_bytes())
}

/// Points the Rust starter's manifest at the source that this program was built from. That is the
/// user's checkout, or the one that `cargo install --git` made.
fn link_rust_library(manifest: &str, manifest_path: &Path) -> String {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("snake-client");
    if !library.join("Cargo.toml").is_file() {
        warn(Some(format!(
            "Snake Fest's source was not found: before you build, say in {} where it is",
            manifest_path.display()
        )));
        return manifest.into();
    }
    let quoted = toml::Value::from(library.display().to_string()).to_string();
    manifest.replace(RUST_LIBRARY_PATH, &quoted)
}

fn next_commands(starter: Starter, dir: &Path) -> String {
    let play = |bot: String| format!("  snake-server match --bot {} --bot greedy", quote(&bot));
    if starter.language != "rust" {
        return play(format!("src:{}", dir.display()));
    }
    // `src:` builds Rust only where a host has added it as a language.
    let manifest = quote(&dir.join("Cargo.toml").display().to_string());
    let run = format!("cargo run --release --manifest-path {manifest}");
    let build = run.replacen("run", "build", 1);
    format!("  {build}\n{}", play(format!("my-bot=cmd:{run} -q -- --stdio")))
}

/// Quotes a word for a shell, if it needs that.
fn quote(word: &str) -> String {
    // Only a NUL byte cannot be quoted, and a command line has none.
    shlex::try_quote(word).map_or_else(|_| word.into(), String::from)
}
