//! Many pits that are stepped together, on several threads.

use std::{
    process,
    sync::{Mutex, PoisonError},
};

use rayon_core::{ThreadPool, ThreadPoolBuilder};
use snake_bot::Strategy;
use snake_shared::{Opening, Seed, Turn};

use crate::{Episode, Outputs, Settings, episode::Scratch, prefetch};

/// The most memory that a batch's boards, bots and observations may take. A failed allocation would end
/// the whole process.
const MAX_BYTES: u64 = 8 << 30;
/// A thread takes this share of the pits that are left, divided by the number of threads. So the
/// first pieces are large, which keeps a pit in one core's cache, and the last are small, so that
/// the threads end together.
const SHARE_TAKEN: usize = 2;

pub struct Batch {
    settings: Settings,
    opening: Opening,
    episodes: Vec<Episode>,
    observation_bytes: usize,
    threads: usize,
    /// The threads beside the caller's, and the process that has them. A forked process has none.
    helpers: Option<(ThreadPool, u32)>,
}

/// About how much a house bot keeps between its turns, on a board of this many cells.
fn bot_bytes(bot: Strategy, cells: usize) -> usize {
    const SEARCH_BYTES_PER_CELL: usize = 48;
    const TRANSPOSITION_TABLE_BYTES: usize = 1 << 20;
    match bot {
        Strategy::Random | Strategy::Greedy => 0,
        Strategy::Champion => TRANSPOSITION_TABLE_BYTES + SEARCH_BYTES_PER_CELL * cells,
        _ => SEARCH_BYTES_PER_CELL * cells,
    }
}

impl Batch {
    /// No game has begun until [`reset`](Self::reset) is called.
    pub fn new(settings: Settings, pits: usize, threads: usize) -> Result<Self, String> {
        let rules = settings.rules;
        let opening = Opening::new(rules, settings.snakes()).map_err(|error| error.to_string())?;
        let observation_bytes = settings.observation.bytes(&rules);
        let cells = (rules.width as usize + 2) * (rules.height as usize + 2);
        let bots: usize = settings.opponents.iter().map(|&bot| bot_bytes(bot, cells)).sum();
        let bytes = pits as u64 * (2 * cells + bots + settings.learners * observation_bytes) as u64;
        if bytes > MAX_BYTES {
            return Err(format!(
                "{pits} pits would take {} GiB, and the limit is {}: use fewer pits",
                bytes.div_ceil(1 << 30),
                MAX_BYTES >> 30
            ));
        }
        let episodes = (0..pits).map(|_| Episode::new(&opening)).collect();
        let threads = threads.min(pits);
        Ok(Self { settings, opening, episodes, observation_bytes, threads, helpers: None })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn episodes(&self) -> &[Episode] {
        &self.episodes
    }

    /// Starts a new game in every pit. All later games follow from `seed` too, whatever the number
    /// of threads.
    pub fn reset(&mut self, seed: Seed, out: Outputs<'_>) -> Result<(), String> {
        self.check(&out)?;
        for (number, episode) in (0..).zip(&mut self.episodes) {
            episode.reseed(seed.derive("pit", number));
        }
        self.advance(None, out)
    }

    /// Plays a tick in every pit. A pit whose learners had all finished starts a new game instead.
    /// On an error nothing changes.
    pub fn step(&mut self, actions: &[i64], out: Outputs<'_>) -> Result<(), String> {
        self.check(&out)?;
        if actions.len() != self.rows() {
            return Err(format!(
                "actions must have {} entries, not {}",
                self.rows(),
                actions.len()
            ));
        }
        // This pass is not shared among the threads, so it is written to need no branch: the sign
        // bit is set by a number that is negative or past the last turn.
        let last = Turn::ALL.len() as i64 - 1;
        let sign = |action: i64| action | last.wrapping_sub(action);
        if actions.iter().fold(0, |signs, &action| signs | sign(action)) < 0 {
            let row = actions.iter().position(|&action| sign(action) < 0).unwrap_or(0);
            let action = actions[row];
            return Err(format!(
                "actions[{row}] must be 0 (straight), 1 (left) or 2 (right), not {action}"
            ));
        }
        self.advance(Some(actions), out)
    }

    fn rows(&self) -> usize {
        self.episodes.len() * self.settings.learners
    }

    fn check(&self, out: &Outputs<'_>) -> Result<(), String> {
        if out.has_rows(self.rows(), self.observation_bytes) {
            Ok(())
        } else {
            Err("an array that the environment writes into has been resized".into())
        }
    }

    /// With no `actions`, every pit starts a new game.
    fn advance(&mut self, actions: Option<&[i64]>, out: Outputs<'_>) -> Result<(), String> {
        self.start_helpers()?;
        let Self { ref settings, ref opening, observation_bytes, threads, .. } = *self;
        let learners = settings.learners;
        let remaining = Mutex::new((0, self.episodes.as_mut_slice(), out));
        let take_some = || {
            let (next_pit, episodes, out) =
                &mut *remaining.lock().unwrap_or_else(PoisonError::into_inner);
            let parts = if threads == 1 { 1 } else { SHARE_TAKEN * threads };
            let count = episodes.len().div_ceil(parts);
            let taken = episodes.split_off_mut(..count).filter(|taken| !taken.is_empty())?;
            let first_pit = std::mem::replace(next_pit, *next_pit + count);
            Some((first_pit, taken, out.split_off(count * learners, observation_bytes)))
        };
        let work = || {
            let mut scratch = Scratch::default();
            while let Some((first_pit, episodes, mut out)) = take_some() {
                out.clear_events();
                for index in 0..episodes.len() {
                    prefetch::look_ahead(&episodes[index..]);
                    let episode = &mut episodes[index];
                    let first_row = index * learners;
                    match actions.filter(|_| !episode.is_finished()) {
                        Some(actions) => {
                            let actions = &actions[first_pit * learners + first_row..][..learners];
                            episode.step(settings, actions, &mut scratch, &mut out, first_row);
                        }
                        None => episode.restart(settings, opening),
                    }
                    episode.observe(settings, observation_bytes, &mut scratch, &mut out, first_row);
                }
            }
        };
        match &self.helpers {
            None => work(),
            Some((helpers, _)) => helpers.in_place_scope(|scope| {
                for _ in 1..threads {
                    scope.spawn(|_| work());
                }
                work();
            }),
        }
        Ok(())
    }

    fn start_helpers(&mut self) -> Result<(), String> {
        if self.threads == 1 || self.helpers.as_ref().is_some_and(|it| it.1 == process::id()) {
            return Ok(());
        }
        // Dropping a pool that came through a fork would take locks that its lost threads may hold.
        std::mem::forget(self.helpers.take());
        let builder = ThreadPoolBuilder::new().num_threads(self.threads - 1);
        let helpers = builder.build().map_err(|error| format!("cannot start threads: {error}"))?;
        self.helpers = Some((helpers, process::id()));
        Ok(())
    }
}
