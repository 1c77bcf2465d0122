//! The client's output: the server's text made safe, with pegs in colour.

use std::io::{self, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, AnsiColor, Color, Style};

use crate::hit_and_blow::pegs::COLOURS;

/// In the order of `COLOURS`. The sixteen basic colours have no pink.
const PEG_COLOURS: [Color; COLOURS.len()] = [
    Color::Ansi(AnsiColor::Red),
    Color::Ansi(AnsiColor::BrightYellow),
    Color::Ansi(AnsiColor::BrightBlue),
    Color::Ansi(AnsiColor::Green),
    Color::Ansi256(Ansi256Color(213)),
    Color::Ansi(AnsiColor::BrightWhite),
];

pub struct Screen {
    out: AutoStream<Stdout>,
    prompts: bool,
    at_prompt: bool,
}

impl Screen {
    pub fn new(typing: bool) -> Self {
        Self {
            out: AutoStream::auto(io::stdout()),
            prompts: typing && io::stdout().is_terminal(),
            at_prompt: false,
        }
    }

    pub fn show(&mut self, line: &str) -> io::Result<()> {
        self.leave_prompt()?;
        let line = sanitize(line);
        match self.out.current_choice() {
            ColorChoice::Never => writeln!(self.out, "{line}"),
            _ => writeln!(self.out, "{}", paint(&line)),
        }
    }

    pub fn prompt(&mut self) -> io::Result<()> {
        if self.prompts {
            self.at_prompt = true;
            write!(self.out, "> ")?;
        }
        self.out.flush()
    }

    /// The player's Enter has moved the cursor off the prompt.
    pub fn entered(&mut self) {
        self.at_prompt = false;
    }

    pub fn leave_prompt(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.at_prompt) {
            writeln!(self.out)?;
        }
        Ok(())
    }
}

/// Replaces whatever could control a terminal or reorder its text.
fn sanitize(line: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    line.replace(|c: char| (c.is_control() && c != '\t') || reorders(c), "\u{fffd}")
}

/// Puts a peg before each colour's name. The name stays plain, to be legible on any background.
fn paint(line: &str) -> String {
    let mut painted = String::new();
    for piece in line.split_inclusive(|c: char| !c.is_alphabetic()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
        if let Some(index) = COLOURS.iter().position(|&name| name == word) {
            let style = Style::new().fg_color(Some(PEG_COLOURS[index]));
            painted += &format!("{style}●{style:#} ");
        }
        painted += piece;
    }
    painted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_colour_names_get_a_peg() {
        assert_eq!(
            paint("(red scored green)"),
            "(\x1b[31m●\x1b[0m red scored \x1b[32m●\x1b[0m green)"
        );
    }

    #[test]
    fn controls_are_replaced_and_other_text_is_kept() {
        assert_eq!(sanitize("a\x1b[2J\r\x07\u{9b}\u{202e}\té"), "a�[2J����\té");
    }
}
