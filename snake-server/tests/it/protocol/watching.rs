use std::time::Duration;

use serde_json::json;
use tokio::time::sleep;

use super::raw_client::{RawClient, open, settings};

#[tokio::test(start_paused = true)]
async fn a_spectator_joins_at_the_newest_tick_and_cannot_steer() {
    let arena = open(settings(2));
    let [mut ada, _rival] = RawClient::seated(&arena).await;
    sleep(Duration::from_millis(250)).await;
    let mut spectator = RawClient::log_in(&arena, json!({})).await;
    spectator.send(json!({"type": "watch", "game": ada.seen["game"]})).await;
    let start = spectator.expect("start").await;
    assert_eq!((&start["you"], &start["bot_seed"]), (&json!(null), &json!(0)));
    assert_eq!(spectator.expect("snapshot").await["tick"], 2);
    spectator.answer("left").await;
    spectator.refused("bad_message").await;
    assert_eq!(spectator.next_direction(1).await, ada.seen["snakes"][0]["heading"]);
    assert_eq!(spectator.until("end").await, ada.until("end").await);
    assert_eq!(spectator.seen, ada.seen);
}

#[tokio::test(start_paused = true)]
async fn a_spectator_who_comes_back_to_a_game_never_sees_an_old_tick() {
    let arena = open(settings(1));
    let [ada] = RawClient::seated(&arena).await;
    for tick in [0, 5, 10] {
        let mut spectator = RawClient::log_in(&arena, json!({})).await;
        spectator.send(json!({"type": "watch", "game": ada.seen["game"]})).await;
        assert_eq!(spectator.until("snapshot").await["tick"], tick);
        drop(spectator);
        sleep(Duration::from_millis(510)).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_pit_is_followed_from_game_to_game() {
    let arena = open(settings(1));
    let mut spectator = RawClient::log_in(&arena, json!({})).await;
    spectator.send(json!({"type": "watch", "pit": "main"})).await;
    for name in ["Ada", "Bo"] {
        let _player = RawClient::ready(&arena, json!({"name": name})).await;
        assert_eq!(spectator.expect("start").await["snakes"][0]["name"], name);
        assert_eq!(spectator.until("end").await["results"][0]["name"], name);
    }
}

#[tokio::test(start_paused = true)]
async fn watching_the_exhibition_starts_a_game_of_house_bots() {
    let arena = open(settings(2));
    let mut spectator = RawClient::log_in(&arena, json!({})).await;
    spectator.send(json!({"type": "watch", "pit": "exhibition"})).await;
    assert_eq!(spectator.expect("start").await["snakes"][1]["name"], "pathfinder 2");
}

#[tokio::test(start_paused = true)]
async fn a_game_that_is_not_running_is_not_found_and_costs_no_place_in_a_queue() {
    let arena = open(settings(2));
    let mut client = RawClient::ready(&arena, json!({})).await;
    client.send(json!({"type": "watch", "game": 99})).await;
    assert!(client.refused("not_found").await.contains("99"));
    client.expect("start").await;
}
