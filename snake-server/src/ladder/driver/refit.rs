//! Runs a slow refit of the ratings on a thread of its own, so that games go on meanwhile.

use std::{panic::resume_unwind, sync::Arc};

use tokio::task::JoinSet;

use crate::ladder::{persistence::SeasonState, ratings::Fit};

#[derive(Default)]
pub(super) struct Refitter {
    /// At most one, which returns its season's number with the fit.
    task: JoinSet<(u32, Fit)>,
}

impl Refitter {
    pub fn start_if_due(&mut self, season: &Arc<SeasonState>) {
        if !self.is_running() && season.ratings().is_refit_due() {
            let season = season.clone();
            self.task.spawn_blocking(move || (season.number, season.ratings().fit()));
        }
    }

    pub fn is_running(&self) -> bool {
        !self.task.is_empty()
    }

    /// The refit's season and result. `None` if none is running. It is safe to use in `select!`.
    pub async fn finished(&mut self) -> Option<(u32, Fit)> {
        match self.task.join_next().await? {
            Err(error) if error.is_panic() => resume_unwind(error.into_panic()),
            joined => joined.ok(),
        }
    }
}
