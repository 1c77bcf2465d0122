//! Tokens never change without a warning.

use std::fs;

use super::{LADDER, contests};

#[test]
fn each_contest_warns_once_of_a_key_that_is_lost_or_wrong() {
    let folder = contests();
    let warnings = || {
        [&format!("{LADDER} --games 0"), "fest fest.toml --auto --port 0"].map(|line| {
            let output = folder.run(line);
            output.assert_output(0, &[]);
            output.err.contains("warning: every token of")
        })
    };
    assert_eq!([warnings(), warnings()], [[false; 2]; 2]);
    fs::remove_file(folder.join("snakefest.db.key")).unwrap();
    assert_eq!([warnings(), warnings()], [[true; 2], [false; 2]]);
    folder.write("snakefest.db.key", &"ab".repeat(32));
    assert_eq!([warnings(), warnings()], [[true; 2], [false; 2]]);
}
