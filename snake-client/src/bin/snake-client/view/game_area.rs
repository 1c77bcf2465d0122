//! Lays out the board and the scoreboard side by side.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Rect},
    style::Stylize,
    text::Line,
    widgets::Widget,
};
use snake_client::shared::draw::SnakeDrawings;

use super::{Theme, board, drawings, scoreboard, viewport::Viewport};
use crate::displayed_game::DisplayedGame;

/// A board that scrolls anyway keeps this many columns before the scoreboard gets any.
const MIN_SCROLLING_BOARD_WIDTH: u16 = 42;

const GAP: u16 = 2;

/// The rows for a bot's notes under the scoreboard: the fewest worth having, and the most.
const MIN_NOTE_ROWS: u16 = 5;
const MAX_NOTE_ROWS: u16 = 16;
/// The rows for them under the board, if there is no room beside it.
const NOTE_ROWS_BELOW: u16 = 3;

/// Draws the board as large as it fits, with the scoreboard beside it if there is room.
/// If there is not, the results take its place at the end.
pub fn draw(
    buffer: &mut Buffer,
    mut area: Rect,
    game: &DisplayedGame,
    theme: Theme,
    count: Option<u128>,
    drawn: Option<&SnakeDrawings>,
) {
    let min_board_width = (game.pit.size().x as u16 + 2).min(MIN_SCROLLING_BOARD_WIDTH);
    let beside = match scoreboard::MIN_WIDTH + GAP {
        beside if area.width >= min_board_width + beside => beside,
        _ => 0,
    };
    if beside == 0 && game.outcome.is_some() {
        let width = Constraint::Length(scoreboard::MAX_WIDTH);
        return scoreboard::draw(buffer, area.centered_horizontally(width), game, theme);
    }
    let notes_beside =
        drawn.filter(|_| beside > 0 && area.height >= scoreboard::height(game) + MIN_NOTE_ROWS);
    if let Some(drawn) = drawn.filter(|_| notes_beside.is_none()) {
        let height = NOTE_ROWS_BELOW.min(area.height / 2);
        area.height -= height;
        drawings::text(buffer, Rect { y: area.bottom(), height, ..area }, game, drawn, theme);
    }
    let mut viewport = Viewport::fit(game, area.width - beside, area.height);
    let size = viewport.frame();
    let beside = beside.min(1) * (area.width - size.width).min(scoreboard::MAX_WIDTH + GAP);
    let whole = area.centered_horizontally(Constraint::Length(size.width + beside));
    viewport.move_to(whole.x, area.y + (area.height - size.height) / 2);
    board::draw(buffer, &viewport, game, theme);
    if let Some(drawn) = drawn {
        drawings::on_board(buffer, &viewport, game, drawn, theme);
    }
    let frame = viewport.frame();
    if let Some(count) = count {
        let count = Line::from(format!("  {count}  ").reset().bold().reversed());
        let width = Constraint::Length(count.width() as u16);
        count.render(Rect { height: 1, ..frame }.centered_horizontally(width), buffer);
    }
    if beside > 0 {
        let note_rows = notes_beside.map_or(0, |_| MAX_NOTE_ROWS);
        let height = (scoreboard::height(game) + note_rows).max(frame.height).min(area.height);
        let top = area.y + (area.height - height) / 2;
        let panel = Rect::new(frame.right() + GAP, top, beside - GAP, height);
        scoreboard::draw(buffer, panel, game, theme);
        if let Some(drawn) = notes_beside {
            let above = scoreboard::height(game) + 1;
            let notes = Rect { y: panel.y + above, height: panel.height - above, ..panel };
            drawings::text(buffer, notes, game, drawn, theme);
        }
    }
}
