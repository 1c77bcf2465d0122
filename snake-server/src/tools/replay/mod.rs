//! What `snake-server replay` can tell about a stored game.

mod ask;
mod escape;
mod last_chance;
mod scenario;
mod summary;
mod test_case;
mod why;

pub use self::{
    ask::{AnswerView, Question, check_has_move, position_at},
    last_chance::{Finding, last_chance, last_chances},
    scenario::MAX_TICKS_BACK,
    summary::{messages, summary},
    test_case::{TestCaseError, test_case},
    why::{ASSUMPTIONS, explain},
};
