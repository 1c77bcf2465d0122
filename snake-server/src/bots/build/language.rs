//! How a bot in one language is built and run.

use std::path::PathBuf;

/// In a command, `{main}` is the file that starts the bot, `{class}` its Java class, `{sources}`
/// every source file, and `{out}` a folder for what the build makes.
#[derive(Clone, Debug)]
pub struct Language {
    pub name: String,
    /// In lower case and without the dot.
    pub extensions: Vec<String>,
    /// The error is why this computer cannot use the language.
    pub tools: Result<Tools, String>,
}

#[derive(Clone, Debug, Default)]
pub struct Tools {
    /// Such as "3.11.7".
    pub version: String,
    /// Empty if there is nothing to build.
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// What its builds and bots may read, beyond the system's programs and libraries.
    pub readable: Vec<PathBuf>,
}

/// A language that the host's file adds. It takes its extensions away from a built-in one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CustomLanguage {
    pub name: String,
    pub extensions: Vec<String>,
    pub build: Option<String>,
    pub run: String,
    pub read: Vec<PathBuf>,
}

impl Tools {
    pub fn needs(&self, placeholder: &str) -> bool {
        self.build.iter().chain(&self.run).any(|word| word.contains(placeholder))
    }
}
