use std::collections::BTreeSet;

use super::{
    simulation::{Matchmaking, correlations},
    *,
};

const LIMIT: Duration = Duration::from_millis(500);
const STEP: Duration = Duration::from_millis(250);
const QUICK: u64 = 1;
const SLOW: u64 = 400;

/// A schedule whose games last a hundred of their slowest bot's answers.
struct Floor {
    schedule: Schedule,
    terms: Terms,
    now: Instant,
    ends: Vec<(GameId, Instant, Vec<u32>)>,
    played: Vec<Pairing>,
    most_at_once: usize,
}

fn pace(ms: u64) -> Option<Pace> {
    Some(Pace { mean: Duration::from_millis(ms), peak: Duration::from_millis(ms) })
}

impl Floor {
    fn new(thinking_ms: &[u64], reach: Reach, cores: usize) -> Self {
        let mut schedule = Schedule::new(Seed(1));
        let member = |&ms| Member { reach, ..Member::new(0, pace(ms)) };
        schedule.members.extend((0..).zip(thinking_ms.iter().map(member)));
        let terms = Terms { seats: 4, limit: LIMIT, games_per_hour: 0, cores, jobs: None };
        let (ends, played) = Default::default();
        Self { schedule, terms, now: Instant::now(), ends, played, most_at_once: 0 }
    }

    fn member(&mut self, player: u32) -> &mut Member {
        self.schedule.members.get_mut(&player).unwrap()
    }

    fn run(&mut self, seconds: u32) {
        for _ in 0..4 * seconds {
            let now = self.now;
            for (game, _, players) in self.ends.extract_if(.., |it| it.1 <= now).collect::<Vec<_>>()
            {
                self.schedule.end(game, now);
                for player in players {
                    if self.member(player).reach == Reach::Occupied {
                        self.member(player).reach = Reach::Ready;
                    }
                }
            }
            while let Some(pairing) = self.schedule.next(&self.terms, now) {
                let paces = self.schedule.seated(&pairing.players).filter_map(|it| it.pace);
                let length = 100 * paces.map(|pace| pace.mean).max().unwrap_or(LIMIT);
                let game = GameId(self.played.len() as u64);
                self.ends.push((game, now + length, pairing.players.clone()));
                self.played.push(pairing.clone());
                self.schedule.begin(game, pairing, &self.terms, now);
            }
            self.most_at_once = self.most_at_once.max(self.ends.len());
            self.now += STEP;
        }
    }

    fn games_of(&self, player: u32) -> usize {
        self.played.iter().filter(|it| it.players.contains(&player)).count()
    }
}

#[test]
fn the_table_finds_the_true_order_within_a_hundred_games_and_sooner_than_by_random_pairing() {
    let needed = |matchmaking| -> Vec<usize> {
        let run = |seed| correlations(matchmaking, 0.1, Seed(seed)).position(|rho| rho >= 0.95);
        (0..30).map(|seed| 1 + run(seed).unwrap()).collect()
    };
    let (ladder, random) = (needed(Matchmaking::Ladder), needed(Matchmaking::Random));
    assert!(ladder.iter().all(|&games| games <= 100), "{ladder:?}");
    assert!(ladder.iter().sum::<usize>() < random.iter().sum(), "{ladder:?} {random:?}");
}

#[test]
fn games_per_hour_is_kept_to_and_a_pause_earns_no_burst() {
    let mut floor = Floor::new(&[QUICK; 6], Reach::HostRun, 8);
    floor.terms.games_per_hour = 600;
    floor.run(600);
    assert_eq!(floor.played.len(), 100);
    floor.now += Duration::from_secs(3600);
    floor.run(5);
    assert_eq!(floor.played.len(), 101);
}

#[test]
fn counts_stay_balanced_while_close_ratings_meet_most_and_all_meet_at_times() {
    let mut floor = Floor::new(&[QUICK; 13], Reach::HostRun, 2);
    (0..13).for_each(|player| floor.member(player).rating = 3.0 * f64::from(player));
    floor.run(200);
    let counts: BTreeSet<_> = (0..13).map(|player| floor.games_of(player)).collect();
    assert!(counts.last().unwrap() - counts.first().unwrap() <= 6, "{counts:?}");
    let met = |a, b| {
        floor.played.iter().filter(|it| [a, b].iter().all(|p| it.players.contains(p))).count()
    };
    assert!(met(0, 1) > 3 * met(0, 12) && met(0, 12) > 0, "{} {}", met(0, 1), met(0, 12));
    let seats = floor.played.iter().filter_map(|it| it.players.iter().position(|&p| p == 0));
    assert_eq!(seats.collect::<BTreeSet<_>>().len(), 4);
}

#[test]
fn a_newcomer_is_in_every_game_at_first_and_then_takes_its_turn() {
    let mut floor = Floor::new(&[QUICK; 16], Reach::HostRun, 1);
    floor.run(500);
    floor.played.clear();
    floor.schedule.members.insert(99, Member::new(0, pace(QUICK)));
    floor.run(6);
    assert_eq!(floor.games_of(99), floor.played.len());
    floor.run(100);
    assert!(floor.games_of(99) <= floor.games_of(0) + MOST_OWED as usize + 4);
}

#[test]
fn too_few_bots_play_short_handed_and_one_alone_does_not_play() {
    for (bots, seated) in [(3, Some(3)), (2, Some(2)), (1, None), (0, None)] {
        let mut floor = Floor::new(&vec![QUICK; bots], Reach::HostRun, 2);
        floor.run(1);
        assert_eq!(floor.played.first().map(|it| it.players.len()), seated);
    }
}

#[test]
fn every_thinking_bot_gets_a_core_and_quick_ones_share() {
    for (ms, cores, at_once) in [(QUICK, 8, 8), (SLOW, 8, 2), (SLOW, 7, 1), (SLOW, 2, 1)] {
        let mut floor = Floor::new(&[ms; 12], Reach::HostRun, cores);
        floor.run(100);
        assert_eq!(floor.most_at_once, at_once, "{ms} ms on {cores} cores");
    }
    let mut strangers = Floor::new(&[QUICK; 12], Reach::HostRun, 8);
    (0..12).for_each(|player| strangers.member(player).pace = None);
    strangers.run(1);
    assert_eq!(strangers.most_at_once, 2);
}

#[test]
fn bots_that_think_on_their_own_machines_take_little_of_this_one() {
    let mut floor = Floor::new(&[100; 40], Reach::Ready, 2);
    floor.run(2);
    assert_eq!(floor.most_at_once, 10);
}

#[test]
fn one_slow_bot_holds_up_nobody_and_still_plays() {
    for (others, jobs) in [(2, None), (3, None), (7, None), (7, Some(2))] {
        let mut floor = Floor::new(&[vec![SLOW], vec![QUICK; others]].concat(), Reach::HostRun, 2);
        floor.terms.jobs = jobs;
        floor.run(100);
        assert_eq!(floor.games_of(0), 3);
        assert!(floor.played.len() >= 400, "{} games", floor.played.len());
    }
}

#[test]
fn connected_bots_that_finish_together_still_meet_everyone() {
    let mut floor = Floor::new(&[50, 50, 50, 50, 70, 70, 70, 70], Reach::Ready, 2);
    (4..8).for_each(|player| floor.member(player).reach = Reach::Away);
    floor.run(2);
    (4..8).for_each(|player| floor.member(player).reach = Reach::Ready);
    floor.run(300);
    let rivals =
        floor.played.iter().filter(|it| it.players.contains(&0)).flat_map(|it| &it.players);
    assert_eq!(rivals.collect::<BTreeSet<_>>().len(), 8);
    assert!(floor.played.iter().all(|it| it.players.len() == 4));
}

#[test]
fn with_workers_only_a_connected_bots_games_are_played_here() {
    let mut floor = Floor::new(&[QUICK; 7], Reach::HostRun, 2);
    (floor.member(0).reach, floor.terms.jobs) = (Reach::Ready, Some(0));
    floor.run(5);
    assert!(floor.games_of(0) > 0 && floor.games_of(0) == floor.played.len());
    floor.terms.jobs = Some(3);
    floor.run(5);
    assert!(floor.played.len() > floor.games_of(0));
    assert!(floor.played.iter().all(|it| it.players.contains(&0) == (it.site == Site::Here)));
}

#[test]
fn a_benched_bot_sits_out_and_is_owed_nothing_for_it() {
    let mut floor = Floor::new(&[QUICK; 9], Reach::HostRun, 1);
    let now = floor.now;
    floor.member(0).bench.strike(Failure::default(), true, now);
    floor.run(60);
    assert_eq!(floor.games_of(0), 0);
    floor.run(5);
    assert!((1..=10).contains(&floor.games_of(0)), "{} of 20", floor.games_of(0));
}

#[test]
fn three_failures_in_a_row_bench_a_bot_for_ever_longer_spells() {
    let (mut bench, mut now) = (Bench::default(), Instant::now());
    let strike = |bench: &mut Bench, now| bench.strike(Failure::default(), false, now);
    assert_eq!([strike(&mut bench, now), strike(&mut bench, now)], [None, None]);
    assert!(!bench.clear(now));
    assert_eq!([strike(&mut bench, now), strike(&mut bench, now)], [None, None]);
    for minutes in [1, 2, 4, 8, 16, 32, 60, 60] {
        let spell = strike(&mut bench, now).unwrap();
        assert_eq!(spell.as_secs(), 60 * minutes);
        assert!(strike(&mut bench, now).is_none() && !bench.clear(now) && bench.holds(now));
        now += spell;
    }
    assert!(bench.clear(now) && strike(&mut bench, now).is_none());
}
