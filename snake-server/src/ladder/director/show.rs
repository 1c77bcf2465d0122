//! The director's state, as views.

use std::{sync::Arc, time::Duration};

use super::Director;
use crate::{
    contest::{ConfiguredBot, ConnectionState, Division, Token},
    game::now,
    ladder::{
        schedule::{Member, Reach, Site},
        view::{
            BenchView, EntrantDetails, EntrantView, HostEntrantView, HostView, RunningView,
            SeasonView, Standing, Status, View,
        },
    },
    text::count,
};

const RATE_OVER: Duration = Duration::from_secs(300);
const LOG_LINES: usize = 50;
/// The most names in a sentence.
const NAMED: usize = 3;

impl Director {
    pub(super) fn publish(&mut self) {
        self.take_attendance();
        self.counts.push_back((now(), self.played()));
        while self.counts.front().is_some_and(|&(at, _)| now() - at > RATE_OVER) {
            self.counts.pop_front();
        }
        let view = self.view();
        self.publisher.send_if_modified(|old| {
            let differs = **old != view;
            *old = Arc::new(view);
            differs
        });
    }

    pub(super) fn host_view(&self) -> HostView {
        let entrants = self.standings().into_iter().filter_map(|standing| {
            let bot = self.entries.get(&standing.player)?.bot.as_ref().map(ConfiguredBot::redacted);
            let token = self.registry.token(Division::Automated, &standing.name)?.reveal();
            Some(HostEntrantView { entrant: self.entrant(standing)?, token, bot })
        });
        HostView { file_error: self.file_error.clone(), entrants: entrants.collect() }
    }

    pub(super) fn entrant_view(&self, token: Token) -> Option<EntrantView> {
        let player = self.book.roll().number_of(&self.registry.owner_of(token)?.1)?;
        self.entrant(self.standings().into_iter().find(|it| it.player == player)?)
    }

    pub(super) fn why_paused(&self) -> Option<String> {
        let trouble = self.store_trouble.clone().or_else(|| self.tally.borrow().trouble.clone());
        match trouble {
            Some(error) => {
                Some(format!("{error}. Nothing is lost, and games go on by themselves."))
            }
            None => self.paused.then(|| "the keeper has paused the ladder.".into()),
        }
    }

    pub(super) fn why_idle(&self) -> Option<String> {
        let is_about = |it: &Member| it.is_about(now());
        let about: Vec<_> = self.schedule.members.values().filter(|it| is_about(it)).collect();
        if about.len() >= 2 {
            let needs_workers = about.iter().all(|it| it.reach == Reach::HostRun);
            return (needs_workers && self.terms().jobs == Some(0)).then(|| {
                "no worker is taking games: start one with `snake-server worker`.".into()
            });
        }
        if !self.jobs.is_empty() {
            return None;
        }
        if self.entries.len() < 2 {
            let entrants = count(self.entries.len(), "entrant");
            return Some(format!("a game needs two bots, and the file has {entrants}: add more."));
        }
        let excuse = |it: &Member| match it.reach {
            _ if is_about(it) => None,
            _ if it.bench.holds(now()) => Some("Benched"),
            Reach::Away => Some("Not connected"),
            _ => Some("Connected but not ready"),
        };
        let excuses = ["Benched", "Not connected", "Connected but not ready"].map(|heading| {
            let absent = self.schedule.members.iter().filter(|(_, it)| excuse(it) == Some(heading));
            let names: Vec<_> = absent.map(|(player, _)| &*self.entries[player].name).collect();
            match names.split_at_checked(NAMED) {
                _ if names.is_empty() => String::new(),
                Some((named, [_, ..])) => {
                    format!(" {heading}: {} and {} more.", named.join(", "), names.len() - NAMED)
                }
                _ => format!(" {heading}: {}.", names.join(", ")),
            }
        });
        let able = if about.is_empty() { "none" } else { "only one" };
        Some(format!("a game needs two bots, and {able} can play.{}", excuses.concat()))
    }

    fn view(&self) -> View {
        let (file, roll) = (self.edits.file(), self.book.roll());
        let seasons = (1..).zip(roll.seasons());
        let running = self.schedule.running().map(|(game, pairing)| {
            let names =
                pairing.players.iter().filter_map(|&it| Some(roll.player(it)?.name.clone()));
            RunningView { game, names: names.collect(), watchable: pairing.site == Site::Here }
        });
        View {
            name: file.name.clone(),
            games: self.book.games(),
            played: self.played(),
            season: self.book.season(),
            seasons: seasons
                .map(|(number, it)| SeasonView { number, began_ms: it.began_ms, rules: it.rules })
                .collect(),
            seats: file.seats,
            games_per_hour: self.terms().games_per_hour,
            rate: self.rate(),
            paused: self.why_paused(),
            idle: self.why_idle(),
            running: running.collect(),
            benched: self.entries.keys().filter_map(|&player| self.bench(player)).collect(),
            standings: self.standings(),
            workers: self.workers.as_ref().map(|workers| workers.list()),
            broker: self.workers.as_ref().and_then(|workers| workers.trouble()),
            set_aside: self.set_aside.iter().cloned().collect(),
        }
    }

    /// The first game comes at once, so the first moments would promise too much without the gap.
    fn rate(&self) -> f64 {
        let Some(&(since, before)) = self.counts.front() else { return 0.0 };
        let gap = Duration::from_secs(3600).checked_div(self.terms().games_per_hour);
        let games = self.played() - before;
        let least = gap.unwrap_or_default().mul_f64(games as f64).max(Duration::from_millis(1));
        (3600.0 * games as f64 / (now() - since).max(least).as_secs_f64()).round()
    }

    fn standings(&self) -> Vec<Standing> {
        let mut standings = self.book.standings();
        for standing in &mut standings {
            match self.schedule.members.get(&standing.player) {
                Some(it) if it.bench.cause(now()).is_some() => standing.status = Status::Benched,
                Some(it) if it.reach == Reach::Away => standing.status = Status::Away,
                _ => {}
            }
        }
        standings
    }

    fn bench(&self, player: u32) -> Option<BenchView> {
        let (cause, left) = self.schedule.members.get(&player)?.bench.cause(now())?;
        Some(BenchView {
            name: self.entries[&player].name.clone(),
            reason: cause.reason.clone(),
            retry_in: left.as_millis().div_ceil(1000) as u64,
            log: cause.log.clone(),
        })
    }

    fn entrant(&self, standing: Standing) -> Option<EntrantView> {
        let (entry, bench) = (self.entries.get(&standing.player)?, self.bench(standing.player));
        let log = match &bench {
            Some(bench) if !bench.log.is_empty() => bench.log.clone(),
            _ => self.stable.log(&entry.name, LOG_LINES),
        };
        Some(EntrantView {
            standing,
            presence: ConnectionState::of(entry.session.as_ref()),
            late: entry.lateness.0,
            ticks: entry.lateness.1,
            details: EntrantDetails { bench },
            log,
        })
    }
}
