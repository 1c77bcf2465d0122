//! `snake-client` in a real terminal, against the real server. Run with `--workspace`, which builds it.
#![cfg(unix)]

use std::{
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use crate::{
    program::{Folder, PROGRAM},
    serve::ServerProcess,
};

const TIMEOUT: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Runs the game, then says how it ended and whether the terminal's settings are as they were.
const SCRIPT: &str = r#"
    before=$(stty -g)
    sh -c 'echo $$ > pid; exec "$@"' - "$@"
    status=$?
    [ "$(stty -g)" = "$before" ] && echo "status $status, restored"
    exec cat"#;

/// A tmux server of its own, with one window of 80×24.
struct Window(TempDir);

impl Window {
    fn open(arguments: &[&str]) -> Self {
        let client = Path::new(PROGRAM).with_file_name("snake-client");
        assert!(client.exists(), "run `cargo test --workspace`, which builds snake-client");
        let window = Self(TempDir::new().unwrap());
        let start = ["new", "-d", "-x", "80", "-y", "24", "sh", "-c", SCRIPT, "-"];
        window.tmux(&[&start[..], &[client.to_str().unwrap()], arguments].concat());
        window
    }

    fn command(&self) -> Command {
        let mut command = Command::new("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path().join("socket"));
        command.current_dir(&self.0);
        command
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let output = self.command().args(arguments).output().expect("tmux is installed");
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn wait_for(&self, phrase: &str) {
        let began = Instant::now();
        loop {
            let screen = self.tmux(&["capture-pane", "-p"]);
            if screen.contains(phrase) {
                return;
            }
            assert!(began.elapsed() < TIMEOUT, "no {phrase:?} in\n{screen}");
            thread::sleep(POLL_INTERVAL);
        }
    }

    #[track_caller]
    fn press(&self, key: &str, phrase: &str) {
        self.tmux(&["send-keys", key]);
        self.wait_for(phrase);
    }

    #[track_caller]
    fn wait_for_restored(&self, status: u8) {
        self.wait_for(&format!("status {status}, restored"));
        assert_eq!(self.tmux(&["display", "-p", "#{alternate_on} #{cursor_flag}"]), "0 1\n");
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        _ = self.command().arg("kill-server").output();
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_person_plays_to_the_results_and_again_while_another_watches() {
    // With no time limit, each key is one tick.
    let server =
        ServerProcess::start("--players 1 --pace lockstep --tick-ms 0 --countdown 0 --max-ticks 3");
    let spectator = Window::open(&[&server.address, "--watch"]);
    let player = Window::open(&[&server.address, "--name", "Ada"]);
    player.wait_for(" YOU ");
    spectator.wait_for("Ada");
    player.press("Left", "tick 1 of 3");
    player.tmux(&["resize-window", "-x", "20", "-y", "5"]);
    player.wait_for("Too small");
    player.tmux(&["resize-window", "-x", "120", "-y", "40"]);
    player.press("Right", "tick 2 of 3");
    player.press("Right", "Game over");
    spectator.wait_for("Game over");
    player.press("Enter", "game 2");
    spectator.wait_for("game 2");
    player.press("C-c", "Last game: Game over");
    player.wait_for_restored(0);
}

#[test]
#[ignore = "needs tmux"]
fn a_replay_steps_and_a_signal_restores_the_terminal() {
    let folder = Folder::new();
    folder.text("match --bot pathfinder --games 1 --seed 1 --max-ticks 50 --replays .");
    let window = Window::open(&["--replay", folder.path().join("1.replay").to_str().unwrap()]);
    window.wait_for("replay of game 1");
    window.press("End", "tick 50 of 50");
    window.press("Left", "tick 49 of 50");
    window.press("1", "tick 5 of 50");
    window.press("r", "tick 0 of 50");
    Command::new("sh").args(["-c", "kill $(cat pid)"]).current_dir(&window.0).status().unwrap();
    window.wait_for_restored(143);
}
