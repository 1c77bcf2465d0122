use serde_json::{Value, json};
use snake_shared::replay::Replay;

use super::WebServer;

#[test]
fn a_stored_game_has_the_fields_of_its_end_and_a_replay_that_verifies() {
    let web = WebServer::start("");
    let (_, mut end) = web.join("Ada").play(0);
    end.as_object_mut().unwrap().remove("type");
    let stored = web.get("/api/games/1").json();
    end.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&stored[field], value));

    let file = web.get("/api/games/1/replay");
    assert!(file.head.contains(r#"attachment; filename="game-1.replay""#));
    let replay = Replay::from_bytes(&file.body).unwrap();
    replay.verify().unwrap();
    assert_eq!(json!(replay.outcome()), end);
}

#[test]
fn a_replay_gives_the_snapshots_that_the_player_got_from_wherever_it_is_opened() {
    let web = WebServer::start("");
    let (live, _) = web.join("Ada").play(600);
    let last = live.len() - 1;
    for from in [0, 1, 255, 256, 257, 511, 512, last - 3, last - 2, last, last + 1, 1 << 31] {
        let window = web.get(&format!("/api/games/1/snapshots?from={from}&limit=3")).json();
        assert_eq!(window["snapshots"], json!(Vec::from_iter(live.iter().skip(from).take(3))));
        assert_eq!(window["next"], json!((from + 3 <= last).then_some(from + 3)), "from {from}");
    }

    let timeline = web.get("/api/games/1/timeline").json();
    let score = |tick: usize| &live[tick]["snakes"][0]["score"];
    let changes = (0..=last).filter(|&at| at == 0 || at == last || score(at) != score(at - 1));
    assert_eq!(timeline["ticks"], json!(Vec::from_iter(changes.clone())));
    assert_eq!(timeline["scores"], json!([Vec::from_iter(changes.map(score))]));
}

#[test]
fn pages_of_games_hold_each_game_once_and_the_newest_first() {
    let web = WebServer::start("");
    let (mut ada, mut running) = (web.join("Ada"), Vec::new());
    (0..4).for_each(|_| _ = ada.play(0));
    for _ in 0..3 {
        let mut socket = web.join("Bo");
        socket.send(json!({ "type": "ready" }));
        while socket.receive()["type"] != "snapshot" {}
        running.push(socket);
    }
    let pages = |route: &str| {
        let (mut pages, mut before) = (Vec::new(), String::new());
        loop {
            let page = web.get(&format!("/api/{route}?limit=2{before}")).json();
            let games = page["games"].as_array().unwrap().iter();
            pages.push(Value::from_iter(games.map(|game| game["game"].clone())));
            let Some(next) = page["next"].as_u64() else { return json!(pages) };
            before = format!("&before={next}");
        }
    };
    assert_eq!(pages("games"), json!([[4, 3], [2, 1]]));
    assert_eq!(pages("pits"), json!([[7, 6], [5]]));
    assert_eq!(web.get("/games/7").status, 200);
    assert_eq!(web.get("/api/games/7").json()["error"], "game 7 is still being played");
}

#[test]
fn a_bad_request_is_told_what_is_wrong_with_it() {
    let web = WebServer::start("");
    for (line, status, named) in [
        ("GET /api/games/9", 404, "no game 9"),
        ("GET /api/games/18446744073709551615/replay", 404, "no game"),
        ("GET /api/games/x/timeline", 404, "no such game"),
        ("GET /api/games?limit=0", 400, "from 1 to 200"),
        ("GET /api/games?limit=201", 400, "from 1 to 200"),
        ("GET /api/games?before=soon", 400, "before"),
        ("GET /api/games?page=2", 400, "unknown field `page`"),
        ("GET /api/games?contest=Cup", 404, "Cup"),
        ("GET /api/standings", 404, "no fest or ladder"),
        ("GET /api/ladder/1", 404, "not running a ladder"),
        ("GET /api/nothing", 404, "nothing at this address"),
        ("DELETE /api/games/1", 405, "not allowed"),
        ("GET /ws", 400, "upgrade"),
    ] {
        let reply = web.request(line, &[], "");
        let error = reply.json()["error"].to_string();
        assert!(
            reply.status == status && error.contains(named),
            "{line}: {} {error}",
            reply.status
        );
    }
}

#[test]
fn a_page_about_nothing_is_a_real_404() {
    let web = WebServer::start("");
    for path in ["/games/9", "/games/x", "/fest", "/ladder/1", "/x", "/assets/1/../../Cargo.toml"] {
        let reply = web.get(path);
        assert!(reply.status == 404 && reply.head.contains("text/html"), "{path}");
        assert!(reply.text().contains("You hit a wall"));
    }
}

#[test]
fn the_page_names_only_files_that_are_in_the_binary() {
    let web = WebServer::start("");
    let page = web.get("/").text();
    let files = Vec::from_iter(page.split('"').filter(|part| part.starts_with("/assets/")));
    assert!(files.len() > 3 && !page.contains("://"));
    for file in files {
        let reply = web.get(file);
        assert!(reply.status == 200 && reply.head.contains("immutable"), "{file}");
    }
    assert!(web.get("/assets/older/js/main.js").head.contains("no-store"));
}

#[test]
fn metrics_count_ticks_and_connections() {
    let web = WebServer::start("");
    let mut ada = web.join("Ada");
    let ticks = &ada.play(0).1["ticks"];
    let metrics = web.get("/metrics").text();
    for line in [
        "snakefest_connections 1\n",
        &format!("snakefest_tick_work_seconds_count {ticks}\n"),
        "snakefest_tick_lateness_seconds_bucket",
        "snakefest_late_turns_total 0\n",
    ] {
        assert!(metrics.contains(line), "{line} is not in {metrics}");
    }
    assert_eq!(web.get("/healthz").text(), "ok\n");
}
