//! Colours, and the marks that tell snakes apart without them.

use std::env;

use ratatui::{
    style::{Color, Style},
    text::Span,
};
use snake_client::{Direction, MAX_SNAKES};

// All from the 256-colour cube, which every current terminal has and no theme redefines.
pub const FLOOR: Color = Color::Indexed(233);
pub const FLOOR_TILE: Color = Color::Indexed(234);
pub const WALL: Color = Color::Indexed(243);
pub const APPLE: Color = Color::Indexed(196);
pub const DEAD_BODY: Color = Color::Indexed(239);
pub const TEXT: Color = Color::Indexed(16);

const YOURS: SnakeColours = SnakeColours::new(46, 40, 231);
/// Neither red, like the apples, nor green, like yours.
const RIVALS: [SnakeColours; 7] = [
    SnakeColours::new(208, 172, 223),
    SnakeColours::new(33, 32, 153),
    SnakeColours::new(207, 170, 225),
    SnakeColours::new(220, 178, 230),
    SnakeColours::new(44, 37, 195),
    SnakeColours::new(141, 104, 189),
    SnakeColours::new(138, 137, 224),
];
/// Without `o` and `v`, which look like an apple and an arrow, and `x`, which marks a death.
const LETTERS: &[u8; MAX_SNAKES] =
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZ123456789abcdefghijklmnpqrstuwyz#$%&?@";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Colour,
    Plain,
}

#[derive(Clone, Copy)]
pub struct SnakeColours {
    pub body: Color,
    pub stripe: Color,
    pub head: Color,
}

impl SnakeColours {
    const fn new(body: u8, stripe: u8, head: u8) -> Self {
        use Color::Indexed;
        Self { body: Indexed(body), stripe: Indexed(stripe), head: Indexed(head) }
    }

    /// Your snake has the same colours in every game, whatever its seat.
    pub fn of(id: usize, you: Option<usize>) -> Self {
        if Some(id) == you { YOURS } else { RIVALS[(id - 1) % RIVALS.len()] }
    }
}

impl Theme {
    pub fn from_environment() -> Self {
        match env::var_os("NO_COLOR") {
            Some(value) if !value.is_empty() => Self::Plain,
            _ => Self::Colour,
        }
    }

    /// `style` in colour, and nothing without.
    pub fn colour(self, style: Style) -> Style {
        if self == Self::Colour { style } else { Style::new() }
    }

    /// A snake's letter on its colour.
    pub fn badge(self, id: usize, you: Option<usize>) -> Span<'static> {
        let style = match self {
            Self::Colour => Style::new().fg(TEXT).bg(SnakeColours::of(id, you).body),
            Self::Plain => Style::new().reversed(),
        };
        Span::styled(format!(" {} ", letter(id)), style)
    }
}

/// The colour of a bot's mark or path. `None` for one that this version does not know.
pub fn drawn(colour: snake_client::Color) -> Option<Color> {
    use snake_client::Color::{Blue, Green, Orange, Purple, Red, White, Yellow};
    Some(Color::Indexed(match colour {
        Red => 203,
        Orange => 214,
        Yellow => 226,
        Green => 83,
        Blue => 75,
        Purple => 135,
        White => 231,
        _ => return None,
    }))
}

pub fn letter(id: usize) -> char {
    LETTERS[id - 1].into()
}

/// Not ▶ and ◀, which some terminals draw as wide emoji.
pub fn arrow(heading: Direction) -> char {
    ['▲', '►', '▼', '◄'][heading as usize]
}
