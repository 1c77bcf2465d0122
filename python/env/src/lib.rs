//! What the Python package's training environments are made of. Nothing here touches Python, and
//! nothing is promised to Rust programs.

mod batch;
mod episode;
mod history;
mod observation;
mod occupied;
mod outputs;
mod planes;
mod prefetch;
mod settings;
mod window;

pub use self::{
    batch::Batch,
    episode::Episode,
    history::History,
    observation::{Observation, safe_turns},
    outputs::Outputs,
    planes::PLANES,
    settings::{Rewards, Settings},
    window::WINDOW_CELLS,
};
