//! A guest cannot pass for an entrant, or appear among a contest's games.

use serde_json::json;

use super::harness::{TestFest, entrant, file};
use crate::protocol::raw_client::RawClient;

#[tokio::test(start_paused = true)]
async fn a_guest_whose_name_looks_like_an_entrants_gets_a_suffix() {
    let test = TestFest::hosted(&(file("", 2, "") + &entrant("Zo\u{eb}", ""))).await;
    for name in ["Zoe\u{308}", "A\u{ad}da", "Ada\u{200d}", "\u{ff21}da", "Ada\u{3164}"] {
        let guest = RawClient::log_in(&test.arena, json!({"name": name})).await;
        assert_eq!(guest.welcome["name"], format!("{name} 2"));
    }
    assert!(test.command("reissue Zoe\u{308}").await.contains("Zo\u{eb}"));
    test.assert_refused("add Zoe\u{308}", "looks like").await;
}

#[tokio::test(start_paused = true)]
async fn a_name_that_cannot_be_seen_is_refused() {
    let test = TestFest::hosted(&file("", 2, "")).await;
    for name in ["\u{200b}", "\u{ad}", "\u{3164}", "\u{2800} \u{fe0f}", "\u{e0041}"] {
        RawClient::send_hello(&test.arena, json!({"name": name})).await.refused("bad_name").await;
        let mut guest = RawClient::log_in(&test.arena, json!({})).await;
        for message in
            [json!({"type": "name", "name": name}), json!({"type": "ready", "pit": name})]
        {
            guest.send(message).await;
            guest.refused("bad_name").await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn guests_who_ask_for_a_divisions_pit_play_in_another_under_names_that_differ() {
    let test = TestFest::hosted(&file("", 2, "")).await;
    let mut guests = Vec::new();
    for name in ["Ren\u{e9}", "Rene\u{301}"] {
        let mut guest = RawClient::log_in(&test.arena, json!({"name": name})).await;
        guest.send(json!({"type": "ready", "pit": "automated"})).await;
        guests.push(guest);
    }
    assert_eq!(guests[0].until("start").await["snakes"][1]["name"], "Rene\u{301} 2");
    guests[0].until("snapshot").await;
    assert_eq!(&*test.arena.running_games().newest(1)[0].pit, "automated (casual)");
}
