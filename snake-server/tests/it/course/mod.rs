//! Hand-ins and the sandbox. Their bots are real source files, so these tests need the languages.

mod editor;
mod hand_ins;
mod harness;
mod languages;
mod sandbox;

use std::fs;

use crate::program::in_repository;

/// The Python starter, which qualifies.
pub fn starter() -> String {
    fs::read_to_string(in_repository("starters/python/bot.py")).unwrap()
}
