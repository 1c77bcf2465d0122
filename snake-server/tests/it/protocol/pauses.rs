//! Paused games, void games, and the solo game, whose player may pause it.

use std::time::Duration;

use serde_json::{Value, json};
use snake_shared::{Coordinate, Direction, GameId};
use tokio::time::{Instant, sleep};

use super::raw_client::{RawClient, open, settings};

fn pause(game: &Value, paused: bool) -> Value {
    json!({"type": "pause", "game": game, "paused": paused})
}

#[tokio::test(start_paused = true)]
async fn players_and_spectators_are_told_of_a_pause_even_if_they_come_during_it() {
    let arena = open(settings(2));
    let [mut ada, mut bo] = RawClient::seated(&arena).await;
    let game = ada.seen["game"].clone();
    ada.send(json!({"type": "pause", "paused": true})).await;
    assert_eq!(ada.refused("bad_message").await, "a player can pause only a solo game");

    let live = arena.running_games().get(GameId(game.as_u64().unwrap())).unwrap().game;
    live.control().set_paused(true);
    assert_eq!(ada.next().await, Some(pause(&game, true)));
    bo = RawClient::log_in(&arena, json!({"resume": bo.welcome["resume"]})).await;
    let mut spectator = RawClient::log_in(&arena, json!({})).await;
    spectator.send(json!({"type": "watch", "game": game})).await;
    for client in [&mut bo, &mut spectator] {
        client.expect("start").await;
        assert_eq!(client.next().await, Some(pause(&game, true)));
        client.expect("snapshot").await;
    }
    sleep(Duration::from_secs(3000)).await;
    live.control().set_paused(false);
    for client in [&mut ada, &mut bo, &mut spectator] {
        assert_eq!(client.next().await, Some(pause(&game, false)));
        assert_eq!(client.expect("snapshot").await["tick"], 0);
    }
}

#[tokio::test(start_paused = true)]
async fn void_comes_before_the_last_snapshot_and_before_an_end_that_was_missed() {
    let arena = open(settings(2));
    let [mut ada, bo] = RawClient::seated(&arena).await;
    let game = ada.seen["game"].clone();
    let mut spectator = RawClient::log_in(&arena, json!({})).await;
    spectator.send(json!({"type": "watch", "game": game})).await;
    spectator.until("snapshot").await;
    let resume = bo.welcome["resume"].clone();
    drop(bo);
    arena.running_games().newest(1)[0].game.control().void("of a test");
    let void = json!({"type": "void", "game": game, "reason": "of a test"});
    for client in [&mut ada, &mut spectator] {
        assert_eq!(client.next().await.as_ref(), Some(&void));
        client.expect("snapshot").await;
        client.expect("end").await;
    }
    let mut bo = RawClient::log_in(&arena, json!({"resume": resume})).await;
    assert_eq!(bo.next().await, Some(void));
    bo.expect("end").await;
}

async fn solo_player() -> RawClient {
    let mut ada = RawClient::log_in(&open(settings(4)), json!({"human": true})).await;
    ada.send(json!({"type": "ready", "solo": true})).await;
    let start = ada.expect("start").await;
    assert_eq!(
        (start["snakes"].as_array().unwrap().len(), &start["rules"]["width"]),
        (1, &json!(20))
    );
    ada.expect("snapshot").await;
    ada
}

#[tokio::test(start_paused = true)]
async fn a_solo_game_speeds_up_with_each_apple() {
    let mut ada = solo_player().await;
    let cell = |it: &Value| {
        Coordinate::new(it[0].as_i64().unwrap() as i32, it[1].as_i64().unwrap() as i32)
    };
    for (score, tick_ms) in [(0, 180), (1, 177), (2, 174)] {
        while ada.seen["snakes"][0]["score"] == score {
            assert_eq!(ada.seen["due_in_ms"], tick_ms);
            let snake = &ada.seen["snakes"][0];
            let backwards =
                serde_json::from_value::<Direction>(snake["heading"].clone()).unwrap().opposite();
            let gap = |&it: &Direction| {
                cell(&snake["body"][0]).step(it).distance(cell(&ada.seen["apples"][0]))
            };
            let best = Direction::ALL.into_iter().filter(|&it| it != backwards).min_by_key(gap);
            ada.answer(&best.unwrap().to_string()).await;
            ada.expect("snapshot").await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_solo_player_can_pause_for_up_to_ten_minutes() {
    let mut ada = solo_player().await;
    let game = ada.seen["game"].clone();
    for paused in [true, false, true] {
        ada.send(json!({"type": "pause", "paused": paused})).await;
        assert_eq!(ada.until("pause").await, pause(&game, paused));
    }
    let began = Instant::now();
    ada.until("end").await;
    assert_eq!(began.elapsed(), Duration::from_secs(600));
}
