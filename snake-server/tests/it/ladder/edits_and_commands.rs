//! Edits and commands, without a restart.

use std::{fs, net::TcpListener, time::Duration};

use serde_json::json;
use snake_server::{ladder::views::Status, store::Scope};
use tokio::time::sleep;

use super::{
    file,
    harness::{TestLadder, row},
};
use crate::protocol::raw_client::RawClient;

const THREE: &[(&str, &str)] = &[("Cy", "random"), ("Bob", "random"), ("Ada", "greedy")];

#[tokio::test(start_paused = true)]
async fn a_bad_edit_is_reported_and_changes_nothing() {
    let good = file("", THREE);
    let mut host = TestLadder::start(&good).await;
    for (bad, complaint) in [
        (good.replace("width = 12", "widht = 9"), "ladder.toml:4: unknown rule"),
        (good.replace("greedy", "gredy"), "unknown bot"),
        (good.replace("'Test'", "'Renamed'"), "change it back"),
        (String::new(), "no name"),
    ] {
        host.save(&bad);
        assert!(host.wait_for_message("not taken").await.contains(complaint), "{complaint}");
        assert!(host.ladder.host_view().await.unwrap().file_error.unwrap().contains(complaint));
        let before = host.ladder.view().games;
        let view = host.until(|view| view.games > before).await;
        assert_eq!((view.season, row(&view, "Ada").games), (1, view.games));
    }
    host.save(&good);
    host.wait_for_message("in force").await;
    assert_eq!(host.ladder.host_view().await.unwrap().file_error, None);
}

#[tokio::test(start_paused = true)]
async fn a_file_that_is_still_being_written_is_left_alone() {
    let whole = file("", THREE);
    let host = TestLadder::start(&whole).await;
    for (end, _) in whole.match_indices('\n') {
        host.save(&whole[..=end]);
        sleep(Duration::from_millis(400)).await;
    }
    let view = host.until(|view| view.games == 3).await;
    assert_eq!((view.seasons.len(), row(&view, "Ada").games), (1, 3));
}

#[tokio::test(start_paused = true)]
async fn a_new_version_starts_afresh_and_a_retired_bot_plays_no_more() {
    let host = TestLadder::start(&file("", THREE)).await;
    host.until(|view| view.games == 5).await;
    host.save(&(file("", &THREE[1..]) + "version = 2"));
    let view = host.until(|view| view.games == 7).await;
    let rows =
        view.standings.iter().map(|it| (&*it.name, it.version.as_deref(), it.status, it.games));
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|&(name, version, ..)| (name, version));
    let expected = [
        ("Ada", None, Status::Replaced, 5),
        ("Ada", Some("2"), Status::Active, 2),
        ("Bob", None, Status::Active, 7),
        ("Cy", None, Status::Retired, 5),
    ];
    assert_eq!(rows, expected);
    let page = host.ladder.bot_page(row(&view, "Ada").player, None).await.unwrap().unwrap();
    assert_eq!((page.history.len(), page.versions[0].games), (3, 5));
}

#[tokio::test(start_paused = true)]
async fn changed_rules_start_a_season_and_the_old_table_stays() {
    let mut host = TestLadder::start(&file("", THREE)).await;
    let first = host.until(|view| view.games == 4).await;
    host.save(&file("", THREE).replace("width = 12", "width = 9"));
    host.wait_for_message("Season 2 begins").await;
    let view = host.until(|view| view.season == 2 && view.games == 1).await;
    assert_eq!((view.played, view.seasons[1].rules.width), (5, 9));
    assert_eq!(host.ladder.standings(1).await.unwrap().as_ref(), Some(&first.standings));
}

#[tokio::test(start_paused = true)]
async fn the_roster_is_watched_too() {
    let mut host = TestLadder::start(&file("", THREE)).await;
    host.save(&file("roster = 'class.csv'", THREE));
    assert!(host.wait_for_message("not taken").await.contains("class.csv"));
    for (rows, message) in [("Di,random\n", "Di is on the ladder"), ("Eve,\n", "Di has retired")] {
        fs::write(host.folder.path().join("class.csv"), format!("name,bot\n{rows}")).unwrap();
        host.wait_for_message(message).await;
    }
}

#[tokio::test(start_paused = true)]
async fn only_the_newest_replays_are_kept_if_the_host_says_so() {
    let host = TestLadder::start(&file("keep_replays = 3", THREE)).await;
    host.until(|view| view.games == 10).await;
    host.command(json!({"command": "pause"})).await.unwrap();
    sleep(Duration::from_secs(120)).await;
    let games = host.arena.store().read(|db| db.recent(Scope::All, None, 99)).await.unwrap();
    let kept: Vec<_> = games.iter().map(|game| game.has_replay).collect();
    assert_eq!(kept, [&[true; 3][..], &[false; 7]].concat());
    host.command(json!({"command": "resume"})).await.unwrap();
    host.until(|view| view.games == 11).await;
}

#[tokio::test(start_paused = true)]
async fn a_token_stops_working_once_it_is_reissued_or_its_entrant_retires() {
    let host = TestLadder::start(&file("", &[("Di", "")])).await;
    let (old, first) = (host.token("Di").await, host.connect("Di").await);
    let error = host.command(json!({"command": "reissue", "name": "Dii"})).await.unwrap_err();
    assert!(error.contains("did you mean \"Di\""), "{error}");
    host.command(json!({"command": "reissue", "name": "di"})).await.unwrap();
    first.closed_with("denied").await;
    RawClient::send_hello(&host.arena, json!({"token": old})).await.closed_with("denied").await;
    let second = host.connect("Di").await;
    host.save(&file("", &[]));
    assert!(second.closed_with("denied").await.contains("retired"));
}

#[tokio::test(start_paused = true)]
async fn the_console_is_not_shown_a_battlesnakes_password_or_query() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    let url = format!("http://ada:secret@{address}/viper?key=1234");
    let host = TestLadder::start(&file("", &[("Ada", &url)])).await;
    let console = host.ladder.host_view().await.unwrap();
    assert_eq!(console.entrants[0].bot, Some(format!("http://{address}/viper")));
}
