//! The libFuzzer target. The variable `PARSER` chooses one of [`snake_fuzz::PARSERS`].
#![no_main]

use std::sync::LazyLock;

use snake_fuzz::{PARSERS, Parser};

static CHOSEN: LazyLock<Parser> = LazyLock::new(|| {
    let wanted = std::env::var("PARSER").unwrap_or_default();
    let found = PARSERS.iter().find(|(name, _)| *name == wanted);
    found.unwrap_or_else(|| panic!("set PARSER to one of {:?}", PARSERS.map(|it| it.0))).1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    CHOSEN(input);
});
