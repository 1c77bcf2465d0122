//! The editor's short starters, and drawing with the libraries beside them.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    process::Stdio,
};

use serde_json::{Value, json};
use snake_starters::{EDITOR_STARTERS, JAVA_LIBRARY, Starter};

use super::{
    Folder, LONG_TICK, standing,
    starters::{PYTHON, built_starter, command, compile, six_tick_game},
};
use crate::program::RunOutput;

/// A short run of the JVM takes less processor time without its optimising compiler.
const QUICK_START: &str = "-XX:TieredStopAtLevel=1";

/// A folder with the starter, in which `code` replaces the line that draws, and its command there.
fn starter_that(starter: Starter, code: &str) -> (Folder, String) {
    let folder = Folder::new();
    starter.files.iter().for_each(|file| folder.write(file.path, file.text));
    let own = starter.files[0];
    let drawing = own.text.lines().find(|line| line.contains("draw.mark(apple")).unwrap();
    folder.write(own.path, &own.text.replace(drawing.trim(), code));
    let run = match starter.language {
        "python" => format!("{PYTHON} bot.py"),
        "javascript" => "node bot.mjs".into(),
        _ => {
            compile(&folder, &format!("javac -J{QUICK_START} Bot.java"));
            format!("java {QUICK_START} -cp . Bot")
        }
    };
    (folder, run)
}

/// Plays three ticks with no fault or late answer, and returns what the bot drew on each.
fn drawn_ticks(folder: &Folder, run: &str) -> Vec<Value> {
    let results = folder.results(&format!(
        "--bot 'mine=cmd:{run}' --games 1 --seed 1 --max-ticks 3 --replays . {LONG_TICK}"
    ));
    let row = standing(&results, "mine");
    assert_eq!([&row["late"], &row["faults"]], [0, 0], "{run}");
    let drawings: Value = serde_json::from_str(&folder.read("1.drawings")).unwrap();
    let ticks = drawings["snakes"][0]["ticks"].as_array().unwrap().clone();
    assert_eq!(ticks.iter().map(|it| &it["tick"]).collect::<Vec<_>>(), [0, 1, 2], "{run}");
    ticks
}

/// A heat map's rows, joined by `/` and without the empty cells at their ends, and its range.
fn heat_of(tick: &Value) -> (String, f64, f64) {
    let heat = &tick["heat"];
    let rows = heat["rows"].as_array().unwrap().iter();
    let rows: Vec<_> = rows.map(|it| it.as_str().unwrap().trim_end_matches('.')).collect();
    let [min, max] = ["min", "max"].map(|end| heat[end].as_f64().unwrap());
    (rows.join("/").trim_end_matches('/').into(), min, max)
}

/// A snake has 1, 2 and 3 cells on the first three ticks, so each tick has another form of `heat`.
const EVERY_CALL: [&str; 3] = [
    r#"pit.draw.mark((1, 2), "red")
    pit.draw.mark({(3, 4)})
    pit.draw.mark([(-1, 6), (10**12, 0)], "red")
    pit.draw.mark([], "green")
    pit.draw.path([(1, 2), (1, 3)], "blue")
    grid = [[-2, None, 16], [float("nan"), 3.2, float("inf")]]
    table = {(x, y): grid[y][x] for x in range(3) for y in range(2)}
    forms = [grid, {**table, (-1, 0): 99}, table.get]
    pit.draw.heat(forms[len(pit.me.body) - 1])
    pit.draw.note('Zo\u00eb "\\')
    pit.draw.note(len(pit.me.body))"#,
    r#"pit.draw.mark([1, 2], "red");
    pit.draw.mark(new Set([[3, 4]]));
    pit.draw.mark([[-1, 6], [1e12, 0]], "red");
    pit.draw.mark([], "green");
    pit.draw.path([[1, 2], [1, 3]], "blue");
    const grid = [[-2, null, 16], [NaN, 3.2, Infinity]];
    const table = new Map([[[0, 0], -2], ["2,0", 16], [[1, 1], 3.2], [[-1, 0], 99]]);
    pit.draw.heat([grid, table, ([x, y]) => grid[y]?.[x]][pit.me.body.length - 1]);
    pit.draw.note('Zo\u00eb "\\');
    pit.draw.note(pit.me.body.length);"#,
    r#"draw.mark(new Coordinate(1, 2), "red");
    draw.mark(java.util.Set.of(new Coordinate(3, 4)));
    draw.mark(java.util.List.of(new Coordinate(-1, 6), new Coordinate(1 << 31, 0)), "red");
    draw.mark(java.util.List.of(), "green");
    draw.path(java.util.List.of(new Coordinate(1, 2), new Coordinate(1, 3)), "blue");
    var table = java.util.Map.of(new Coordinate(0, 0), -2, new Coordinate(2, 0), 16,
            new Coordinate(1, 1), 3.2, new Coordinate(-1, 0), 99);
    switch (getSnake().size()) {
        case 1 -> draw.heat(new double[][] {{-2, Double.NaN, 16}, {Double.NaN, 3.2, 1 / 0.0}});
        case 2 -> draw.heat(table);
        default -> draw.heat(cell -> table.get(cell));
    }
    draw.note("Zo\u00eb \"\\");
    draw.note(getSnake().size());"#,
];

#[test]
#[ignore = "needs Python, Node.js and Java"]
fn all_four_calls_arrive_in_the_drawings_file() {
    for (starter, code) in EDITOR_STARTERS.into_iter().zip(EVERY_CALL) {
        let (folder, run) = starter_that(starter, code);
        for (length, tick) in (1..).zip(drawn_ticks(&folder, &run)) {
            let marks = json!([{"cells": [[1, 2], [-1, 6]], "color": "red"}, {"cells": [[3, 4]]}]);
            assert_eq!(tick["marks"], marks, "{run}");
            assert_eq!(tick["paths"], json!([{"cells": [[1, 2], [1, 3]], "color": "blue"}]));
            assert_eq!(tick["notes"], json!(["Zoë \"\\", length.to_string()]), "{run}");
            assert_eq!(heat_of(&tick), ("0.9/.3".into(), -2.0, 16.0), "{run}");
        }
    }
}

#[test]
#[ignore = "needs Python, Node.js and Java"]
fn an_oversized_drawing_loses_its_largest_parts_and_not_the_game() {
    // The note is over the limit in bytes, but not in characters.
    let oversized = [
        r#"pit.draw.heat([[5, 5]]); pit.draw.path([(10, 10)] * 20000); pit.draw.note("\u00eb" * 50000)"#,
        r#"pit.draw.heat([[5, 5]]); pit.draw.path(Array(20000).fill([10, 10]));
        pit.draw.note("\u00eb".repeat(50000));"#,
        r#"draw.heat(new int[][] {{5, 5}});
        draw.path(java.util.Collections.nCopies(20000, new Coordinate(10, 10)));
        draw.note("\u00eb".repeat(50000));"#,
    ];
    for (starter, code) in EDITOR_STARTERS.into_iter().zip(oversized) {
        let (folder, run) = starter_that(starter, code);
        for tick in drawn_ticks(&folder, &run) {
            let notes = ["the drawing was over 80 KiB, so it lost its paths and notes"];
            assert_eq!([&tick["notes"], &tick["paths"]], [&json!(notes), &Value::Null], "{run}");
            assert_eq!(heat_of(&tick), ("99".into(), 5.0, 5.0), "{run}");
        }
    }
}

/// Plays one tick on a mock server. Returns the types of the bot's messages, and what it printed.
fn play_over_tcp(folder: &Folder, run: &str, welcome: &Value) -> (Vec<String>, String) {
    let (playing, ending) = six_tick_game(folder);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = command(folder, &format!("{run} --games 1"));
    command.arg(listener.local_addr().unwrap().to_string());
    let bot = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stream, _) = listener.accept().unwrap();
    let lines = BufReader::new(stream.try_clone().unwrap()).lines();
    let mut types = Vec::new();
    for message in lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap()) {
        let kind = message["type"].as_str().unwrap();
        match kind {
            "hello" => writeln!(stream, "{welcome}").unwrap(),
            "ready" => stream.write_all(playing.as_bytes()).unwrap(),
            _ => types.push(kind.to_owned()),
        }
        if kind == "turn" && message["tick"] == 5 {
            break;
        }
    }
    stream.write_all(ending.as_bytes()).unwrap();
    let output = RunOutput::from(bot.wait_with_output().unwrap());
    output.assert_output(0, &["game 1: rank 1"]);
    (types, output.out)
}

#[test]
#[ignore = "needs Python, Node.js and Java"]
fn a_starter_draws_only_if_the_server_has_the_feature_and_tells_a_guest_where_to_look() {
    let old = json!({"type": "welcome", "resume": "abc"});
    let new = json!({"type": "welcome", "resume": "abc", "features": ["other", "draw"]});
    for language in ["python", "javascript", "java"] {
        let (folder, run) = built_starter(language);
        for (welcome, flags, draws, prints_page) in
            [(&old, "", false, false), (&new, "", true, true), (&new, "--token t", true, false)]
        {
            let (types, printed) = play_over_tcp(&folder, &format!("{run} {flags}"), welcome);
            let count = |kind| types.iter().filter(|it| *it == kind).count();
            assert_eq!(count("draw"), if draws { count("turn") } else { 0 }, "{run}: {types:?}");
            assert_eq!(printed.contains("/games/1#abc"), prints_page, "{run}: {printed}");
        }
    }
}

#[test]
#[ignore = "needs Python, Node.js and Java"]
fn each_editor_starter_beats_the_random_bot_and_loses_to_the_greedy_one() {
    for starter in EDITOR_STARTERS {
        let (folder, run) = starter_that(starter, "");
        for (rival, winner) in [("random", "mine"), ("greedy", "greedy")] {
            let results = folder.results(&format!(
                "--bot 'mine=cmd:{run}' --bot {rival} --games 10 --jobs 1 --seed 1 {LONG_TICK}"
            ));
            let row = standing(&results, "mine");
            assert_eq!([&row["late"], &row["faults"]], [0, 0], "{results}");
            assert!(standing(&results, winner)["wins"].as_u64().unwrap() >= 7, "{results}");
        }
    }
}

#[test]
#[ignore = "needs Python and Node.js"]
fn a_mistake_in_choose_ends_the_program_with_its_cause() {
    let [python, javascript, _] = EDITOR_STARTERS;
    let line_in = |starter: Starter| {
        starter.files[0].text.lines().position(|it| it.contains("draw.mark(apple")).unwrap() + 1
    };
    for (starter, code, phrases) in [
        (python, "return None", ["choose returned None", "'west', 'left', 'right', 'straight'"]),
        (python, "return 'up'", ["choose returned 'up'", "'north', 'east', 'south'"]),
        (python, "pit.draw.mark(5)", ["TypeError", &format!("bot.py\", line {}", line_in(python))]),
        (javascript, "return;", ["choose returned undefined", r#""left","right","straight""#]),
        (javascript, "return 'up';", ["choose returned \"up\"", r#""north","east","south""#]),
        (javascript, "typo;", ["ReferenceError", &format!("bot.mjs:{}:", line_in(javascript))]),
    ] {
        let (folder, run) = starter_that(starter, code);
        let welcome = r#"{"type":"welcome","features":["draw"]}"#;
        folder.write("input", &format!("{welcome}\n{}", six_tick_game(&folder).0));
        let input = std::fs::File::open(folder.join("input")).unwrap();
        let output = RunOutput::from(command(&folder, &run).stdin(input).output().unwrap());
        assert_eq!(output.status, Some(1), "{code}: {}", output.err);
        assert!(phrases.iter().all(|it| output.err.contains(it)), "{code}: {}", output.err);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_python_bot_can_replace_the_starters_choose_and_call_its_main() {
    let (folder, run) = starter_that(EDITOR_STARTERS[0], "");
    let choose = "lambda pit: pit.draw.note('mine') or 'straight'";
    folder.write("bot.py", &format!("import starter\nstarter.choose = {choose}\nstarter.main()\n"));
    assert_eq!(drawn_ticks(&folder, &run)[0]["notes"], json!(["mine"]));
}

#[test]
#[ignore = "needs Java"]
fn a_java_bot_may_have_its_own_draw_methods_drawing_class_and_coordinate() {
    let folder = Folder::new();
    JAVA_LIBRARY.iter().for_each(|file| folder.write(file.path, file.text));
    folder.write("Coordinate.java", "record Coordinate(int x, int y) {}");
    folder.write(
        "Old.java",
        "class Drawing { int size; }
        class Old extends SnakeInterface {
            private boolean draw = true;
            Old() throws Exception { super(null); }
            private static int draw() { return new Drawing().size; }
            private void mark(Coordinate cell) {}
            public void updateState() { if (draw) mark(new Coordinate(draw(), 0)); }
        }",
    );
    compile(&folder, &format!("javac -J{QUICK_START} Old.java"));
}
