use std::time::Duration;

use serde_json::json;
use snake_server::{
    game::{
        Aborted, Fault, GameSetup, NamedSeat, Punctuality, Seat, SeatStart, SharedSnapshot,
        Silence, TimedAnswer, Timing,
    },
    lobby::Settings,
    play::{GamePlan, PlayError, Player, play_game},
};
use snake_shared::{GameId, Outcome, Pit, Seed};
use tokio::time::{Instant, advance, sleep};

use super::raw_client::{RawClient, lockstep, open, settings};

/// Milliseconds until the next snapshot.
async fn wait(client: &mut RawClient) -> u128 {
    let began = Instant::now();
    client.expect("snapshot").await;
    began.elapsed().as_millis()
}

#[tokio::test(start_paused = true)]
async fn fixed_pace_keeps_its_grid_whoever_answers_and_a_stall_ends_in_no_burst() {
    let arena = open(settings(1));
    let [mut ada] = RawClient::seated(&arena).await;
    ada.answer("left").await;
    assert_eq!([wait(&mut ada).await, wait(&mut ada).await], [100, 100]);
    advance(Duration::from_millis(730)).await;
    assert_eq!([wait(&mut ada).await, wait(&mut ada).await, wait(&mut ada).await], [0, 70, 100]);
    assert_eq!(ada.seen["tick"], 5);
    assert!(arena.metrics().contains("snakefest_skipped_ticks_total 6"));
}

#[tokio::test(start_paused = true)]
async fn lockstep_ticks_once_all_have_chosen_and_no_later_than_tick_ms() {
    let arena = open(lockstep(2, 500));
    let [mut ada, mut bo] = RawClient::seated(&arena).await;
    ada.answer("left").await;
    bo.press("left").await;
    assert_eq!(wait(&mut ada).await, 0);
    ada.answer("left").await;
    assert_eq!(wait(&mut ada).await, 500);
}

#[tokio::test(start_paused = true)]
async fn lockstep_ticks_no_sooner_than_min_tick_ms() {
    let timing = Timing { min_tick_ms: 80, ..lockstep(1, 500).timing };
    let arena = open(Settings { timing, ..settings(1) });
    let [mut ada] = RawClient::seated(&arena).await;
    ada.answer("left").await;
    assert_eq!(wait(&mut ada).await, 80);
}

#[tokio::test(start_paused = true)]
async fn with_no_limit_a_debugger_is_waited_for_and_a_dropped_connection_for_ten_seconds() {
    let arena = open(lockstep(2, 0));
    let [mut ada, bo] = RawClient::seated(&arena).await;
    assert_eq!(ada.seen["due_in_ms"], json!(null));
    ada.answer("left").await;
    sleep(Duration::from_secs(86_400)).await;
    drop(bo);
    assert_eq!((wait(&mut ada).await, &ada.seen["tick"]), (10_000, &json!(1)));
    ada.answer("left").await;
    assert_eq!(wait(&mut ada).await, 0);
}

#[tokio::test(start_paused = true)]
async fn a_panic_ends_its_own_pit_and_no_other() {
    struct Bug;

    impl Seat for Bug {
        fn start(&mut self, _: SeatStart) {}

        fn show(&mut self, snapshot: &SharedSnapshot<'_>, _: Punctuality) -> Option<TimedAnswer> {
            assert!(snapshot.pit().tick() < 3, "a planted bug");
            None
        }

        fn fault(&mut self, _: Option<Silence>) -> Option<Fault> {
            None
        }

        fn end(&mut self, _: &Pit, _: &Outcome) {}
    }

    let arena = open(settings(1));
    let [mut elsewhere] = RawClient::seated(&arena).await;
    let Settings { rules, timing, .. } = settings(1);
    let players = vec![Player::Seat(NamedSeat::new("bug", Bug))];
    let setup = GameSetup { id: GameId(900), seed: Seed(1), rules, timing };
    let listing = Some((arena.running_games().clone(), "doomed".into()));
    let playing = tokio::spawn(play_game(GamePlan { listing, ..GamePlan::new(setup, players) }));
    let mut spectator = RawClient::log_in(&arena, json!({})).await;
    spectator.send(json!({"type": "watch", "game": 900})).await;
    let fault = spectator.until("end").await["results"][0]["fault"].clone();
    assert_eq!(fault, "the game hit a bug in the server, and does not count");
    assert!(matches!(playing.await.unwrap(), Err(PlayError::Aborted(Aborted::Panicked))));
    assert_eq!(elsewhere.until("end").await["results"][0]["death"]["cause"], "wall");
}
