//! Stands in for `confine.rs` on systems other than Linux.

use std::ffi::OsString;

use super::Policy;

pub(super) fn run(_: &Policy, _: impl Iterator<Item = OsString>) -> anyhow::Result<()> {
    anyhow::bail!("the built-in sandbox needs Linux, and this is {}", std::env::consts::OS)
}
