//! What the terminal's key events mean.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use snake_client::{Direction, Turn};

/// How the arrow keys steer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrows {
    Relative,
    Compass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    Left,
    Right,
    Face(Direction),
}

/// The key that went down, in lower case, with Ctrl-C as Esc.
pub fn pressed(event: KeyEvent) -> Option<KeyCode> {
    // Windows reports releases too, which would double every turn.
    if event.kind == KeyEventKind::Release {
        return None;
    }
    // Windows reports AltGr, which types `[` on many keyboards, as Ctrl and Alt.
    let control = event.modifiers - KeyModifiers::SHIFT == KeyModifiers::CONTROL;
    match event.code {
        KeyCode::Char('c' | 'C') if control => Some(KeyCode::Esc),
        KeyCode::Char(_) if control => None,
        KeyCode::Char(letter) => Some(KeyCode::Char(letter.to_ascii_lowercase())),
        code => Some(code),
    }
}

impl Press {
    pub fn applied_to(self, heading: Direction) -> Direction {
        match self {
            Self::Left => heading.turned(Turn::Left),
            Self::Right => heading.turned(Turn::Right),
            Self::Face(direction) => direction,
        }
    }
}

impl Arrows {
    pub fn press(self, key: KeyCode) -> Option<Press> {
        Some(match (key, self) {
            (KeyCode::Left, Self::Relative) => Press::Left,
            (KeyCode::Right, Self::Relative) => Press::Right,
            (KeyCode::Char('w'), _) | (KeyCode::Up, Self::Compass) => Press::Face(Direction::North),
            (KeyCode::Char('a'), _) | (KeyCode::Left, _) => Press::Face(Direction::West),
            (KeyCode::Char('s'), _) | (KeyCode::Down, Self::Compass) => {
                Press::Face(Direction::South)
            }
            (KeyCode::Char('d'), _) | (KeyCode::Right, _) => Press::Face(Direction::East),
            _ => return None,
        })
    }
}
