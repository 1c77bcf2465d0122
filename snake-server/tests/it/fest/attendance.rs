//! Who may take a seat, at what pace they play, and what becomes of those who do not come.

use std::time::Duration;

use serde_json::json;
use snake_server::contest::ConnectionState;
use snake_server::fest::views::{HeatState, Status};
use tokio::time::{Instant, sleep};

use super::harness::{TestFest, entrant, file, heat, ranking};
use crate::protocol::raw_client::RawClient;

const HUMAN: &str = "division = 'human'";

#[tokio::test(start_paused = true)]
async fn each_division_plays_at_its_own_pace_and_has_its_own_champion() {
    let bots = entrant("Cy", "") + &entrant("Di", "");
    let test = TestFest::auto(&(file("games = 1", 2, HUMAN) + &bots)).await;
    let began = Instant::now();
    let players = test.players(4).await;
    let view = test.over().await;
    let champions: Vec<_> = view.divisions.iter().map(|it| it.podium[0].name.as_str()).collect();
    assert_eq!(champions, ["Ada", "Cy"]);
    let [person, bot] = [0, 2].map(|index| players[index].heard.borrow()[0].clone());
    assert_eq!((&person["pace"], &person["tick_ms"]), (&json!("fixed"), &json!(100)));
    assert_eq!((&bot["pace"], &bot["tick_ms"]), (&json!("lockstep"), &json!(500)));
    assert!(began.elapsed() > Duration::from_millis(75 * 100));
}

#[tokio::test(start_paused = true)]
async fn connected_bots_get_at_least_a_tenth_of_a_second_a_tick() {
    let test = TestFest::auto(&file("games = 1\ncountdown = 0", 2, "")).await;
    let began = Instant::now();
    let _players = test.players(2).await;
    test.over().await;
    let ticks = test.files.games().await[0].outcome.ticks;
    assert!((ticks * 100..ticks * 110).contains(&(began.elapsed().as_millis() as u32)));
}

#[tokio::test(start_paused = true)]
async fn nobody_can_interfere_with_an_automated_seat() {
    let test = TestFest::hosted(&(file("", 2, "") + &entrant("Cy", "bot = 'random'"))).await;
    let mut first = test.sign_in("Ada").await;
    let person =
        RawClient::send_hello(&test.arena, json!({"token": test.token("Ada"), "human": true}))
            .await;
    person.closed_with("denied").await;
    first.press("left").await;
    first.refused("bad_message").await;

    let _second = test.sign_in("Ada").await;
    first.closed_with("replaced").await;
    RawClient::send_hello(&test.arena, json!({"token": test.token("Cy")}))
        .await
        .closed_with("denied")
        .await;
    assert_eq!(
        test.fest.entrant_view(&test.token("Cy")).await.unwrap().presence,
        ConnectionState::HostRun
    );
    assert_eq!(
        RawClient::log_in(&test.arena, json!({"name": "ada"})).await.welcome["name"],
        "ada 2"
    );
}

#[tokio::test(start_paused = true)]
async fn a_reissued_token_shuts_the_old_one_out_even_after_a_restart() {
    let test = TestFest::hosted(&file("", 2, "")).await;
    let old = test.token("Ada");
    let thief = test.sign_in("Ada").await;
    let reply = test.command("reissue ada").await;
    thief.closed_with("denied").await;

    let test = test.kill().await.open(snake_server::fest::Mode::Hosted).await.unwrap();
    assert!(
        reply.contains(&test.token("Ada"))
            && test.type_line("tokens").await.contains(&test.token("Ada"))
    );
    RawClient::send_hello(&test.arena, json!({"token": old})).await.closed_with("denied").await;
    assert!(test.fest.entrant_view(&old).await.is_none());
    assert!(!json!(*test.fest.view()).to_string().contains(&test.token("Ada")));
}

#[tokio::test(start_paused = true)]
async fn the_host_sees_who_is_missing_and_a_no_show_forfeits_after_the_grace_period() {
    let test = TestFest::hosted(&file("grace = 30", 3, HUMAN)).await;
    let _players = test.players(2).await;
    test.until(|view| heat(view).missing == ["Cy"]).await;
    assert!(test.type_line("").await.contains("missing Cy"));

    let began = Instant::now();
    test.command("start").await;
    test.until(|view| heat(view).forfeit_in == Some(20)).await;
    test.command("pause").await;
    sleep(Duration::from_secs(100)).await;
    test.command("resume").await;
    test.until(|view| heat(view).live.is_some()).await;
    assert_eq!(began.elapsed().as_secs(), 130);

    let view = test.over().await;
    assert_eq!((view.games, ranking(&view)), (3, vec!["Ada", "Bo", "Cy"]));
    assert_eq!(view.divisions[0].standings[2].status, Status::Forfeited);
}

#[tokio::test(start_paused = true)]
async fn one_who_comes_within_the_grace_period_plays() {
    let test = TestFest::auto(&file("grace = 30", 2, "")).await;
    let _bo = test.player("Bo", 0).await;
    test.until(|view| heat(view).forfeit_in == Some(1)).await;
    let _ada = test.player("Ada", 50).await;
    let view = test.over().await;
    assert_eq!((view.games, view.divisions[0].standings[0].wins), (3, 3));
}

#[tokio::test(start_paused = true)]
async fn a_grace_period_of_nothing_still_lets_players_ask_for_their_next_game() {
    let test = TestFest::hosted(&file("grace = 0", 2, "")).await;
    let _players = test.players(2).await;
    assert_eq!(test.play_to_end().await.games, 3);
}

#[tokio::test(start_paused = true)]
async fn a_fest_that_nobody_comes_to_ends_with_no_champion() {
    for format in ["knockout", "swiss", "round-robin"] {
        let test = TestFest::auto(&file(&format!("format = '{format}'"), 6, "")).await;
        let view = test.over().await;
        assert_eq!((view.games, view.divisions[0].podium.len()), (0, 0), "{format}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_host_can_end_the_wait_and_then_pardon_the_no_show() {
    let test = TestFest::hosted(&file("grace = 3600", 2, "")).await;
    let _bo = test.player("Bo", 0).await;
    test.assert_refused("forfeit", "start it first").await;
    test.command("start").await;
    assert!(test.command("forfeit").await.contains("Ada"));
    assert_eq!(ranking(&test.fest.view()), ["Bo", "Ada"]);

    let _ada = test.player("Ada", 50).await;
    test.command("replay heat 1").await;
    assert_eq!(ranking(&*test.over().await), ["Ada", "Bo"]);
}

#[tokio::test(start_paused = true)]
async fn one_who_is_connected_and_never_says_ready_is_seated_all_the_same() {
    let test = TestFest::auto(&file("games = 1", 2, HUMAN)).await;
    let began = Instant::now();
    let mut ada = test.sign_in("Ada").await;
    let _bo = test.player("Bo", 0).await;
    ada.expect("start").await;
    assert_eq!(began.elapsed().as_secs(), 60);
}

#[tokio::test(start_paused = true)]
async fn practice_counts_for_nothing_and_gives_way_to_the_heat() {
    let test = TestFest::hosted(&file("grace = 2\ncountdown = 20\ngames = 1", 2, HUMAN)).await;
    let mut ada = test.sign_in("Ada").await;
    let _bo = test.player("Bo", 0).await;
    ada.send(json!({"type": "ready", "pit": "main"})).await;
    let practice = ada.until("start").await;
    test.command("start").await;
    assert_eq!(heat(&test.fest.view()).state, HeatState::Called);

    let start = ada.until("start").await;
    assert_ne!(start["game"], practice["game"]);
    assert_eq!(start["snakes"].as_array().unwrap().len(), 2);
    assert_eq!(test.until(|view| view.games > 0).await.games, 1);
}

#[tokio::test(start_paused = true)]
async fn guessing_tokens_is_slowed_and_the_rest_of_the_room_still_gets_in() {
    let test = TestFest::hosted(&file("", 2, "")).await;
    let began = Instant::now();
    for _ in 0..30 {
        RawClient::send_hello(&test.arena, json!({"token": "23456789ab"}))
            .await
            .refused("denied")
            .await;
    }
    assert!(began.elapsed() > Duration::from_secs(30));
    let began = Instant::now();
    assert_eq!(test.sign_in("Ada").await.welcome["name"], "Ada");
    assert!(began.elapsed() < Duration::from_millis(2100));
}

#[tokio::test(start_paused = true)]
async fn the_forfeit_countdown_goes_on_while_entrants_pages_are_polling() {
    let test = TestFest::hosted(&file("grace = 30", 3, HUMAN)).await;
    let _players = test.players(2).await;
    test.command("start").await;
    for _ in 0..35 {
        sleep(Duration::from_millis(300)).await;
        test.fest.entrant_view(&test.token("Ada")).await.unwrap();
    }
    assert_eq!(heat(&test.fest.view()).forfeit_in, Some(20));
}

#[tokio::test(start_paused = true)]
async fn a_suspended_host_uses_up_no_grace() {
    let test = TestFest::hosted(&file("games = 1\ngrace = 60", 2, "")).await;
    let _ada = test.player("Ada", 75).await;
    test.command("start").await;
    sleep(Duration::from_secs(10)).await;
    tokio::time::advance(Duration::from_secs(3600)).await;
    let woke = Instant::now();
    test.over().await;
    assert!((49..=52).contains(&woke.elapsed().as_secs()), "{:?}", woke.elapsed());
}
