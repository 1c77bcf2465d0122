//! Results on standard output, and progress on standard error.

use std::{
    fmt::Display,
    io::{self, Write},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Failure;

/// Prints a result. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: impl Display) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    written(write!(out, "{text}").and_then(|()| out.flush()))
}

pub fn written(result: io::Result<()>) -> Result<(), Failure> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::failed(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes to standard error. Unlike `eprint!` it does not panic, so a contest outlives a closed
/// pipe, and a log file on a disk that is full.
pub fn tell(text: impl Display) {
    _ = write!(io::stderr(), "{text}");
}

pub fn tell_line(line: &str) {
    tell(format!("{line}\n"));
}

pub fn warn(warning: Option<String>) {
    warning.iter().for_each(|warning| tell(format_args!("warning: {warning}\n")));
}

/// A bar that counts `total` of `unit`. It shows only on a terminal, and leaves nothing behind.
pub fn progress(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{bar:24}} {{pos}}/{{len}} {unit}, {{elapsed}}  {{wide_msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}
