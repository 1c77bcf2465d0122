//! Counts connections against their caps.

use std::{
    collections::{HashMap, hash_map::Entry},
    net::IpAddr,
    sync::Arc,
};

use parking_lot::Mutex;
use prometheus_client::{metrics::gauge::Gauge, registry::Registry};
use snake_shared::wire::{ErrorCode, Refusal};

use super::Limits;

/// Over a cap, this many more may still say hello, since they could be entrants or resuming.
const PORCH: usize = 256;
const PORCH_FOR_AN_ADDRESS: usize = 32;

pub(super) struct Turnstile {
    limits: Limits,
    guests: Arc<Mutex<Guests>>,
    open: Gauge,
}

#[derive(Default)]
struct Guests {
    /// Those within the caps, and those in the porch.
    total: [usize; 2],
    by_address: HashMap<IpAddr, [usize; 2]>,
}

/// One connection's place. Dropping it gives the place up.
pub(super) struct Ticket {
    from: IpAddr,
    /// `None` for an entrant.
    guests: Option<Arc<Mutex<Guests>>>,
    open: Gauge,
    /// The cap that it is over, if it is in the porch.
    pub over: Option<Refusal>,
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

    pub fn enter(&self, from: IpAddr) -> Result<Ticket, Refusal> {
        let Limits { connections, connections_per_address, .. } = self.limits;
        let mut guests = self.guests.lock();
        let [inside, waiting] = guests.by_address.get(&from).copied().unwrap_or_default();
        let over = if inside >= connections_per_address && !from.is_loopback() {
            Some(format!(
                "this address has {connections_per_address} connections, which is the limit (--max-per-address)"
            ))
        } else if guests.total[0] >= connections {
            Some(format!(
                "the server is full, with {connections} connections (--max-connections): try again later"
            ))
        } else {
            None
        };
        let over = over.map(|message| Refusal::new(ErrorCode::Full, message));
        let porch_full =
            guests.total[1] >= PORCH || (waiting >= PORCH_FOR_AN_ADDRESS && !from.is_loopback());
        if let Some(refusal) = over.clone().filter(|_| porch_full) {
            return Err(refusal);
        }
        let place = usize::from(over.is_some());
        guests.total[place] += 1;
        guests.by_address.entry(from).or_default()[place] += 1;
        self.open.inc();
        Ok(Ticket { from, guests: Some(self.guests.clone()), open: self.open.clone(), over })
    }
}

impl Ticket {
    /// Stops counting against the caps. Seats bound the number of connections that do this.
    pub fn exempt(&mut self) {
        let Some(guests) = self.guests.take() else { return };
        let (mut guests, place) = (guests.lock(), usize::from(self.over.take().is_some()));
        guests.total[place] -= 1;
        if let Entry::Occupied(mut counts) = guests.by_address.entry(self.from) {
            counts.get_mut()[place] -= 1;
            if *counts.get() == [0, 0] {
                counts.remove();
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
