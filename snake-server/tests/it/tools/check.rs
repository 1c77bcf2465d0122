use std::{fs, sync::Arc, thread};

use snake_bot::Strategy;
use snake_client::{Client, Options, SnakeInterface};
use snake_server::{
    bots::Bot,
    contest::qualification::CheckSuite,
    lobby::{Arena, EntrantAuth, Settings},
    session::{Role, Session},
    store::Store,
    tcp,
};
use snake_shared::{GameId, Rules};

use super::{Folder, LONG_TICK, RunOutput, in_repository, mock};

const LONG_WAY_ROUND: &str = "\
test: the long way round
expect: go right
. . . . .
. * . . .
. A . . .
. ^ . . .
. ^ . . .
";

fn failed(output: &RunOutput) -> Vec<&str> {
    let failures = output.out.lines().filter_map(|line| line.strip_prefix("FAIL  "));
    failures.map(|line| line.split_once(':').unwrap().0).collect()
}

#[test]
fn a_sound_bot_qualifies_under_either_preset_and_on_the_example_positions() {
    let folder = Folder::new();
    fs::copy(in_repository("examples/tests.txt"), folder.join("tests.txt")).unwrap();
    for (bot, preset) in [("pathfinder".into(), "snakes"), (mock("--chatter"), "battlesnake")] {
        let output =
            folder.run(&format!("check {bot} --tests tests.txt --preset {preset} {LONG_TICK}"));
        output.assert_output(0, &["pass  a second game", "pass  the last meal", "passed all 13"]);
    }
}

#[test]
fn a_failed_position_is_shown_with_its_board_and_reason() {
    let output = Folder::new().run(&format!("check greedy {LONG_TICK}"));
    assert_eq!(failed(&output), ["a dead end"]);
    output.assert_output(
        1,
        &["ran into itself going east at tick 4", ". . . > A . . . ^ . *", "1 of 9"],
    );
}

#[test]
fn a_hosts_position_can_fail_a_bot_and_a_bad_file_is_refused_by_line() {
    let folder = Folder::new();
    fs::write(folder.join("secret.txt"), LONG_WAY_ROUND).unwrap();
    let output = folder.run(&format!("check pathfinder --tests secret.txt {LONG_TICK}"));
    output.assert_output(1, &["FAIL  the long way round: it had to go right, and went north"]);
    fs::write(folder.join("secret.txt"), LONG_WAY_ROUND.replace('*', "@")).unwrap();
    folder.run("check pathfinder --tests secret.txt").assert_error(2, "secret.txt:4: '@' is not");
    folder
        .run("check pathfinder --tests missing.txt")
        .assert_error(2, "missing.txt: cannot be read");
}

#[test]
fn a_bot_that_plays_only_one_game_fails_the_second() {
    let output = Folder::new().run(&format!("check {} {LONG_TICK}", mock("--one-game")));
    assert_eq!((failed(&output), output.status), (vec!["a second game"], Some(1)));
}

#[test]
fn a_bot_that_answers_every_stale_snapshot_does_not_catch_up() {
    // 30 snapshots at 25 ms are over the three ticks allowed, however fast the machine is.
    let output = Folder::new().run(&format!("check {} --tick-ms 200", mock("--think-ms 25")));
    output.assert_output(1, &["FAIL  catching up after a stall", "answer only the last"]);
}

#[test]
fn a_slow_or_silent_or_crashing_bot_is_told_which() {
    let check = |faults, flags| Folder::new().run(&format!("check {} {flags}", mock(faults)));
    let flush = "FAIL  answering in time: it never answered: does it flush";
    check("--mute", "--tick-ms 10").assert_output(1, &[flush, "failed 8 of 9"]);
    check("--late-at 0", "--tick-ms 300 --max-ticks 1")
        .assert_output(1, &["FAIL  answering in time"]);
    let crash = "FAIL  a wall ahead: it exited with status 3 at tick 2";
    check("--crash-at 2", LONG_TICK)
        .assert_output(1, &[crash, "something broke", "pass  an adjacent apple"]);
}

#[test]
fn a_bot_that_cannot_start_fails_the_handshake() {
    let output = Folder::new().run("check cmd:no-such-bot");
    output.assert_output(
        1,
        &["FAIL  the handshake", "no program \"no-such-bot\"", "a dead end: not tried"],
    );
}

struct OneEntrant(Arc<Session>);

impl EntrantAuth for OneEntrant {
    fn admit(&self, _: &str, _: bool) -> Option<Arc<Session>> {
        Some(self.0.clone())
    }

    fn is_entrant(&self, _: &str) -> bool {
        false
    }
}

#[tokio::test]
async fn a_connected_entrant_takes_the_same_test_and_sees_only_whole_games() {
    let session = Session::new("Ada", Role::Automated);
    let arena = Arena::open(Settings::default(), Store::in_memory().unwrap());
    arena.set_entrant_auth(Arc::new(OneEntrant(session.clone())));
    let listener = tcp::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(tcp::accept(listener, arena));
    let entrant = thread::spawn(move || {
        let mut client = Client::connect(address, Options::new().token("any")).unwrap();
        let mut player = Strategy::Greedy.player();
        let game = |_| {
            client.start_game();
            client.play(&mut player).unwrap().game.0
        };
        (0..8).map(game).collect::<Vec<_>>()
    });

    let (suite, mut ids) =
        (CheckSuite::new(Rules::SNAKES, 20_000, None).unwrap(), (1..).map(GameId));
    let verdict = suite.run(&mut Bot::connected(session), || ids.next().unwrap(), |_| ()).await;
    let dead_end =
        "a dead end: it had to survive 6 ticks, and ran into itself going east at tick 4";
    assert!(matches!(&verdict.failures()[..], [only] if only.starts_with(dead_end)), "{verdict:?}");
    assert_eq!(entrant.join().unwrap(), [2, 3, 4, 5, 6, 7, 8, 9]);
}
