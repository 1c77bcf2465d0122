//! Results on standard output, and progress on standard error.

use std::{
    fmt::Display,
    io::{self, Write},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::CliError;

/// Prints a result. It is not an error if the reader, such as `head`, has closed the pipe.
pub fn print(text: impl Display) -> Result<(), CliError> {
    let mut out = io::stdout().lock();
    check_write(write!(out, "{text}").and_then(|()| out.flush()))
}

pub fn check_write(result: io::Result<()>) -> Result<(), CliError> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(CliError::failed(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes to standard error. Unlike `eprint!` it does not panic, so a closed pipe or a log file
/// on a full disk does not stop a contest.
pub fn print_stderr(text: impl Display) {
    _ = write!(io::stderr(), "{text}");
}

pub fn print_stderr_line(line: &str) {
    print_stderr(format!("{line}\n"));
}

pub fn warn(warning: Option<String>) {
    if let Some(warning) = warning {
        print_stderr(format_args!("warning: {warning}\n"));
    }
}

/// A bar that counts `total` of `unit`. It shows only on a terminal, and leaves nothing behind.
pub fn progress(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{bar:24}} {{pos}}/{{len}} {unit}, {{elapsed}}  {{wide_msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}
