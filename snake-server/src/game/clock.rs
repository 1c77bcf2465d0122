//! One clock for all fixed-pace pits, which run on its threads.
//!
//! tokio's timer rounds up to whole milliseconds, twice over, so its ticks start 1 to 2 ms late,
//! and they then queue behind whatever connections are doing. A thread that sleeps to each
//! deadline and plays the tick itself is several times closer, and never spins.

use std::{
    cell::Cell,
    collections::{BTreeMap, VecDeque},
    future::poll_fn,
    pin::pin,
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
    task::{Poll, Waker},
    thread,
    time::{Instant, UNIX_EPOCH},
};

use async_task::Runnable;
use parking_lot::{Condvar, Mutex, MutexGuard};

/// The time, as tokio tells it, so that a test can pause and skip it.
#[inline]
pub fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}

/// Processes share no `Instant`, so they name moments by the wall clock.
pub fn unix_micros(at: Instant) -> u64 {
    let (now, wall) = (Instant::now(), UNIX_EPOCH.elapsed().unwrap_or_default());
    (wall + at.saturating_duration_since(now) - now.saturating_duration_since(at)).as_micros()
        as u64
}

/// What wakes a fixed-pace pit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// The process's clock threads.
    Precise,
    /// tokio's timer, which tests can run on virtual time.
    Runtime,
}

impl Clock {
    /// Starts the precise clock's threads now. Otherwise its first game does.
    pub fn start() {
        Keeper::next();
    }

    /// The threads that the precise clock has, and the cores that this leaves for reading turns.
    pub fn share_of_cores() -> (usize, usize) {
        let cores = crate::cores();
        (cores.div_ceil(2), (cores / 2).max(1))
    }

    /// Runs `game` where this clock wakes it soonest. It must not block, nor let a panic out.
    /// Dropping the future stops it.
    pub async fn run<T: Send + 'static>(self, game: impl Future<Output = T> + Send + 'static) -> T {
        if self == Self::Runtime {
            return game.await;
        }
        let (keeper, runtime) = (Keeper::next(), tokio::runtime::Handle::current());
        let game = async move {
            let mut game = pin!(game);
            poll_fn(|context| {
                let _inside = runtime.enter();
                game.as_mut().poll(context)
            })
            .await
        };
        let (runnable, task) = async_task::spawn(game, move |runnable| {
            keeper.agenda.lock().woken.push_back(runnable);
            keeper.changed.notify_one();
        });
        runnable.schedule();
        task.await
    }

    pub async fn sleep_until(self, deadline: Instant) {
        if self == Self::Runtime {
            return tokio::time::sleep_until(deadline.into()).await;
        }
        let mut alarm = Alarm { keeper: HOME.get().unwrap_or_else(Keeper::next), key: None };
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

/// One thread of the clock.
#[derive(Default)]
struct Keeper {
    agenda: Mutex<Agenda>,
    changed: Condvar,
}

/// A deadline, and a number that sets it apart from others at the same instant.
type Key = (Instant, u64);

/// It holds at most one alarm and one wake-up for each running game.
#[derive(Default)]
struct Agenda {
    alarms: BTreeMap<Key, Waker>,
    woken: VecDeque<Runnable>,
    issued: u64,
}

thread_local! {
    static HOME: Cell<Option<&'static Keeper>> = const { Cell::new(None) };
}

impl Keeper {
    /// They take turns.
    fn next() -> &'static Self {
        static TURN: AtomicUsize = AtomicUsize::new(0);
        static KEEPERS: LazyLock<Vec<&Keeper>> =
            LazyLock::new(|| (0..Clock::share_of_cores().0).map(|_| Keeper::start()).collect());
        KEEPERS[TURN.fetch_add(1, Ordering::Relaxed) % KEEPERS.len()]
    }

    fn start() -> &'static Self {
        let keeper: &Self = Box::leak(Box::default());
        let thread = thread::Builder::new().name("clock".into());
        thread.spawn(move || keeper.keep_time()).expect("the clock needs a thread");
        keeper
    }

    fn keep_time(&'static self) {
        HOME.set(Some(self));
        let mut agenda = self.agenda.lock();
        loop {
            if let Some(due) = agenda.alarms.first_entry().filter(|a| a.key().0 <= Instant::now()) {
                let waker = due.remove();
                MutexGuard::unlocked(&mut agenda, || waker.wake());
            } else if let Some(game) = agenda.woken.pop_front() {
                MutexGuard::unlocked(&mut agenda, || game.run());
            } else if let Some((&(deadline, _), _)) = agenda.alarms.first_key_value() {
                self.changed.wait_until(&mut agenda, deadline);
            } else {
                self.changed.wait(&mut agenda);
            }
        }
    }
}

struct Alarm {
    keeper: &'static Keeper,
    key: Option<Key>,
}

impl Alarm {
    fn set(&mut self, deadline: Instant, waker: &Waker) {
        let mut agenda = self.keeper.agenda.lock();
        agenda.issued += 1;
        let key = *self.key.get_or_insert((deadline, agenda.issued));
        let replaced = agenda.alarms.insert(key, waker.clone());
        // Dropping a waker can schedule its game, which takes the lock.
        drop((agenda, replaced));
        self.keeper.changed.notify_one();
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        let _waker = self.key.map(|key| self.keeper.agenda.lock().alarms.remove(&key));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    #[tokio::test]
    async fn a_sooner_alarm_rings_first_and_never_early() {
        let soon = Instant::now() + Duration::from_millis(5);
        let sleeping = Clock::Precise.run(async move {
            tokio::select! {
                biased;
                () = Clock::Precise.sleep_until(soon + HOUR) => None,
                () = Clock::Precise.sleep_until(soon) => Some(Instant::now()),
            }
        });
        assert!(sleeping.await >= Some(soon));
    }

    #[tokio::test]
    async fn a_game_that_is_dropped_lets_go_of_what_it_held() {
        let (started, start) = tokio::sync::oneshot::channel();
        let (held, released) = tokio::sync::oneshot::channel::<()>();
        let game = Clock::Precise.run(async move {
            let _held = held;
            started.send(()).unwrap();
            Clock::Precise.sleep_until(Instant::now() + HOUR).await;
        });
        tokio::select! {
            () = game => panic!("it rang early"),
            _ = start => {}
        }
        assert!(released.await.is_err());
    }
}
