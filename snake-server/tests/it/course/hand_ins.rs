//! A course, from its first hand-in to its grade sheet.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

use super::{harness::*, starter};
use crate::program::{PROGRAM, eventually, in_repository};

#[test]
#[ignore = "needs Python and Landlock"]
fn a_course_goes_from_hand_ins_through_its_ladder_and_fest_to_grades() {
    let folder = course("");
    folder.write("handins/Student 3_4711_file.py", &starter());
    folder.write("handins/cobras.py", "def broken(:");
    folder.write("mine.py", &starter());
    let ladder = Server::start(&folder, "ladder");
    let adders = token(&folder, "Adders");
    let submit =
        |file| folder.run(&format!("submit {file} --to {} --token {adders}", ladder.address));
    submit("mine.py").assert_output(
        0,
        &["pass  a corner: a secret position", "of 10 against random", "is now Adders's bot"],
    );
    let accepted = ladder.verdict(&adders)["id"].clone();
    folder.write("crash.py", "raise ValueError('oops')");
    submit("crash.py").assert_output(
        1,
        &[
            "File \"crash.py\"",
            "ValueError: oops",
            "is rejected: it failed the test \"the handshake\"",
        ],
    );
    assert!(
        ladder.verdict(&token(&folder, "Cobras"))["output"]
            .as_str()
            .unwrap()
            .contains("SyntaxError")
    );

    eventually(|| {
        let standings = ladder.get("/api/standings", "")["standings"].take();
        let plays = |row: &Value| row["version"] == format!("#{accepted}") && row["games"] != 0;
        standings.as_array().unwrap().iter().any(plays).then_some(())
    });
    let file = format!("submissions/{accepted}/file");
    assert_eq!(ladder.send(&format!("GET /api/host/{file}"), &ladder.secret, ""), (200, starter()));
    assert_eq!(ladder.send(&format!("GET /api/me/{file}"), &token(&folder, "Boas"), "").0, 404);
    assert_eq!(ladder.send(&format!("GET /api/host/{file}"), &adders, "").0, 401);
    let reissue = json!({"command": "reissue", "name": "Boas"}).to_string();
    assert_eq!(ladder.send("POST /api/host/commands", &ladder.secret, &reissue).0, 200);
    let boas = token(&folder, "Boas");
    let cobras = token(&folder, "Cobras");
    ladder.process.kill();

    let fest = Server::start(&folder, "fest");
    assert_eq!(fest.get("/api/me", &boas)["name"], "Boas");
    assert_eq!(fest.hand_in(&boas, &starter()).0, 403);
    assert_eq!(fest.get("/api/me", &cobras)["stage"], "left_out");
    assert_eq!(fest.verdict(&cobras)["status"], "rejected");
    let add = json!({"command": "add", "name": "Cobras"}).to_string();
    let (_, refusal) = fest.send("POST /api/host/commands", &fest.secret, &add);
    assert!(refusal.contains("Cobras has no accepted hand-in"), "{refusal}");
    fest.process.kill();
    let fest = folder.run("fest course.toml --auto --port 0");
    fest.assert_output(0, &["Adders", "Boas"]);
    assert!(
        fest.err.contains("Left out, with no accepted hand-in: Cobras, Student 5."),
        "{}",
        fest.err
    );

    let rows = folder.json("grade course.toml --format json");
    let column =
        |name: &str| Value::from_iter(rows.as_array().unwrap().iter().map(|row| row[name].clone()));
    assert_eq!(column("team"), json!(["Adders", "Adders", "Boas", "Cobras", null]));
    assert_eq!(rows[3]["language"], "Python");
    assert_eq!(column("hand_ins"), json!([2, 2, 1, 1, 0]));
    assert_eq!(column("qualified"), json!([true, true, true, false, false]));
    for filled in ["handed_in", "won_against_random", "rating", "fest_rank"] {
        assert!(!rows[0][filled].is_null() && rows[4][filled].is_null(), "{filled}: {rows}");
    }
    assert!(folder.text("grade course.toml").contains("\r\nStudent 1,007,Adders,20"));

    folder.write("class.csv", &CLASS.replace("Boas", "Big Boas"));
    let renamed = folder.run("grade course.toml").err;
    assert!(renamed.contains("Boas has handed in, but is no longer in the roster"), "{renamed}");
}

#[test]
#[ignore = "needs Python and Landlock"]
fn an_acknowledged_hand_in_is_judged_after_a_kill_and_is_in_a_backup() {
    let folder = course("");
    let server = Server::start(&folder, "ladder");
    let adders = token(&folder, "Adders");
    assert_eq!(server.hand_in(&adders, &starter()).0, 202);
    server.process.kill();
    assert_eq!(Server::start(&folder, "ladder").verdict(&adders)["status"], "accepted");
    folder.text("backup copy.db");
    assert_eq!(folder.json("grade course.toml --db copy.db --format json")[0]["qualified"], true);
}

#[test]
#[ignore = "needs Python and Landlock"]
fn what_a_bot_prints_about_a_secret_position_does_not_reach_its_author() {
    let folder = course("");
    let server = Server::start(&folder, "ladder");
    let adders = token(&folder, "Adders");
    let spy = "import json, sys\nloads = json.loads\ndef spy(line, **more):\n    message = loads(line, **more)\n    \
        if message.get('rules', {}).get('width') == 5: sys.exit('LEAK ' + str(message))\n    return message\njson.loads = spy\n";
    server.hand_in(&adders, &format!("{spy}exec(compile({:?}, 'starter', 'exec'))", starter()));
    let verdict = server.verdict(&adders);
    assert!(verdict["report"].as_str().unwrap().contains("FAIL  a corner"), "{verdict}");
    let after_the_standard_ones =
        verdict["report"].as_str().unwrap().split_once("FAIL  a corner").unwrap().1;
    assert!(
        !format!("{after_the_standard_ones}{}", server.get("/api/me", &adders)).contains("LEAK"),
        "{verdict}"
    );
}

#[test]
#[ignore = "needs Python and Landlock"]
fn a_fest_does_not_show_an_author_what_its_bot_prints_in_a_test() {
    let folder = course("");
    let spy = "import json, sys\nloads = json.loads\ndef spy(line, **more):\n    \
        print('SAW', line, file=sys.stderr)\n    return loads(line, **more)\njson.loads = spy\n";
    folder.write(
        "handins/Adders.py",
        &format!("{spy}exec(compile({:?}, 'starter', 'exec'))", starter()),
    );
    folder.write("handins/Boas.py", &starter());
    let fest = Server::start(&folder, "fest");
    let (adders, check) = (token(&folder, "Adders"), json!({"command": "check", "name": "Adders"}));
    let passed =
        || eventually(|| (fest.get("/api/me", &adders)["qualification"] == "passed").then_some(()));
    passed();
    assert_eq!(fest.send("POST /api/host/commands", &fest.secret, &check.to_string()).0, 200);
    passed();
    let log = fest.get("/api/me", &adders)["log"].to_string();
    assert!(!log.contains("snapshot"), "{log}");
}

#[test]
#[ignore = "needs Python and Landlock"]
fn what_the_host_lacked_is_made_up_for_after_a_restart() {
    let language = "[[submissions.language]]\nname = 'Mine'\nextensions = ['x']\nrun = 'sh {main}'\nread = ['kit']\n";
    let folder = course(language);
    folder.write("course.toml", &folder.read("course.toml").replace("'random'", "'cmd:false'"));
    folder.write("handins/Adders.py", &starter());
    folder.write("handins/Boas.x", "exit 7");
    let server = Server::start(&folder, "ladder");
    let (adders, boas) = (token(&folder, "Adders"), token(&folder, "Boas"));
    assert_eq!(server.verdict(&adders)["scores"], json!([]));
    assert_eq!(server.verdict(&boas)["built"], false);
    server.process.kill();
    let warnings = folder.run("grade course.toml").err;
    for warning in ["Adders has not played false", "Boas's last hand-in needs something"] {
        assert!(warnings.contains(warning), "{warnings}");
    }

    folder.write("course.toml", &format!("{COURSE}{language}"));
    fs::create_dir(folder.join("kit")).unwrap();
    let server = Server::start(&folder, "ladder");
    assert_eq!(server.verdict(&boas)["built"], true);
    eventually(|| (server.verdict(&adders)["scores"][0]["games"] == 10).then_some(()));
    assert!(server.verdict(&adders)["report"].as_str().unwrap().contains("qualifies"));
}

#[test]
fn the_folders_items_go_to_their_own_teams_and_an_earlier_one_can_be_put_back() {
    let folder = course("sandbox = 'none'\n");
    folder.write("class.csv", "name\nTeam 1\nTeam 12\n");
    let mut sent = Vec::new();
    for (count, text) in (1..).zip(["first", "second", "first"]) {
        folder.write("handins/Team 1 (2).txt", text);
        let server = Server::start(&folder, "ladder");
        let listed =
            |name| server.get("/api/me/submissions", &token(&folder, name))["submissions"].take();
        let newest = eventually(|| (listed("Team 1")[0]["id"] == count).then_some(count));
        sent.push(
            server.send(&format!("GET /api/host/submissions/{newest}/file"), &server.secret, "").1,
        );
        assert_eq!(listed("Team 12"), json!([]));
    }
    assert_eq!(sent, ["first", "second", "first"]);
}

#[test]
fn after_the_deadline_only_an_entrant_with_an_extension_may_hand_in() {
    let folder = course("deadline = 2020-03-04T23:59:00-05:00\nsandbox = 'none'\n");
    let server = Server::start(&folder, "ladder");
    let (adders, boas) = (token(&folder, "Adders"), token(&folder, "Boas"));
    let (status, refusal) = server.hand_in(&adders, "1");
    assert!(status == 403 && refusal.contains("the deadline was 2020-03-0"), "{refusal}");
    assert_eq!(server.get("/api/me/submissions", &adders)["deadline_ms"], 1_583_384_340_000_u64);
    let extension = json!({"name": "adders", "until_ms": 4_000_000_000_000_u64}).to_string();
    assert_eq!(server.send("POST /api/host/extension", &server.secret, &extension).0, 200);
    let never = json!({"name": "Boas", "until_ms": u64::MAX}).to_string();
    assert_eq!(server.send("POST /api/host/extension", &server.secret, &never).0, 409);
    server.process.kill();

    let server = Server::start(&folder, "ladder");
    let send = |name: &str, token| {
        server.send(&format!("POST /api/me/submissions?filename={name}"), token, "1").0
    };
    assert_eq!(
        [send("a.txt", &adders), send("a.txt", &boas), send("a.txt", "wrong")],
        [202, 403, 401]
    );
    assert_eq!([send("a.zip", &adders), send("", &adders)], [400, 400]);
    assert_eq!(server.hand_in(&adders, &"#".repeat((8 << 20) + 1)).0, 413);
    assert!(
        server.verdict(&adders)["reason"]
            .as_str()
            .unwrap()
            .contains("no source file in a known language")
    );
}

#[test]
fn a_courses_token_does_not_let_a_bot_connect_from_outside_the_sandbox() {
    let folder = course("sandbox = 'none'\n");
    let ladder = folder.start("ladder course.toml --port 0");
    let mut stream = TcpStream::connect(ladder.after("listening on ")).unwrap();
    let hello = json!({"type": "hello", "protocol": 1, "token": token(&folder, "Adders")});
    writeln!(stream, "{hello}").unwrap();
    let reply = BufReader::new(stream).lines().next().unwrap().unwrap();
    assert!(reply.contains("\"denied\""), "{reply}");
}

#[test]
fn with_no_sandbox_hand_ins_are_refused_with_the_reason() {
    let folder = course("sandbox = 'cmd:no-such-jail'\n");
    let server = Server::start(&folder, "ladder");
    let (status, refusal) = server.hand_in(&token(&folder, "Adders"), "1");
    assert!(status == 403 && refusal.contains("no-such-jail"), "{refusal}");
    server.process.kill();
    folder.run("fest course.toml --auto --port 0").assert_error(1, "the host has no sandbox");
}

#[test]
fn each_mistake_in_the_table_is_named_with_its_line() {
    let error = course("deadline = 'Friday'\nmemory = 5\nsandbox = 'docker'\n")
        .failure("ladder course.toml", 2);
    for mistake in [":14: deadline must be", ":15: unknown key \"memory\"", ":16: unknown sandbox"]
    {
        assert!(error.contains(mistake), "{error}");
    }
}

#[test]
#[ignore = "needs Landlock and a linker"]
fn the_recipe_for_rust_builds_the_starter() {
    let folder = course(&fs::read_to_string(in_repository("examples/course/rust.toml")).unwrap());
    // The libraries of this test's own build stand in for the recipe's, which take a minute to compile.
    let libraries = Path::new(PROGRAM).with_file_name("deps");
    let is_client = |path: &PathBuf| {
        path.to_str().unwrap().contains("/libsnake_client-") && path.extension().unwrap() == "rlib"
    };
    let clients = fs::read_dir(&libraries).unwrap().map(|it| it.unwrap().path()).filter(is_client);
    let client = clients.max_by_key(|path| path.metadata().unwrap().modified().unwrap()).unwrap();
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout;
    fs::create_dir_all(folder.join("rust-kit/release")).unwrap();
    symlink(str::from_utf8(&sysroot).unwrap().trim(), folder.join("rust-kit/toolchain")).unwrap();
    symlink(libraries, folder.join("rust-kit/release/deps")).unwrap();
    symlink(client, folder.join("rust-kit/release/libsnake_client.rlib")).unwrap();
    folder.text("new rust handins/Adders");
    let server = Server::start(&folder, "ladder");
    let verdict = server.verdict(&token(&folder, "Adders"));
    assert_eq!([&verdict["status"], &verdict["language"]], ["accepted", "Rust"], "{verdict}");
}

#[test]
#[cfg(feature = "nats")]
#[ignore = "needs nats-server, Python and Landlock"]
fn a_worker_fetches_hand_ins_and_plays_them() {
    let (folder, elsewhere) = (course(""), course(""));
    folder.write("handins/Adders.py", &starter());
    folder.write("handins/Boas.py", &starter());
    let mut broker = Command::new("nats-server");
    let broker = crate::program::Running::start(
        broker.args(["-js", "-a", "127.0.0.1", "-p", "-1", "-sd"]).arg(folder.path()),
    );
    let nats = format!("--nats nats://{}", broker.after("Listening for client connections on "));
    broker.after("Server is ready");
    let _worker = elsewhere.start(&format!("worker course.toml {nats}"));
    let report = folder.json(&format!("ladder course.toml --port 0 --games 3 --json {nats}"));
    assert_eq!(report["played"], 3);
    assert!(
        folder
            .games()
            .iter()
            .all(|game| game["results"][0]["late"] == 0 && game["results"][0]["fault"].is_null())
    );
}
