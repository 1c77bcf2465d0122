//! The file of positions that `--tests` names. docs/reference/positions.md describes it.

use std::path::Path;

use snake_shared::{Pit, Rules, names, wire::Steer};

use super::position::{Goal, MAX_TICKS, Position};
use crate::contest::{FileError, Location, read_text};

/// The rules that a test cannot set, because its board decides them.
pub const RULES_FROM_THE_BOARD: [&str; 6] =
    ["width", "height", "apples", "apple_chance", "start_length", "layout"];
const MAX_POSITIONS: usize = 200;
const GOALS: &str = "\"survive 5\", \"eat 3\" or \"go left or north\"";

/// What is wrong, and on which line.
type LineError = (usize, String);

/// The positions that every check tries.
pub fn standard(rules: Rules) -> Vec<Position> {
    let mut playable = rules;
    // These positions are about steering, so a game's time and hunger must outlast them.
    playable.max_ticks = rules.max_ticks.max(100);
    playable.health = if rules.health == 0 { 0 } else { rules.health.max(100) };
    parse(include_str!("standard.txt"), playable).expect("the standard positions are valid")
}

/// Reads a host's positions, to be played under `rules` unless they say otherwise.
pub fn read_tests(path: &Path, rules: Rules) -> Result<Vec<Position>, FileError> {
    let file = Location::file(path);
    let text = read_text(path).map_err(|problem| file.error(problem))?;
    parse(&text, rules).map_err(|(line, problem)| file.at(line).error(problem))
}

pub(super) fn parse(text: &str, mut rules: Rules) -> Result<Vec<Position>, LineError> {
    // Only the apples that are drawn, so that a position has one right answer.
    (rules.apples, rules.apple_chance) = (0, 0);
    let mut drafts: Vec<Draft> = Vec::new();
    for (text, line) in text.lines().zip(1..) {
        let text = text.replace(['\u{200b}', '\u{feff}'], "");
        let text = without_comment(&text).trim();
        let (key, value) = text.split_once(':').unwrap_or(("", text));
        let (key, value) = (key.trim().to_lowercase(), value.trim());
        let at = |problem| (line, problem);
        match (key.as_str(), drafts.last_mut()) {
            _ if text.is_empty() => {}
            ("test", _) => drafts.push(Draft::new(value, line, rules)),
            ("rules", None) => set_rules(&mut rules, value).map_err(at)?,
            (_, None) => {
                let found: String = text.chars().take(40).collect();
                let problem = "a position starts with a line \"test: its name\"";
                return Err(at(format!("{problem}, not {found:?}")));
            }
            ("rules", Some(draft)) => set_rules(&mut draft.rules, value).map_err(at)?,
            ("expect", Some(draft)) => draft.expect(value).map_err(at)?,
            ("", Some(draft)) => draft.board.push((line, text.into())),
            (_, Some(draft)) if key.chars().count() == 1 => {
                let note = format!("{}: {}", key.to_uppercase(), value.to_lowercase());
                draft.board.push((line, note));
            }
            _ => return Err(at(format!("{key:?} is not test, expect, rules or a snake's letter"))),
        }
        if drafts.len() > MAX_POSITIONS {
            return Err((line, format!("a file holds at most {MAX_POSITIONS} positions")));
        }
    }
    if drafts.is_empty() {
        return Err((1, "there are no positions: start one with a line \"test: its name\"".into()));
    }
    drafts.into_iter().map(Draft::finish).collect()
}

/// A comment is a line that starts with `#`, or follows a `#` with a space on each side. So a
/// name can be "trap #2", and a `#` drawn in a row is refused as too few cells, not read as a wall.
fn without_comment(line: &str) -> &str {
    let line = line.trim_start();
    let spaced = |&(at, _): &(usize, &str)| {
        at == 0
            || line[..at].ends_with(char::is_whitespace)
                && line[at + 1..].starts_with(char::is_whitespace)
    };
    line.match_indices('#').find(spaced).map_or(line, |(at, _)| &line[..at])
}

fn set_rules(rules: &mut Rules, settings: &str) -> Result<(), String> {
    for setting in settings.split([',', ';']).map(str::trim).filter(|text| !text.is_empty()) {
        let setting = setting.to_lowercase().replace('=', " ");
        let (key, value) = setting.split_once(char::is_whitespace).unwrap_or((&setting, ""));
        match key.replace('-', "_").as_str() {
            known if RULES_FROM_THE_BOARD.contains(&known) => {
                return Err(format!("{key} cannot be set here: the drawing decides it"));
            }
            key => rules.set(key, value.trim()).map_err(|error| error.to_string())?,
        }
    }
    Ok(())
}

/// A position whose lines are still being read.
struct Draft {
    name: String,
    line: usize,
    rules: Rules,
    goals: Vec<Goal>,
    /// The drawing's lines, with their numbers in the file.
    board: Vec<(usize, String)>,
}

impl Draft {
    fn new(name: &str, line: usize, rules: Rules) -> Self {
        let name = names::printable(&name.split_whitespace().collect::<Vec<_>>().join(" "));
        Self { name, line, rules, goals: Vec::new(), board: Vec::new() }
    }

    fn expect(&mut self, goals: &str) -> Result<(), String> {
        for goal in goals.split([',', ';']).map(str::trim).filter(|goal| !goal.is_empty()) {
            self.goals.push(read_goal(goal)?);
        }
        Ok(())
    }

    fn finish(self) -> Result<Position, LineError> {
        let Self { name, line, rules, goals, board } = self;
        if name.is_empty() {
            return Err((line, "give this position a name, after \"test:\"".into()));
        }
        if goals.is_empty() {
            return Err((line, format!("{name:?} needs a line \"expect:\" with {GOALS}")));
        }
        if board.is_empty() {
            return Err((line, format!("{name:?} has no board: draw one below it")));
        }
        let drawing: Vec<_> = board.iter().map(|(_, text)| text.as_str()).collect();
        let pit = Pit::from_text(rules, &drawing.join("\n")).map_err(|error| {
            (board.get(error.line - 1).map_or(line, |row| row.0), error.problem)
        })?;
        if pit.is_over() {
            return Err((line, format!("the game in {name:?} is over before it starts")));
        }
        let position = Position { name, pit, goals };
        if !position.can_be_passed() {
            let name = position.name;
            return Err((line, format!("no bot can pass {name:?}: change its board or its goal")));
        }
        Ok(position)
    }
}

fn read_goal(text: &str) -> Result<Goal, String> {
    let lower = text.to_lowercase();
    let filler = |word: &&str| matches!(*word, "for" | "within" | "in" | "tick" | "ticks" | "or");
    let words: Vec<_> = lower.split_whitespace().filter(|word| !filler(word)).collect();
    let ticks = |word: &str| {
        let ticks = word.parse().ok().filter(|ticks| (1..=MAX_TICKS).contains(ticks));
        ticks.ok_or_else(|| format!("{word:?} is not a number of ticks from 1 to {MAX_TICKS}"))
    };
    let direction = |word: &&str| {
        let known =
            Steer::ALL.iter().find(|(_, name)| name == word).map(|&(direction, _)| direction);
        known.ok_or_else(|| {
            format!("{word:?} is not left, right, straight, north, east, south or west")
        })
    };
    match words[..] {
        ["survive", count] => ticks(count).map(Goal::Survive),
        ["eat", count] => ticks(count).map(Goal::Eat),
        ["go" | "turn", _, ..] => {
            words[1..].iter().map(direction).collect::<Result<_, _>>().map(Goal::Go)
        }
        _ => Err(format!("{text:?} is not a goal such as {GOALS}")),
    }
}
