//! The board with two cells to a character, one above the other.
//!
//! Half a character can hold no glyph. So a head's arrow and letter go in empty characters next to
//! it, and never hide a cell.

use std::collections::HashSet;

use ratatui::{
    buffer::Buffer,
    layout::Position,
    style::{Color, Style},
};
use snake_client::{Coordinate, Direction, Pit};

use super::{
    theme::{self, Skin, Theme, arrow, letter},
    viewport::Viewport,
};
use crate::scene::Scene;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Half {
    Floor,
    Wall,
    Apple,
    Remains,
    Head(usize),
    Body(usize),
}

pub fn draw(buffer: &mut Buffer, viewport: &Viewport, scene: &Scene, theme: Theme) {
    let (area, first) = (viewport.area, viewport.first);
    let remains: HashSet<_> = scene.remains().flatten().copied().collect();
    for position in area.positions() {
        let (x, y) = (i32::from(position.x - area.x), i32::from(position.y - area.y));
        let upper = Coordinate::new(first.x + x, first.y + 2 * y);
        let halves =
            [upper, upper.step(Direction::South)].map(|cell| half(&scene.pit, &remains, cell));
        let character = &mut buffer[position];
        match (theme, halves.map(|half| colour(half, scene.you))) {
            (Theme::Plain, _) => character.set_char(shape(halves, scene.you.or(scene.focus))),
            (_, [theme::FLOOR, theme::FLOOR]) => character.set_bg(theme::FLOOR),
            (_, [upper, lower]) => character.set_char('▀').set_fg(upper).set_bg(lower),
        };
    }
    let mut mark = |head, sides: &[Direction], symbol, colour| {
        let mut spots = sides.iter().filter_map(|&side| beside(viewport, head, side));
        if let Some(spot) = spots.find(|&spot| buffer[spot].symbol() == " ") {
            buffer[spot].set_char(symbol).set_style(theme.colour(Style::new().fg(colour)));
        }
    };
    let heads = || scene.pit.living().filter_map(|snake| Some((snake, snake.head()?)));
    for (snake, head) in heads() {
        let heading = scene.heading(snake);
        mark(head, &[heading], arrow(heading), Skin::of(snake.id(), scene.you).stripe);
    }
    for (snake, head) in heads() {
        mark(head, &Direction::ALL, letter(snake.id()), Skin::of(snake.id(), scene.you).body);
    }
    for body in scene.remains() {
        mark(body[0], &Direction::ALL, 'x', theme::WALL);
    }
}

/// The character next to the one that holds `cell`, if both are on the board.
fn beside(viewport: &Viewport, cell: Coordinate, side: Direction) -> Option<Position> {
    let place = viewport.place(cell)?;
    let next = Coordinate::new(place.x.into(), place.y.into()).step(side);
    Some(Position::new(next.x as u16, next.y as u16)).filter(|&next| viewport.area.contains(next))
}

fn half(pit: &Pit, remains: &HashSet<Coordinate>, cell: Coordinate) -> Half {
    match pit.snake_at(cell) {
        Some(id) if pit.snake(id).head() == Some(cell) => Half::Head(id),
        Some(id) => Half::Body(id),
        None if pit.has_apple(cell) => Half::Apple,
        None if !pit.contains(cell) => Half::Wall,
        None if remains.contains(&cell) => Half::Remains,
        None => Half::Floor,
    }
}

fn colour(half: Half, you: Option<usize>) -> Color {
    match half {
        Half::Floor => theme::FLOOR,
        Half::Wall => theme::WALL,
        Half::Apple => theme::APPLE,
        Half::Remains => theme::REMAINS,
        Half::Head(id) => Skin::of(id, you).head,
        Half::Body(id) => Skin::of(id, you).body,
    }
}

/// Without colour, your snake and the wall are solid, your rivals dotted, and apples round.
/// For a spectator who follows nobody, solid and dotted snakes alternate.
fn shape(halves: [Half; 2], you: Option<usize>) -> char {
    // Down: the upper half. Across: the lower. Each is empty, an apple, dotted or solid.
    const SHAPES: [[char; 4]; 4] = [
        [' ', 'o', '⣤', '▄'], //
        ['°', '8', '⣥', '▙'],
        ['⠛', '⡛', '⣿', '█'],
        ['▀', '▛', '█', '█'],
    ];
    let [upper, lower] = halves.map(|half| match half {
        Half::Floor | Half::Remains => 0,
        Half::Apple => 1,
        Half::Head(id) | Half::Body(id) if you.map_or(id % 2 == 0, |you| you != id) => 2,
        Half::Head(_) | Half::Body(_) | Half::Wall => 3,
    });
    SHAPES[upper][lower]
}
