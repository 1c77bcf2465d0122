//! Counts connections against their caps.
//!
//! A connection over a cap waits in the porch, since its hello may show that it is an entrant or
//! has a seat. A full porch turns out its oldest, so a silent crowd cannot keep an entrant out.

use std::{
    collections::{HashMap, VecDeque, hash_map::Entry},
    net::IpAddr,
    sync::Arc,
};

use parking_lot::Mutex;
use prometheus_client::{metrics::gauge::Gauge, registry::Registry};
use snake_shared::wire::{ErrorCode, WireError};
use tokio::sync::Notify;

use super::Limits;

const PORCH: usize = 256;
/// Past this, an address turns out only its own.
const PORCH_FOR_AN_ADDRESS: usize = 32;

pub(super) struct Turnstile {
    limits: Limits,
    guests: Arc<Mutex<Guests>>,
    open: Gauge,
}

#[derive(Default)]
struct Guests {
    inside: usize,
    by_address: HashMap<IpAddr, usize>,
    /// Oldest first.
    porch: VecDeque<(IpAddr, Arc<Waiting>)>,
}

/// A place in the porch.
pub(super) struct Waiting {
    /// The cap that it is over.
    pub refusal: WireError,
    pub turned_out: Notify,
}

/// One connection's place. Dropping it gives the place up.
pub(super) struct Ticket {
    from: IpAddr,
    /// `None` for an entrant.
    guests: Option<Arc<Mutex<Guests>>>,
    open: Gauge,
    pub waiting: Option<Arc<Waiting>>,
}

impl Turnstile {
    pub fn new(limits: Limits, registry: &mut Registry) -> Self {
        let open = Gauge::default();
        registry.register("connections", "Open game connections", open.clone());
        Self { limits, guests: Arc::default(), open }
    }

    pub fn open(&self) -> usize {
        self.open.get() as usize
    }

    pub fn enter(&self, from: IpAddr) -> Ticket {
        let mut guests = self.guests.lock();
        let waiting = self.cap_reached(&guests, from).map(|message| guests.wait(from, message));
        if waiting.is_none() {
            guests.admit(from);
        }
        self.open.inc();
        Ticket { from, guests: Some(self.guests.clone()), open: self.open.clone(), waiting }
    }

    fn cap_reached(&self, guests: &Guests, from: IpAddr) -> Option<String> {
        let Limits { connections: most, connections_per_address: each, .. } = self.limits;
        if !from.is_loopback() && guests.by_address.get(&from).copied().unwrap_or(0) >= each {
            Some(format!("this address has {each} connections, the limit (--max-per-address)"))
        } else if guests.inside >= most {
            Some(format!("the server is full at {most} connections (--max-connections): try later"))
        } else {
            None
        }
    }
}

impl Guests {
    fn admit(&mut self, from: IpAddr) {
        self.inside += 1;
        *self.by_address.entry(from).or_default() += 1;
    }

    fn wait(&mut self, from: IpAddr, message: String) -> Arc<Waiting> {
        let own = || (0..self.porch.len()).filter(|&place| self.porch[place].0 == from);
        let oldest = if own().count() >= PORCH_FOR_AN_ADDRESS && !from.is_loopback() {
            own().next()
        } else {
            (self.porch.len() >= PORCH).then_some(0)
        };
        if let Some((_, oldest)) = oldest.and_then(|place| self.porch.remove(place)) {
            oldest.turned_out.notify_one();
        }
        let refusal = WireError::new(ErrorCode::Full, message);
        let waiting = Arc::new(Waiting { refusal, turned_out: Notify::new() });
        self.porch.push_back((from, waiting.clone()));
        waiting
    }
}

impl Ticket {
    /// Comes in from the porch although that goes over a cap, as one taking a seat back does.
    pub fn readmit(&mut self) {
        let guests = self.guests.clone();
        self.exempt();
        guests.iter().for_each(|guests| guests.lock().admit(self.from));
        self.guests = guests;
    }

    /// Stops counting against the caps. A contest's entrants bound the connections that do this.
    pub fn exempt(&mut self) {
        let Some(guests) = self.guests.take() else { return };
        let mut guests = guests.lock();
        if let Some(waiting) = self.waiting.take() {
            return guests.porch.retain(|(_, other)| !Arc::ptr_eq(other, &waiting));
        }
        guests.inside -= 1;
        if let Entry::Occupied(mut count) = guests.by_address.entry(self.from) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.exempt();
        self.open.dec();
    }
}
