//! Counts a port's connections, in all and by address. The game port and the web port each have one.

use std::{collections::HashMap, net::IpAddr, sync::Arc};

use parking_lot::Mutex;

/// Clones share their counts.
#[derive(Clone, Default)]
pub struct ConnectionLimiter(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    total: usize,
    by_address: HashMap<IpAddr, usize>,
}

/// The limits that apply to one new connection.
#[derive(Clone, Copy)]
pub struct Caps {
    pub total: usize,
    /// `None` for the host's own computer.
    pub per_address: Option<usize>,
}

pub enum CapReached {
    Total,
    PerAddress,
}

/// One counted connection. Dropping it makes room for another.
pub struct Permit {
    limiter: ConnectionLimiter,
    from: IpAddr,
}

impl ConnectionLimiter {
    pub fn acquire(&self, from: IpAddr, caps: Caps) -> Result<Permit, CapReached> {
        let mut counts = self.0.lock();
        let from_address = counts.by_address.get(&from).copied().unwrap_or(0);
        if caps.per_address.is_some_and(|cap| from_address >= cap) {
            return Err(CapReached::PerAddress);
        } else if counts.total >= caps.total {
            return Err(CapReached::Total);
        }
        counts.total += 1;
        counts.by_address.insert(from, from_address + 1);
        Ok(Permit { limiter: self.clone(), from })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = self.limiter.0.lock();
        counts.total -= 1;
        if let Some(from_address @ 2..) = counts.by_address.remove(&self.from) {
            counts.by_address.insert(self.from, from_address - 1);
        }
    }
}

#[cfg(test)]
mod tests;
