//! A `BOT` as the host writes it in a file or a flag.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use snake_bot::{
    Strategy,
    battlesnake::{self, Url},
};
use snake_shared::{Rules, names};

use super::{SourceBot, Upload, command_line};

/// A spec can run any program, so it must come only from the host's own files and flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BotSpec {
    BuiltIn(Strategy),
    /// A program and its arguments, and the folder to run it in. No shell is involved.
    Command {
        words: Vec<String>,
        folder: PathBuf,
    },
    /// Source code, which is built and run in the sandbox.
    Source(SourceBot),
    /// A Battlesnake's server. It prints without any password or query.
    Url(Url),
}

/// A bot that is misspelt or cannot start. The message names it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BotError(pub String);

impl BotSpec {
    /// Reads a built-in name, a URL, `src:PATH` or `cmd:COMMAND LINE`. Both of those start from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, BotError> {
        let text = text.trim();
        if Url::is_meant(text) {
            return text.parse::<Url>().map(Self::Url).map_err(|error| BotError(error.to_string()));
        }
        if let Some((scheme, line)) = text.split_once(':')
            && scheme.eq_ignore_ascii_case("cmd")
        {
            let words = command_line::split(line).map_err(BotError)?;
            let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
            return Ok(Self::Command { words, folder: folder.into() });
        }
        if let Some((scheme, path)) = text.split_once(':')
            && scheme.eq_ignore_ascii_case("src")
        {
            let path = path.trim();
            if path.is_empty() {
                return Err(BotError(
                    "src: needs a file, a folder or a zip after it, such as src:bot.py".into(),
                ));
            }
            let label = format!("src:{}", names::printable(path));
            let upload = Upload::read(&folder.join(path))
                .map_err(|why| BotError(format!("{label}: {why}")))?;
            return Ok(Self::Source(SourceBot::new(label, upload)));
        }
        text.to_lowercase().parse().map(Self::BuiltIn).map_err(|_| {
            let known: Vec<_> = Strategy::ALL.iter().map(|strategy| strategy.name()).collect();
            BotError(format!(
                "unknown bot {text:?}: use {}, a Battlesnake's URL, src: and a path, or cmd: and a command, such as \"cmd:python3 bot.py\"",
                known.join(", ")
            ))
        })
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self, Self::BuiltIn(_))
    }

    /// A name for a bot that the host has not named: a command's is that of its script or program.
    pub fn default_name(&self) -> String {
        let name = match self {
            Self::BuiltIn(strategy) => strategy.name().into(),
            Self::Url(url) => url.name(),
            Self::Source(source) => file_stem(&source.upload().file_name),
            Self::Command { words, folder } => program_name(words, folder),
        };
        let name: String = name.chars().take(names::MAX_NAME).collect();
        names::check(&name).unwrap_or("bot").into()
    }

    /// What to tell the host before `bots` play under `rules`: a Battlesnake knows only its own.
    pub fn rules_warning<'a>(
        bots: impl IntoIterator<Item = &'a Self>,
        rules: &Rules,
    ) -> Option<String> {
        let any = bots.into_iter().any(|bot| matches!(bot, Self::Url(_)));
        battlesnake::rules_warning(rules).filter(|_| any)
    }
}

/// Programs that only start another. A bot is never named after one.
const LAUNCHERS: &[&str] = &[
    "sh",
    "bash",
    "zsh",
    "cmd",
    "pwsh",
    "powershell",
    "env",
    "exec",
    "nice",
    "java",
    "python",
    "py",
    "pypy",
    "node",
    "npm",
    "npx",
    "deno",
    "ruby",
    "perl",
    "lua",
    "dotnet",
    "go",
    "cargo",
    "uv",
    "run",
    "start",
];

/// The name of a command's script, or else of its class, module or program.
fn program_name(words: &[String], folder: &Path) -> String {
    // A shell's command line is one word, with the script inside it.
    let is_line = |word: &String| word.contains(' ') && !folder.join(word).exists();
    let split = |word| {
        if is_line(word) { shlex::split(word).unwrap_or_default() } else { vec![word.clone()] }
    };
    let words: Vec<String> = words.iter().flat_map(split).collect();
    let is_launcher = |word: &String| {
        LAUNCHERS.contains(
            &file_stem(word)
                .to_lowercase()
                .trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'),
        )
    };
    let mut candidates = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let follows = |options: &[&str]| index > 0 && options.contains(&words[index - 1].as_str());
        let is_other = word.starts_with(['-', '&', ';']) || word.contains('=') || word == "cd";
        let is_file =
            index > 0 && folder.join(word).is_file() && Path::new(word).extension().is_some();
        if !is_other
            && !follows(&["-cp", "-classpath", "--class-path", "cd"])
            && (is_file || !is_launcher(word))
        {
            candidates.push((word, follows(&["-jar"])));
        }
    }
    let script =
        candidates.iter().find(|(word, _)| **word != words[0] && folder.join(word).is_file());
    match script.or(candidates.first()) {
        // A class is written after its package.
        Some((class, false))
            if script.is_none() && words.iter().any(|it| file_stem(it) == "java") =>
        {
            class.rsplit('.').next().unwrap_or_default().into()
        }
        Some((word, _)) => file_stem(word),
        None => String::new(),
    }
}

fn file_stem(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into()
}

impl fmt::Display for BotSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(strategy) => strategy.fmt(f),
            Self::Url(url) => url.fmt(f),
            Self::Source(source) => source.fmt(f),
            Self::Command { words, .. } => write!(f, "cmd:{}", names::printable(&words.join(" "))),
        }
    }
}
