//! Each release's Python starter, which users have copied, plays on today's server.

use std::process::Command;

use serde_json::json;

use super::{compare::Tolerance, fixture::copies, server::Server};
use crate::program::{RunOutput, eventually};

const PYTHON: &str = if cfg!(windows) { "py" } else { "python3" };

#[test]
#[ignore = "needs Python"]
fn the_released_python_starter_qualifies_and_wins_over_stdio() {
    for folder in copies("workbench") {
        let bot = format!("'starter=cmd:{PYTHON} bot.py' --tick-ms 20000");
        folder.run(&format!("check {bot}")).assert_output(0, &["qualifies"]);
        let flags = "--bot random --games 2 --seed 1 --max-ticks 200 --json";
        let results = folder.json(&format!("match --bot {bot} {flags}"));
        let expected = json!({"name": "starter", "wins": 2, "late": 0, "faults": 0});
        Tolerance::default().assert_kept(&expected, &results["standings"][0]);
    }
}

#[test]
#[ignore = "needs Python"]
fn the_released_python_starter_plays_over_tcp() {
    for folder in copies("workbench") {
        let flags = "--players 1 --countdown 0 --pace lockstep --tick-ms 20000 --seed 1";
        let server = Server::start(&folder, &format!("serve {flags} --max-ticks 60"));
        let mut bot = Command::new(PYTHON);
        bot.arg(folder.join("bot.py")).arg(&server.address);
        bot.args(["--name", "Ada", "--pit", "side", "--games", "2"]);
        RunOutput::from(bot.output().unwrap())
            .assert_output(0, &["game 1: rank 1", "game 2: rank 1"]);
        for game in eventually(|| Some(folder.games()).filter(|games| games.len() == 2)) {
            let expected = json!({"pit": "side", "results": [{"name": "Ada", "late": 0}]});
            Tolerance::default().assert_kept(&expected, &game);
            assert!(game["results"][0]["score"].as_u64() > Some(0), "{game}");
        }
    }
}
