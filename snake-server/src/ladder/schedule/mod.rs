//! Which game starts next, and when. It is told the time, and knows no bot but by number.

mod bench;
mod load;
mod pairing;
pub mod simulation;

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use rand::{SeedableRng, rngs::ChaCha12Rng};
use snake_shared::{GameId, Seed};

use self::pairing::Candidate;
pub use self::{
    bench::{Bench, Failure},
    load::Pace,
};

/// The most games that a bot is ever owed. A newcomer is in every game until it has had them.
const MOST_OWED: u64 = 30;
/// A start that is no later than this does not put off the ones after it.
const SLACK: Duration = Duration::from_millis(500);
/// How long a bot that connects is expected to take to ask for its next game.
const BREATHER: Duration = Duration::from_secs(1);
/// A bot whose pace is still unknown after this much of a game is taken to be slow.
const BENEFIT_OF_THE_DOUBT: Duration = Duration::from_secs(2);
/// The longest that bots wait for others to finish a game and join them.
const MOST_PATIENCE: Duration = Duration::from_secs(60);

/// Where a game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Here,
    Workers,
}

/// Whether a bot can be called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    /// Always, and for several games at once.
    #[default]
    HostRun,
    Ready,
    /// Connected, and not asking for a game.
    Occupied,
    Away,
}

/// One bot that is on the ladder.
#[derive(Clone, Debug, Default)]
pub struct Member {
    pub rating: f64,
    pub reach: Reach,
    pub pace: Option<Pace>,
    pub bench: Bench,
    turns: u64,
    /// The games that it is in, and when the latest of them began.
    playing: u32,
    began: Option<Instant>,
    /// When its last game ended, and how long that was.
    last: Option<(Instant, Duration)>,
}

/// What the keeper and the machines allow.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub seats: usize,
    /// A bot's time to answer.
    pub limit: Duration,
    /// 0 is no limit.
    pub games_per_hour: u32,
    pub cores: usize,
    /// The games that all workers play at once, if games go to workers.
    pub jobs: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// In the order of their seats.
    pub players: Vec<u32>,
    pub site: Site,
}

pub struct Schedule {
    pub members: BTreeMap<u32, Member>,
    running: BTreeMap<GameId, (Pairing, Instant)>,
    /// For each site.
    queues: [Queue; 2],
    /// When the latest game was due to start.
    last_start: Option<Instant>,
    luck: ChaCha12Rng,
}

#[derive(Default)]
struct Queue {
    /// A game that waits for cores. It keeps its place, or lighter ones would always get in first.
    next: Vec<u32>,
    /// Since when those who are free have waited for better company.
    held: Option<Instant>,
}

impl Member {
    /// A bot that has played `games` games in this season.
    pub fn new(games: u64, pace: Option<Pace>) -> Self {
        Self { turns: games, pace, ..Self::default() }
    }

    pub fn begin_season(&mut self) {
        self.turns = 0;
    }

    /// Whether it is playing, could play now, or could in a moment.
    pub fn is_about(&self, now: Instant) -> bool {
        let just_played = self.last.is_some_and(|(ended, _)| now - ended < BREATHER);
        !self.bench.holds(now)
            && match self.reach {
                Reach::HostRun | Reach::Ready => true,
                Reach::Occupied => self.playing > 0 || just_played,
                Reach::Away => false,
            }
    }

    /// A bot of unknown pace, or one on trial after the bench, has one game at a time.
    fn is_free(&self, now: Instant) -> bool {
        let is_proven = self.pace.is_some() && self.bench.cause(now).is_none();
        matches!(self.reach, Reach::HostRun | Reach::Ready)
            && !self.bench.holds(now)
            && (self.playing == 0 || is_proven)
    }

    fn is_slow(&self, beyond: Duration, now: Instant) -> bool {
        let is_suspect = |began| self.playing > 0 && now - began > BENEFIT_OF_THE_DOUBT;
        self.pace.map_or(self.began.is_some_and(is_suspect), |pace| pace.mean > beyond)
    }
}

impl Schedule {
    pub fn new(seed: Seed) -> Self {
        let (members, running, queues) = Default::default();
        let luck = ChaCha12Rng::seed_from_u64(seed.0);
        Self { members, running, queues, last_start: None, luck }
    }

    /// The game to start now, if there is one. It counts once it is [`begun`](Self::begin).
    pub fn next(&mut self, terms: &Terms, now: Instant) -> Option<Pairing> {
        if self.due(terms).is_some_and(|due| now < due) {
            return None;
        }
        let most = self.members.values().map(|it| it.turns).max()?;
        for member in self.members.values_mut() {
            // A bot is owed nothing for its time on the bench.
            let owed = if member.bench.holds(now) { 0 } else { MOST_OWED };
            member.turns = member.turns.max(most.saturating_sub(owed));
        }
        let most_due = self.members.values().filter(|it| it.is_free(now)).min_by_key(|it| it.turns);
        let sites: &[Site] = match (terms.jobs, most_due?.reach) {
            (None, _) => &[Site::Here],
            (Some(_), Reach::HostRun) => &[Site::Workers, Site::Here],
            (Some(_), _) => &[Site::Here, Site::Workers],
        };
        sites.iter().find_map(|&site| Some(Pairing { players: self.fill(site, terms, now)?, site }))
    }

    pub fn begin(&mut self, game: GameId, pairing: Pairing, terms: &Terms, now: Instant) {
        let earliest = now.checked_sub(SLACK).unwrap_or(now);
        self.last_start = Some(self.due(terms).map_or(now, |due| due.max(earliest)));
        self.queues[pairing.site as usize] = Queue::default();
        for player in &pairing.players {
            self.members.entry(*player).and_modify(|it| {
                (it.turns, it.playing, it.began) = (it.turns + 1, it.playing + 1, Some(now));
                if it.reach == Reach::Ready {
                    it.reach = Reach::Occupied;
                }
            });
        }
        self.running.insert(game, (pairing, now));
    }

    /// Returns where the game was.
    pub fn end(&mut self, game: GameId, now: Instant) -> Option<Site> {
        let (pairing, began) = self.running.remove(&game)?;
        for player in pairing.players {
            self.members.entry(player).and_modify(|it| {
                (it.playing, it.last) = (it.playing.saturating_sub(1), Some((now, now - began)));
            });
        }
        Some(pairing.site)
    }

    /// Oldest first.
    pub fn running(&self) -> impl ExactSizeIterator<Item = (GameId, &Pairing)> {
        self.running.iter().map(|(&game, (pairing, _))| (game, pairing))
    }

    fn due(&self, terms: &Terms) -> Option<Instant> {
        Some(self.last_start? + Duration::from_secs(3600).checked_div(terms.games_per_hour)?)
    }

    /// The players of the next game at `site`, if it has room for them.
    fn fill(&mut self, site: Site, terms: &Terms, now: Instant) -> Option<Vec<u32>> {
        let (places, room) = match site {
            Site::Here => (terms.cores as f64, terms.cores as f64),
            // Every job has another queued behind it, so that no worker waits for the ladder.
            Site::Workers => (terms.jobs? as f64, 2.0 * terms.jobs? as f64),
        };
        let about = self.members.values().filter(|it| it.is_about(now));
        let beyond = load::slow_beyond(about.filter_map(|it| Some(it.pace?.mean)).collect());
        let (mut used, mut used_slowly, mut held_up) = (0.0, 0.0, Vec::<u32>::new());
        for (_, Pairing { players, site: theirs }) in self.running() {
            let cost = if *theirs == site { self.cost(players, site, terms) } else { 0.0 };
            used += cost;
            if self.seated(players).any(|it| it.is_slow(beyond, now)) {
                used_slowly += cost;
                held_up.extend(players);
            }
        }
        if used >= room {
            return None;
        }
        // Slow bots get half of the places between them, and so never hold up the others' games.
        let bars_slow = used_slowly > 0.0 && used_slowly + 1.0 > places / 2.0;
        let (mut free, mut others_are_coming) = (Vec::new(), false);
        for (&player, it) in &self.members {
            let is_host_run = it.reach == Reach::HostRun;
            let is_barred = is_host_run && bars_slow && it.is_slow(beyond, now);
            if is_barred || site == Site::Workers && !is_host_run {
                continue;
            } else if it.is_free(now) {
                free.push(Candidate { player, rating: it.rating, turns: it.turns });
            } else {
                others_are_coming |= it.is_about(now) && !held_up.contains(&player);
            }
        }
        let players = self.choose(site, &free, others_are_coming, terms, now)?;
        (used + self.cost(&players, site, terms) <= room).then_some(players)
    }

    fn choose(
        &mut self,
        site: Site,
        free: &[Candidate],
        others_are_coming: bool,
        terms: &Terms,
        now: Instant,
    ) -> Option<Vec<u32>> {
        let (queue, members) = (&mut self.queues[site as usize], &self.members);
        let is_free = |player: &u32| free.iter().any(|it| it.player == *player);
        if queue.next.len() == terms.seats.min(free.len()).max(2) && queue.next.iter().all(is_free)
        {
            return Some(queue.next.clone());
        }
        // With workers, a game is played here only for the sake of a bot that is connected here.
        let needs_a_guest = site == Site::Here && terms.jobs.is_some();
        let may_lead = |player| !needs_a_guest || members[&player].reach != Reach::HostRun;
        if free.len() < 2 || !free.iter().any(|it| may_lead(it.player)) {
            *queue = Queue::default();
            return None;
        }
        // With no choice of rivals, the game would be short-handed, or the last one over again.
        if others_are_coming && free.len() <= terms.seats {
            let lengths = free.iter().filter_map(|it| Some(members[&it.player].last?.1));
            let patience = lengths.min().unwrap_or_default().clamp(BREATHER, MOST_PATIENCE);
            if now - *queue.held.get_or_insert(now) < patience {
                return None;
            }
        }
        queue.next = pairing::pair(free, may_lead, terms.seats, &mut self.luck);
        Some(queue.next.clone())
    }

    /// Never more than there is, so that the heaviest game is still played, alone.
    fn cost(&self, players: &[u32], site: Site, terms: &Terms) -> f64 {
        let seats = self.seated(players).map(|it| (it.pace, it.reach == Reach::HostRun));
        match site {
            Site::Here => load::cores(seats, terms.limit).min(terms.cores as f64),
            Site::Workers => 1.0,
        }
    }

    fn seated<'a>(&'a self, players: &'a [u32]) -> impl Iterator<Item = &'a Member> {
        players.iter().filter_map(|player| self.members.get(player))
    }
}

#[cfg(test)]
mod tests;
