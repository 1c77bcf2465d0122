//! The entry point of the helper processes.

use std::{
    env,
    io::{self, Write},
    process::ExitCode,
};

use super::{
    cleaner, confine,
    policy::{CLEAN_UP, CONFINE, HELPER_FAILED},
};

/// Call this first in `main`, before any thread starts. `None` if this process is not a helper.
pub fn run_if_helper() -> Option<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    let result = match arguments.next()?.to_str()? {
        CLEAN_UP => cleaner::run(arguments.next()?.as_ref()),
        CONFINE => serde_json::from_slice(arguments.next()?.as_encoded_bytes())
            .map_err(anyhow::Error::from)
            .and_then(|policy| confine::run(&policy, arguments)),
        _ => return None,
    };
    let Err(error) = result else { return Some(ExitCode::SUCCESS) };
    _ = writeln!(io::stderr(), "{error:#}");
    Some(HELPER_FAILED.into())
}
