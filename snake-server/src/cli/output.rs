//! Results on standard output, and progress on standard error.

use std::{
    fmt::Display,
    io::{self, Write},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{CliError, Interrupt, stderr::QueuedStderr};

/// How long output that is not being read may hold up a command that has been told to stop.
pub const OUTPUT_TIMEOUT: Duration = Duration::from_secs(2);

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

/// Prints the results of a command that catches signals. After a signal, it does not wait for ever
/// for a pipe that nobody reads.
pub async fn print_until_interrupted(
    text: String,
    interrupt: &mut Interrupt,
) -> Result<(), CliError> {
    let printing = tokio::task::spawn_blocking(|| print(text));
    let given_up = async {
        interrupt.has_come().await;
        tokio::time::sleep(OUTPUT_TIMEOUT).await;
    };
    tokio::select! {
        printed = printing => printed.map_err(CliError::failed)?,
        () = given_up => Err(CliError::failed("cannot write the output: nothing is reading it")),
    }
}

/// Writes to standard error. Unlike `eprint!` it never panics, and waits only a moment.
pub fn print_stderr(text: impl Display) {
    _ = QueuedStderr.write_all(text.to_string().as_bytes());
    _ = QueuedStderr.flush();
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
