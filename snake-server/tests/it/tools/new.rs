use std::{fs, path::Path};

use super::{Folder, in_repository};

#[test]
fn new_writes_a_starter_and_prints_the_next_command() {
    let java = ["Bot.java", "Coordinate.java", "PlainDirection.java", "SnakeInterface.java"];
    let starters: [(&str, &[&str]); 4] =
        [("python", &["bot.py"]), ("java", &java), ("javascript", &["bot.js"]), ("c", &["bot.c"])];
    for (language, files) in starters {
        let folder = Folder::new();
        folder
            .run(&format!("new {language} bots/mine"))
            .assert_output(0, &["snake-server match --bot src:bots/mine --bot greedy"]);
        assert_eq!(fs::read_dir(folder.join("bots/mine")).unwrap().count(), files.len());
        for file in files {
            let original =
                fs::read_to_string(in_repository(&format!("starters/{language}/{file}")));
            assert_eq!(folder.read(&format!("bots/mine/{file}")), original.unwrap());
        }
    }
}

#[test]
fn the_next_command_quotes_the_folder() {
    Folder::new().run("new Python 'my bot'").assert_output(0, &["--bot 'src:my bot' --bot"]);
}

#[test]
fn new_writes_nothing_if_one_of_its_files_exists() {
    let folder = Folder::new();
    folder.write("Coordinate.java", "mine");
    folder.run("new java .").assert_error(2, "Coordinate.java already exists");
    assert_eq!(folder.read("Coordinate.java"), "mine");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn new_names_an_unknown_language_and_a_folder_that_it_cannot_make() {
    let folder = Folder::new();
    folder.run("new cobol mine").assert_error(2, "python, java, javascript, c, rust");
    folder.write("file", "");
    folder.run("new c file").assert_error(1, "cannot write file");
}

/// .ci/install builds the result and plays it.
#[test]
fn the_rust_starter_depends_on_the_source_that_the_server_was_built_from() {
    let folder = Folder::new();
    folder.run("new rust mine").assert_output(0, &["cargo build --release", "--stdio"]);
    let manifest: toml::Table = folder.read("mine/Cargo.toml").parse().unwrap();
    let library = Path::new(manifest["dependencies"]["snake-client"]["path"].as_str().unwrap());
    let expected = in_repository("snake-client").canonicalize().unwrap();
    assert_eq!(library.canonicalize().unwrap(), expected);
    assert!(folder.read("mine/src/main.rs").contains("snake_client::run"));
}
