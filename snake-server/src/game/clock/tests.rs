use super::*;

const HOUR: Duration = Duration::from_secs(3600);

#[tokio::test]
async fn a_sooner_timer_fires_first_and_never_early() {
    let soon = Instant::now() + Duration::from_millis(5);
    let sleeping = Clock::Precise.run(async move {
        tokio::select! {
            biased;
            () = Clock::Precise.sleep_until(soon + HOUR) => None,
            () = Clock::Precise.sleep_until(soon) => Some(Instant::now()),
        }
    });
    assert!(sleeping.await >= Some(soon));
}

#[tokio::test]
async fn a_game_that_is_dropped_lets_go_of_what_it_held() {
    let (started, start) = tokio::sync::oneshot::channel();
    let (held, released) = tokio::sync::oneshot::channel::<()>();
    let game = Clock::Precise.run(async move {
        let _held = held;
        started.send(()).unwrap();
        Clock::Precise.sleep_until(Instant::now() + HOUR).await;
    });
    tokio::select! {
        () = game => panic!("it woke early"),
        _ = start => {}
    }
    assert!(released.await.is_err());
}

#[test]
fn an_inexact_wait_ends_early_and_short_sleeps_cover_the_rest() {
    let (now, millis) = (Instant::now(), Duration::from_millis);
    let wait = |left, error| Wait::before(now + left, now, millis(error));
    assert_eq!(wait(millis(100), 0), Wait::Until(now + millis(100)));
    assert_eq!(wait(millis(100), 17), Wait::Until(now + millis(83)));
    assert_eq!(wait(millis(17), 17), Wait::Sleep(MAX_SLEEP));
    assert_eq!(wait(MAX_SLEEP / 4, 17), Wait::Sleep(MAX_SLEEP / 4));
}
