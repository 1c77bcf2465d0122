use std::time::Duration;

use serde_json::json;
use snake_bot::Strategy;
use snake_server::lobby::{House, Settings};
use snake_shared::{GameId, Rules, replay::Replay};
use tokio::time::Instant;

use super::raw_client::{RawClient, open, settings};

#[tokio::test(start_paused = true)]
async fn a_session_runs_from_hello_to_a_stored_end() {
    let house = House::Default;
    let arena = open(Settings { house, timing: Settings::default().timing, ..settings(2) });
    let mut ada = RawClient::log_in(&arena, json!({"name": " Ada "})).await;
    assert_eq!((&ada.welcome["protocol"], &ada.welcome["name"]), (&json!(1), &json!("Ada")));

    let asked = Instant::now();
    ada.send(json!({"type": "ready"})).await;
    let lobby = json!({"type": "lobby", "pit": "main", "players": ["Ada"], "seats": 2, "starts_in_ms": 5000});
    assert_eq!(ada.next().await, Some(lobby));
    let start = ada.expect("start").await;
    assert_eq!(asked.elapsed(), Duration::from_secs(5));
    assert_eq!(start["snakes"], json!([{"id": 1, "name": "Ada"}, {"id": 2, "name": "pathfinder"}]));
    assert_eq!(
        [&start["you"], &start["pace"], &start["tick_ms"]],
        [&json!(1), &json!("fixed"), &json!(100)]
    );
    assert_eq!(start["rules"], json!(Rules::default()));
    let first = ada.expect("snapshot").await;
    assert_eq!([&first["tick"], &first["due_in_ms"], &first["ends_at"]], [0, 3100, 1800]);

    let end = ada.until("end").await;
    let [own, rival] = [&end["results"][0], &end["results"][1]];
    assert_eq!((&own["death"]["cause"], &own["late"]), (&json!("wall"), &own["death"]["tick"]));
    assert_eq!([&own["rank"], &rival["rank"], &rival["late"]], [2, 1, 0]);
    assert_eq!(ada.seen["tick"], end["ticks"]);
    let game = GameId(end["game"].as_u64().unwrap());
    let replay = arena.store().read(move |db| db.replay(game)).await.unwrap().unwrap();
    let replay = Replay::from_bytes(&replay).unwrap();
    assert_eq!(replay.verify().unwrap().tick(), end["ticks"]);
    assert_eq!(replay.outcome().seed.to_string(), end["seed"]);
}

#[tokio::test(start_paused = true)]
async fn a_full_pit_starts_at_once_and_a_repeated_name_gets_a_suffix() {
    let (arena, began) = (open(settings(3)), Instant::now());
    let mut first = RawClient::ready(&arena, json!({"name": "Ada"})).await;
    let _second = RawClient::ready(&arena, json!({"name": "Ada"})).await;
    let mut third = RawClient::log_in(&arena, json!({"name": "Bo"})).await;
    third.send(json!({"type": "name", "name": "Robo"})).await;
    third.send(json!({"type": "ready"})).await;
    let start = first.until("start").await;
    assert_eq!([0, 1, 2].map(|n| &start["snakes"][n]["name"]), ["Ada", "Ada 2", "Robo 2"]);
    assert_eq!(began.elapsed(), Duration::ZERO);
    assert_ne!(third.until("start").await["bot_seed"], start["bot_seed"]);
}

#[tokio::test(start_paused = true)]
async fn a_second_ready_replaces_the_first_and_pits_run_side_by_side() {
    let arena = open(settings(3));
    let mut stays = RawClient::ready(&arena, json!({"name": "stays"})).await;
    let mut moves = RawClient::ready(&arena, json!({"name": "moves"})).await;
    assert_eq!(stays.expect("lobby").await["players"], json!(["stays", "moves"]));
    moves.send(json!({"type": "ready", "pit": "annex"})).await;
    assert_eq!(stays.expect("lobby").await["players"], json!(["stays"]));
    for (client, name) in [(&mut stays, "stays"), (&mut moves, "moves")] {
        assert_eq!(client.until("start").await["snakes"], json!([{"id": 1, "name": name}]));
    }
    assert_eq!(arena.running_games().newest(10).len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_client_that_disconnects_leaves_the_queue() {
    let arena = open(settings(3));
    let mut stays = RawClient::ready(&arena, json!({"name": "stays"})).await;
    drop(RawClient::ready(&arena, json!({})).await);
    assert_eq!(stays.until("start").await["snakes"], json!([{"id": 1, "name": "stays"}]));
}

#[tokio::test(start_paused = true)]
async fn only_a_dead_snake_may_ask_for_another_game_and_then_hears_no_more_of_this_one() {
    let arena = open(settings(3));
    let [mut quitter, _second, _third] = RawClient::seated(&arena).await;
    quitter.send(json!({"type": "ready"})).await;
    assert!(quitter.refused("bad_message").await.contains("is alive"));
    let first_game = quitter.seen["game"].clone();
    while quitter.expect("snapshot").await["snakes"][0]["alive"] == true {
        quitter.answer(if quitter.seen["tick"] == 2 { "right" } else { "straight" }).await;
    }
    quitter.send(json!({"type": "ready"})).await;
    quitter.expect("lobby").await;
    assert_ne!(quitter.expect("start").await["game"], first_game);
}

#[tokio::test(start_paused = true)]
async fn a_seed_repeats_a_servers_games_and_each_game_has_its_own() {
    let mut runs = Vec::new();
    for _ in 0..2 {
        let (arena, mut seeds) = (open(settings(1)), Vec::new());
        for _ in 0..2 {
            seeds
                .push(RawClient::ready(&arena, json!({})).await.until("end").await["seed"].clone());
        }
        assert!(seeds[0] != seeds[1] && seeds[0] != "1");
        runs.push(seeds);
    }
    assert_eq!(runs[0], runs[1]);
}

#[tokio::test(start_paused = true)]
async fn house_bots_play_at_the_easiest_level_that_a_waiting_player_chose() {
    let champion = House::Bot(Strategy::Champion);
    for (house, levels, shown, bot) in [
        (House::Default, [None, None], None, Some("pathfinder")),
        (House::Default, [Some("hard"), Some("easy")], Some("easy"), Some("greedy")),
        (House::Default, [Some("normal"), None], Some("normal"), Some("cautious")),
        (champion, [None, None], None, Some("champion")),
        (champion, [None, Some("hard")], Some("hard"), Some("pathfinder")),
        (House::None, [None, Some("easy")], None, None),
    ] {
        let arena = open(Settings { house, ..settings(3) });
        let mut clients = Vec::new();
        for level in levels {
            let mut client = RawClient::log_in(&arena, json!({})).await;
            client.send(json!({"type": "ready", "level": level})).await;
            clients.push((client.expect("lobby").await, client));
        }
        let (lobby, last) = &mut clients[1];
        assert_eq!(lobby["level"].as_str(), shown);
        assert_eq!(last.until("start").await["snakes"][2]["name"].as_str(), bot);
    }
}

#[tokio::test(start_paused = true)]
async fn a_bad_level_or_pit_is_named_as_the_cause() {
    let mut client = RawClient::log_in(&open(settings(2)), json!({})).await;
    client.send(json!({"type": "ready", "level": "brutal"})).await;
    let reason = client.refused("bad_message").await;
    assert_eq!(reason, r#"unknown level "brutal": use easy, normal or hard"#);
    for request in [
        json!({"type": "ready", "pit": "p".repeat(25)}),
        json!({"type": "watch", "pit": "p".repeat(25)}),
        json!({"type": "ready", "pit": "\u{200B}"}),
        json!({"type": "ready", "friends": true}),
    ] {
        client.send(request).await;
        let error = client.expect("error").await;
        assert_eq!([&error["code"], &error["field"]], ["bad_name", "pit"]);
        assert!(error["message"].as_str().unwrap().starts_with("the pit's name"), "{error}");
    }
}
