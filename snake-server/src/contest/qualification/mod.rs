//! The entry test for a contest: can this bot follow the protocol, keep time and steer?

mod checker;
mod game_ids;
mod keep_alive;
mod position;
mod position_file;
mod suite;
#[cfg(test)]
mod tests;
mod verdict;

pub use self::{
    position::{describe_route, safe_move},
    position_file::RULES_FROM_THE_BOARD,
    suite::CheckSuite,
    verdict::{CaseResult, Qualification, Verdict},
};
