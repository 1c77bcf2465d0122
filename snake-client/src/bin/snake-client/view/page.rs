//! What every screen shares: a header, a status line, the keys, and the room between them.

use ratatui::{
    Frame,
    buffer::Buffer,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::{Line, Span},
    widgets::{Paragraph, Widget, Wrap},
};
use unicode_width::UnicodeWidthStr;

use super::{Theme, board, scoreboard, viewport::Viewport};
use crate::scene::Scene;

const LEAST_WIDTH: u16 = 24;
const LEAST_HEIGHT: u16 = 8;
/// A board that scrolls anyway keeps this many columns before the scoreboard gets any.
const BOARD_FIRST: u16 = 42;
/// The height at which the default board fits with two lines of status.
const ROOMY: u16 = 21;
const LONG_WORD: usize = 6;
const GAP: u16 = 2;

/// A key and what it does.
pub type Hint = (&'static str, &'static str);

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
        if area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT {
            let advice = format!("Too small: needs {LEAST_WIDTH}×{LEAST_HEIGHT}. Esc quits.");
            frame.render_widget(Paragraph::new(advice).wrap(Wrap { trim: true }), area);
            return None;
        }
        // Words wrap early, so a line that is too long may take a row more than its length says.
        let rows = |line: &Line<'_>| match line.width().div_ceil(area.width.into()) {
            0 | 1 => 1,
            _ => line.width().div_ceil(usize::from(area.width) - LONG_WORD),
        };
        let needed = self.status.iter().map(rows).sum::<usize>() as u16;
        // Where there is room, the board does not move when a second line appears.
        let status_rows = needed.max(1 + u16::from(area.height >= ROOMY)).min(area.height / 3);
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

/// Draws the board as large as it fits, with the scoreboard beside it if there is room.
/// If there is not, the results take its place at the end.
pub fn stage(buffer: &mut Buffer, area: Rect, scene: &Scene, theme: Theme, count: Option<u128>) {
    let least_board = (scene.pit.size().x as u16 + 2).min(BOARD_FIRST);
    let beside = match scoreboard::LEAST_WIDTH + GAP {
        beside if area.width >= least_board + beside => beside,
        _ => 0,
    };
    if beside == 0 && scene.outcome.is_some() {
        let width = Constraint::Length(scoreboard::MOST_WIDTH);
        return scoreboard::draw(buffer, area.centered_horizontally(width), scene, theme);
    }
    let mut viewport = Viewport::fit(scene, area.width - beside, area.height);
    let size = viewport.frame();
    let beside = beside.min(1) * (area.width - size.width).min(scoreboard::MOST_WIDTH + GAP);
    let whole = area.centered_horizontally(Constraint::Length(size.width + beside));
    viewport.move_to(whole.x, area.y + (area.height - size.height) / 2);
    board::draw(buffer, &viewport, scene, theme);
    let frame = viewport.frame();
    if let Some(count) = count {
        let count = Line::from(format!("  {count}  ").reset().bold().reversed());
        let width = Constraint::Length(count.width() as u16);
        count.render(Rect { height: 1, ..frame }.centered_horizontally(width), buffer);
    }
    if beside > 0 {
        let height = scoreboard::height(scene).max(frame.height).min(area.height);
        let top = area.y + (area.height - height) / 2;
        let panel = Rect::new(frame.right() + GAP, top, beside - GAP, height);
        scoreboard::draw(buffer, panel, scene, theme);
    }
}

/// `text`, cut with an ellipsis if it is wider than `columns`.
pub fn fit(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.into();
    }
    let starts = text.char_indices().map(|(end, _)| &text[..end]);
    let longest = starts.take_while(|start| start.width() < columns).last();
    longest.map_or_else(String::new, |start| format!("{start}…"))
}
