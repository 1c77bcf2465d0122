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
    theme::{self, SnakeColours, Theme, arrow, letter},
    viewport::Viewport,
};
use crate::displayed_game::DisplayedGame;

#[derive(Clone, Copy, PartialEq, Eq)]
enum HalfBlock {
    Floor,
    Wall,
    Apple,
    DeadBody,
    Head(usize),
    Body(usize),
}

pub fn draw(buffer: &mut Buffer, viewport: &Viewport, game: &DisplayedGame, theme: Theme) {
    let area = viewport.area;
    let first = viewport.first;
    let dead_bodies: HashSet<_> = game.dead_bodies().flatten().copied().collect();
    for position in area.positions() {
        let (x, y) = (i32::from(position.x - area.x), i32::from(position.y - area.y));
        let upper = Coordinate::new(first.x + x, first.y + 2 * y);
        let halves =
            [upper, upper.step(Direction::South)].map(|cell| half(&game.pit, &dead_bodies, cell));
        let character = &mut buffer[position];
        match (theme, halves.map(|half| colour(half, game.you))) {
            (Theme::Plain, _) => character.set_char(shape(halves, game.you.or(game.focus))),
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
    let heads = || game.pit.living().filter_map(|snake| Some((snake, snake.head()?)));
    for (snake, head) in heads() {
        let heading = game.heading(snake);
        mark(head, &[heading], arrow(heading), SnakeColours::of(snake.id(), game.you).stripe);
    }
    for (snake, head) in heads() {
        mark(
            head,
            &Direction::ALL,
            letter(snake.id()),
            SnakeColours::of(snake.id(), game.you).body,
        );
    }
    for body in game.dead_bodies() {
        mark(body[0], &Direction::ALL, 'x', theme::WALL);
    }
}

/// The character next to the one that holds `cell`, if both are on the board.
fn beside(viewport: &Viewport, cell: Coordinate, side: Direction) -> Option<Position> {
    let area = viewport.area_of(cell)?;
    let next = Coordinate::new(area.x.into(), area.y.into()).step(side);
    Some(Position::new(next.x as u16, next.y as u16)).filter(|&next| viewport.area.contains(next))
}

fn half(pit: &Pit, dead_bodies: &HashSet<Coordinate>, cell: Coordinate) -> HalfBlock {
    match pit.snake_at(cell) {
        Some(id) if pit.snake(id).head() == Some(cell) => HalfBlock::Head(id),
        Some(id) => HalfBlock::Body(id),
        None if pit.has_apple(cell) => HalfBlock::Apple,
        None if !pit.contains(cell) => HalfBlock::Wall,
        None if dead_bodies.contains(&cell) => HalfBlock::DeadBody,
        None => HalfBlock::Floor,
    }
}

fn colour(half: HalfBlock, you: Option<usize>) -> Color {
    match half {
        HalfBlock::Floor => theme::FLOOR,
        HalfBlock::Wall => theme::WALL,
        HalfBlock::Apple => theme::APPLE,
        HalfBlock::DeadBody => theme::DEAD_BODY,
        HalfBlock::Head(id) => SnakeColours::of(id, you).head,
        HalfBlock::Body(id) => SnakeColours::of(id, you).body,
    }
}

/// Without colour, your snake and the wall are solid, your rivals dotted, and apples round.
/// For a spectator who follows nobody, solid and dotted snakes alternate.
fn shape(halves: [HalfBlock; 2], you: Option<usize>) -> char {
    // Indexed by the upper half, then the lower. Each is empty, an apple, dotted or solid.
    const SHAPES: [[char; 4]; 4] = [
        [' ', 'o', '⣤', '▄'], //
        ['°', '8', '⣥', '▙'],
        ['⠛', '⡛', '⣿', '█'],
        ['▀', '▛', '█', '█'],
    ];
    let [upper, lower] = halves.map(|half| match half {
        HalfBlock::Floor | HalfBlock::DeadBody => 0,
        HalfBlock::Apple => 1,
        HalfBlock::Head(id) | HalfBlock::Body(id) if you.map_or(id % 2 == 0, |you| you != id) => 2,
        HalfBlock::Head(_) | HalfBlock::Body(_) | HalfBlock::Wall => 3,
    });
    SHAPES[upper][lower]
}
