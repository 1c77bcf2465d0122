use snake_shared::{Direction::*, Rules, Seed, Turn};

use super::*;

const LEFT: Steer = Steer::Relative(Turn::Left);
const RIGHT: Steer = Steer::Relative(Turn::Right);
const FIXED: Timing = Timing { pace: Pace::Fixed, ..Timing::headless(100) };

/// Two snakes on the default board, a bot heading east and a person heading west.
struct Duel {
    referee: Referee,
    began: Instant,
}

impl Duel {
    fn new(timing: Timing) -> Self {
        let (game, began) = (Game::new(Rules::default(), 2, Seed(1)).unwrap(), Instant::now());
        Self { referee: Referee::new(game, timing, [false, true], began), began }
    }

    fn at(&self, ms: u64) -> Instant {
        self.began + Duration::from_millis(ms)
    }

    fn receive(&mut self, seat: usize, input: Input, ms: u64) {
        self.referee.receive(seat, input, self.at(ms));
    }

    fn next_tick_ms(&self) -> Option<u128> {
        self.referee.next_tick_at().map(|at| (at - self.began).as_millis())
    }

    /// Plays `ticks` ticks on time, and gives the seat's heading after each.
    fn directions(&mut self, seat: usize, ticks: usize) -> Vec<Direction> {
        let tick = |_| {
            self.referee.advance(self.referee.next_tick_at().unwrap());
            self.referee.pit().snake(seat + 1).heading()
        };
        (0..ticks).map(tick).collect()
    }
}

#[test]
fn the_first_answer_counts_and_a_late_one_is_never_applied() {
    let mut duel = Duel::new(FIXED);
    duel.receive(0, Input::Answer { tick: 0, to: LEFT }, 1);
    duel.receive(0, Input::Answer { tick: 0, to: RIGHT }, 2);
    assert_eq!(duel.directions(0, 2), [North, North]);
    duel.receive(0, Input::Answer { tick: 1, to: RIGHT }, 201);
    assert_eq!(duel.directions(0, 1), [North]);
    let late: Vec<_> = duel.referee.finish().2.map(|(log, _)| log.punctuality.late).collect();
    assert_eq!(late, [2, 0], "a person is never late");
}

#[test]
fn an_answer_is_applied_as_given_even_if_it_reverses() {
    let mut duel = Duel::new(FIXED);
    duel.directions(0, 1);
    duel.receive(0, Input::Answer { tick: 1, to: Steer::Compass(West) }, 101);
    duel.directions(0, 1);
    assert_eq!(duel.referee.pit().snake(1).death().unwrap().cause, snake_shared::Cause::Itself);
}

#[test]
fn two_quick_presses_make_a_u_turn_and_a_third_is_dropped() {
    let mut duel = Duel::new(FIXED);
    for _ in 0..3 {
        duel.receive(1, Input::Press(LEFT), 1);
    }
    assert_eq!(duel.directions(1, 3), [South, East, East]);
}

#[test]
fn a_press_that_changes_nothing_or_reverses_the_queue_is_ignored() {
    let mut duel = Duel::new(FIXED);
    for direction in [West, East, North, North, South, East] {
        duel.receive(1, Input::Press(Steer::Compass(direction)), 1);
    }
    assert_eq!(duel.directions(1, 3), [North, East, East]);
}

#[test]
fn an_answer_or_a_resume_empties_the_queue() {
    for emptier in [Input::Answer { tick: 0, to: Steer::STRAIGHT }, Input::Resumed] {
        let mut duel = Duel::new(FIXED);
        duel.receive(1, Input::Press(LEFT), 1);
        duel.receive(1, emptier, 2);
        assert_eq!(duel.directions(1, 2), [West, West]);
    }
}

#[test]
fn fixed_deadlines_do_not_drift_and_a_stall_ends_in_no_burst() {
    let mut duel = Duel::new(Timing { countdown: Duration::from_secs(3), ..FIXED });
    duel.receive(0, Input::Answer { tick: 0, to: Steer::STRAIGHT }, 1);
    duel.receive(1, Input::Press(LEFT), 1);
    assert_eq!(duel.next_tick_ms(), Some(3100), "answers do not hurry a fixed pace");
    assert_eq!(duel.referee.advance(duel.at(3130)).skipped, 0);
    assert_eq!(duel.next_tick_ms(), Some(3200));
    assert_eq!(duel.referee.advance(duel.at(4190)).skipped, 10);
    assert_eq!(duel.next_tick_ms(), Some(4300));
}

#[test]
fn lockstep_ticks_once_all_have_chosen_but_within_its_bounds() {
    let mut duel = Duel::new(Timing { min_tick_ms: 100, ..Timing::headless(500) });
    duel.receive(0, Input::Answer { tick: 0, to: LEFT }, 1);
    assert_eq!(duel.next_tick_ms(), Some(500));
    duel.receive(1, Input::Press(LEFT), 2);
    assert_eq!(duel.next_tick_ms(), Some(100));
}

#[test]
fn lockstep_waits_ten_seconds_for_a_dropped_connection_and_not_for_an_exited_process() {
    let mut duel = Duel::new(Timing::headless(0));
    duel.receive(0, Input::Left, 5);
    assert_eq!(duel.next_tick_ms(), None, "nothing times out with tick_ms 0");
    duel.receive(1, Input::Dropped, 7);
    assert_eq!(duel.next_tick_ms(), Some(10_007));
    duel.receive(1, Input::Resumed, 9);
    assert_eq!(duel.next_tick_ms(), None);
}

#[test]
fn a_stalled_host_gives_its_players_one_more_chance() {
    let mut duel = Duel::new(Timing::headless(100));
    for (noticed, due) in [(101, 100), (900, 925), (2000, 925)] {
        duel.referee.allow_for_stall(duel.at(noticed));
        assert_eq!(duel.next_tick_ms(), Some(due));
    }
}

#[test]
fn a_wait_for_a_core_is_given_back_only_to_the_player_who_waited() {
    let mut duel = Duel::new(Timing::headless(100));
    assert_eq!(duel.referee.start_measuring(duel.at(7)), [0, 1]);
    let waited = |seat, _| CoreWait::Measured(Duration::from_millis([80, 0][seat]));
    duel.referee.credit_core_waits(duel.at(100), waited);
    assert_eq!(duel.next_tick_ms(), Some(180));
    let mut answer =
        |seat| duel.referee.receive(seat, Input::Answer { tick: 0, to: LEFT }, duel.at(150));
    assert_eq!([answer(1), answer(0)], [None, Some(Duration::from_millis(70))]);
    duel.referee.advance(duel.at(150));
    assert_eq!(duel.next_tick_ms(), Some(250), "the credit does not carry over");
}

#[test]
fn beyond_ten_times_the_limit_a_player_is_late_and_the_host_is_blamed() {
    let mut duel = Duel::new(Timing::headless(100));
    duel.referee.start_measuring(duel.at(7));
    for (now, due) in [(100, 1000), (1000, 0)] {
        duel.referee.credit_core_waits(duel.at(now), |_, _| CoreWait::Measured(Duration::MAX));
        assert_eq!(duel.next_tick_ms(), Some(due));
    }
    duel.referee.advance(duel.at(1000));
    duel.receive(0, Input::Answer { tick: 0, to: LEFT }, 1001);
    let fault = duel.referee.finish().2.next().unwrap().0.overload_fault().unwrap();
    assert_eq!(fault, "was late on 1 of 1 ticks because the host was overloaded");
    assert!(!crate::game::is_players_fault(&fault));
}

#[test]
fn a_pause_stops_the_clock_and_ends_with_a_countdown() {
    let mut duel = Duel::new(Timing { countdown: Duration::from_secs(3), ..FIXED });
    duel.referee.set_paused(true, duel.at(50));
    assert!(!duel.referee.is_due(duel.at(60_000)));
    duel.referee.set_paused(false, duel.at(60_000));
    assert_eq!(duel.next_tick_ms(), Some(63_100));
}
