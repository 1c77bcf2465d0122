//! One clock for all pits.
//!
//! tokio's timer rounds up to whole milliseconds, twice over, so its ticks start 1 to 2 ms late.
//! A thread that sleeps to each deadline is several times closer, and never spins.

use std::{
    collections::BTreeMap,
    future::poll_fn,
    sync::LazyLock,
    task::{Poll, Waker},
    thread,
    time::Instant,
};

use parking_lot::{Condvar, Mutex, MutexGuard};

/// The time, as tokio tells it, so that a test can pause and skip it.
#[inline]
pub fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}

/// What wakes a fixed-pace pit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// The process's clock thread.
    Precise,
    /// tokio's timer, which tests can run on virtual time.
    Runtime,
}

impl Clock {
    pub async fn sleep_until(self, deadline: Instant) {
        if self == Self::Runtime {
            return tokio::time::sleep_until(deadline.into()).await;
        }
        let mut alarm = Alarm(None);
        poll_fn(|context| {
            if Instant::now() >= deadline {
                return Poll::Ready(());
            }
            alarm.set(deadline, context.waker());
            Poll::Pending
        })
        .await;
    }
}

/// A deadline, and a number that sets it apart from others at the same instant.
type Key = (Instant, u64);

#[derive(Default)]
struct Alarms {
    waiting: BTreeMap<Key, Waker>,
    issued: u64,
}

static SOONER: Condvar = Condvar::new();
static ALARMS: LazyLock<Mutex<Alarms>> = LazyLock::new(|| {
    thread::Builder::new().name("clock".into()).spawn(ring).expect("the clock needs a thread");
    Mutex::default()
});

fn ring() {
    let mut alarms = ALARMS.lock();
    loop {
        match alarms.waiting.first_entry() {
            None => SOONER.wait(&mut alarms),
            Some(first) if first.key().0 <= Instant::now() => {
                let waker = first.remove();
                MutexGuard::unlocked(&mut alarms, || waker.wake());
            }
            Some(first) => {
                let deadline = first.key().0;
                SOONER.wait_until(&mut alarms, deadline);
            }
        }
    }
}

struct Alarm(Option<Key>);

impl Alarm {
    fn set(&mut self, deadline: Instant, waker: &Waker) {
        let mut alarms = ALARMS.lock();
        alarms.issued += 1;
        let key = *self.0.get_or_insert((deadline, alarms.issued));
        let soonest = alarms.waiting.first_key_value().is_none_or(|(first, _)| key < *first);
        alarms.waiting.insert(key, waker.clone());
        drop(alarms);
        if soonest {
            SOONER.notify_one();
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        if let Some(key) = self.0 {
            ALARMS.lock().waiting.remove(&key);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[tokio::test]
    async fn a_sooner_alarm_rings_first_and_never_early() {
        let soon = Instant::now() + Duration::from_millis(5);
        tokio::select! {
            biased;
            () = Clock::Precise.sleep_until(soon + Duration::from_secs(3600)) => panic!("it rang early"),
            () = Clock::Precise.sleep_until(soon) => assert!(Instant::now() >= soon),
        }
    }
}
