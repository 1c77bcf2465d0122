//! Finds the message and the author's line in what a compiler or a crashing bot printed.

use serde::Serialize;

use super::EditorLanguage;

/// How much of the output's start, and of its end, is kept.
const OUTPUT_END_CHARS: usize = 8000;

/// Why a run failed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ErrorReport {
    pub message: String,
    /// In the author's file, from 1.
    pub line: Option<u32>,
    pub tick: Option<u32>,
    pub output: String,
}

impl ErrorReport {
    pub fn plain(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// `fallback` is the message if `output` has none.
    pub fn read(language: EditorLanguage, output: &str, fallback: String) -> Self {
        let lines: Vec<_> = output.lines().collect();
        let file = language.starter().path;
        let (message, line) = match language {
            EditorLanguage::Python => python(&lines, file),
            EditorLanguage::JavaScript => javascript(&lines, file),
            EditorLanguage::Java => java(&lines, file),
        };
        let mut message = message.map_or(fallback, String::from);
        // `javac` names the symbol a few lines later.
        if message == "cannot find symbol"
            && let Some(symbol) = lines.iter().find_map(|it| it.trim().strip_prefix("symbol:"))
        {
            message = format!("{message}: {}", symbol.trim());
        }
        Self { message, line, tick: None, output: shortened(output) }
    }
}

type Found<'a> = (Option<&'a str>, Option<u32>);

/// A traceback has the innermost call last, and then the message.
fn python<'a>(lines: &[&'a str], file: &str) -> Found<'a> {
    // The compiler has this other form for a wrong indentation.
    if let Some(message) = lines.first().and_then(|line| line.strip_prefix("Sorry: ")) {
        let place = format!(" ({file}, line ");
        return (message.split(&place).next(), number_after(message, &place));
    }
    let Some(last_frame) = lines.iter().rposition(|line| line.starts_with("  File \"")) else {
        return (None, None);
    };
    let message = lines[last_frame..].iter().find(|line| !line.starts_with(' '));
    let place = format!("{file}\", line ");
    let own = (0..=last_frame).rev().find_map(|at| Some((at, number_after(lines[at], &place)?)));
    // An error that the library raises between the author's calls is not that of the line `run(…)`.
    let is_start = |at: usize| lines.get(at + 1).is_some_and(|it| it.trim().starts_with("run("));
    let own = own.filter(|&(at, _)| at == last_frame || !is_start(at));
    (message.copied(), own.map(|(_, line)| line))
}

/// Node.js quotes the line that failed, and then gives the message and the calls, innermost first.
fn javascript<'a>(lines: &[&'a str], file: &str) -> Found<'a> {
    let is_message = |line: &&str| {
        let name = line.split([':', ' ']).next().unwrap_or_default();
        name.ends_with("Error") && name.chars().all(char::is_alphanumeric)
    };
    let place = format!("{file}:");
    (lines.iter().copied().rfind(is_message), lines.iter().find_map(|it| number_after(it, &place)))
}

/// `javac` gives the place and the message on one line. A stack trace has the innermost call first.
fn java<'a>(lines: &[&'a str], file: &str) -> Found<'a> {
    let place = format!("{file}:");
    for line in lines {
        if let Some((before, message)) = line.split_once(": error: ") {
            return (Some(message), number_after(before, &place));
        }
    }
    let first_frame = lines
        .windows(2)
        .find(|pair| pair[1].trim_start().starts_with("at ") && pair[1].ends_with(')'));
    let message = first_frame.map(|pair| {
        let in_thread =
            pair[0].strip_prefix("Exception in thread \"").and_then(|it| it.split_once("\" "));
        let thrown = in_thread.map_or(pair[0], |(_, thrown)| thrown);
        thrown.strip_prefix("java.lang.").unwrap_or(thrown)
    });
    (message, lines.iter().find_map(|line| number_after(line, &place)))
}

/// The number that follows `place`, which starts with the whole of a file's name.
fn number_after(line: &str, place: &str) -> Option<u32> {
    let (before, rest) = line.split_once(place)?;
    if place.starts_with(char::is_alphanumeric) && before.ends_with(char::is_alphanumeric) {
        return None;
    }
    rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}

fn shortened(output: &str) -> String {
    let head_end = output.char_indices().nth(OUTPUT_END_CHARS).map(|(at, _)| at);
    let tail_start = output.char_indices().nth_back(OUTPUT_END_CHARS).map(|(at, _)| at);
    match head_end.zip(tail_start).filter(|(head_end, tail_start)| head_end < tail_start) {
        Some((end, start)) => format!("{}\n[…]\n{}", &output[..end], &output[start..]),
        None => output.into(),
    }
}

#[cfg(test)]
mod tests;
