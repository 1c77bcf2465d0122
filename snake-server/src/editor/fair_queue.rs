//! Shares a few slots among visitors in turn, so that one visitor's work cannot crowd out another's.

use std::{
    collections::{HashMap, VecDeque},
    net::IpAddr,
    sync::Arc,
};

use tokio::sync::watch;

const MAX_PLACES: usize = 256;
/// More than one, because a class behind one address counts as one visitor.
const MAX_PLACES_PER_VISITOR: usize = 8;

/// Whom work is counted against.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Visitor {
    /// By the key of its name.
    Entrant(String),
    Guest(IpAddr),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum QueueFull {
    #[error("the server is busy with {MAX_PLACES} others: try again in a moment")]
    Total,
    #[error(
        "{MAX_PLACES_PER_VISITOR} of yours, or of others at your address, are still in hand: try again in a moment"
    )]
    PerVisitor,
}

pub struct FairQueue(Arc<watch::Sender<State>>);

#[derive(Default)]
struct State {
    free_slots: usize,
    slots_per_visitor: usize,
    places: usize,
    last_place: u64,
    visitors: HashMap<Visitor, Usage>,
    /// The visitors that are waiting. One goes to the back whenever it is given a slot.
    order: VecDeque<Visitor>,
}

#[derive(Default)]
struct Usage {
    places: usize,
    slots: usize,
    /// The ids of its places that are waiting, oldest first.
    waiting: VecDeque<u64>,
}

/// One piece of work, from when it is accepted until it is done. It may take a slot many times.
pub struct Place {
    queue: Arc<watch::Sender<State>>,
    visitor: Visitor,
    id: u64,
    has_slot: bool,
}

impl FairQueue {
    /// One visitor holds at most half of the slots, rounded up.
    pub fn new(slots: usize) -> Self {
        let slots_per_visitor = slots.div_ceil(2);
        let state = State { free_slots: slots, slots_per_visitor, ..State::default() };
        Self(Arc::new(watch::Sender::new(state)))
    }

    pub fn join(&self, visitor: Visitor) -> Result<Place, QueueFull> {
        let mut id = Err(QueueFull::Total);
        self.0.send_if_modified(|state| {
            id = state.add_place(&visitor);
            false
        });
        Ok(Place { id: id?, queue: self.0.clone(), visitor, has_slot: false })
    }
}

impl Place {
    /// Gives up any slot that it holds, and waits for its next. While it waits, `on_wait` is told
    /// how many will be served first. The slot is held until the next call, or until it is dropped.
    pub async fn next_slot(&mut self, mut on_wait: impl FnMut(usize)) {
        self.leave();
        self.queue.send_modify(|state| state.wait(&self.visitor, self.id));
        let mut changes = self.queue.subscribe();
        loop {
            let mut ahead = 0;
            self.has_slot = self.queue.send_if_modified(|state| {
                ahead = state.ahead_of(&self.visitor, self.id);
                ahead == 0 && state.try_grant(&self.visitor)
            });
            if self.has_slot {
                return;
            }
            on_wait(ahead);
            _ = changes.changed().await;
        }
    }

    /// Gives up its slot, or its wait for one. It still counts towards its visitor's places.
    pub fn leave(&mut self) {
        let had_slot = std::mem::take(&mut self.has_slot);
        self.queue.send_modify(|state| state.leave(&self.visitor, self.id, had_slot));
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.leave();
        self.queue.send_modify(|state| state.remove_place(&self.visitor));
    }
}

impl State {
    fn usage(&mut self, visitor: &Visitor) -> &mut Usage {
        self.visitors.entry(visitor.clone()).or_default()
    }

    fn add_place(&mut self, visitor: &Visitor) -> Result<u64, QueueFull> {
        if self.visitors.get(visitor).is_some_and(|it| it.places >= MAX_PLACES_PER_VISITOR) {
            return Err(QueueFull::PerVisitor);
        } else if self.places >= MAX_PLACES {
            return Err(QueueFull::Total);
        }
        self.usage(visitor).places += 1;
        self.places += 1;
        self.last_place += 1;
        Ok(self.last_place)
    }

    fn remove_place(&mut self, visitor: &Visitor) {
        self.places -= 1;
        self.usage(visitor).places -= 1;
        if self.usage(visitor).places == 0 {
            self.visitors.remove(visitor);
        }
    }

    fn wait(&mut self, visitor: &Visitor, place: u64) {
        if self.usage(visitor).waiting.is_empty() {
            self.order.push_back(visitor.clone());
        }
        self.usage(visitor).waiting.push_back(place);
    }

    /// The visitors before this one that may take a slot, and its own older places.
    fn ahead_of(&self, visitor: &Visitor, place: u64) -> usize {
        let earlier = self.order.iter().take_while(|&other| other != visitor);
        let others = earlier.filter(|&other| self.visitors[other].slots < self.slots_per_visitor);
        others.count()
            + self.visitors[visitor].waiting.iter().take_while(|&&id| id != place).count()
    }

    /// Gives a slot to the visitor's oldest waiting place, if it may have one.
    fn try_grant(&mut self, visitor: &Visitor) -> bool {
        if self.free_slots == 0 || self.visitors[visitor].slots >= self.slots_per_visitor {
            return false;
        }
        self.free_slots -= 1;
        self.order.retain(|other| other != visitor);
        let usage = self.usage(visitor);
        usage.slots += 1;
        usage.waiting.pop_front();
        if !usage.waiting.is_empty() {
            self.order.push_back(visitor.clone());
        }
        true
    }

    fn leave(&mut self, visitor: &Visitor, place: u64, had_slot: bool) {
        self.free_slots += usize::from(had_slot);
        let usage = self.usage(visitor);
        usage.slots -= usize::from(had_slot);
        usage.waiting.retain(|&id| id != place);
        if usage.waiting.is_empty() {
            self.order.retain(|other| other != visitor);
        }
    }
}

#[cfg(test)]
mod tests;
