//! Lays out the board and the scoreboard side by side.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Rect},
    style::Stylize,
    text::Line,
    widgets::Widget,
};

use super::{Theme, board, scoreboard, viewport::Viewport};
use crate::displayed_game::DisplayedGame;

/// A board that scrolls anyway keeps this many columns before the scoreboard gets any.
const MIN_SCROLLING_BOARD_WIDTH: u16 = 42;

const GAP: u16 = 2;

/// Draws the board as large as it fits, with the scoreboard beside it if there is room.
/// If there is not, the results take its place at the end.
pub fn draw(
    buffer: &mut Buffer,
    area: Rect,
    game: &DisplayedGame,
    theme: Theme,
    count: Option<u128>,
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
    let mut viewport = Viewport::fit(game, area.width - beside, area.height);
    let size = viewport.frame();
    let beside = beside.min(1) * (area.width - size.width).min(scoreboard::MAX_WIDTH + GAP);
    let whole = area.centered_horizontally(Constraint::Length(size.width + beside));
    viewport.move_to(whole.x, area.y + (area.height - size.height) / 2);
    board::draw(buffer, &viewport, game, theme);
    let frame = viewport.frame();
    if let Some(count) = count {
        let count = Line::from(format!("  {count}  ").reset().bold().reversed());
        let width = Constraint::Length(count.width() as u16);
        count.render(Rect { height: 1, ..frame }.centered_horizontally(width), buffer);
    }
    if beside > 0 {
        let height = scoreboard::height(game).max(frame.height).min(area.height);
        let top = area.y + (area.height - height) / 2;
        let panel = Rect::new(frame.right() + GAP, top, beside - GAP, height);
        scoreboard::draw(buffer, panel, game, theme);
    }
}
