//! Shows one snake's marks and paths on the board, and its notes and printed lines beside it.

use std::collections::HashMap;

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
    style::{Color, Style, Stylize},
    text::Line,
    widgets::{Paragraph, Widget, Wrap},
};
use snake_client::{Coordinate, Drawing, Shape, shared::draw::SnakeDrawings};

use super::{
    text::fit,
    theme::{self, SnakeColours, Theme},
    viewport::Viewport,
};
use crate::displayed_game::DisplayedGame;

/// For a character that holds two cells: the upper one, the lower one, and both.
const HALF_MARKS: [char; 3] = ['▘', '▖', '▌'];
const HALF_PATHS: [char; 3] = ['\'', '.', ':'];

/// A path covers only empty cells. A mark is drawn over it, as brackets where there is room.
pub fn on_board(
    buffer: &mut Buffer,
    viewport: &Viewport,
    game: &DisplayedGame,
    snake: &SnakeDrawings,
    theme: Theme,
) {
    let Some(Drawing { marks, paths, .. }) = snake.at(game.pit.tick()).map(|it| &it.drawing) else {
        return;
    };
    let own_colour = SnakeColours::of(snake.id, game.you).body;
    let on_show = |shapes: &[Shape]| -> Vec<(Coordinate, Rect, Color)> {
        let cells = shapes.iter().flat_map(|shape| {
            let colour = shape.color.and_then(theme::drawn).unwrap_or(own_colour);
            shape.cells.iter().map(move |&cell| (cell, colour))
        });
        // A cell far off the board would overflow the viewport's arithmetic.
        let cells = cells.filter(|&(cell, _)| game.pit.contains(cell));
        cells.filter_map(|(cell, colour)| Some((cell, viewport.area_of(cell)?, colour))).collect()
    };
    let mut overlay = Overlay { buffer, viewport, theme, halves: HashMap::new() };
    let is_empty = |cell| game.pit.snake_at(cell).is_none() && !game.pit.has_apple(cell);
    for (cell, area, colour) in on_show(paths).into_iter().filter(|&(cell, ..)| is_empty(cell)) {
        if viewport.zoom == 1 {
            overlay.put_half(cell, area.as_position(), HALF_PATHS, colour);
        } else {
            let (x, y) = (area.x + area.width / 2, area.y + (area.height - 1) / 2);
            overlay.put(Position::new(x - 1, y), '·', colour);
            overlay.put(Position::new(x, y), '·', colour);
        }
    }
    for (cell, area, colour) in on_show(marks) {
        if viewport.zoom > 1 {
            for row in area.rows() {
                overlay.put(row.as_position(), '[', colour);
                overlay.put(Position::new(row.right() - 1, row.y), ']', colour);
            }
        } else if !overlay.put_half(cell, area.as_position(), HALF_MARKS, colour) {
            // The character shows a snake or an apple, so the brackets go on each side of it.
            for (x, bracket) in [(area.x - 1, '['), (area.x + 1, ']')] {
                let position = Position::new(x, area.y);
                if overlay.is_free(position) {
                    overlay.put(position, bracket, colour);
                }
            }
        }
    }
}

struct Overlay<'a> {
    buffer: &'a mut Buffer,
    viewport: &'a Viewport,
    theme: Theme,
    /// The characters that `put_half` has written, with their glyphs and a bit for each half.
    halves: HashMap<Position, ([char; 3], usize)>,
}

impl Overlay<'_> {
    fn put(&mut self, position: Position, glyph: char, colour: Color) {
        let character = &mut self.buffer[position];
        let is_on_floor = [theme::FLOOR, theme::FLOOR_TILE].contains(&character.bg);
        // On a snake or an apple, any colour but black may be too near its own to be seen.
        let style = Style::new().fg(if is_on_floor { colour } else { theme::TEXT });
        character.set_char(glyph).set_style(self.theme.colour(style).bold());
    }

    /// Whether the character shows nothing of the game.
    fn is_free(&self, position: Position) -> bool {
        self.viewport.area.contains(position)
            && (self.buffer[position].symbol() == " " || self.halves.contains_key(&position))
    }

    /// Returns false if the character is not free.
    fn put_half(
        &mut self,
        cell: Coordinate,
        at: Position,
        glyphs: [char; 3],
        colour: Color,
    ) -> bool {
        if !self.is_free(at) {
            return false;
        }
        let earlier = self.halves.get(&at).filter(|it| it.0 == glyphs).map_or(0, |it| it.1);
        let halves = earlier | 1 << ((cell.y - self.viewport.first.y) % 2);
        self.halves.insert(at, (glyphs, halves));
        self.put(at, glyphs[halves - 1], colour);
        true
    }
}

/// Writes as much as fits: whose drawings these are, this tick's notes, and then its printed lines.
pub fn text(
    buffer: &mut Buffer,
    area: Rect,
    game: &DisplayedGame,
    snake: &SnakeDrawings,
    theme: Theme,
) {
    let tick = game.pit.tick();
    let name = fit(game.name(snake.id), usize::from(area.width).saturating_sub(13));
    let title = vec![theme.badge(snake.id, game.you), format!(" Drawn by {name}").bold()];
    let mut lines = vec![Line::from(title)];
    // Text is cut before it is wrapped, since a note may be far longer than the screen.
    let cut = |text: &String| text.chars().take(area.area() as usize).collect::<String>();
    let rows = usize::from(area.height);
    match (snake.at(tick), snake.dropped_before) {
        (Some(drawn), _) => {
            lines.extend(drawn.drawing.notes.iter().take(rows).map(|note| cut(note).into()));
            let printed = drawn.printed.iter().take(rows);
            lines.extend(printed.map(|line| format!("> {}", cut(line)).dim().into()));
        }
        (None, Some(first)) if tick < first => {
            lines.push(format!("Nothing was kept before tick {first}.").dim().into());
        }
        (None, _) => {}
    }
    Paragraph::new(lines).wrap(Wrap { trim: false }).render(area, buffer);
}
