//! Describes the positions of a played game as a search would meet them, a few ticks ahead.
//!
//! A search's view differs from the game's: no apples have fallen since its root, and distant rivals
//! are only forecast. A net that learned from the game's view would misjudge the search's.

use super::self_play::Step;
use crate::champion::{bitboard::Bitboard, search_stack::SearchStack};

/// Calls `visit` with snake `id`'s view after each of `steps`, from a root at the first, until it dies.
pub fn follow<B: Bitboard>(
    stack: &mut SearchStack<B>,
    steps: &[Step],
    id: usize,
    mut visit: impl FnMut(&SearchStack<B>),
) -> Option<()> {
    let root = &steps.first()?.pit;
    stack.start(root, root.snake(id))?;
    for step in steps {
        stack.step_as_played(&step.directions);
        stack.snake(0).head()?;
        visit(stack);
    }
    Some(())
}
