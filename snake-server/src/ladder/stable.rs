//! The host-run bots of a ladder or a worker, and the playing of a job among them.

use std::collections::{HashMap, VecDeque};

use futures_util::future::join_all;
use parking_lot::Mutex;

use super::{Job, Unplayed};
use crate::{
    bots::{Bot, BotLog, BotSpec},
    contest::Entrant,
    game::{
        FinishedGame, GameControl, GameSetup, NamedSeat, Runner, Seat, Timing, UnannouncedGame,
    },
    lobby::Arena,
};

/// The pit in which spectators find a ladder's games.
const PIT: &str = "ladder";
/// Processes kept between games. Past this, the one that has waited longest is ended.
const MOST_IDLE: usize = 64;

/// A bot is in as many games at once as it is asked to be, with a process for each.
#[derive(Default)]
pub struct Stable(Mutex<Stalls>);

#[derive(Default)]
struct Stalls {
    by_name: HashMap<String, Stall>,
    /// With the breed that each was started as.
    idle: VecDeque<(u64, Bot)>,
    breeds: u64,
}

struct Stall {
    spec: BotSpec,
    version: Option<String>,
    /// Changes whenever running processes are no longer the bot that the file means.
    breed: u64,
    /// That of the process which was last given a game.
    log: BotLog,
}

/// A game that is over, whose players have not been told.
pub struct Ended {
    played: UnannouncedGame,
    bots: Vec<(u64, Bot)>,
}

impl Stable {
    /// Takes its bots from a file's entrants. Returns the names of those that are new or changed.
    pub fn stock(&self, entrants: &[Entrant]) -> Vec<String> {
        let stalls = &mut *self.0.lock();
        let (mut old, mut changed) = (std::mem::take(&mut stalls.by_name), Vec::new());
        for Entrant { name, version, bot, .. } in entrants.iter().filter(|it| !it.retired) {
            let Some(Ok(spec)) = bot.as_ref().map(|bot| bot.spec()) else { continue };
            let same = old.remove(name).filter(|old| old.spec == spec && old.version == *version);
            let stall = same.unwrap_or_else(|| {
                changed.push(name.clone());
                stalls.breeds += 1;
                let (version, log) = (version.clone(), BotLog::default());
                Stall { spec, version, breed: stalls.breeds, log }
            });
            stalls.by_name.insert(name.clone(), stall);
        }
        stalls.cull();
        changed
    }

    /// Has a bot's later games played by new processes. Returns false if it is not here.
    pub fn restart(&self, name: &str) -> bool {
        let stalls = &mut *self.0.lock();
        let Some(stall) = stalls.by_name.get_mut(name) else { return false };
        stalls.breeds += 1;
        stall.breed = stalls.breeds;
        stalls.cull();
        true
    }

    pub fn log(&self, name: &str, lines: usize) -> Vec<String> {
        self.0.lock().by_name.get(name).map(|stall| stall.log.last(lines)).unwrap_or_default()
    }

    /// Plays a job. `guests` has the seats of the entrants that connect, by name.
    pub async fn play(
        &self,
        arena: &Arena,
        job: &Job,
        mut guests: HashMap<String, Box<dyn Seat>>,
    ) -> Result<Ended, Unplayed> {
        let hosted = job.names.iter().filter(|name| !guests.contains_key(*name));
        let bots: Option<Vec<_>> = hosted.map(|name| self.0.lock().lend(name)).collect();
        let mut bots = bots.ok_or(Unplayed::CalledOff)?;
        let starts = join_all(bots.iter_mut().map(|(_, bot)| bot.prepare())).await;
        if let Some((index, Err(error))) = starts.iter().enumerate().find(|(_, it)| it.is_err()) {
            let name = bots[index].1.name().to_owned();
            self.take_back(bots);
            let log = error.0.lines().map(String::from).collect();
            return Err(Unplayed::NoStart { name, log });
        }
        let (mut contenders, mut hosted) = (Vec::new(), bots.iter_mut());
        for name in &job.names {
            if let Some(seat) = guests.remove(name) {
                contenders.push(NamedSeat { name: name.clone(), seat });
            } else if let Some((_, bot)) = hosted.next() {
                contenders.push(bot.seat());
            }
        }
        let timing = Timing::headless(job.tick_ms);
        let setup = GameSetup { id: job.game, seed: job.seed, rules: job.rules, timing };
        let runner =
            Runner::new(setup, contenders, GameControl::default()).map_err(Unplayed::failed)?;
        let listed = arena.running_games().clone().list(PIT, runner.live());
        Ok(Ended { played: listed.play(runner).await.map_err(Unplayed::failed)?, bots })
    }

    /// Tells the players how their game ended, and keeps their processes for the next.
    pub fn announce(&self, Ended { played, bots }: Ended) -> FinishedGame {
        let finished = played.announce();
        self.take_back(bots);
        finished
    }

    /// Gives every waiting process a moment to exit by itself.
    pub async fn close(&self) {
        let mut idle = std::mem::take(&mut self.0.lock().idle);
        join_all(idle.iter_mut().map(|(_, bot)| bot.stop())).await;
    }

    fn take_back(&self, bots: Vec<(u64, Bot)>) {
        let stalls = &mut *self.0.lock();
        stalls.idle.extend(bots);
        stalls.cull();
    }
}

impl Ended {
    pub fn finished(&self) -> &FinishedGame {
        &self.played.finished
    }
}

impl Stalls {
    fn lend(&mut self, name: &str) -> Option<(u64, Bot)> {
        let stall = self.by_name.get_mut(name)?;
        let waiting = self.idle.iter().rposition(|&(breed, _)| breed == stall.breed);
        let lent = waiting.and_then(|place| self.idle.remove(place)).unwrap_or_else(|| {
            (stall.breed, Bot::new(name, stall.spec.clone(), BotLog::default()))
        });
        stall.log = lent.1.log().clone();
        Some(lent)
    }

    fn cull(&mut self) {
        let idle = std::mem::take(&mut self.idle);
        let surplus = idle.len().saturating_sub(MOST_IDLE);
        for (place, (breed, mut bot)) in idle.into_iter().enumerate() {
            let stall = self.by_name.get(bot.name());
            if place >= surplus && stall.is_some_and(|stall| stall.breed == breed) {
                self.idle.push_back((breed, bot));
            } else {
                tokio::spawn(async move { bot.stop().await });
            }
        }
    }
}
