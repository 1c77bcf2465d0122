//! Who plays, and when.

use std::time::Duration;

use serde_json::json;
use snake_server::ladder::views::Status;
use snake_shared::GameId;
use tokio::time::{Instant, sleep};

use super::{
    file,
    harness::{TestLadder, row},
    mock,
};

const TWO: &[(&str, &str)] = &[("Ada", "greedy"), ("Bob", "random")];
const AT_ONCE: Option<Duration> = Some(Duration::ZERO);

#[tokio::test(start_paused = true)]
async fn it_plays_six_hundred_games_an_hour_unless_told_otherwise() {
    let host = TestLadder::start(&file("", TWO)).await;
    sleep(Duration::from_secs(297)).await;
    let view = host.ladder.view();
    assert_eq!((view.games, view.rate, &view.idle), (50, 600.0, &None));
    assert_eq!((view.standings[0].name.as_str(), view.standings[0].games), ("Ada", 50));
}

#[tokio::test(start_paused = true)]
async fn a_new_version_is_provisional_and_is_placed_within_a_minute_at_the_default_rate() {
    let others = file("", &[TWO[1], ("Cy", "random"), ("Di", "random")]);
    let version =
        |it| format!("{others}[[entrant]]\nname = 'Ada'\nbot = 'greedy'\nversion = '{it}'");
    let host = TestLadder::start(&version(1)).await;
    host.until(|view| view.standings.iter().all(|row| !row.provisional)).await;
    host.save(&version(2));
    let saved_at = Instant::now();
    let view = host.until(|view| view.standings.len() == 5).await;
    assert!(row(&view, "Ada").provisional && row(&view, "Ada").rank == 1, "{view:#?}");
    let view = host.until(|view| !row(view, "Ada").provisional).await;
    assert!(saved_at.elapsed() < Duration::from_secs(60));
    assert_eq!((row(&view, "Ada").rank, row(&view, "Ada").version.as_deref()), (1, Some("2")));
}

#[tokio::test(start_paused = true)]
async fn an_idle_ladder_says_why_and_plays_once_a_second_bot_is_ready() {
    let mut host = TestLadder::start(&file("", &TWO[..1])).await;
    assert!(host.ladder.view().idle.as_ref().unwrap().contains("the file has 1 entrant"));
    host.save(&file("", &[TWO[0], ("Cy", ""), ("Di", "")]));
    host.wait_for_message("Cy is on the ladder").await;
    let view = host.until(|view| view.standings.len() == 3).await;
    assert!(view.idle.as_ref().unwrap().ends_with("only one can play. Not connected: Cy, Di."));
    assert_eq!(row(&view, "Cy").status, Status::Away);
    host.run_client("Cy", AT_ONCE).await;
    let view = host.until(|view| view.games == 3).await;
    assert_eq!((row(&view, "Cy").games, row(&view, "Di").games, &view.idle), (3, 0, &None));
}

#[tokio::test(start_paused = true)]
async fn a_bot_that_never_answers_is_suspended_and_tried_again_later() {
    let mut host = TestLadder::start(&file("", &[TWO[0], ("Mute", "")])).await;
    host.run_client("Mute", None).await;
    host.wait_for_message("Mute is benched for 1 min: it never answered").await;
    let suspended_at = Instant::now();
    let view = host.until(|view| view.idle.is_some()).await;
    assert_eq!((row(&view, "Mute").status, view.games), (Status::Suspended, 3));
    assert!(view.idle.as_ref().unwrap().ends_with("Benched: Mute."));
    host.wait_for_message("Mute is benched for 2 min").await;
    assert!(suspended_at.elapsed() >= Duration::from_secs(60));
    assert_eq!(host.entrant("Mute").await.standing.games, 4);

    host.run_client("Mute", AT_ONCE).await;
    host.wait_for_message("Mute is back").await;
    host.until(|view| view.benched.is_empty() && view.games > 5).await;
}

#[tokio::test(start_paused = true)]
async fn a_slow_bot_does_not_hold_up_the_others() {
    let entrants = [("Slow", ""), ("Cy", ""), TWO[0], TWO[1]];
    let host = TestLadder::start(&file("games_per_hour = 7200\ntick_ms = 5000", &entrants)).await;
    host.run_client("Slow", Some(Duration::from_secs(4))).await;
    let view = host.until(|view| view.games == 100).await;
    assert!(row(&view, "Slow").games <= 4 && row(&view, "Ada").games == 100, "{view:#?}");
    assert!(view.rate > 6500.0, "{}", view.rate);
    host.until(|view| row(view, "Slow").games > 0).await;
}

#[tokio::test(start_paused = true)]
async fn a_full_disk_pauses_it_and_nobody_hears_of_a_game_before_it_is_stored() {
    let host = TestLadder::start(&file("", &[TWO[0], ("Cy", "")])).await;
    let store = host.arena.store();
    let mut guest = host.connect("Cy").await;
    store.simulate_full_disk(true).await.unwrap();
    let ends = async {
        loop {
            let game = GameId(guest.until("start").await["game"].as_u64().unwrap());
            while guest.next().await.unwrap()["type"] != "end" {
                guest.answer("left").await;
            }
            assert!(store.read(move |db| db.game(game)).await.unwrap().is_some());
            guest.send(json!({"type": "ready"})).await;
        }
    };
    let disk_outage = async {
        let paused = host.until(|view| view.paused.is_some()).await;
        assert!(paused.paused.as_ref().unwrap().contains("disk"));
        sleep(Duration::from_secs(60)).await;
        let still = host.ladder.view();
        assert_eq!((still.games, &still.running), (paused.games, &paused.running));
        store.simulate_full_disk(false).await.unwrap();
        host.until(|view| view.paused.is_none() && view.games > paused.games + 1).await;
        assert!(store.read(move |db| db.game(still.running[0].game)).await.unwrap().is_some());
    };
    tokio::select! {
        () = ends => {}
        () = disk_outage => {}
    }
}

#[tokio::test]
async fn a_crashing_bot_is_suspended_with_its_last_lines_and_a_restart_tries_it_again() {
    let crasher = mock("--crash-at 2");
    let text =
        file("games_per_hour = 36000\ntick_ms = 60000", &[TWO[0], TWO[1], ("Oops", &crasher)]);
    let mut host = TestLadder::start(&text).await;
    let message = host.wait_for_message("Oops is benched").await;
    assert!(
        message.contains("exited with status 3") && message.contains("something broke"),
        "{message}"
    );
    let view = host.until(|view| !view.benched.is_empty()).await;
    assert!(!serde_json::to_string(&*view).unwrap().contains("something broke"));
    assert!(host.entrant("Oops").await.log.concat().contains("something broke"));
    host.until(|later| later.games > view.games + 2).await;
    host.command(json!({"command": "restart", "name": "oops"})).await.unwrap();
    host.wait_for_message("Oops is benched for 1 min").await;
}

#[tokio::test]
async fn a_bot_that_cannot_start_costs_nobody_a_game() {
    let text =
        file("tick_ms = 60000\ngames_per_hour = 36000", &[("Gone", "cmd:./missing"), ("Cy", "")]);
    let mut host = TestLadder::start(&text).await;
    host.run_client("Cy", AT_ONCE).await;
    assert!(host.wait_for_message("Gone is benched").await.contains("there is no program"));
    assert_eq!(host.until(|view| view.idle.is_some()).await.games, 0);
    host.save(&text.replace("cmd:./missing", "random"));
    host.until(|view| view.benched.is_empty() && row(view, "Cy").games > 0).await;
}

#[tokio::test]
async fn a_slow_process_is_detected_during_its_first_game() {
    let (slow, quick) = (mock("--think-ms 700"), mock(""));
    let bots = [("Slow", &*slow), ("Ada", &quick), ("Bob", &quick)];
    let text = file("games_per_hour = 0\ntick_ms = 60000", &bots);
    let host = TestLadder::start(&text.replace("max_ticks = 20", "max_ticks = 100")).await;
    let view = host.until(|view| view.games > 0).await;
    assert_eq!((row(&view, "Slow").games, view.running[0].names.len()), (0, 3));
}
