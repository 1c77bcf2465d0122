//! Snake 1 of a default duel starts facing east, with room to turn either way.

use serde_json::json;

use super::raw_client::{RawClient, TOKEN, open, settings};

#[tokio::test(start_paused = true)]
async fn the_first_answer_counts_and_steers_only_its_own_snake() {
    let arena = open(settings(2));
    let [mut ada, _rival] = RawClient::seated(&arena).await;
    let rivals_direction = ada.seen["snakes"][1]["heading"].clone();
    ada.answer("north").await;
    ada.answer("south").await;
    assert_eq!(ada.next_direction(1).await, "north");
    assert_eq!(ada.next_direction(1).await, "north");
    assert_eq!(ada.seen["snakes"][1]["heading"], rivals_direction);
    ada.answer("right").await;
    assert_eq!(ada.next_direction(1).await, "east");
}

#[tokio::test(start_paused = true)]
async fn a_late_answer_is_dropped_in_silence_and_a_future_one_is_refused() {
    let arena = open(settings(2));
    let [mut ada, _rival] = RawClient::seated(&arena).await;
    let (game, direction) = (ada.seen["game"].clone(), ada.next_direction(1).await);
    ada.send(json!({"type": "turn", "to": "left", "game": game, "tick": 0})).await;
    ada.send(json!({"type": "turn", "to": "left", "game": game, "tick": 2})).await;
    assert!(ada.refused("bad_message").await.contains("tick 2 is in the future"));
    assert_eq!(ada.next_direction(1).await, direction);
    assert_eq!(ada.next_direction(1).await, direction);
}

#[tokio::test(start_paused = true)]
async fn an_answer_to_a_past_game_never_reaches_the_next() {
    let arena = open(settings(1));
    let [mut ada] = RawClient::seated(&arena).await;
    let past = ada.until("end").await["game"].clone();
    ada.answer("left").await;
    ada.send(json!({"type": "ready"})).await;
    let direction = ada.until("snapshot").await["snakes"][0]["heading"].clone();
    ada.send(json!({"type": "turn", "to": "left", "game": past, "tick": 0})).await;
    assert_eq!(ada.next_direction(1).await, direction);
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_reverses_is_applied_as_given() {
    let arena = open(settings(2));
    let [mut ada, _rival] = RawClient::seated(&arena).await;
    assert_eq!(ada.next_direction(1).await, "east");
    ada.answer("west").await;
    let own = &ada.until("end").await["results"][0];
    assert_eq!(own["death"], json!({"tick": 2, "cause": "self", "by": null}));
    assert_eq!(own["late"], 1);
}

#[tokio::test(start_paused = true)]
async fn two_quick_presses_make_a_u_turn_and_a_third_is_not_kept() {
    let arena = open(settings(2));
    let mut ada = RawClient::ready(&arena, json!({"human": true})).await;
    let _rival = RawClient::ready(&arena, json!({})).await;
    ada.until("snapshot").await;
    // No change and a reversal take no place in the queue.
    for key in ["east", "west", "left", "south", "left", "left"] {
        ada.press(key).await;
    }
    for direction in ["north", "west", "west"] {
        assert_eq!(ada.next_direction(1).await, direction);
    }
    assert_eq!(ada.until("end").await["results"][0]["late"], 0);
}

#[tokio::test(start_paused = true)]
async fn an_answer_empties_the_queue_of_presses() {
    let arena = open(settings(2));
    let [mut ada, _rival] = RawClient::seated(&arena).await;
    ada.press("left").await;
    ada.press("left").await;
    ada.answer("right").await;
    assert_eq!([ada.next_direction(1).await, ada.next_direction(1).await], ["south", "south"]);
}

#[tokio::test(start_paused = true)]
async fn an_automated_seat_refuses_people_and_key_presses() {
    let arena = open(settings(1));
    let mut robo = RawClient::log_in(&arena, json!({"token": TOKEN, "name": "Other"})).await;
    assert_eq!(robo.welcome["name"], "Robo");
    robo.send(json!({"type": "ready", "pit": "practice"})).await;
    let direction = robo.until("snapshot").await["snakes"][0]["heading"].clone();
    RawClient::send_hello(&arena, json!({"token": TOKEN, "human": true}))
        .await
        .closed_with("denied")
        .await;
    robo.press("left").await;
    robo.refused("bad_message").await;
    assert_eq!(robo.next_direction(1).await, direction);
}
