//! Which cells of the board are on the screen, and where.

use ratatui::layout::{Position, Rect};
use snake_client::Coordinate;

use crate::displayed_game::DisplayedGame;

/// The columns for each cell, largest first. A character is about twice as tall as it is wide, so a
/// square cell takes half as many rows. If none of these fits, a cell is half a character.
const ZOOMS: [u16; 3] = [6, 4, 2];

pub struct Viewport {
    /// Inside the walls.
    pub area: Rect,
    pub zoom: u16,
    /// The north-west cell on show.
    pub first: Coordinate,
    /// The cell past the south-east one.
    pub end: Coordinate,
}

impl Viewport {
    /// The largest whole board that fits with its walls, or else the part round the scene's centre.
    pub fn fit(game: &DisplayedGame, columns: u16, rows: u16) -> Self {
        let (columns, rows) = (columns.saturating_sub(2), rows.saturating_sub(2));
        let (width, height) = (game.pit.size().x as u16, game.pit.size().y as u16);
        let fits = |zoom: &u16| width * zoom <= columns && height * zoom / 2 <= rows;
        let zoom = ZOOMS.into_iter().find(fits).unwrap_or(1);
        let (across, down) = (width.min(columns), height.min(rows.saturating_mul(2)));
        let start = |centre: i32, shown: u16, all: u16| {
            (centre - i32::from(shown / 2)).clamp(0, (all - shown).into())
        };
        let centre = game.centre();
        let first = Coordinate::new(start(centre.x, across, width), start(centre.y, down, height));
        let end = Coordinate::new(first.x + i32::from(across), first.y + i32::from(down));
        Self { area: Rect::new(1, 1, across * zoom, (down * zoom).div_ceil(2)), zoom, first, end }
    }

    /// The area with its walls.
    pub fn frame(&self) -> Rect {
        let Rect { x, y, width, height } = self.area;
        Rect::new(x - 1, y - 1, width + 2, height + 2)
    }

    pub fn move_to(&mut self, x: u16, y: u16) {
        (self.area.x, self.area.y) = (x + 1, y + 1);
    }

    /// The characters that `cell` lies in, if it is on show.
    pub fn area_of(&self, cell: Coordinate) -> Option<Rect> {
        let shown = (self.first.x..self.end.x).contains(&cell.x)
            && (self.first.y..self.end.y).contains(&cell.y);
        let Position { x, y } = self.nearest(cell);
        shown.then(|| Rect::new(x, y, self.zoom, self.zoom.div_ceil(2)))
    }

    /// The first character of `cell`, or the place on the frame that is nearest to it.
    pub fn nearest(&self, cell: Coordinate) -> Position {
        let along = |half_steps: i32, start: u16, length: u16| {
            let offset = (half_steps * i32::from(self.zoom)).div_euclid(2);
            (i32::from(start) + offset.clamp(-1, length.into())) as u16
        };
        Position {
            x: along(2 * (cell.x - self.first.x), self.area.x, self.area.width),
            y: along(cell.y - self.first.y, self.area.y, self.area.height),
        }
    }
}
