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
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    task::{Poll, Waker},
    thread,
    time::{Duration, Instant, UNIX_EPOCH},
};

use async_task::Runnable;
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::deadlines::Deadlines;

/// How late a timed wait on a condition variable may end. Windows rounds it to its 15.6 ms tick,
/// whereas `thread::sleep` uses a high-resolution timer.
const WAIT_ERROR: Duration = Duration::from_millis(if cfg!(windows) { 17 } else { 0 });
/// Nothing can interrupt a sleep, so each is kept this short.
const MAX_SLEEP: Duration = Duration::from_millis(1);

/// The time, as tokio tells it, so that a test can pause and skip it.
#[inline]
pub fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}

/// `at` as wall-clock time, which unlike an `Instant` means the same in another process.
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
        ClockThread::next();
    }

    /// How many threads the precise clock has, and how many cores that leaves for connections.
    pub fn split_cores() -> (usize, usize) {
        let cores = crate::cores();
        (cores.div_ceil(2), (cores / 2).max(1))
    }

    /// Lets other threads have this core, if a live tick may need it. It is for a thread that would
    /// otherwise compute for a long time without a pause. A lower priority is not enough: Linux lets
    /// even such a thread finish its time slice, of about 3 ms.
    #[inline]
    pub fn yield_if_tick_is_due(now: Instant) {
        let mut threads = THREADS.get().into_iter().flatten();
        if threads.any(|thread| thread.deadlines.is_urgent(now)) {
            thread::yield_now();
        }
    }

    /// Runs `game` where this clock wakes it soonest. It must neither block nor panic.
    /// Dropping the future stops it.
    pub async fn run<T: Send + 'static>(self, game: impl Future<Output = T> + Send + 'static) -> T {
        if self == Self::Runtime {
            return game.await;
        }
        let thread = ClockThread::next();
        let runtime = tokio::runtime::Handle::current();
        let game = async move {
            let mut game = pin!(game);
            poll_fn(|context| {
                let _entered = runtime.enter();
                game.as_mut().poll(context)
            })
            .await
        };
        let (runnable, task) = async_task::spawn(game, move |runnable| {
            thread.queue.lock().woken.push_back(runnable);
            thread.changed.notify_one();
        });
        runnable.schedule();
        task.await
    }

    pub async fn sleep_until(self, deadline: Instant) {
        if self == Self::Runtime {
            return tokio::time::sleep_until(deadline.into()).await;
        }
        let mut timer =
            Timer { thread: THIS_THREAD.get().unwrap_or_else(ClockThread::next), key: None };
        poll_fn(|context| {
            if Instant::now() >= deadline {
                return Poll::Ready(());
            }
            timer.set(deadline, context.waker());
            Poll::Pending
        })
        .await;
    }
}

/// One thread of the clock.
#[derive(Default)]
struct ClockThread {
    queue: Mutex<TimerQueue>,
    changed: Condvar,
    deadlines: Deadlines,
}

/// A deadline, and a number that sets it apart from others at the same instant.
type TimerKey = (Instant, u64);

/// It holds at most one timer and one wake-up for each running game.
#[derive(Default)]
struct TimerQueue {
    timers: BTreeMap<TimerKey, Waker>,
    woken: VecDeque<Runnable>,
    last_number: u64,
}

static THREADS: OnceLock<Vec<&ClockThread>> = OnceLock::new();

thread_local! {
    static THIS_THREAD: Cell<Option<&'static ClockThread>> = const { Cell::new(None) };
}

impl ClockThread {
    /// Games are spread over the threads in rotation.
    fn next() -> &'static Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let threads =
            THREADS.get_or_init(|| (0..Clock::split_cores().0).map(|_| Self::start()).collect());
        threads[NEXT.fetch_add(1, Ordering::Relaxed) % threads.len()]
    }

    fn start() -> &'static Self {
        let this: &Self = Box::leak(Box::default());
        let builder = thread::Builder::new().name("clock".into());
        builder.spawn(move || this.run()).expect("the clock needs a thread");
        this
    }

    fn run(&'static self) {
        THIS_THREAD.set(Some(self));
        let mut queue = self.queue.lock();
        loop {
            let now = Instant::now();
            if let Some(due) = queue.timers.first_entry().filter(|timer| timer.key().0 <= now) {
                self.deadlines.note_tick(now);
                let waker = due.remove();
                MutexGuard::unlocked(&mut queue, || waker.wake());
            } else if let Some(game) = queue.woken.pop_front() {
                MutexGuard::unlocked(&mut queue, || game.run());
            } else if let Some((&(deadline, _), _)) = queue.timers.first_key_value() {
                self.deadlines.set_next(Some(deadline));
                match Wait::before(deadline, now, WAIT_ERROR) {
                    Wait::Until(time) => _ = self.changed.wait_until(&mut queue, time),
                    Wait::Sleep(time) => MutexGuard::unlocked(&mut queue, || thread::sleep(time)),
                }
            } else {
                self.deadlines.set_next(None);
                self.changed.wait(&mut queue);
            }
        }
    }
}

/// The next step towards a deadline.
#[derive(Debug, PartialEq, Eq)]
enum Wait {
    /// On the condition variable, which new work interrupts.
    Until(Instant),
    Sleep(Duration),
}

impl Wait {
    fn before(deadline: Instant, now: Instant, wait_error: Duration) -> Self {
        match deadline.saturating_duration_since(now) {
            left if left > wait_error => Self::Until(deadline - wait_error),
            left => Self::Sleep(left.min(MAX_SLEEP)),
        }
    }
}

struct Timer {
    thread: &'static ClockThread,
    key: Option<TimerKey>,
}

impl Timer {
    fn set(&mut self, deadline: Instant, waker: &Waker) {
        let mut queue = self.thread.queue.lock();
        queue.last_number += 1;
        let key = *self.key.get_or_insert((deadline, queue.last_number));
        let replaced = queue.timers.insert(key, waker.clone());
        // Dropping a waker can schedule its game, which takes the lock.
        drop((queue, replaced));
        self.thread.changed.notify_one();
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // The waker is dropped after the lock is released, for the same reason as in `set`.
        let _waker = self.key.map(|key| self.thread.queue.lock().timers.remove(&key));
    }
}

#[cfg(test)]
mod tests;
