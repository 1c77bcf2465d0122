//! Checks that today's programs still do what each release did. README.md describes the fixtures.
//!
//! These tests use only the built programs, never the `snake_server` library, so that no change
//! inside the server has a reason to edit them.

mod compare;
mod environment;
mod fixture;
mod flags;
mod server;
mod starter;
mod stored;
mod transcript;
