//! The board with its walls, and its cells where each has whole characters to itself.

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
    theme::{self, Skin, Theme, arrow, letter},
    viewport::Viewport,
};
use crate::scene::Scene;

/// A body shows its letter on every so many cells.
const LETTER_SPACING: usize = 4;

pub fn draw(buffer: &mut Buffer, viewport: &Viewport, scene: &Scene, theme: Theme) {
    walls(buffer, viewport, scene, theme);
    match viewport.zoom {
        1 => half_blocks::draw(buffer, viewport, scene, theme),
        _ => cells(buffer, viewport, scene, theme),
    }
    if scene.pit.tick() == 0 {
        point_out(buffer, viewport, scene, theme);
    }
}

/// A side is dotted where the board goes on, and marked where an apple lies beyond it.
fn walls(buffer: &mut Buffer, viewport: &Viewport, scene: &Scene, theme: Theme) {
    let mut sides = if theme == Theme::Colour { border::QUADRANT_INSIDE } else { border::PLAIN };
    let (first, end, size) = (viewport.first, viewport.end, scene.pit.size());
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
    for &apple in scene.pit.apples().iter().filter(|&&apple| viewport.place(apple).is_none()) {
        let style = theme.colour(Style::new().fg(theme::APPLE)).bold();
        buffer[viewport.nearest(apple)].set_char('o').set_style(style);
    }
}

fn cells(buffer: &mut Buffer, viewport: &Viewport, scene: &Scene, theme: Theme) {
    let place = |cell| viewport.place(cell).unwrap_or_default();
    let on = |colour| theme.colour(Style::new().fg(theme::INK).bg(colour));
    for y in viewport.first.y..viewport.end.y {
        for x in viewport.first.x..viewport.end.x {
            let tile = if (x + y) % 2 == 0 { theme::FLOOR } else { theme::FLOOR_TILE };
            buffer.set_style(place(Coordinate::new(x, y)), on(tile));
        }
    }
    let vacant = |&(_, &cell): &(usize, &Coordinate)| scene.pit.snake_at(cell).is_none();
    for (index, &cell) in scene.remains().flat_map(|body| body.iter().enumerate()).filter(vacant) {
        let filler = if theme == Theme::Plain { '░' } else { ' ' };
        paint(buffer, place(cell), filler, if index == 0 { "xx" } else { "" }, on(theme::REMAINS));
    }
    for &cell in scene.pit.apples() {
        apple(buffer, place(cell), theme);
    }
    for snake in scene.pit.living() {
        for (index, cell) in snake.body().enumerate() {
            segment(buffer, place(cell), snake, index, scene, theme);
        }
    }
}

fn segment(
    buffer: &mut Buffer,
    area: Rect,
    snake: Snake<'_>,
    index: usize,
    scene: &Scene,
    theme: Theme,
) {
    let (skin, letter) = (Skin::of(snake.id(), scene.you), letter(snake.id()));
    let on = |colour| Style::new().fg(theme::INK).bg(colour);
    let arrows = String::from_iter([arrow(scene.heading(snake)); 2]);
    match theme {
        Theme::Colour if index == 0 => paint(buffer, area, ' ', &arrows, on(skin.head)),
        Theme::Colour => {
            let mark = if index % LETTER_SPACING == 1 { letter.into() } else { String::new() };
            let shade = if index % 2 == 1 { skin.body } else { skin.stripe };
            paint(buffer, area, ' ', &mark, on(shade));
        }
        Theme::Plain if index == 0 => paint(buffer, area, ' ', &arrows, Style::new().reversed()),
        Theme::Plain if Some(snake.id()) == scene.you => paint(buffer, area, '█', "", Style::new()),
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
        1 => Style::new().fg(theme::INK).bg(theme::APPLE),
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
fn point_out(buffer: &mut Buffer, viewport: &Viewport, scene: &Scene, theme: Theme) {
    const LABEL: &str = " YOU ";
    let Some(own) = scene.own() else { return };
    let Some(head) = own.head().and_then(|head| viewport.place(head)) else { return };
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
        let hides = |place: Rect| place.intersects(*label);
        let heads = scene.pit.living().filter_map(Snake::head);
        let things = scene.pit.apples().iter().copied().chain(heads);
        let marks = label.positions().filter(|&position| buffer[position].symbol() != " ").count();
        (hides(head), things.filter_map(|cell| viewport.place(cell)).any(hides), marks)
    };
    let Some(label) = labels.into_iter().min_by_key(covered) else { return };
    let style = theme.badge(own.id(), scene.you).style.bold();
    buffer.set_stringn(label.x, label.y, LABEL, label.width.into(), style);
}
