use std::time::Duration;

use serde_json::{Value, json};
use snake_server::{
    game::{Clock, GameControl, GameSetup, Runner, TickMetrics},
    lobby::Settings,
    session::{Role, Session, SessionSeat},
};
use snake_shared::{GameId, Seed};
use tokio::time::{Instant, sleep};

use super::raw_client::{RawClient, TOKEN, open, open_with, settings};

fn key_of(client: &RawClient) -> Value {
    json!({"resume": client.welcome["resume"]})
}

#[tokio::test(start_paused = true)]
async fn resume_gives_the_start_the_newest_snapshot_and_the_seat() {
    let arena = open(settings(2));
    let [ada, _rival] = RawClient::seated(&arena).await;
    let key = key_of(&ada);
    drop(ada);
    sleep(Duration::from_millis(340)).await;
    let mut ada = RawClient::log_in(&arena, key).await;
    assert_eq!(ada.expect("start").await["you"], 1);
    let newest = ada.expect("snapshot").await;
    assert_eq!([&newest["tick"], &newest["due_in_ms"]], [3, 60]);
    ada.answer("north").await;
    assert_eq!(ada.next_direction(1).await, "north");
}

#[tokio::test(start_paused = true)]
async fn resume_displaces_the_older_connection_and_empties_its_presses() {
    let arena = open(settings(2));
    let [mut older, _rival] = RawClient::seated(&arena).await;
    older.press("left").await;
    older.assert_open().await;
    let mut newer = RawClient::log_in(&arena, key_of(&older)).await;
    older.closed_with("replaced").await;
    let direction = newer.until("snapshot").await["snakes"][0]["heading"].clone();
    assert_eq!(newer.next_direction(1).await, direction);
}

#[tokio::test(start_paused = true)]
async fn a_missed_end_is_kept_for_a_minute() {
    for (away, kept) in [(59, true), (70, false)] {
        let arena = open(settings(2));
        let [ada, mut rival] = RawClient::seated(&arena).await;
        let key = key_of(&ada);
        drop(ada);
        let end = rival.until("end").await;
        assert_eq!(end["results"][0]["fault"], "had no connection from tick 0");
        sleep(Duration::from_secs(away)).await;
        if kept {
            assert_eq!(RawClient::log_in(&arena, key).await.next().await, Some(end));
        } else {
            RawClient::send_hello(&arena, key).await.closed_with("denied").await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_resumes_while_the_game_is_being_stored_gets_its_last_snapshot() {
    let (Settings { rules, timing, .. }, robo) =
        (settings(1), Session::new("Robo", Role::Automated));
    let arena = open_with(settings(1), robo.clone());
    let seats = vec![SessionSeat::named(&robo)];
    let setup = GameSetup { id: GameId(7), seed: Seed(1), rules, timing };
    let metrics = TickMetrics::new(&mut Default::default());
    let runner = Runner::new(setup, seats, GameControl::default()).unwrap();
    let played = runner.timed(Clock::Runtime, metrics).play().await.unwrap();
    let mut back = RawClient::log_in(&arena, json!({"token": TOKEN})).await;
    back.expect("start").await;
    let ticks = played.announce().outcome.ticks;
    assert_eq!(back.expect("snapshot").await["tick"], ticks);
    back.expect("end").await;
}

#[tokio::test(start_paused = true)]
async fn an_entrant_has_one_connection_at_a_time() {
    let arena = open(settings(2));
    let older = RawClient::log_in(&arena, json!({"token": TOKEN})).await;
    let mut newer = RawClient::log_in(&arena, json!({"token": TOKEN})).await;
    older.closed_with("replaced").await;
    newer.assert_open().await;
}

#[tokio::test(start_paused = true)]
async fn wrong_tokens_slow_their_address_down_and_lock_nobody_out() {
    let arena = open(settings(2));
    for _ in 0..20 {
        RawClient::send_hello(&arena, json!({"token": "guess"})).await.closed_with("denied").await;
    }
    for (address, seconds) in [([127, 0, 0, 1], 2), ([10, 0, 0, 9], 0)] {
        let (mut entrant, began) =
            (RawClient::connect_from(&arena, address.into()), Instant::now());
        entrant.say_hello(json!({"token": TOKEN})).await;
        entrant.expect("welcome").await;
        assert_eq!(began.elapsed(), Duration::from_secs(seconds));
    }
}
