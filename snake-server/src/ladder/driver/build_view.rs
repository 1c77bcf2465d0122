//! Builds the views of a running ladder, and publishes the public one.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::watch;

use super::state::LadderState;
use crate::{
    contest::{ConfiguredBot, ConnectionState, Division, Token},
    game::now,
    ladder::{
        schedule::{Availability, Location, PlayerState},
        views::{self, *},
    },
    text::count,
};

/// The rate of games is measured over this long.
const RATE_WINDOW: Duration = Duration::from_secs(300);
const LOG_LINES: usize = 50;
/// The most names in a sentence.
const MAX_NAMED: usize = 3;

pub(super) struct Publisher {
    views: watch::Sender<Arc<View>>,
    /// How many games had been stored at each publication in the last [`RATE_WINDOW`].
    samples: VecDeque<(Instant, u64)>,
}

impl Publisher {
    pub fn new(views: watch::Sender<Arc<View>>) -> Self {
        Self { views, samples: VecDeque::new() }
    }

    pub fn publish(&mut self, state: &LadderState, set_aside: Vec<SetAsideView>) {
        let LadderState { season, entrants, workers, .. } = state;
        let played = state.writer.games_stored();
        let limits = state.limits();
        let name = |&player| Some(season.players.get(player)?.name.clone());
        let running = entrants.scheduler.running().map(|(game, pairing)| {
            let names = pairing.players.iter().filter_map(name).collect();
            RunningView { game, names, watchable: pairing.location == Location::Local }
        });
        let view = View {
            name: state.watcher.file().name.clone(),
            games: season.games(),
            played,
            season: season.number,
            seasons: season.players.seasons().to_vec(),
            seats: limits.seats,
            games_per_hour: limits.games_per_hour,
            rate: self.measure_rate(played, limits.games_per_hour),
            paused: state.why_paused(),
            idle: why_idle(state),
            running: running.collect(),
            benched: entrants.by_player.keys().filter_map(|&it| suspension(state, it)).collect(),
            standings: live_standings(state),
            workers: workers.as_ref().map(|workers| workers.list()),
            broker: workers.as_ref().and_then(|workers| workers.broker_error()),
            set_aside,
        };
        if **self.views.borrow() != view {
            self.views.send_replace(Arc::new(view));
        }
    }

    /// Adds a sample, and returns the games per hour.
    fn measure_rate(&mut self, played: u64, games_per_hour: u32) -> f64 {
        self.samples.push_back((now(), played));
        while self.samples.front().is_some_and(|&(at, _)| now() - at > RATE_WINDOW) {
            self.samples.pop_front();
        }
        let Some(&(since, played_before)) = self.samples.front() else { return 0.0 };
        let games = (played - played_before) as f64;
        // The first game starts at once, which would make the early rate exceed the host's limit.
        let gap = Duration::from_secs(3600).checked_div(games_per_hour).unwrap_or_default();
        let elapsed = (now() - since).max(gap.mul_f64(games)).max(Duration::from_millis(1));
        (3600.0 * games / elapsed.as_secs_f64()).round()
    }
}

pub(super) fn host_view(state: &LadderState) -> HostView {
    let entrants = live_standings(state).into_iter().filter_map(|standing| {
        let bot = state
            .entrants
            .by_player
            .get(&standing.player)?
            .bot
            .as_ref()
            .map(ConfiguredBot::redacted);
        let token = state.entrants.registry.token(Division::Automated, &standing.name)?.reveal();
        Some(HostEntrantView { entrant: entrant_view(state, standing)?, token, bot })
    });
    HostView { file_error: state.watcher.error().map(String::from), entrants: entrants.collect() }
}

/// What the holder of `token` may see.
pub(super) fn own_view(state: &LadderState, token: Token) -> Option<EntrantView> {
    let (_, name) = state.entrants.registry.owner_of(token)?;
    let player = state.season.players.entrant(&name)?.player;
    entrant_view(state, live_standings(state).into_iter().find(|row| row.player == player)?)
}

/// Why no game starts, if too few bots or no workers can play one.
pub(super) fn why_idle(state: &LadderState) -> Option<String> {
    let scheduler = &state.entrants.scheduler;
    let active: Vec<_> = scheduler.players.values().filter(|bot| bot.is_active(now())).collect();
    if active.len() >= 2 {
        let needs_workers = active.iter().all(|bot| bot.is_host_run());
        return (needs_workers && state.limits().worker_jobs == Some(0))
            .then(|| "no worker is taking games: start one with `snake-server worker`.".into());
    }
    if scheduler.running().len() > 0 {
        return None;
    }
    if scheduler.players.len() < 2 {
        let entrants = count(scheduler.players.len(), "entrant");
        return Some(format!("a game needs two bots, and the file has {entrants}: add more."));
    }
    let reason_of = |bot: &PlayerState| match bot.availability {
        _ if bot.is_active(now()) => None,
        _ if bot.faults.is_suspended(now()) => Some("Benched"),
        Availability::Away => Some("Not connected"),
        Availability::Unqualified => Some("Not yet qualified"),
        _ => Some("Connected but not ready"),
    };
    let able = if active.is_empty() { "none" } else { "only one" };
    let mut text = format!("a game needs two bots, and {able} can play.");
    for reason in ["Benched", "Not yet qualified", "Not connected", "Connected but not ready"] {
        let bots = scheduler.players.iter().filter(|(_, bot)| reason_of(bot) == Some(reason));
        let names: Vec<_> =
            bots.map(|(player, _)| &*state.entrants.by_player[player].name).collect();
        if names.len() > MAX_NAMED {
            let more = names.len() - MAX_NAMED;
            text += &format!(" {reason}: {} and {more} more.", names[..MAX_NAMED].join(", "));
        } else if !names.is_empty() {
            text += &format!(" {reason}: {}.", names.join(", "));
        }
    }
    Some(text)
}

/// The season's table, with who is suspended or away at this moment.
fn live_standings(state: &LadderState) -> Vec<Standing> {
    let mut rows = views::standings(&state.season);
    for row in &mut rows {
        match state.entrants.scheduler.players.get(&row.player) {
            Some(bot) if bot.faults.suspension(now()).is_some() => row.status = Status::Suspended,
            Some(bot) if bot.availability == Availability::Away => row.status = Status::Away,
            Some(bot) if bot.availability == Availability::Unqualified => {
                row.status = Status::Unqualified
            }
            _ => {}
        }
    }
    rows
}

fn suspension(state: &LadderState, player: u32) -> Option<SuspensionView> {
    let (fault, left) = state.entrants.scheduler.players.get(&player)?.faults.suspension(now())?;
    Some(SuspensionView {
        name: state.entrants.by_player[&player].name.clone(),
        reason: fault.reason.clone(),
        retry_in: left.as_millis().div_ceil(1000) as u64,
        log: fault.log.clone(),
    })
}

fn entrant_view(state: &LadderState, standing: Standing) -> Option<EntrantView> {
    let entrant = state.entrants.by_player.get(&standing.player)?;
    let suspension = suspension(state, standing.player);
    let qualifier = &state.entrants.qualifier;
    let awaits_hand_in = entrant.bot.is_none() && entrant.session.is_none();
    let qualification = qualifier.status(standing.player).filter(|_| !awaits_hand_in);
    let failures = qualifier.failed_cases(standing.player);
    let report = qualifier.report(standing.player).filter(|_| entrant.session.is_none());
    let log = match (&suspension, state.entrants.bots.log(&entrant.name)) {
        _ if report.is_some() => {
            report.into_iter().flat_map(str::lines).map(String::from).collect()
        }
        (Some(suspension), _) if !suspension.log.is_empty() => suspension.log.clone(),
        (_, Some(log)) => log.last(LOG_LINES),
        (_, None) => Vec::new(),
    };
    Some(EntrantView {
        standing,
        presence: ConnectionState::of(entrant.session.as_ref()),
        late: entrant.late,
        ticks: entrant.ticks,
        details: EntrantDetails { bench: suspension, qualification, failures },
        log,
    })
}
