//! Who plays, and when.

use std::time::Duration;

use serde_json::json;
use snake_server::ladder::view::Status;
use snake_shared::GameId;
use tokio::time::{Instant, sleep};

use super::{
    file,
    keeper::{Keeper, row},
    mock,
};

const TWO: &[(&str, &str)] = &[("Ada", "greedy"), ("Bob", "random")];
const AT_ONCE: Option<Duration> = Some(Duration::ZERO);

#[tokio::test(start_paused = true)]
async fn it_plays_six_hundred_games_an_hour_unless_told_otherwise() {
    let keeper = Keeper::start(&file("", TWO)).await;
    sleep(Duration::from_secs(297)).await;
    let view = keeper.ladder.view();
    assert_eq!((view.games, view.rate, &view.idle), (50, 600.0, &None));
    assert_eq!((view.standings[0].name.as_str(), view.standings[0].games), ("Ada", 50));
}

#[tokio::test(start_paused = true)]
async fn an_idle_ladder_says_why_and_plays_once_a_second_bot_is_ready() {
    let mut keeper = Keeper::start(&file("", &TWO[..1])).await;
    assert!(keeper.ladder.view().idle.as_ref().unwrap().contains("the file has 1 entrant"));
    keeper.save(&file("", &[TWO[0], ("Cy", ""), ("Di", "")]));
    keeper.hears("Cy is on the ladder").await;
    let view = keeper.until(|view| view.standings.len() == 3).await;
    assert!(view.idle.as_ref().unwrap().ends_with("only one can play. Not connected: Cy, Di."));
    assert_eq!(row(&view, "Cy").status, Status::Away);
    keeper.field("Cy", AT_ONCE).await;
    let view = keeper.until(|view| view.games == 3).await;
    assert_eq!((row(&view, "Cy").games, row(&view, "Di").games, &view.idle), (3, 0, &None));
}

#[tokio::test(start_paused = true)]
async fn a_bot_that_never_answers_is_benched_and_tried_again_later() {
    let mut keeper = Keeper::start(&file("", &[TWO[0], ("Mute", "")])).await;
    keeper.field("Mute", None).await;
    keeper.hears("Mute is benched for 1 min: it never answered").await;
    let benched_at = Instant::now();
    let view = keeper.until(|view| view.idle.is_some()).await;
    assert_eq!((row(&view, "Mute").status, view.games), (Status::Benched, 3));
    assert!(view.idle.as_ref().unwrap().ends_with("Benched: Mute."));
    keeper.hears("Mute is benched for 2 min").await;
    assert!(benched_at.elapsed() >= Duration::from_secs(60));
    assert_eq!(keeper.entrant("Mute").await.standing.games, 4);

    keeper.field("Mute", AT_ONCE).await;
    keeper.hears("Mute is back").await;
    keeper.until(|view| view.benched.is_empty() && view.games > 5).await;
}

#[tokio::test(start_paused = true)]
async fn a_slow_bot_does_not_hold_up_the_others() {
    let entrants = [("Slow", ""), ("Cy", ""), TWO[0], TWO[1]];
    let keeper = Keeper::start(&file("games_per_hour = 7200\ntick_ms = 5000", &entrants)).await;
    keeper.field("Slow", Some(Duration::from_secs(4))).await;
    let view = keeper.until(|view| view.games == 100).await;
    assert!(row(&view, "Slow").games <= 4 && row(&view, "Ada").games == 100, "{view:#?}");
    assert!(view.rate > 6500.0, "{}", view.rate);
    keeper.until(|view| row(view, "Slow").games > 0).await;
}

#[tokio::test(start_paused = true)]
async fn a_full_disk_pauses_it_and_nobody_hears_of_a_game_before_it_is_stored() {
    let keeper = Keeper::start(&file("", &[TWO[0], ("Cy", "")])).await;
    let store = keeper.arena.store();
    let mut guest = keeper.connect("Cy").await;
    store.pretend_full(true).await.unwrap();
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
    let keeping = async {
        let paused = keeper.until(|view| view.paused.is_some()).await;
        assert!(paused.paused.as_ref().unwrap().contains("disk"));
        sleep(Duration::from_secs(60)).await;
        let still = keeper.ladder.view();
        assert_eq!((still.games, &still.running), (paused.games, &paused.running));
        store.pretend_full(false).await.unwrap();
        keeper.until(|view| view.paused.is_none() && view.games > paused.games + 1).await;
        assert!(store.read(move |db| db.game(still.running[0].game)).await.unwrap().is_some());
    };
    tokio::select! {
        () = ends => {}
        () = keeping => {}
    }
}

#[tokio::test]
async fn a_crashing_bot_is_benched_with_its_last_lines_and_a_restart_tries_it_again() {
    let crasher = mock("--crash-at 2");
    let text =
        file("games_per_hour = 36000\ntick_ms = 60000", &[TWO[0], TWO[1], ("Oops", &crasher)]);
    let mut keeper = Keeper::start(&text).await;
    let news = keeper.hears("Oops is benched").await;
    assert!(news.contains("exited with status 3") && news.contains("something broke"), "{news}");
    let view = keeper.until(|view| !view.benched.is_empty()).await;
    assert!(!serde_json::to_string(&*view).unwrap().contains("something broke"));
    assert!(keeper.entrant("Oops").await.log.concat().contains("something broke"));
    keeper.until(|later| later.games > view.games + 2).await;
    keeper.command(json!({"command": "restart", "name": "oops"})).await.unwrap();
    keeper.hears("Oops is benched for 1 min").await;
}

#[tokio::test]
async fn a_bot_that_cannot_start_costs_nobody_a_game() {
    let text =
        file("tick_ms = 60000\ngames_per_hour = 36000", &[("Gone", "cmd:./missing"), ("Cy", "")]);
    let mut keeper = Keeper::start(&text).await;
    keeper.field("Cy", AT_ONCE).await;
    assert!(keeper.hears("Gone is benched").await.contains("there is no program"));
    assert_eq!(keeper.until(|view| view.idle.is_some()).await.games, 0);
    keeper.save(&text.replace("cmd:./missing", "random"));
    keeper.until(|view| view.benched.is_empty() && row(view, "Cy").games > 0).await;
}

#[tokio::test]
async fn a_slow_process_is_found_out_during_its_first_game() {
    let (slow, quick) = (mock("--think-ms 700"), mock(""));
    let bots = [("Slow", &*slow), ("Ada", &quick), ("Bob", &quick)];
    let text = file("games_per_hour = 0\ntick_ms = 60000", &bots);
    let keeper = Keeper::start(&text.replace("max_ticks = 20", "max_ticks = 100")).await;
    let view = keeper.until(|view| view.games > 0).await;
    assert_eq!((row(&view, "Slow").games, view.running[0].names.len()), (0, 3));
}
