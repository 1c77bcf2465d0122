//! Gives each seat of a game a recorder for its drawings, and collects them afterwards.

use std::sync::Arc;

use snake_shared::Outcome;

use crate::game::{Author, CompressedDrawings, DrawingRecorder, GameDrawings, NamedSeat};

/// One for each snake, in the order of their ids. The default keeps nothing.
#[derive(Default)]
pub(super) struct GameRecorders(Vec<(Author, Arc<DrawingRecorder>)>);

impl GameRecorders {
    pub fn attach(seats: &mut [NamedSeat], with_built_in_bots: bool) -> Self {
        let attach = |NamedSeat { name, seat }: &mut NamedSeat| {
            let author = seat.author().unwrap_or_else(|| Author::Entrant(name.clone()));
            let recorder = Arc::<DrawingRecorder>::default();
            if with_built_in_bots || author != Author::BuiltIn {
                seat.keep_drawings(recorder.clone());
            }
            (author, recorder)
        };
        Self(seats.iter_mut().map(attach).collect())
    }

    /// Takes what has been recorded, or returns `None` if that is nothing. The future compresses it
    /// on a blocking thread.
    pub fn finish(self, outcome: &Outcome) -> Option<impl Future<Output = GameDrawings> + use<>> {
        let recordings: Vec<_> = (1..)
            .zip(self.0)
            .filter_map(|(id, (author, recorder))| Some((id, author, recorder.take()?)))
            .collect();
        let (game, seed) = (outcome.game, outcome.seed);
        (!recordings.is_empty()).then_some(async move {
            let compress =
                |(id, author, recording)| CompressedDrawings::new(id, author, &recording);
            let snakes =
                tokio::task::spawn_blocking(move || recordings.into_iter().map(compress).collect());
            GameDrawings { game, seed, snakes: snakes.await.unwrap_or_default() }
        })
    }
}
