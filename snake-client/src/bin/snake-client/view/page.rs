//! What every screen shares: a header, a status line, the keys, and the room between them.

use ratatui::{
    Frame,
    layout::{Layout, Rect},
    style::Stylize,
    text::{Line, Span},
    widgets::{Paragraph, Wrap},
};
use unicode_width::UnicodeWidthStr;

use super::{hints::Hint, text::fit};

const MIN_WIDTH: u16 = 24;
const MIN_HEIGHT: u16 = 8;
/// The height at which the default board fits with two lines of status.
const TWO_LINE_STATUS_HEIGHT: u16 = 21;
const LONG_WORD: usize = 6;

pub struct Page<'a> {
    pub title: String,
    pub clock: String,
    /// One line or two.
    pub status: Vec<Line<'a>>,
    /// The last is always shown. Those before it are dropped from the end until the line fits.
    pub hints: Vec<Hint>,
}

impl Page<'_> {
    /// Returns the room that is left, or `None` if the terminal is too small to play in.
    pub fn draw(mut self, frame: &mut Frame<'_>) -> Option<Rect> {
        let area = frame.area();
        if area.width < MIN_WIDTH || area.height < MIN_HEIGHT {
            let advice = format!("Too small: needs {MIN_WIDTH}×{MIN_HEIGHT}. Esc quits.");
            frame.render_widget(Paragraph::new(advice).wrap(Wrap { trim: true }), area);
            return None;
        }
        // Lines wrap between words, so a long line may take one row more than its length suggests.
        let rows = |line: &Line<'_>| match line.width().div_ceil(area.width.into()) {
            0 | 1 => 1,
            _ => line.width().div_ceil(usize::from(area.width) - LONG_WORD),
        };
        let needed = self.status.iter().map(rows).sum::<usize>() as u16;
        // Where there is room, the board does not move when a second line appears.
        let status_rows =
            needed.max(1 + u16::from(area.height >= TWO_LINE_STATUS_HEIGHT)).min(area.height / 3);
        let rows = [1, area.height - 2 - status_rows, status_rows, 1];
        let [header, body, status, footer] = Layout::vertical(rows).areas(area);

        let room = usize::from(area.width).saturating_sub(self.clock.width() + 3);
        let title = fit(&format!("Snake Fest · {}", self.title), room);
        frame.render_widget(format!(" {title}").bold(), header);
        frame.render_widget(Line::from(self.clock + " ").right_aligned(), header);
        let wrapped = Paragraph::new(self.status).centered().wrap(Wrap { trim: false });
        frame.render_widget(wrapped, status);
        while self.hints.len() > 1 && hint_line(&self.hints).width() > area.width.into() {
            self.hints.remove(self.hints.len() - 2);
        }
        frame.render_widget(hint_line(&self.hints).centered(), footer);
        Some(body)
    }
}

fn hint_line(hints: &[Hint]) -> Line<'static> {
    let spans = |&(key, action): &Hint| [Span::from(key).bold(), format!(" {action}  ").dim()];
    hints.iter().flat_map(spans).collect()
}
