//! Hand-ins: entrants send source, which is stored, built, tested and then played for them.

mod course;
mod drop_folder;
mod intake;
mod judge;
mod records;
mod service;

pub use course::{AcceptedBots, Course};
pub use intake::SubmitError;
pub use records::{Records, Status, Submission, SubmissionView, Verdict};
pub use service::Submissions;
