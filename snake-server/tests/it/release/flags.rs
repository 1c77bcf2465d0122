//! Every flag in a release's `--help` is still in today's, with its short form, default and values.

use std::{collections::BTreeMap, fs};

use serde_json::{Value, json};

use super::{
    compare::Tolerance,
    fixture::{files, originals, program},
};

/// What a help text promises of each flag, by its long name, and of each argument, by its position.
fn promises(help: &str) -> Value {
    let mut entries: Vec<String> = Vec::new();
    let sections = help.lines().take_while(|line| !line.starts_with("Examples:"));
    for line in sections {
        let text = line.trim_start();
        let indent = line.len() - text.len();
        if matches!(indent, 2 | 6) && text.starts_with(['-', '<', '[']) {
            entries.push(text.into());
        } else if let Some(entry) = entries.last_mut().filter(|_| indent > 6) {
            *entry += &format!("  {text}");
        }
    }
    let (mut promises, mut arguments) = (BTreeMap::new(), 0);
    for entry in entries {
        let (usage, description) = entry.split_once("  ").unwrap_or((&entry, ""));
        let words: Vec<_> = usage.split([' ', ',']).collect();
        let mut promise = described(&description.split_whitespace().collect::<Vec<_>>().join(" "));
        let name = match words.iter().find(|word| word.starts_with("--")) {
            Some(long) => {
                promise["takes a value"] = usage.contains('<').into();
                if words[0] != *long {
                    promise["short"] = words[0].into();
                }
                long.split(['[', '=']).next().unwrap().to_string()
            }
            None => {
                arguments += 1;
                format!("argument {arguments}")
            }
        };
        if usage.starts_with('[') {
            promise["optional"] = true.into();
        }
        promises.insert(name, promise);
    }
    json!(promises)
}

/// The default and the possible values in a flag's description.
fn described(description: &str) -> Value {
    let bracket = |label| Some(description.split_once(label)?.1.split_once(']')?.0);
    let mut promise = json!({});
    // A default of several words is prose, which may be reworded.
    let default = bracket("[default: ").and_then(|text| text.split(", ").next());
    if let Some(default) = default.filter(|text| !text.contains(' ')) {
        promise["default"] = default.into();
    }
    let inline = bracket("[possible values: ").into_iter().flat_map(|list| list.split(", "));
    let listed = description.split_once("Possible values:").into_iter().flat_map(|(_, list)| {
        list.split(" - ").skip(1).filter_map(|item| item.split([':', ' ']).next())
    });
    for value in inline.chain(listed) {
        promise["values"][value] = true.into();
    }
    promise
}

#[test]
fn every_command_keeps_its_flags_short_forms_defaults_and_values() {
    for file in originals("help").iter().flat_map(|folder| files(folder)) {
        let command = file.file_stem().unwrap().to_str().unwrap();
        println!("{command}");
        let mut words = command.split('.');
        let output = program(words.next().unwrap()).args(words).arg("--help").output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let released = promises(&fs::read_to_string(&file).unwrap());
        assert_eq!(released["--help"]["short"], "-h");
        let today = promises(&String::from_utf8(output.stdout).unwrap());
        Tolerance::default().assert_kept(&released, &today);
    }
}

#[test]
fn a_help_text_is_read_in_both_of_its_layouts() {
    let help = "Arguments:\n  <WHAT>\n          What\n\n          Possible values:\n          \
        - games: All\n\nOptions:\n  -f, --format <FORMAT>  How [default:\n          csv] \
        [possible values: csv]\n      --json\n";
    let expected = json!({
        "argument 1": {"values": {"games": true}},
        "--format": {"short": "-f", "takes a value": true, "default": "csv", "values": {"csv": true}},
        "--json": {"takes a value": false},
    });
    assert_eq!(promises(help), expected);
}
