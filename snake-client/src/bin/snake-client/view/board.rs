//! Draws the board's walls, and its cells when each takes one or more whole characters.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Style,
    symbols::border,
    widgets::{Block, Widget},
};
use snake_client::{Coordinate, Snake};

use super::{
    half_blocks,
    theme::{self, SnakeColours, Theme, arrow, letter},
    viewport::Viewport,
};
use crate::displayed_game::DisplayedGame;

/// A body shows its letter on every so many cells.
const LETTER_SPACING: usize = 4;

pub fn draw(buffer: &mut Buffer, viewport: &Viewport, game: &DisplayedGame, theme: Theme) {
    walls(buffer, viewport, game, theme);
    match viewport.zoom {
        1 => half_blocks::draw(buffer, viewport, game, theme),
        _ => cells(buffer, viewport, game, theme),
    }
    if game.pit.tick() == 0 {
        label_own_snake(buffer, viewport, game, theme);
    }
}

/// A side is dotted where the board goes on, and marked where an apple lies beyond it.
fn walls(buffer: &mut Buffer, viewport: &Viewport, game: &DisplayedGame, theme: Theme) {
    let mut sides = if theme == Theme::Colour { border::QUADRANT_INSIDE } else { border::PLAIN };
    let first = viewport.first;
    let end = viewport.end;
    let size = game.pit.size();
    for (open, side, dots) in [
        (first.y > 0, &mut sides.horizontal_top, "·"),
        (end.y < size.y, &mut sides.horizontal_bottom, "·"),
        (first.x > 0, &mut sides.vertical_left, ":"),
        (end.x < size.x, &mut sides.vertical_right, ":"),
    ] {
        if open {
            *side = dots;
        }
    }
    let style = theme.colour(Style::new().fg(theme::WALL));
    Block::bordered().border_set(sides).border_style(style).render(viewport.frame(), buffer);
    for &apple in game.pit.apples().iter().filter(|&&apple| viewport.area_of(apple).is_none()) {
        let style = theme.colour(Style::new().fg(theme::APPLE)).bold();
        buffer[viewport.nearest(apple)].set_char('o').set_style(style);
    }
}

fn cells(buffer: &mut Buffer, viewport: &Viewport, game: &DisplayedGame, theme: Theme) {
    let area_of = |cell| viewport.area_of(cell).unwrap_or_default();
    let on = |colour| theme.colour(Style::new().fg(theme::TEXT).bg(colour));
    for y in viewport.first.y..viewport.end.y {
        for x in viewport.first.x..viewport.end.x {
            let tile = if (x + y) % 2 == 0 { theme::FLOOR } else { theme::FLOOR_TILE };
            buffer.set_style(area_of(Coordinate::new(x, y)), on(tile));
        }
    }
    let vacant = |&(_, &cell): &(usize, &Coordinate)| game.pit.snake_at(cell).is_none();
    for (index, &cell) in game.dead_bodies().flat_map(|body| body.iter().enumerate()).filter(vacant)
    {
        let filler = if theme == Theme::Plain { '░' } else { ' ' };
        paint(
            buffer,
            area_of(cell),
            filler,
            if index == 0 { "xx" } else { "" },
            on(theme::DEAD_BODY),
        );
    }
    for &cell in game.pit.apples() {
        apple(buffer, area_of(cell), theme);
    }
    for snake in game.pit.living() {
        for (index, cell) in snake.body().enumerate() {
            segment(buffer, area_of(cell), snake, index, game, theme);
        }
    }
}

fn segment(
    buffer: &mut Buffer,
    area: Rect,
    snake: Snake<'_>,
    index: usize,
    game: &DisplayedGame,
    theme: Theme,
) {
    let colours = SnakeColours::of(snake.id(), game.you);
    let letter = letter(snake.id());
    let on = |colour| Style::new().fg(theme::TEXT).bg(colour);
    let arrows = String::from_iter([arrow(game.heading(snake)); 2]);
    match theme {
        Theme::Colour if index == 0 => paint(buffer, area, ' ', &arrows, on(colours.head)),
        Theme::Colour => {
            let mark = if index % LETTER_SPACING == 1 { letter.into() } else { String::new() };
            let shade = if index % 2 == 1 { colours.body } else { colours.stripe };
            paint(buffer, area, ' ', &mark, on(shade));
        }
        Theme::Plain if index == 0 => paint(buffer, area, ' ', &arrows, Style::new().reversed()),
        Theme::Plain if Some(snake.id()) == game.you => paint(buffer, area, '█', "", Style::new()),
        Theme::Plain => paint(buffer, area, letter, "", Style::new()),
    }
}

fn apple(buffer: &mut Buffer, area: Rect, theme: Theme) {
    let rows: &[&str] = match (area.height, theme) {
        (1, _) => &["()"],
        (2, Theme::Colour) => &["▄██▄", "▀██▀"],
        (2, Theme::Plain) => &["╭──╮", "╰──╯"],
        (_, Theme::Colour) => &[" ▄▄▄▄ ", "██████", " ▀▀▀▀ "],
        (_, Theme::Plain) => &["╭────╮", "│    │", "╰────╯"],
    };
    let style = match area.height {
        1 => Style::new().fg(theme::TEXT).bg(theme::APPLE),
        _ => Style::new().fg(theme::APPLE),
    };
    for (row, text) in area.rows().zip(rows) {
        buffer.set_string(row.x, row.y, text, theme.colour(style));
    }
}

/// Fills a cell, and writes `mark` in the middle of it.
fn paint(buffer: &mut Buffer, area: Rect, filler: char, mark: &str, style: Style) {
    for position in area.positions() {
        buffer[position].set_char(filler).set_style(style);
    }
    if !area.is_empty() {
        buffer.set_string(area.x + area.width / 2 - 1, area.y + (area.height - 1) / 2, mark, style);
    }
}

/// Puts a label beside your snake, on the side where it covers least.
fn label_own_snake(buffer: &mut Buffer, viewport: &Viewport, game: &DisplayedGame, theme: Theme) {
    const LABEL: &str = " YOU ";
    let Some(own) = game.own() else { return };
    let Some(head) = own.head().and_then(|head| viewport.area_of(head)) else { return };
    let width = LABEL.len() as u16;
    let centred = (head.x + head.width / 2).saturating_sub(width / 2);
    let spots = [
        (centred, head.y - 1),
        (centred, head.bottom()),
        (head.x.saturating_sub(width), head.y),
        (head.right(), head.y),
    ];
    let labels = spots.map(|(x, y)| Rect::new(x, y, width, 1).clamp(viewport.frame()));
    let covered = |label: &Rect| {
        let hides = |area: Rect| area.intersects(*label);
        let heads = game.pit.living().filter_map(Snake::head);
        let things = game.pit.apples().iter().copied().chain(heads);
        let marks = label.positions().filter(|&position| buffer[position].symbol() != " ").count();
        (hides(head), things.filter_map(|cell| viewport.area_of(cell)).any(hides), marks)
    };
    let Some(label) = labels.into_iter().min_by_key(covered) else { return };
    let style = theme.badge(own.id(), game.you).style.bold();
    buffer.set_stringn(label.x, label.y, LABEL, label.width.into(), style);
}
