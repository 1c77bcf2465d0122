//! One tick, as it is sent to everyone who is shown it.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
    time::Instant,
};

use bytes::Bytes;
use snake_shared::{
    GameId, Pit,
    wire::{Encoding, encode_snapshot},
};

/// It is encoded on demand, and at most once for each encoding.
#[derive(Debug)]
pub struct SharedSnapshot<'a> {
    game: GameId,
    pit: Cow<'a, Pit>,
    is_last: bool,
    shown_at: Instant,
    due: Option<Instant>,
    encoded: [OnceLock<Bytes>; 2],
    shared: OnceLock<Arc<SharedSnapshot<'static>>>,
}

impl<'a> SharedSnapshot<'a> {
    #[inline]
    pub fn new(game: GameId, pit: &'a Pit, shown_at: Instant, due: Option<Instant>) -> Self {
        let is_last = pit.is_over();
        let pit = Cow::Borrowed(pit);
        Self {
            game,
            pit,
            is_last,
            shown_at,
            due,
            encoded: Default::default(),
            shared: OnceLock::new(),
        }
    }

    pub fn game(&self) -> GameId {
        self.game
    }

    #[inline]
    pub fn pit(&self) -> &Pit {
        &self.pit
    }

    /// Whether the game is over. Every seat asks, so it is worked out once.
    #[inline]
    pub fn is_last(&self) -> bool {
        self.is_last
    }

    /// When the answer is due, or `None` if there is no limit.
    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    /// The `snapshot` message, ready to write.
    pub fn encode(&self, encoding: Encoding) -> Bytes {
        let encode = || {
            let left = self.due.map(|due| due.saturating_duration_since(self.shown_at));
            let mut bytes = Vec::with_capacity(1024);
            encode_snapshot(
                self.game,
                &self.pit,
                left.map(|left| left.as_millis() as u32),
                encoding,
                &mut bytes,
            );
            bytes.into()
        };
        self.encoded[encoding as usize].get_or_init(encode).clone()
    }

    /// A copy that outlives the tick, shared by all who ask.
    pub fn to_shared(&self) -> Arc<SharedSnapshot<'static>> {
        let copy = || SharedSnapshot {
            game: self.game,
            pit: Cow::Owned(self.pit().clone()),
            is_last: self.is_last,
            shown_at: self.shown_at,
            due: self.due,
            encoded: self.encoded.clone(),
            shared: OnceLock::new(),
        };
        self.shared.get_or_init(|| Arc::new(copy())).clone()
    }
}
