//! `src:` bots in each language.

use std::fs;

use crate::program::{Folder, in_repository};

#[test]
#[ignore = "needs Python, Java, Node.js, a C and a C++ compiler, and Landlock"]
fn each_starter_plays_in_the_sandbox() {
    let folder = Folder::new();
    let copy = |from: &str, to: &str| fs::copy(in_repository(from), folder.join(to)).unwrap();
    copy("starters/c/bot.c", "plus.cpp");
    // As a school's system delivers it: renamed, without the library, and saved by Notepad.
    let java = fs::read_to_string(in_repository("starters/java/Bot.java")).unwrap();
    folder.write("Team 7.java", &format!("\u{feff}{}", java.replace('\n', "\r\n")));
    let mut bots = "--bot src:plus.cpp --bot 'src:Team 7.java'".to_owned();
    for language in ["python", "java", "javascript", "c"] {
        folder.text(&format!("new {language} {language}"));
        bots += &format!(" --bot src:{language}");
    }
    let report =
        folder.json(&format!("match {bots} --games 1 --max-ticks 20 --tick-ms 20000 --json"));
    for bot in report["standings"].as_array().unwrap() {
        assert_eq!([&bot["faults"], &bot["late"]], [0, 0], "{report}");
    }
}

#[test]
#[ignore = "needs Python, Java, a C compiler and Landlock"]
fn source_that_cannot_be_built_is_refused_with_the_cause() {
    let folder = Folder::new();
    fs::create_dir(folder.join("two")).unwrap();
    for (file, text) in [
        ("a.py", "def broken(:"),
        ("a.c", "int main(void) { return missing; }"),
        ("A.java", "class A {}"),
        ("a.txt", "hello"),
        ("two/one.py", "1"),
        ("two/other.py", "2"),
    ] {
        folder.write(file, text);
    }
    for (bot, cause) in [
        ("a.py", "SyntaxError"),
        ("a.c", "a.c:1:25: error"),
        ("A.java", "no class has a method public static void main"),
        ("a.txt", "no source file in a known language"),
        ("two", "any of one.py and other.py could start the bot"),
    ] {
        folder.run(&format!("match --bot src:{bot}")).assert_error(1, cause);
    }
    folder.run("match --bot src:nowhere").assert_error(2, "cannot read");
}
