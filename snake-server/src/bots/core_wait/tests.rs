use super::*;

const fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

/// The wait that is credited after 100 ms of 100, given each thread's running and waiting times.
fn credited(threads: &[(u64, u64)], is_runnable: bool) -> Duration {
    let began = Instant::now();
    let mut meter = CoreWaitMeter { pid: 0, began, first: Sample::new(), latest: (began, ms(0)) };
    let times = |&(running, waiting)| ThreadTimes {
        running: ms(running),
        waiting: ms(waiting),
        is_runnable,
    };
    meter.waited_by(&(0..).zip(threads.iter().map(times)).collect(), began + ms(100), ms(100))
}

#[test]
fn waiting_for_a_core_is_credited_and_sleeping_or_thinking_is_not() {
    assert_eq!(credited(&[(17, 83)], true), ms(83));
    assert_eq!(credited(&[(1, 0)], false), ms(0));
    assert_eq!(credited(&[(100, 0)], true), ms(0));
}

#[test]
fn threads_that_crowd_each_other_out_earn_nothing() {
    assert_eq!(credited(&[(25, 75); 4], true), ms(0));
}

#[test]
fn a_thread_that_has_not_had_a_core_yet_is_looked_at_again() {
    assert_eq!(credited(&[(0, 0)], true), RECHECK);
}

#[test]
fn a_programs_name_cannot_pass_for_its_state() {
    assert!(!parse("1 2 3", "7 (a) R (b) S 1").unwrap().is_runnable);
}
