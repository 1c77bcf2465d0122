//! The key hints on the bottom line.

use crate::keys::Arrows;

/// A key and what it does.
pub type Hint = (&'static str, &'static str);

pub const QUIT: Hint = ("Esc", "quit");

pub const FOLLOW: Hint = ("Tab", "follow a snake");

pub const PLAY_AGAIN: Hint = ("Enter", "play again");

pub fn steering_hints(arrows: Arrows) -> Vec<Hint> {
    match arrows {
        Arrows::Relative => vec![("←→", "turn left, right"), ("WASD", "steer by compass")],
        Arrows::Compass => vec![("←↑↓→ WASD", "steer by compass")],
    }
}
