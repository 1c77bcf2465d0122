use std::{sync::Arc, time::Duration};

use serde_json::{Value, json};
use snake_server::lobby::{Arena, House, Settings};
use tokio::time::sleep;

use super::raw_client::{RawClient, open, settings};

fn arena() -> Arc<Arena> {
    open(Settings { house: House::Default, ..settings(4) })
}

/// Returns the client, and the lobby that it was sent.
async fn join(arena: &Arc<Arena>, name: &str, friends: bool) -> (RawClient, Value) {
    let mut client = RawClient::log_in(arena, json!({"name": name, "human": true})).await;
    client.send(json!({"type": "ready", "pit": "ours", "friends": friends})).await;
    let lobby = client.expect("lobby").await;
    (client, lobby)
}

#[tokio::test(start_paused = true)]
async fn a_friends_pit_waits_to_be_started_tells_a_latecomer_and_keeps_a_tally() {
    let arena = arena();
    let (mut ada, lobby) = join(&arena, "Ada", true).await;
    assert_eq!((&lobby["starts_in_ms"], &lobby["seats"]), (&json!(null), &json!(8)));
    sleep(Duration::from_secs(3000)).await;
    let (mut bo, lobby) = join(&arena, "Bo", false).await;
    assert_eq!(lobby["players"], json!(["Ada", "Bo"]));
    assert_eq!(arena.queues(10), []);

    ada.expect("lobby").await;
    for name in ["Bob", "Bo"] {
        bo.send(json!({"type": "name", "name": name})).await;
        bo.send(json!({"type": "ready", "pit": "ours"})).await;
        assert_eq!(ada.expect("lobby").await["players"], json!(["Ada", name]));
    }

    bo.send(json!({"type": "start"})).await;
    let start = ada.until("start").await;
    assert_eq!(start["snakes"], json!([{"id": 1, "name": "Ada"}, {"id": 2, "name": "Bo"}]));
    let (mut cy, lobby) = join(&arena, "Cy", true).await;
    assert_eq!(lobby["friends"], json!({"playing": start["game"], "tally": []}));
    cy.send(json!({"type": "start"})).await;
    assert!(cy.refused("bad_message").await.contains("until this pit's game is over"));

    // Four left turns bring Ada back to where she was, so Bo dies first or scores first.
    for _ in 0..4 {
        ada.until("snapshot").await;
        ada.press("left").await;
    }
    let results = ada.until("end").await["results"].clone();
    let [winner, loser] = if results[0]["rank"] == 1 { ["Ada", "Bo"] } else { ["Bo", "Ada"] };
    let tally = json!([
        {"name": winner, "wins": 1, "games": 1},
        {"name": loser, "wins": 0, "games": 1},
    ]);
    assert_eq!(cy.expect("lobby").await["friends"], json!({"playing": null, "tally": tally}));
}

#[tokio::test(start_paused = true)]
async fn one_who_starts_alone_plays_one_house_bot_and_that_is_not_tallied() {
    let (mut ada, _) = join(&arena(), "Ada", true).await;
    ada.send(json!({"type": "start"})).await;
    assert_eq!(ada.until("end").await["results"].as_array().unwrap().len(), 2);
    ada.send(json!({"type": "ready", "pit": "ours", "friends": true})).await;
    assert_eq!(ada.expect("lobby").await["friends"], json!({"playing": null, "tally": []}));
}

#[tokio::test(start_paused = true)]
async fn a_full_friends_pit_still_waits_and_refuses_one_more_even_during_its_game() {
    let arena = arena();
    let mut friends = Vec::new();
    for number in 0..8 {
        friends.push(join(&arena, &format!("Friend {number}"), true).await.0);
    }
    let assert_full = async || {
        let mut ninth = RawClient::log_in(&arena, json!({})).await;
        ninth.send(json!({"type": "ready", "pit": "ours"})).await;
        assert_eq!(ninth.closed_with("full").await, "all 8 seats of this pit are taken");
    };
    assert_full().await;
    assert!(arena.running_games().newest(1).is_empty());
    friends[0].send(json!({"type": "start"})).await;
    friends[0].until("start").await;
    assert_full().await;
}

#[tokio::test(start_paused = true)]
async fn a_pit_starts_by_itself_again_once_those_who_asked_for_friends_have_left() {
    let arena = arena();
    let (ada, _) = join(&arena, "Ada", true).await;
    let (mut bo, lobby) = join(&arena, "Bo", false).await;
    assert_eq!(lobby["starts_in_ms"], json!(null));
    drop(ada);
    let ordinary = json!({"type": "lobby", "pit": "ours", "players": ["Bo"], "seats": 4, "starts_in_ms": 5000});
    assert_eq!(bo.next().await, Some(ordinary));
    bo.send(json!({"type": "start"})).await;
    assert!(bo.refused("bad_message").await.contains("waiting in a friends' pit"));
    assert_eq!(bo.expect("start").await["snakes"].as_array().unwrap().len(), 4);
}

#[tokio::test(start_paused = true)]
async fn a_tally_is_forgotten_after_half_an_hour_unused() {
    let arena = arena();
    let (mut ada, _) = join(&arena, "Ada", true).await;
    let _bo = join(&arena, "Bo", true).await;
    ada.send(json!({"type": "start"})).await;
    ada.until("end").await;
    for (minutes, rows) in [(29, 2), (31, 0)] {
        sleep(Duration::from_secs(minutes * 60)).await;
        let (_, lobby) = join(&arena, "Cy", true).await;
        assert_eq!(lobby["friends"]["tally"].as_array().unwrap().len(), rows);
    }
}
