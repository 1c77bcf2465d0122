//! The server's side of the browser editor: it builds and plays visitors' code in the sandbox.

mod code;
mod error_report;
mod fair_queue;
mod job;
mod run;
mod service;
mod temporary_replays;

pub use self::{
    code::{Code, EditorLanguage, MAX_CODE_BYTES},
    fair_queue::{FairQueue, Place, QueueFull, Visitor},
    job::{MAX_PLAY_ON_SNAKES, Position, SERIES_GAMES, Task, WINS_TO_BEAT},
    run::RunView,
    service::{Editor, EditorSettings},
    temporary_replays::{RandomKey, TemporaryReplay},
};
