//! `snake-server sandbox`, and the `--sandbox` flag of the commands that take a `src:` bot.

use std::process::ExitCode;

use super::{CliError, output::print};
use crate::{
    bots::{Builder, Sandbox, SandboxMode},
    contest::LadderFile,
};

#[derive(Debug, clap::Args)]
pub struct SandboxFlag {
    /// What confines code that the server builds: auto, none, or cmd: and a wrapper with {dir} for its folder
    #[arg(long, value_name = "SANDBOX", default_value = "auto")]
    sandbox: SandboxMode,
}

impl SandboxFlag {
    pub fn apply(&self) {
        Builder::new(Sandbox { mode: self.sandbox.clone(), ..Sandbox::default() }, Vec::new())
            .install();
    }
}

#[derive(Debug, clap::Args)]
#[command(after_help = "The exit status is 0 if bots would be confined here, and 1 if not.")]
pub struct Flags {
    /// Take the sandbox and the languages from this course's file
    #[arg(conflicts_with = "sandbox")]
    file: Option<std::path::PathBuf>,
    #[command(flatten)]
    sandbox: SandboxFlag,
}

pub fn run(flags: Flags) -> Result<ExitCode, CliError> {
    match flags.file.as_deref().map(LadderFile::load).transpose()?.and_then(|file| file.submissions)
    {
        Some(config) => Builder::new(config.sandbox, config.languages).install(),
        None => flags.sandbox.apply(),
    }
    let builder = Builder::current();
    print(describe(&builder))?;
    let is_confined =
        builder.check_sandbox().is_ok() && builder.sandbox().mode != SandboxMode::None;
    Ok(if is_confined { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The protection in force, and a line for each language.
pub(super) fn describe(builder: &Builder) -> String {
    let mut text = match builder.check_sandbox() {
        Ok(()) => format!("Sandbox: {}.\n", builder.sandbox()),
        Err(reason) => format!("Sandbox: none, because {reason}.\n"),
    };
    for language in builder.languages() {
        let state = match &language.tools {
            Ok(tools) => format!("found {}", tools.version),
            Err(reason) => format!("MISSING: {reason}"),
        };
        text += &format!("  {:<11} {}\n", language.name, state.trim_end());
    }
    text
}
