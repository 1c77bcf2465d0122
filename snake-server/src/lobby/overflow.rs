//! Connections that are over a cap, kept until their hello shows whether they may stay.
//!
//! An entrant may, and so may a player that is taking its seat back. A full queue evicts its oldest
//! connection, so that many silent ones cannot keep an entrant out.

use std::{collections::VecDeque, future::pending, net::IpAddr, sync::Arc, time::Duration};

use parking_lot::Mutex;
use snake_shared::wire::WireError;
use tokio::sync::Notify;

/// Overflow slots for one address. Beyond this it evicts its own oldest connection.
const MAX_SLOTS_PER_ADDRESS: usize = 32;
/// How long an evicted connection still has for its hello.
const EVICTION_DELAY: Duration = Duration::from_millis(50);

/// A connection's address, and the signal that evicts it.
type Entry = (IpAddr, Arc<Notify>);

/// Oldest first. Clones share one queue.
#[derive(Clone, Default)]
pub(super) struct OverflowQueue(Arc<Mutex<VecDeque<Entry>>>);

/// One connection's place in the queue. Dropping it gives the place up.
pub(super) struct OverflowSlot {
    queue: OverflowQueue,
    eviction: Arc<Notify>,
    /// Says which cap the connection is over.
    pub error: Arc<WireError>,
}

impl OverflowQueue {
    /// The slots that exist, including evicted ones whose connections have not closed yet.
    pub fn slots_in_use(&self) -> usize {
        // Each slot holds a clone of the queue, and so does the arena.
        Arc::strong_count(&self.0) - 1
    }

    pub fn push(&self, from: IpAddr, error: WireError, capacity: usize) -> OverflowSlot {
        let mut slots = self.0.lock();
        let own = || (0..slots.len()).filter(|&index| slots[index].0 == from);
        let oldest = if own().count() >= MAX_SLOTS_PER_ADDRESS && !from.is_loopback() {
            own().next()
        } else {
            (slots.len() >= capacity).then_some(0)
        };
        if let Some((_, eviction)) = oldest.and_then(|index| slots.remove(index)) {
            eviction.notify_one();
        }
        let eviction = Arc::<Notify>::default();
        slots.push_back((from, eviction.clone()));
        OverflowSlot { queue: self.clone(), eviction, error: Arc::new(error) }
    }
}

impl OverflowSlot {
    /// Resolves if the slot is evicted, and has still not been dropped a moment later.
    pub fn evicted(&self) -> impl Future<Output = WireError> + use<> {
        let eviction = self.eviction.clone();
        let error = Arc::downgrade(&self.error);
        async move {
            eviction.notified().await;
            Box::pin(tokio::time::sleep(EVICTION_DELAY)).await;
            match error.upgrade() {
                Some(error) => WireError::clone(&error),
                None => pending().await,
            }
        }
    }
}

impl Drop for OverflowSlot {
    fn drop(&mut self) {
        self.queue.0.lock().retain(|(_, other)| !Arc::ptr_eq(other, &self.eviction));
    }
}
