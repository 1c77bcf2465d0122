//! Describes a position of a played game as a search would meet it, a few ticks ahead.
//!
//! A search's view differs from the game's: no apples have fallen since its root, and distant rivals
//! are only forecast. A net that learned from the game's view would misjudge the search's.

use snake_client::{Direction, Pit};

use crate::champion::{
    bitboard::Packed, crowd_features, features, nets::NetKind, search_stack::SearchStack,
};

/// A net's inputs for snake `id`, after each tick's `moves` from `root`. `None` if it is dead by then.
pub fn features_after<'a>(
    kind: NetKind,
    root: &Pit,
    id: usize,
    moves: impl Iterator<Item = &'a [Direction]>,
) -> Option<Box<[f32]>> {
    let mut stack = SearchStack::<Packed>::new();
    stack.start(root, root.snake(id))?;
    for directions in moves {
        stack.step_as_played(directions);
        stack.snake(0).head()?;
    }
    Some(match kind {
        NetKind::Duel => features::features(&stack).into(),
        NetKind::Crowd => crowd_features::features(&stack).into(),
    })
}
