use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use snake_shared::{GameId, Seed};

use super::{scheduler::MAX_GAMES_BEHIND, *};
use crate::play::{CpuBudget, ThinkTime};

const LIMIT: Duration = Duration::from_millis(500);
const STEP: Duration = Duration::from_millis(250);
const QUICK: u64 = 1;
const SLOW: u64 = 400;

/// A schedule whose games last a hundred of their slowest bot's answers.
struct Simulation {
    scheduler: Scheduler,
    limits: Limits,
    now: Instant,
    ends: Vec<(GameId, Instant, Vec<u32>)>,
    played: Vec<Pairing>,
    most_at_once: usize,
}

fn think_time(ms: u64) -> Option<ThinkTime> {
    Some(ThinkTime { mean: Duration::from_millis(ms), peak: Duration::from_millis(ms) })
}

impl Simulation {
    fn new(thinking_ms: &[u64], availability: Availability, cores: usize) -> Self {
        let mut scheduler = Scheduler::new(Seed(1));
        let bot = |&ms| PlayerState { availability, ..PlayerState::new(0, think_time(ms)) };
        scheduler.players.extend((0..).zip(thinking_ms.iter().map(bot)));
        let limits = Limits {
            seats: 4,
            time_to_answer: LIMIT,
            games_per_hour: 0,
            cpu: CpuBudget::new(cores),
            worker_jobs: None,
        };
        Self {
            scheduler,
            limits,
            now: Instant::now(),
            ends: Vec::new(),
            played: Vec::new(),
            most_at_once: 0,
        }
    }

    fn bot(&mut self, player: u32) -> &mut PlayerState {
        self.scheduler.players.get_mut(&player).unwrap()
    }

    fn run(&mut self, seconds: u32) {
        for _ in 0..4 * seconds {
            let now = self.now;
            for (game, _, players) in
                self.ends.extract_if(.., |game| game.1 <= now).collect::<Vec<_>>()
            {
                self.scheduler.end(game, now);
                for player in players {
                    if self.bot(player).availability == Availability::Busy {
                        self.bot(player).availability = Availability::Ready;
                    }
                }
            }
            while let Some(pairing) = self.scheduler.next(&self.limits, now) {
                let think_times = self.scheduler.seated(&pairing).filter_map(|bot| bot.think_time);
                let length =
                    100 * think_times.map(|think_time| think_time.mean).max().unwrap_or(LIMIT);
                let game = GameId(self.played.len() as u64);
                self.ends.push((game, now + length, pairing.players.clone()));
                self.played.push(pairing.clone());
                self.scheduler.begin(game, pairing, &self.limits, now);
            }
            self.most_at_once = self.most_at_once.max(self.ends.len());
            self.now += STEP;
        }
    }

    fn games_of(&self, player: u32) -> usize {
        self.played.iter().filter(|game| game.players.contains(&player)).count()
    }
}

#[test]
fn games_per_hour_is_kept_to_and_a_pause_earns_no_burst() {
    let mut simulation = Simulation::new(&[QUICK; 6], Availability::HostRun, 8);
    simulation.limits.games_per_hour = 600;
    simulation.run(600);
    assert_eq!(simulation.played.len(), 100);
    simulation.now += Duration::from_secs(3600);
    simulation.run(5);
    assert_eq!(simulation.played.len(), 101);
}

#[test]
fn counts_stay_balanced_while_close_ratings_meet_most_and_all_meet_at_times() {
    let mut simulation = Simulation::new(&[QUICK; 13], Availability::HostRun, 2);
    (0..13).for_each(|player| simulation.bot(player).rating = 3.0 * f64::from(player));
    simulation.run(200);
    let counts: BTreeSet<_> = (0..13).map(|player| simulation.games_of(player)).collect();
    assert!(counts.last().unwrap() - counts.first().unwrap() <= 6, "{counts:?}");
    let met = |a, b| {
        simulation
            .played
            .iter()
            .filter(|game| [a, b].iter().all(|p| game.players.contains(p)))
            .count()
    };
    assert!(met(0, 1) > 3 * met(0, 12) && met(0, 12) > 0, "{} {}", met(0, 1), met(0, 12));
    let seats =
        simulation.played.iter().filter_map(|game| game.players.iter().position(|&p| p == 0));
    assert_eq!(seats.collect::<BTreeSet<_>>().len(), 4);
}

#[test]
fn a_newcomer_is_in_every_game_at_first_and_then_takes_its_turn() {
    let mut simulation = Simulation::new(&[QUICK; 16], Availability::HostRun, 1);
    simulation.run(500);
    simulation.played.clear();
    simulation.scheduler.players.insert(99, PlayerState::new(0, think_time(QUICK)));
    simulation.run(6);
    assert_eq!(simulation.games_of(99), simulation.played.len());
    simulation.run(100);
    assert!(simulation.games_of(99) <= simulation.games_of(0) + MAX_GAMES_BEHIND as usize + 4);
}

#[test]
fn too_few_bots_play_with_empty_seats_and_one_alone_does_not_play() {
    for (bots, seated) in [(3, Some(3)), (2, Some(2)), (1, None), (0, None)] {
        let mut simulation = Simulation::new(&vec![QUICK; bots], Availability::HostRun, 2);
        simulation.run(1);
        assert_eq!(simulation.played.first().map(|game| game.players.len()), seated);
    }
}

#[test]
fn every_thinking_bot_gets_a_core_and_quick_ones_share() {
    for (ms, cores, at_once) in [(QUICK, 8, 8), (SLOW, 8, 2), (SLOW, 7, 1), (SLOW, 2, 1)] {
        let mut simulation = Simulation::new(&[ms; 12], Availability::HostRun, cores);
        simulation.run(100);
        assert_eq!(simulation.most_at_once, at_once, "{ms} ms on {cores} cores");
    }
    let mut untimed = Simulation::new(&[QUICK; 12], Availability::HostRun, 8);
    (0..12).for_each(|player| untimed.bot(player).think_time = None);
    untimed.run(1);
    assert_eq!(untimed.most_at_once, 2);
}

#[test]
fn bots_that_think_on_their_own_machines_take_little_of_this_one() {
    let mut simulation = Simulation::new(&[100; 40], Availability::Ready, 2);
    simulation.run(2);
    assert_eq!(simulation.most_at_once, 10);
}

#[test]
fn one_slow_bot_holds_up_nobody_and_still_plays() {
    for (others, worker_jobs) in [(2, None), (3, None), (7, None), (7, Some(2))] {
        let mut simulation =
            Simulation::new(&[vec![SLOW], vec![QUICK; others]].concat(), Availability::HostRun, 2);
        simulation.limits.worker_jobs = worker_jobs;
        simulation.run(100);
        assert_eq!(simulation.games_of(0), 3);
        assert!(simulation.played.len() >= 400, "{} games", simulation.played.len());
    }
}

#[test]
fn connected_bots_that_finish_together_still_meet_everyone() {
    let mut simulation = Simulation::new(&[50, 50, 50, 50, 70, 70, 70, 70], Availability::Ready, 2);
    (4..8).for_each(|player| simulation.bot(player).availability = Availability::Away);
    simulation.run(2);
    (4..8).for_each(|player| simulation.bot(player).availability = Availability::Ready);
    simulation.run(300);
    let rivals = simulation
        .played
        .iter()
        .filter(|game| game.players.contains(&0))
        .flat_map(|game| &game.players);
    assert_eq!(rivals.collect::<BTreeSet<_>>().len(), 8);
    assert!(simulation.played.iter().all(|game| game.players.len() == 4));
}

#[test]
fn with_workers_only_a_connected_bots_games_are_played_here() {
    let mut simulation = Simulation::new(&[QUICK; 7], Availability::HostRun, 2);
    simulation.bot(0).availability = Availability::Ready;
    simulation.limits.worker_jobs = Some(0);
    simulation.run(5);
    assert!(simulation.games_of(0) > 0 && simulation.games_of(0) == simulation.played.len());
    simulation.limits.worker_jobs = Some(3);
    simulation.run(5);
    assert!(simulation.played.len() > simulation.games_of(0));
    assert!(
        simulation
            .played
            .iter()
            .all(|game| game.players.contains(&0) == (game.location == Location::Local))
    );
}

#[test]
fn a_suspended_bot_plays_no_games_and_does_not_make_them_up() {
    let mut simulation = Simulation::new(&[QUICK; 9], Availability::HostRun, 1);
    let now = simulation.now;
    simulation.bot(0).faults.add_fault(BotFault::default(), true, now);
    simulation.run(60);
    assert_eq!(simulation.games_of(0), 0);
    simulation.run(5);
    assert!((1..=10).contains(&simulation.games_of(0)), "{} of 20", simulation.games_of(0));
}

#[test]
fn three_faults_in_a_row_suspend_a_bot_for_longer_each_time() {
    let (mut faults, mut now) = (FaultHistory::default(), Instant::now());
    let add_fault =
        |faults: &mut FaultHistory, now| faults.add_fault(BotFault::default(), false, now);
    assert_eq!([add_fault(&mut faults, now), add_fault(&mut faults, now)], [None, None]);
    assert!(!faults.add_clean_game(now));
    assert_eq!([add_fault(&mut faults, now), add_fault(&mut faults, now)], [None, None]);
    for minutes in [1, 2, 4, 8, 16, 32, 60, 60] {
        let length = add_fault(&mut faults, now).unwrap();
        assert_eq!(length.as_secs(), 60 * minutes);
        assert!(
            add_fault(&mut faults, now).is_none()
                && !faults.add_clean_game(now)
                && faults.is_suspended(now)
        );
        now += length;
    }
    assert!(faults.add_clean_game(now) && add_fault(&mut faults, now).is_none());
}

#[test]
fn a_provisional_bot_gets_early_games_that_are_made_up_for_later() {
    let mut simulation = Simulation::new(&[QUICK; 9], Availability::HostRun, 1);
    simulation.limits.games_per_hour = 600;
    simulation.bot(0).is_provisional = true;
    simulation.run(10);
    assert!(simulation.games_of(0) >= 39 && simulation.played.len() == 40);
    simulation.bot(0).is_provisional = false;
    simulation.run(3590);
    assert_eq!(simulation.played.len(), 600);
}

#[test]
fn early_games_are_at_most_a_fifth_of_an_hours() {
    let mut simulation = Simulation::new(&[QUICK; 9], Availability::HostRun, 1);
    simulation.limits.games_per_hour = 60;
    simulation.bot(0).is_provisional = true;
    simulation.run(100);
    assert_eq!(simulation.played.len(), 1 + 12);
}

#[test]
fn newcomers_that_arrive_together_meet_the_established_bots() {
    let mut simulation = Simulation::new(&[QUICK; 30], Availability::HostRun, 1);
    (4..30).for_each(|player| simulation.bot(player).game_count = 1000);
    simulation.run(10);
    let mixed = simulation.played.iter().filter(|game| game.players.iter().any(|&it| it >= 4));
    assert!(mixed.count() >= 36);
}
