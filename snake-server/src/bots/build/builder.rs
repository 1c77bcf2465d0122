//! Finds an upload's language, writes it to a folder of its own, and builds it there.

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, OnceLock},
};

use encoding_rs::{UTF_8, WINDOWS_1252};
use tempfile::TempDir;
use tokio::{sync::Semaphore, task::spawn_blocking};

use super::{
    BuildError, CustomLanguage, Language, Upload, compiler,
    entry_point::{self, extension},
    installed::{self, BUILT_IN, JAVA},
    upload::{Files, OUTPUT_FOLDER},
};
use crate::{
    bots::sandbox::{Cleaner, Phase, Policy, Sandbox, SandboxMode},
    text::list,
};

static BUILDER: OnceLock<Arc<Builder>> = OnceLock::new();

pub struct Builder {
    sandbox: Sandbox,
    sandbox_check: OnceLock<Result<(), String>>,
    /// The host's own come first. Each is looked for on this computer when it is first needed.
    languages: Vec<LanguageSlot>,
    custom: Vec<CustomLanguage>,
    /// Builds take turns in the order of their arrival, on at most half of the cores.
    permits: Semaphore,
}

struct LanguageSlot {
    name: String,
    extensions: Vec<String>,
    found: OnceLock<Language>,
}

/// A bot that is ready to run. Dropping it deletes its folder.
pub struct BuiltBot {
    pub language: String,
    sandbox: Sandbox,
    run: Vec<String>,
    policy: Policy,
    _folder: TempDir,
}

impl Builder {
    pub fn new(sandbox: Sandbox, custom: Vec<CustomLanguage>) -> Arc<Self> {
        let own = custom.iter().map(|it| (it.name.clone(), it.extensions.clone()));
        let built_in = BUILT_IN.iter().map(|language| {
            (language.name.into(), language.extensions.iter().map(|&it| it.into()).collect())
        });
        let slot = |(name, extensions)| LanguageSlot { name, extensions, found: OnceLock::new() };
        Arc::new(Self {
            sandbox,
            sandbox_check: OnceLock::new(),
            languages: own.chain(built_in).map(slot).collect(),
            custom,
            permits: Semaphore::new(crate::cores().div_ceil(2)),
        })
    }

    /// Makes this the builder of every source bot in the process. Call it before the first build.
    pub fn install(self: Arc<Self>) {
        _ = BUILDER.set(self);
    }

    /// The installed builder, or else one with the default sandbox.
    pub fn current() -> Arc<Self> {
        BUILDER.get_or_init(|| Self::new(Sandbox::default(), Vec::new())).clone()
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    /// Fails with the reason if the sandbox does not work on this computer. The first call blocks.
    pub fn check_sandbox(&self) -> Result<(), String> {
        self.sandbox_check.get_or_init(|| self.sandbox.check()).clone()
    }

    /// Every language, found or not. The first call blocks while it looks for them.
    pub fn languages(&self) -> impl Iterator<Item = &Language> {
        (0..self.languages.len()).map(|index| self.language(index))
    }

    /// The folder that would let bots read `secret`, if there is one. It blocks as `languages` does.
    pub fn exposes(&self, secret: &Path) -> Option<PathBuf> {
        let secret = fs::canonicalize(secret).ok().filter(|_| self.is_confined())?;
        let tools = self.languages().filter_map(|language| language.tools.as_ref().ok());
        let readable = tools.flat_map(|it| it.readable.clone()).chain(installed::system_paths());
        readable.flat_map(fs::canonicalize).find(|path| secret.starts_with(path))
    }

    pub async fn build(self: Arc<Self>, upload: Upload) -> Result<BuiltBot, BuildError> {
        let _permit = self.permits.acquire().await;
        self.clone().build_at_once(upload).await
    }

    /// For a caller that limits its builds itself, and so neither waits for others nor delays them.
    pub async fn build_at_once(self: Arc<Self>, upload: Upload) -> Result<BuiltBot, BuildError> {
        let builder = self.clone();
        let prepared = spawn_blocking(move || builder.write_sources(&upload)).await;
        let (build, bot) = prepared.map_err(io::Error::other)??;
        let folder = &bot.policy.folder;
        if !build.is_empty() {
            let policy = Policy { phase: Phase::Build, ..bot.policy.clone() };
            let command = self.sandbox.command(&build, &policy)?;
            compiler::run(command, &bot.language, folder, self.is_confined().then_some(&policy))
                .await?;
        }
        // A sandboxed build cannot set a file's mode. The folder above this one is private.
        #[cfg(unix)]
        compiler::for_each_entry(folder, |path, metadata| {
            if !metadata.is_symlink() {
                _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755));
            }
        });
        Ok(bot)
    }

    /// Returns the build's command, and the bot as it will be once that has run.
    fn write_sources(&self, upload: &Upload) -> Result<(Vec<String>, BuiltBot), BuildError> {
        self.check_sandbox().map_err(|reason| {
            BuildError::Host(format!(
                "there is no sandbox here ({reason}). To run without one, use --sandbox none, or sandbox = \"none\" in a contest's file"
            ))
        })?;
        let mut files = upload.unpack().map_err(BuildError::rejected)?;
        let language = self.language_of(&files).map_err(BuildError::rejected)?;
        let tools = language.tools.as_ref().map_err(|reason| {
            BuildError::Host(format!("the host cannot build {}: {reason}", language.name))
        })?;
        // A C++ compiler takes C files too.
        let is_source = |path: &str| {
            language.extensions.contains(&extension(path))
                || (language.name == "C++" && extension(path) == "c")
        };
        for (_, content) in files.iter_mut().filter(|(path, _)| is_source(path)) {
            convert_to_utf8(content);
        }
        if language.name == JAVA {
            entry_point::name_after_public_class(&mut files);
            add_java_library(&mut files);
        }
        let sources: Vec<&str> =
            files.keys().map(String::as_str).filter(|it| is_source(it)).collect();
        let main = tools.needs("{main}").then(|| entry_point::main_file(&sources));
        let main = main.transpose().map_err(BuildError::rejected)?.unwrap_or_default();
        let class = tools.needs("{class}").then(|| entry_point::main_class(&sources, &files));
        let class = class.transpose().map_err(BuildError::rejected)?.unwrap_or_default();
        // With "./" in front, no file's name can pass for an option.
        let fill = |word: &String| match word.as_str() {
            "{sources}" => sources.iter().map(|path| format!("./{path}")).collect(),
            _ => vec![
                word.replace("{out}", &format!("./{OUTPUT_FOLDER}"))
                    .replace("{class}", &class)
                    .replace("{main}", &format!("./{main}")),
            ],
        };

        let folder = TempDir::new_in(&Cleaner::get()?.folder)?;
        fs::create_dir(folder.path().join(OUTPUT_FOLDER))?;
        for (path, content) in &files {
            let path = folder.path().join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, content)?;
        }
        let readable = [installed::system_paths(), tools.readable.clone()].concat();
        let bot = BuiltBot {
            language: language.name.clone(),
            sandbox: self.sandbox.clone(),
            run: tools.run.iter().flat_map(fill).collect(),
            policy: self.sandbox.policy(Phase::Play, folder.path(), readable),
            _folder: folder,
        };
        Ok((tools.build.iter().flat_map(fill).collect(), bot))
    }

    /// The only language that the files are in, or else that of the file named like `bot.py`.
    fn language_of(&self, files: &Files) -> Result<&Language, String> {
        let index_of = |path: &str| {
            self.languages
                .iter()
                .position(|language| language.extensions.contains(&extension(path)))
        };
        let sources: Vec<&str> =
            files.keys().map(String::as_str).filter(|path| index_of(path).is_some()).collect();
        let mut used: Vec<usize> = sources.iter().filter_map(|path| index_of(path)).collect();
        used.sort();
        used.dedup();
        let names: Vec<_> = used.iter().map(|&index| self.languages[index].name.as_str()).collect();
        let index = match (&used[..], &names[..]) {
            ([only], _) | ([only, _], ["C++", "C"]) => *only,
            ([], _) => {
                let known =
                    self.languages.iter().map(|it| format!("{} (.{})", it.name, it.extensions[0]));
                let known = known.collect::<Vec<_>>().join(", ");
                return Err(format!("it has no source file in a known language: {known}"));
            }
            _ => entry_point::choose(&sources).and_then(index_of).ok_or_else(|| {
                let names = list(&names);
                format!("it has files in {names}: give the one that starts the bot the name bot")
            })?,
        };
        Ok(self.language(index))
    }

    fn language(&self, index: usize) -> &Language {
        let LanguageSlot { name, extensions, found } = &self.languages[index];
        found.get_or_init(|| {
            let tools = match self.custom.get(index) {
                Some(custom) => installed::custom(custom),
                None => (BUILT_IN[index - self.custom.len()].find)(self.sandbox.memory_mb),
            };
            Language { name: name.clone(), extensions: extensions.clone(), tools }
        })
    }

    fn is_confined(&self) -> bool {
        self.sandbox.mode == SandboxMode::BuiltIn
    }
}

impl BuiltBot {
    pub(in crate::bots) fn folder(&self) -> &Path {
        &self.policy.folder
    }

    /// The command that starts the bot, and its policy if the built-in sandbox confines it.
    pub(in crate::bots) fn command(&self) -> io::Result<(Command, Option<&Policy>)> {
        let policy = (self.sandbox.mode == SandboxMode::BuiltIn).then_some(&self.policy);
        Ok((self.sandbox.command(&self.run, &self.policy)?, policy))
    }
}

/// Compilers refuse what Windows editors save: a byte-order mark, UTF-16 or the local code page.
fn convert_to_utf8(content: &mut Vec<u8>) {
    let encoding = if str::from_utf8(content).is_ok() { UTF_8 } else { WINDOWS_1252 };
    *content = encoding.decode(content).0.into_owned().into_bytes();
}

/// Supplies each of the classes round `SnakeInterface` that a bot which uses it lacks.
fn add_java_library(files: &mut Files) {
    let mentions = |content: &Vec<u8>| String::from_utf8_lossy(content).contains("SnakeInterface");
    if !files.iter().any(|(path, content)| extension(path) == "java" && mentions(content)) {
        return;
    }
    for snake_starters::File { path: name, text } in snake_starters::JAVA_LIBRARY {
        if !files.keys().any(|path| path.rsplit('/').next() == Some(name)) {
            files.insert(name.into(), text.as_bytes().into());
        }
    }
}
