//! Checks that the load generator works. No test asserts how fast anything is.

use std::process::Command;

use serde_json::Value;

fn generate(flags: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_snake-load"));
    let output =
        command.args(flags.split(' ')).arg("--json").current_dir(&folder).output().unwrap();
    let report = serde_json::from_slice(&output.stdout);
    if flags.contains("--plot") {
        let plot = std::fs::read_to_string(folder.path().join("plot.svg")).unwrap();
        assert!(plot.contains("8 players, bare sockets"));
    }
    report.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

#[test]
fn a_run_times_the_server_and_the_baseline() {
    let rows = generate("--players 9 --seats 4 --hz 5 --seconds 2 --rounds 1 --plot plot.svg");
    assert_eq!([&rows[0]["subject"], &rows[1]["subject"]], ["server", "bare sockets"]);
    for row in rows.as_array().unwrap() {
        assert_eq!((&row["load"]["players"], &row["mean_cells"]), (&8.into(), &7.0.into()));
        assert!((1..=8 * 10).contains(&row["players"]["samples"].as_u64().unwrap()), "{row}");
        assert!(row["players"]["p50_ms"].as_f64() > Some(0.0), "{row}");
    }
}

#[test]
fn a_soak_reads_the_server_as_games_are_played() {
    let last = &generate("--soak --players 30 --seconds 6")[9];
    for figure in ["ticks", "connections", "tasks", "memory_mb"] {
        assert!(last[figure].as_f64() > Some(0.0), "{last}");
    }
}
