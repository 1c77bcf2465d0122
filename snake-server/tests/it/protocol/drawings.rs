use std::{sync::Arc, time::Duration};

use serde_json::{Value, json};
use snake_server::{lobby::Arena, store::Viewer};
use snake_shared::{GameId, Seed};
use tokio::time::Instant;

use super::raw_client::{RawClient, lockstep, open};

/// A game of one snake that can circle for `ticks`, with its first snapshot read.
async fn alone(ticks: u32) -> (Arc<Arena>, RawClient) {
    let mut settings = lockstep(1, 500);
    (settings.rules.max_ticks, settings.rules.apples, settings.rules.growth) = (ticks, 0, 0);
    let arena = open(settings);
    let mut client = RawClient::ready(&arena, json!({})).await;
    assert_eq!(client.welcome["features"], json!(["draw"]));
    assert_eq!(client.until("start").await["drawings"], true);
    client.until("snapshot").await;
    (arena, client)
}

/// Its keys are sorted, so its type comes last.
fn draw(client: &RawClient, notes: Value) -> Value {
    json!({"type": "draw", "game": client.seen["game"], "tick": client.seen["tick"], "notes": notes})
}

async fn stored_ticks(arena: &Arena) -> Value {
    arena.store().wait_for_drawings(None).await;
    let read = arena.store().read(|db| db.drawings().of_game(GameId(1), Seed(0), &Viewer::Host));
    let file: Value = serde_json::from_slice(&read.await.unwrap().to_json(|_| true)).unwrap();
    file["snakes"][0]["ticks"].clone()
}

#[tokio::test(start_paused = true)]
async fn one_draw_for_each_snapshot_is_never_too_fast_even_if_it_is_malformed() {
    let (arena, mut client) = alone(600).await;
    for tick in 0..600 {
        if tick % 2 == 0 {
            client.send(draw(&client, json!([tick.to_string()]))).await;
        } else {
            client.send(draw(&client, json!(7))).await;
            assert!(client.refused("bad_message").await.contains("expected a sequence"));
        }
        client.answer("left").await;
        client.until("snapshot").await;
    }
    let result = &client.until("end").await["results"][0];
    assert_eq!((&result["late"], &result["fault"]), (&json!(0), &Value::Null));
    let ticks = stored_ticks(&arena).await;
    assert_eq!(ticks.as_array().unwrap().len(), 300);
    assert_eq!(ticks[299], json!({"tick": 598, "notes": ["598"]}));
}

#[tokio::test(start_paused = true)]
async fn a_large_draw_is_read_at_once_and_repeats_of_it_count_by_their_size() {
    let (_arena, mut client) = alone(5).await;
    let (large, began) = (draw(&client, json!(["x".repeat(79 << 10)])), Instant::now());
    for _ in 0..10 {
        client.send(large.clone()).await;
    }
    client.assert_open().await;
    assert_eq!(began.elapsed(), Duration::ZERO);
    client.send(large).await;
    client.closed_with("too_fast").await;
}

#[tokio::test(start_paused = true)]
async fn a_draw_over_its_limit_closes_and_so_does_another_message_that_resembles_one() {
    let (_arena, mut client) = alone(5).await;
    client.send(draw(&client, json!(["x".repeat(80 << 10)]))).await;
    assert!(client.closed_with("too_large").await.contains("80 KiB"));
    let (_arena, mut client) = alone(5).await;
    client.send(json!({"type": "ready", "notes": "x".repeat(4 << 10)})).await;
    assert!(client.closed_with("too_large").await.contains(" 4 KiB"));
}

#[tokio::test(start_paused = true)]
async fn a_draw_for_a_future_tick_or_another_game_is_refused() {
    let (arena, mut client) = alone(1).await;
    for (key, reason) in [("tick", "in the future"), ("game", "no snake in game 9")] {
        let mut message = draw(&client, json!(["wrong"]));
        message[key] = json!(9);
        client.send(message).await;
        assert!(client.refused("bad_message").await.contains(reason));
    }
    client.answer("left").await;
    client.until("end").await;
    assert_eq!(stored_ticks(&arena).await, Value::Null);
}
