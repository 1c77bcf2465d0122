//! The editor's server side. Its page is tested in a browser: see tests/browser.

use std::{fs, net::TcpStream};

use serde_json::{Value, json};

use super::harness::{Server, course, token};
use crate::program::{Folder, Reply, request};

const PROXIED: &str = "X-Forwarded-For: 192.0.2.7";
/// Python that goes straight on, to which a test adds lines from line 3.
const STRAIGHT: &str =
    "from starter import run\ndef choose(pit):\nLINES\n    return 'straight'\nrun(choose)\n";

fn serve(folder: &Folder, flags: &str) -> Server {
    Server::with_flags(folder, &format!("serve --tick-ms 20000 --max-ticks 60 {flags}"))
}

impl Server {
    fn call(&self, line: &str, headers: &[&str], body: &Value) -> Reply {
        let headers = [&["Content-Type: application/json"], headers].concat();
        request(TcpStream::connect(&self.address).unwrap(), line, &headers, body.to_string())
    }

    fn editor(&self, headers: &[&str]) -> Value {
        self.call("GET /api/editor", headers, &Value::Null).json()
    }

    fn start_run(&self, language: &str, code: &str, mut task: Value) -> Reply {
        (task["language"], task["code"]) = (language.into(), code.into());
        self.call("POST /api/editor/runs", &[], &task)
    }

    fn until_over(&self, mut run: Value) -> Value {
        while ["queued", "building", "playing"].contains(&run["status"].as_str().unwrap()) {
            let id = run["id"].as_str().unwrap();
            run = self.get(&format!("/api/editor/runs/{id}?after={}", run["version"]), "");
        }
        run
    }

    fn run(&self, language: &str, code: &str, task: Value) -> Value {
        let started = self.start_run(language, code, task);
        assert_eq!(started.status, 202, "{}", started.text());
        self.until_over(started.json())
    }
}

fn one_game() -> Value {
    json!({"play": {"rival": "greedy", "seed": "1"}})
}

#[test]
#[ignore = "needs Python and Landlock"]
fn a_series_repeats_from_its_seed_and_a_loss_leads_to_a_question_and_a_new_game() {
    let folder = Folder::new();
    let server = serve(&folder, "");
    let code = STRAIGHT.replace("LINES", "    print('at', pit.tick); pit.draw.note('on')");
    let series = || {
        let task = json!({"play": {"rival": "cautious", "games": 4, "seed": "7"}});
        server.run("python", &code, task)["games"].as_array().unwrap().clone()
    };
    let (games, again) = (series(), series());
    let without_source = |game: &Value| json!([game["snake"], game["result"], game["death"]]);
    assert!(games.iter().map(without_source).eq(again.iter().map(without_source)));
    assert!(games.iter().map(|game| &game["snake"]).eq([1, 2, 1, 2].iter()));
    assert!(games.iter().all(|game| game["result"] == "lost"), "{games:?}");

    let (source, died) = (games[1]["source"].as_str().unwrap(), &games[1]["death"]["tick"]);
    let why = server.get(&format!("/api{source}/why?snake=2"), "");
    let tick = why["last_chance"]["tick"].as_u64().unwrap();
    assert_eq!(tick + 1, *died);
    let drawings = server.get(&format!("/api{source}/drawings"), "");
    assert_eq!(drawings["snakes"].as_array().unwrap().len(), 2, "the rival draws too");
    assert_eq!(
        drawings["snakes"][1]["ticks"][3],
        json!({"tick": 3, "notes": ["on"], "printed": ["at 3"]})
    );

    let position = json!({"source": source, "tick": tick, "snake": 2, "rival": "greedy"});
    let answer = server.run("python", &code, json!({"ask": position}))["answer"].take();
    assert_eq!(
        (&answer["direction"], &answer["drawing"]["notes"]),
        (&answer["went"], &json!(["on"]))
    );
    assert_eq!(answer["printed"], json!([format!("at {tick}")]));
    let saving = &why["last_chance"]["routes"][0][0];
    let mended = STRAIGHT.replace("LINES", &format!("    if pit.tick == {tick}: return {saving}"));
    let played_on = server.run("python", &mended, json!({"play_on": position}));
    assert!(played_on["games"][0]["death"]["tick"].as_u64().unwrap() > tick + 1, "{played_on}");
}

#[test]
#[ignore = "needs Python, Node.js, Java and Landlock"]
fn each_language_has_its_errors_at_their_lines_and_its_download_plays_at_home() {
    let folder = Folder::new();
    let server = serve(&folder, "");
    let languages = server.editor(&[])["languages"].take();
    let cases = [
        ("python", "    head = ", "    x = (]", "    1 / (3 - pit.tick)", "ZeroDivisionError"),
        (
            "javascript",
            "  const apple = ",
            "x = (]",
            "if (pit.tick == 3) nope();",
            "ReferenceError",
        ),
        ("java", "Coordinate head = ", "int x = (];", "int x = 1 / 0;", "ArithmeticException"),
    ];
    for (index, (language, before, syntax_error, crash, name)) in cases.into_iter().enumerate() {
        let starter = languages[index]["starter"].as_str().unwrap();
        let at = starter.find(before).unwrap();
        let line = starter[..at].matches('\n').count() + 1;
        let with = |added| format!("{}{added}\n{}", &starter[..at], &starter[at..]);

        let refused = server.run(language, &with(syntax_error), one_game());
        assert_eq!((&refused["error"]["line"], &refused["games"]), (&json!(line), &json!([])));
        let crashed = server.run(language, &with(crash), one_game());
        let error = &crashed["error"];
        assert!(error["message"].as_str().unwrap().starts_with(name), "{error}");
        assert!(error["line"] == line && error["tick"].is_u64(), "{error}");
        assert!(!error["output"].as_str().unwrap().contains("/tmp"), "{error}");
        assert!(crashed["status"] == "failed" && crashed["games"][0].is_object());

        let code = json!({"language": language, "code": starter});
        let zip = server.call("POST /api/editor/package", &[], &code).body;
        fs::write(folder.join("my-bot.zip"), zip).unwrap();
        let at_home = languages[index]["run_at_home"].as_str().unwrap().replace("snake-server", "");
        let results = folder.json(&format!("{at_home} --games 1 --max-ticks 9 --tick-ms 0 --json"));
        assert!(!results.to_string().contains("exited"), "{results}");
    }
}

#[test]
#[ignore = "needs Python and Landlock"]
fn code_is_confined_and_a_visitor_is_limited_until_they_cancel() {
    let folder = Folder::new();
    let server = serve(&folder, "");
    let spy = format!("    open({:?})", folder.join("snakefest.db"));
    let spied = server.run("python", &STRAIGHT.replace("LINES", &spy), one_game());
    assert!(spied["error"]["message"].as_str().unwrap().starts_with("PermissionError"), "{spied}");

    let stuck = STRAIGHT.replace("LINES", "    import time; time.sleep(999)");
    let runs: Vec<_> = (0..8).map(|_| server.start_run("python", &stuck, one_game())).collect();
    assert_eq!(server.start_run("python", &stuck, one_game()).status, 429);
    for run in runs.iter().map(Reply::json) {
        let cancel = format!("POST /api/editor/runs/{}/cancel", run["id"].as_str().unwrap());
        server.call(&cancel, &[], &json!({}));
        assert_eq!(server.until_over(run)["status"], "cancelled");
    }
    assert_eq!(server.run("python", &STRAIGHT.replace("LINES", ""), one_game())["status"], "done");

    for (code, task, status) in [
        ("#".repeat(65_537), one_game(), 413),
        (String::new(), json!({}), 400),
        (String::new(), json!({"play": {"rival": "cmd:true"}}), 400),
        (String::new(), json!({"play": {"rival": "greedy", "games": 21}}), 400),
        (String::new(), json!({"ask": {"source": "/games/9", "tick": 0, "snake": 1}}), 404),
    ] {
        assert_eq!(server.start_run("python", &code, task).status, status);
    }
}

#[test]
#[ignore = "needs Python and Landlock"]
fn guests_from_the_network_run_code_only_if_the_host_lets_them() {
    let folder = course("");
    let may_run = |server: &Server, headers: &[&str]| {
        let mut task = one_game();
        (task["language"], task["code"]) = ("python".into(), "".into());
        let status = server.call("POST /api/editor/runs", headers, &task).status;
        assert_eq!(server.editor(headers)["unavailable"].is_null(), status == 202);
        status != 403
    };
    for (flags, here, elsewhere) in [
        ("", true, false),
        ("--web-name snakes.example", false, false),
        ("--editor everyone", true, true),
        ("--editor off", false, false),
        ("--editor everyone --sandbox none", false, false),
    ] {
        let server = serve(&folder, flags);
        assert_eq!(
            (may_run(&server, &[]), may_run(&server, &[PROXIED])),
            (here, elsewhere),
            "{flags}"
        );
    }
    let ladder = Server::start(&folder, "ladder");
    let adders = format!("Authorization: Bearer {}", token(&folder, "Adders"));
    assert!(may_run(&ladder, &[PROXIED, &adders]) && !may_run(&ladder, &[PROXIED]));
    assert_eq!(ladder.editor(&[PROXIED])["can_sign_in"], true);
    assert_eq!(ladder.editor(&[PROXIED, &adders])["can_hand_in"], true);
}

#[test]
#[ignore = "needs Landlock"]
fn a_draft_is_its_teams_own_outlives_a_crash_and_is_never_saved_over_unseen() {
    let folder = course("");
    let ladder = Server::start(&folder, "ladder");
    let [adders, boas] = ["Adders", "Boas"].map(|name| token(&folder, name));
    let save = |code: &str, revision: u64| {
        let body = json!({"language": "python", "code": code, "revision": revision}).to_string();
        let reply: Value =
            serde_json::from_str(&ladder.send("POST /api/me/drafts", &adders, &body).1).unwrap();
        json!([reply["saved"], reply["draft"]["code"], reply["draft"]["revision"]])
    };
    assert_eq!(save("first", 0), json!([true, "first", 1]));
    assert_eq!(save("first", 0), json!([true, "first", 1]), "a repeated request");
    assert_eq!(save("other tab", 0), json!([false, "first", 1]));
    assert_eq!(save("second\0é", 1), json!([true, "second\0é", 2]));
    ladder.process.kill();

    let ladder = Server::start(&folder, "ladder");
    assert_eq!(ladder.get("/api/me/drafts", &adders)["drafts"][0]["code"], "second\0é");
    assert_eq!(ladder.get("/api/me/drafts", &boas)["drafts"], json!([]));
    assert_eq!(ladder.send("GET /api/me/drafts", "nobody", "").0, 401);
}
