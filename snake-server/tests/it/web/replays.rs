//! Dropped replays, and what the viewer can ask about a death.

use std::fs;

use serde_json::json;

use super::WebServer;
use crate::program::{Folder, Reply, request};

fn drop_file(server: &WebServer, file: &[u8]) -> Reply {
    request(server.connect(), "POST /api/replays", &[], file)
}

#[test]
fn a_stored_death_has_its_last_chance_the_champions_advice_and_a_test_that_check_reads() {
    let server = WebServer::start("");
    let (_, end) = server.join("Ada").play(3);
    let (base, died) = (format!("/api/games/{}", end["game"]), end["ticks"].as_u64().unwrap());
    let get = |path: String| server.get(&format!("{base}/{path}"));

    let why = get("why?snake=1".into()).json();
    assert!(why["undecided"].is_null() && why["last_chance"]["tick"] == died - 1, "{why}");
    let routes = why["last_chance"]["routes"].as_array().unwrap();
    let advice = get(format!("advice?snake=1&tick={}", died - 1)).json();
    assert!(routes.iter().any(|route| route[0] == advice["direction"]), "{advice}");
    assert_eq!(advice["went"], why["last_chance"]["went"]);

    let test = get(format!("test?snake=1&tick={}", died - 1)).json();
    let folder = Folder::new();
    folder.write("tests.txt", test["text"].as_str().unwrap());
    let passed = format!("pass  game {}, tick {}", end["game"], died - 1);
    folder
        .run("check cautious --tests tests.txt --max-ticks 20 --tick-ms 20000")
        .assert_output(0, &[&passed]);

    assert_eq!(get("test?snake=1&tick=0".into()).status, 409);
    assert_eq!(get(format!("advice?snake=1&tick={died}")).status, 400);
    assert_eq!(get("advice?snake=0&tick=0".into()).status, 400);
    assert_eq!(get("why?snake=2".into()).status, 404);
}

#[test]
fn a_dropped_file_is_served_like_a_stored_game_and_a_bad_one_is_refused() {
    let (server, folder) = (WebServer::start(""), Folder::new());
    folder.text("match --bot greedy --bot random --games 1 --seed 1 --replays .");
    let file = fs::read(folder.join("1.replay")).unwrap();
    let source = drop_file(&server, &file).json()["source"].as_str().unwrap().to_owned();
    assert_eq!(server.get(&source).status, 200);
    assert_eq!(server.get(&format!("/api{source}")).json()["results"][1]["name"], "random");
    assert_eq!(server.get(&format!("/api{source}/replay")).body, file);
    let snapshots = server.get(&format!("/api{source}/snapshots?from=5&limit=1")).json();
    assert_eq!(snapshots["snapshots"][0]["tick"], 5);
    assert_eq!(server.get("/api/games").json()["games"], json!([]));
    assert_eq!(server.get("/api/replays/1234/timeline").status, 404);

    for bad in [&file[..file.len() - 1], b"", b"{}"] {
        assert_eq!(drop_file(&server, bad).status, 400);
    }
    let crowded =
        "--width 200 --height 200 --apples 1000 --apple-chance 100 --growth 0 --max-ticks 1500";
    folder.text(&format!("match --bot random --games 1 --seed 1 --replays many {crowded}"));
    let refusal = drop_file(&server, &fs::read(folder.join("many/1.replay")).unwrap());
    assert!(refusal.text().contains("2000 apples"), "{}", refusal.text());
    assert_eq!(drop_file(&server, &vec![0; (8 << 20) + 1]).status, 413);
}
