//! Keeps bots' processes running between games.

use std::{
    collections::{HashMap, VecDeque},
    ops::{Deref, DerefMut},
    sync::Arc,
};

use futures_util::future::join_all;
use parking_lot::Mutex;

use super::{Bot, BotLog, BotSpec};

/// Processes kept between games. Beyond this, the one that has been idle longest is stopped.
const MAX_IDLE: usize = 64;

/// Host-run bots by name. A bot can be in many games at once, with a process for each.
/// Clones share one pool. Dropping the last clone kills the idle processes.
#[derive(Clone, Default)]
pub struct BotPool(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    entries: HashMap<String, PoolEntry>,
    /// Longest idle first, each with the generation that it was started in.
    idle: VecDeque<(u64, Box<Bot>)>,
    last_generation: u64,
}

struct PoolEntry {
    spec: BotSpec,
    version: Option<String>,
    /// Changes whenever the bot's running processes become out of date.
    generation: u64,
    /// The log of the process that was leased last.
    log: BotLog,
    /// Whether a process has been given `log`. Each later one gets a log of its own.
    is_log_taken: bool,
}

/// One process of a bot, for one game. Dropping the lease returns it to the pool.
pub struct BotLease {
    pool: BotPool,
    generation: u64,
    /// `None` only while it is being dropped.
    bot: Option<Box<Bot>>,
}

impl BotPool {
    /// Adds a bot, in place of any other of that name. Its first process writes to `log`.
    pub fn insert(&self, name: &str, spec: BotSpec, log: BotLog) {
        let mut state = self.0.lock();
        state.insert(name, spec, None, log);
        state.evict();
    }

    /// Makes the pool hold exactly `bots`, each a name, a spec and a version. Those that have not
    /// changed keep their processes. Returns the names of the others.
    pub fn set_bots<'a>(
        &self,
        bots: impl IntoIterator<Item = (&'a str, BotSpec, Option<String>)>,
    ) -> Vec<String> {
        let mut state = self.0.lock();
        let mut previous = std::mem::take(&mut state.entries);
        let mut changed = Vec::new();
        for (name, spec, version) in bots {
            match previous.remove(name).filter(|old| old.spec == spec && old.version == version) {
                Some(unchanged) => _ = state.entries.insert(name.into(), unchanged),
                None => {
                    state.insert(name, spec, version, BotLog::default());
                    changed.push(name.into());
                }
            }
        }
        state.evict();
        changed
    }

    pub fn remove(&self, name: &str) {
        let mut state = self.0.lock();
        state.entries.remove(name);
        state.evict();
    }

    /// Has a bot's later games played by new processes. Returns false if it is not in the pool.
    pub fn restart(&self, name: &str) -> bool {
        let state = &mut *self.0.lock();
        let Some(entry) = state.entries.get_mut(name) else { return false };
        state.last_generation += 1;
        entry.generation = state.last_generation;
        state.evict();
        true
    }

    /// The log of the bot's process that was leased last.
    pub fn log(&self, name: &str) -> Option<BotLog> {
        self.0.lock().entries.get(name).map(|entry| entry.log.clone())
    }

    /// An idle process of the bot, or else one that is not started yet. `None` if it is not in the pool.
    pub fn lease(&self, name: &str) -> Option<BotLease> {
        let state = &mut *self.0.lock();
        let entry = state.entries.get_mut(name)?;
        let idle = state.idle.iter().rposition(|&(generation, _)| generation == entry.generation);
        let bot = match idle.and_then(|index| state.idle.remove(index)) {
            Some((_, bot)) => bot,
            None => {
                let log = if entry.is_log_taken { entry.log.sibling() } else { entry.log.clone() };
                Box::new(Bot::new(name, entry.spec.clone(), log))
            }
        };
        entry.log = bot.log().clone();
        entry.is_log_taken = true;
        Some(BotLease { pool: self.clone(), generation: entry.generation, bot: Some(bot) })
    }

    /// Stops every idle process, giving each a moment to exit by itself.
    pub async fn close(&self) {
        let mut idle = std::mem::take(&mut self.0.lock().idle);
        join_all(idle.iter_mut().map(|(_, bot)| bot.stop())).await;
    }
}

impl State {
    fn insert(&mut self, name: &str, spec: BotSpec, version: Option<String>, log: BotLog) {
        self.last_generation += 1;
        let generation = self.last_generation;
        let entry = PoolEntry { spec, version, generation, log, is_log_taken: false };
        self.entries.insert(name.into(), entry);
    }

    /// Stops the idle processes that are out of date.
    fn evict(&mut self) {
        for (generation, bot) in std::mem::take(&mut self.idle) {
            self.keep(generation, bot);
        }
    }

    fn keep(&mut self, generation: u64, bot: Box<Bot>) {
        if self.entries.get(bot.name()).is_none_or(|entry| entry.generation != generation) {
            return stop_in_background(bot);
        }
        self.idle.push_back((generation, bot));
        if self.idle.len() > MAX_IDLE
            && let Some((_, oldest)) = self.idle.pop_front()
        {
            stop_in_background(oldest);
        }
    }
}

/// With no runtime left, the bot is dropped, which kills it.
fn stop_in_background(mut bot: Box<Bot>) {
    if let Ok(runtime) = tokio::runtime::Handle::try_current() {
        runtime.spawn(async move { bot.stop().await });
    }
}

impl Deref for BotLease {
    type Target = Bot;

    fn deref(&self) -> &Bot {
        self.bot.as_ref().expect("a lease holds its bot until it is dropped")
    }
}

impl DerefMut for BotLease {
    fn deref_mut(&mut self) -> &mut Bot {
        self.bot.as_mut().expect("a lease holds its bot until it is dropped")
    }
}

impl Drop for BotLease {
    fn drop(&mut self) {
        if let Some(bot) = self.bot.take() {
            self.pool.0.lock().keep(self.generation, bot);
        }
    }
}

#[cfg(test)]
mod tests;
