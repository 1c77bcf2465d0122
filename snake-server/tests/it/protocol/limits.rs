use std::{sync::Arc, time::Duration};

use serde_json::json;
use snake_server::lobby::{Arena, Limits, Settings};
use tokio::time::{Instant, sleep};

use super::raw_client::{RawClient, TOKEN, lockstep, open, settings};

fn capped(limits: Limits) -> Arc<Arena> {
    open(Settings { limits, ..settings(1) })
}

#[tokio::test(start_paused = true)]
async fn a_message_over_four_kibibytes_closes_without_waiting_for_its_end() {
    let mut client = RawClient::log_in(&open(settings(2)), json!({})).await;
    client.write(&[b' '; 4097]).await;
    assert!(client.closed_with("too_large").await.contains("4 KiB"));
}

#[tokio::test(start_paused = true)]
async fn two_hundred_messages_a_second_are_allowed_and_no_more() {
    let mut client = RawClient::log_in(&open(settings(2)), json!({})).await;
    for _ in 0..3 {
        sleep(Duration::from_secs(1)).await;
        client.write(&[b'\n'; 199]).await;
        client.assert_open().await;
    }
    client.write(b"\n").await;
    client.closed_with("too_fast").await;
}

#[tokio::test(start_paused = true)]
async fn first_answers_and_a_ready_a_game_are_not_counted_but_repeats_are() {
    let mut settings = lockstep(1, 500);
    (settings.rules.max_ticks, settings.rules.apples) = (3, 0);
    let (arena, began) = (open(settings), Instant::now());
    let mut client = RawClient::log_in(&arena, json!({})).await;
    for _ in 0..250 {
        client.send(json!({"type": "ready"})).await;
        while client.until("snapshot").await["tick"] != 3 {
            client.answer("left").await;
        }
        client.expect("end").await;
    }
    assert_eq!(began.elapsed(), Duration::ZERO);
    let repeat = json!({"type": "turn", "to": "left", "game": client.seen["game"], "tick": 0});
    client.write(format!("{repeat}\n").repeat(205).as_bytes()).await;
    client.closed_with("too_fast").await;
}

#[tokio::test(start_paused = true)]
async fn bytes_that_trickle_in_are_read_in_batches() {
    let mut client = RawClient::log_in(&open(settings(2)), json!({})).await;
    let began = Instant::now();
    for _ in 0..1000 {
        client.write(b" ").await;
        tokio::task::yield_now().await;
    }
    client.assert_open().await;
    assert_eq!(began.elapsed(), Duration::from_millis(250));
}

#[tokio::test(start_paused = true)]
async fn hello_is_due_in_ten_seconds_and_silence_after_it_is_fine() {
    let (arena, began) = (open(settings(2)), Instant::now());
    let mut quiet = RawClient::log_in(&arena, json!({})).await;
    let mut unfinished = RawClient::connect(&arena);
    unfinished.write(br#"{"type":"hello","protocol":1}"#).await;
    assert!(unfinished.closed_with("timeout").await.contains("newline"));
    assert_eq!(began.elapsed(), Duration::from_secs(10));
    sleep(Duration::from_secs(86_400)).await;
    quiet.assert_open().await;
}

/// A game of 100 ticks in which snake 1 never dies, so that its snapshots overfill a pipe.
fn long_game() -> Settings {
    let mut settings = settings(1);
    (settings.rules.width, settings.rules.height, settings.rules.max_ticks) = (256, 256, 100);
    settings
}

#[tokio::test(start_paused = true)]
async fn a_slow_reader_skips_snapshots_but_never_the_last_or_the_end() {
    let arena = open(long_game());
    let [mut slow] = RawClient::seated(&arena).await;
    sleep(Duration::from_secs(20)).await;
    let mut ticks = Vec::new();
    while slow.seen["tick"] != 100 {
        ticks.push(slow.expect("snapshot").await["tick"].as_u64().unwrap());
    }
    assert!(ticks.is_sorted() && ticks.len() < 70, "{ticks:?}");
    assert_eq!(slow.expect("end").await["ticks"], 100);
}

#[tokio::test(start_paused = true)]
async fn a_client_that_reads_nothing_for_thirty_seconds_is_dropped() {
    let arena = open(long_game());
    let [_not_reading] = RawClient::seated(&arena).await;
    sleep(Duration::from_secs(30)).await;
    assert_eq!(arena.connections(), 1);
    sleep(Duration::from_secs(15)).await;
    assert_eq!(arena.connections(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_client_with_256_messages_waiting_is_told_and_closed() {
    let mut client = RawClient::log_in(&open(settings(2)), json!({})).await;
    for _ in 0..2 {
        client.write(&b"?\n".repeat(190)).await;
        sleep(Duration::from_secs(1)).await;
    }
    let mut last = None;
    while let Some(message) = client.next().await {
        last = Some(message);
    }
    assert_eq!(last.unwrap()["code"], "timeout");
}

#[tokio::test(start_paused = true)]
async fn a_full_server_still_has_room_for_entrants_and_for_a_seat_taken_back() {
    let arena = capped(Limits { connections: 1, ..Limits::DEFAULT });
    let [inside] = RawClient::seated(&arena).await;
    let message = RawClient::send_hello(&arena, json!({})).await.closed_with("full").await;
    assert!(message.contains("--max-connections"));
    let _entrant = RawClient::log_in(&arena, json!({"token": TOKEN})).await;
    let mut back = RawClient::log_in(&arena, json!({"resume": inside.welcome["resume"]})).await;
    back.expect("start").await;
}

#[tokio::test(start_paused = true)]
async fn a_crowd_of_silent_connections_cannot_keep_an_entrant_out() {
    let arena = capped(Limits { connections: 1, ..Limits::DEFAULT });
    let _silent: Vec<_> = (0..1000).map(|_| RawClient::connect(&arena)).collect();
    RawClient::log_in(&arena, json!({"token": TOKEN})).await.assert_open().await;
}

#[tokio::test(start_paused = true)]
async fn one_address_cannot_take_every_connection_and_gets_back_those_it_closes() {
    let arena = capped(Limits { connections_per_address: 2, ..Limits::DEFAULT });
    let send_hello = async |address: [u8; 4]| {
        let mut client = RawClient::connect_from(&arena, address.into());
        client.say_hello(json!({})).await;
        let reply = client.next().await.unwrap();
        (reply["type"] == "welcome").then_some(client).ok_or(reply["code"].clone())
    };
    let first = send_hello([10, 0, 0, 1]).await.ok();
    let mut others = Vec::new();
    for address in [[10, 0, 0, 1], [10, 0, 0, 2], [127, 0, 0, 1], [127, 0, 0, 1], [127, 0, 0, 1]] {
        others.push(send_hello(address).await.ok().unwrap());
    }
    assert_eq!(send_hello([10, 0, 0, 1]).await.err(), Some(json!("full")));
    drop(first);
    sleep(Duration::from_secs(1)).await;
    assert!(send_hello([10, 0, 0, 1]).await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn past_the_cap_on_games_a_newcomer_is_refused_and_the_running_game_goes_on() {
    let arena = capped(Limits { games: 1, ..Limits::DEFAULT });
    let [mut playing] = RawClient::seated(&arena).await;
    assert!(
        RawClient::ready(&arena, json!({})).await.closed_with("full").await.contains("--max-games")
    );
    playing.until("end").await;
    playing.send(json!({"type": "ready"})).await;
    playing.until("start").await;
}
