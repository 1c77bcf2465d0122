use std::fs;

use super::*;

#[test]
fn windows_finds_a_batch_file_and_passes_over_the_unix_script_beside_it() {
    let root = tempfile::tempdir().unwrap();
    let folders = ["first", "second"].map(|name| root.path().join(name));
    folders.iter().for_each(|folder| fs::create_dir(folder).unwrap());
    for file in ["first/npm", "first/npm.cmd", "second/npm.exe", "second/python3.11.exe"] {
        fs::write(root.path().join(file), "").unwrap();
    }
    let found = |name: &str| search(name.as_ref(), &folders, WINDOWS_ENDINGS);
    assert_eq!(found("npm"), Some(folders[0].join("npm.cmd")));
    assert_eq!(found("npm.exe"), Some(folders[1].join("npm.exe")));
    assert_eq!(found("python3.11"), Some(folders[1].join("python3.11.exe")));
    assert_eq!(found("node"), None);
}

#[test]
fn a_backspace_in_a_command_is_refused() {
    assert!(split("py team\u{8}ot.py").unwrap_err().contains("control character"));
    assert_eq!(split("py\n\tbot.py").unwrap(), ["py", "bot.py"]);
}

#[cfg(unix)]
#[test]
fn a_script_that_exists_is_never_said_to_be_missing() {
    let folder = tempfile::tempdir().unwrap();
    let start = |text: &str| {
        fs::write(folder.path().join("bot.sh"), text).unwrap();
        command(&["./bot.sh".into()], folder.path()).map(drop).map_err(|error| error.to_string())
    };
    for text in ["#!/bin/sh\r\n", "#! /usr/bin/env python3\r\nprint()\r\n"] {
        assert_eq!(
            start(text),
            Err("./bot.sh has Windows line ends (CRLF): save it with LF".into())
        );
    }
    // Perl ignores the carriage return after a flag.
    assert_eq!(start("#!/usr/bin/perl -w\r\n"), Ok(()));
    assert_eq!(start("#!/no/such/python -u\n"), Ok(()));
    assert_eq!(
        explain_script("./bot.sh", folder.path()).unwrap(),
        r#"the first line of ./bot.sh names "/no/such/python", which is not there"#
    );
}
