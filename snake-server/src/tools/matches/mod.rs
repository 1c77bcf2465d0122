//! A match: the same bots play many headless games, and their results are compared.

mod coordinator;
mod output_files;
mod plan;
mod report;
mod results;
mod run;
mod schedule;

pub use self::{
    output_files::{drawings_path, replay_path},
    plan::{MatchPlan, default_jobs},
    report::MatchReport,
    run::play,
};
