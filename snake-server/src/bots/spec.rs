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

/// A spec can run any program, so it must come only from the host's own files and flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BotSpec {
    BuiltIn(Strategy),
    /// A program and its arguments, and the folder to run it in. No shell is involved.
    Command {
        words: Vec<String>,
        folder: PathBuf,
    },
    /// A Battlesnake's server. It prints without any password or query.
    Url(Url),
}

/// A bot that is misspelt or cannot start. The message names it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BotError(pub String);

impl BotSpec {
    /// Reads a built-in name, a URL or `cmd:COMMAND LINE`. A command runs in `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, BotError> {
        let text = text.trim();
        if Url::is_meant(text) {
            return text.parse::<Url>().map(Self::Url).map_err(|error| BotError(error.to_string()));
        }
        if let Some((scheme, line)) = text.split_once(':')
            && scheme.eq_ignore_ascii_case("cmd")
        {
            // On Windows a backslash separates folders, and escapes nothing.
            let line = if cfg!(windows) { line.replace('\\', "/") } else { line.into() };
            let words = shlex::split(&line)
                .ok_or_else(|| BotError(format!("{text:?} has a quote that is not closed")))?;
            if words.is_empty() {
                return Err(BotError(
                    "cmd: needs a command after it, such as cmd:python3 bot.py".into(),
                ));
            }
            let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
            return Ok(Self::Command { words, folder: folder.into() });
        }
        text.to_lowercase().parse().map(Self::BuiltIn).map_err(|_| {
            let known: Vec<_> = Strategy::ALL.iter().map(|strategy| strategy.name()).collect();
            BotError(format!(
                "unknown bot {text:?}: use {}, a Battlesnake's URL, or cmd: and a command, such as \"cmd:python3 bot.py\"",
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
            Self::Command { words, folder } => {
                let script = words.iter().skip(1).find(|word| folder.join(word).is_file());
                let stem = script.or(words.first()).and_then(|word| Path::new(word).file_stem());
                stem.unwrap_or_default()
                    .to_string_lossy()
                    .chars()
                    .take(names::MAX_NAME)
                    .collect::<String>()
            }
        };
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

impl fmt::Display for BotSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(strategy) => strategy.fmt(f),
            Self::Url(url) => url.fmt(f),
            Self::Command { words, .. } => write!(f, "cmd:{}", names::printable(&words.join(" "))),
        }
    }
}
