//! Loads a fest from the store, and stores its decisions.
//!
//! A decision or a game is stored before it is applied or reported. So a fest that is killed at any
//! moment is restored with everything that anyone has seen.

use std::path::PathBuf;

use snake_shared::GameId;

use crate::contest::CommandError;
use crate::fest::config::{FestConfig, Mode};
use crate::fest::reconcile::Reconciliation;
use crate::fest::state::FestState;
use crate::fest::stored::{Decision, History, StoredSettings};
use crate::play::ResultWriter;
use crate::store::{ContestId, ContestKind, Store, StoreError};

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(
        "{} has changed in a way that would alter what {name:?} has played:\n  {}\nUndo the change to go on, or start afresh under another name or --db",
        .path.display(),
        .differences.join("\n  ")
    )]
    Changed { path: PathBuf, name: String, differences: Vec<String> },
}

impl From<StoreError> for CommandError {
    fn from(error: StoreError) -> Self {
        Self(format!("nothing was changed, because {error}"))
    }
}

pub(super) struct Persistence {
    pub writer: ResultWriter,
    pub contest: ContestId,
}

impl Persistence {
    /// Finds the fest in the store or creates it, and stores any change to the host's file.
    pub async fn open(config: &FestConfig, store: Store) -> Result<(Self, FestState), OpenError> {
        let FestConfig { file, mode, path, .. } = config;
        let stored = store
            .ensure_contest(&file.stored_name(), ContestKind::Fest, &StoredSettings::of(file))
            .await?;
        let contest = stored.id;
        let history = store.read(move |db| History::read(db, &stored)).await?;
        let mut state = FestState::restore(&history)?;
        let Reconciliation { settings, decisions, differences, .. } =
            Reconciliation::new(file, &history, &state, *mode == Mode::Hosted);
        if !differences.is_empty() {
            return Err(OpenError::Changed {
                path: path.clone(),
                name: file.name.clone(),
                differences,
            });
        }
        if !decisions.is_empty() || settings != history.settings {
            // The settings go last, so that the next start completes one that is cut off halfway.
            for decision in &decisions {
                store.decide(contest, decision, &[]).await?;
            }
            store.set_settings(contest, &settings).await?;
            let decisions = [history.decisions, decisions].concat();
            state = FestState::restore(&History { settings, decisions, ..history })?;
        }
        Ok((Self { writer: ResultWriter::new(store), contest }, state))
    }

    /// Stores a decision with the games that it voids, and then applies it.
    pub async fn decide(
        &self,
        state: &mut FestState,
        decision: Decision,
        voids: &[GameId],
    ) -> Result<(), StoreError> {
        self.writer.store().decide(self.contest, &decision, voids).await?;
        state.apply(&decision);
        Ok(())
    }
}
