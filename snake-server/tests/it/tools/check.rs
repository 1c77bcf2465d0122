use std::{collections::BTreeSet, fs, sync::Arc, thread};

use snake_bot::Strategy;
use snake_client::{Client, Options, SnakeInterface};
use snake_server::{
    bots::{Bot, BotLog, BotSpec},
    contest::qualification::CheckSuite,
    lobby::{Arena, EntrantAuth, Settings},
    session::{Role, Session},
    store::Store,
    tcp,
};
use snake_shared::Rules;

use super::{Folder, LONG_TICK, RunOutput, in_repository, mock, mock_path};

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
        output.assert_output(0, &["pass  a second game", "pass  the last meal", "passed all 14"]);
    }
}

#[test]
fn a_failed_position_is_shown_with_its_board_and_reason() {
    let output = Folder::new().run(&format!("check greedy {LONG_TICK}"));
    assert_eq!(failed(&output), ["a dead end"]);
    output.assert_output(
        1,
        &["ran into itself going east at tick 4", ". . . > A . . . ^ . *", "1 of 10"],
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
    check("--mute", "--tick-ms 10").assert_output(1, &[flush, "failed 9 of 10"]);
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

#[test]
fn a_bot_that_takes_the_first_snake_for_its_own_fails() {
    let output =
        Folder::new().run(&format!("check {} --max-ticks 5 {LONG_TICK}", mock("--first-snake")));
    output.assert_output(1, &["it passed as snake 1, but as snake 2", "take the first snake"]);
}

#[test]
fn a_bot_that_fails_late_in_a_game_fails_the_whole_game_though_it_steers_into_a_wall() {
    let folder = Folder::new();
    let output =
        folder.run(&format!("check {} {LONG_TICK}", mock("--crash-at 110 --always north")));
    output.assert_output(1, &["FAIL  a whole game: it exited with status 3 at tick 110"]);
    let output = folder.run(&format!("check {} --tick-ms 300", mock("--hang-at 41")));
    output.assert_output(1, &["FAIL  a whole game: it stopped answering at tick 41"]);
}

#[test]
fn a_bot_that_crashed_is_not_advised_to_send_ready() {
    for (fault, cause) in [
        ("--crash-at 15", "answering in time: it exited with status 3 at tick 15"),
        ("--crash-at-end", "a second game: it exited with status 3 at the end of its first game"),
    ] {
        let output =
            Folder::new().run(&format!("check {} --max-ticks 20 {LONG_TICK}", mock(fault)));
        output.assert_output(1, &[cause]);
        assert!(!output.out.contains("send ready"), "{}", output.out);
    }
}

#[test]
fn a_contests_file_gives_the_seats_rules_and_tests() {
    let folder = Folder::new();
    fs::write(folder.join("secret.txt"), LONG_WAY_ROUND).unwrap();
    let top = "name = 'T'\ntick_ms = 20000\ntests = 'secret.txt'\nrules.max_ticks = 30\n";
    let fest = "[automated]\nseats = 3\n[[entrant]]\nname = 'A'\n[[entrant]]\nname = 'B'";
    let line = format!("check {} --contest file.toml", mock("--crash-in-a-crowd"));
    for (rest, expected) in [
        (fest, "it exited with status 3 at tick 0 (as snake 2 of 3)"),
        ("seats = 2\ngames_per_hour = 1", "it answered 30 of 30 ticks"),
    ] {
        fs::write(folder.join("file.toml"), format!("{top}{rest}")).unwrap();
        let output = folder.run(&format!("{line} --json"));
        let verdict: serde_json::Value = serde_json::from_str(&output.out).unwrap();
        assert_eq!((output.status, &verdict["qualifies"]), (Some(1), &false.into()));
        assert!(verdict["cases"][4]["remark"].as_str().unwrap().starts_with(expected), "{verdict}");
        let last = &verdict["cases"][10];
        assert_eq!((&last["name"], &last["secret"]), (&"the long way round".into(), &true.into()));
    }
    folder.run(&format!("{line} --width 9")).assert_error(2, "cannot be used with");
    fs::write(folder.join("file.toml"), format!("{top}games_per_hour = 'x'")).unwrap();
    folder.run(&line).assert_error(2, "games_per_hour must be");
}

#[tokio::test]
async fn the_authors_report_has_no_secret_board_and_no_output_from_one() {
    let folder = Folder::new();
    fs::write(folder.join("secret.txt"), LONG_WAY_ROUND).unwrap();
    let suite = CheckSuite::new(Rules::BATTLESNAKE, 2, 20_000, Some(&folder.join("secret.txt")));
    let path = mock_path();
    let words = [&path.to_string_lossy(), "--narrate", "--always", "north"];
    let spec = BotSpec::Command { words: words.map(String::from).into(), folder: ".".into() };
    let verdict = suite.unwrap().run(&mut Bot::new("Ada", spec, BotLog::default()), |_| ()).await;
    let for_host = verdict.cases.last().unwrap().to_string();
    assert!(for_host.contains(". A . . .") && for_host.contains("  | [game"), "{for_host}");
    let report = verdict.report_for_author();
    let (public, secret) = report.split_once("FAIL  the long way round: ").unwrap();
    assert!(public.contains("The bot is A") && public.contains("  | [game"), "{report}");
    assert_eq!(secret, format!("it had to go right, and went north\n\n{verdict}\n"));
    let mut hidden = verdict;
    hidden.hide_secret_answers();
    let wrong_move = "the long way round: it made a wrong move in this secret position";
    assert_eq!(hidden.failures().last().unwrap(), wrong_move);
    hidden.shorten_logs();
    let report = hidden.report_for_author();
    assert!(report.contains("  | [tick 0] ") && !report.contains("[game"), "{report}");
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
        (0..13).map(game).collect::<BTreeSet<_>>()
    });

    let suite = CheckSuite::new(Rules::SNAKES, 4, 20_000, None).unwrap();
    let verdict = suite.run(&mut Bot::connected(session), |_| ()).await;
    let dead_end =
        "a dead end: it had to survive 6 ticks, and ran into itself going east at tick 4";
    assert!(matches!(&verdict.failures()[..], [only] if only.starts_with(dead_end)), "{verdict:?}");
    let games = entrant.join().unwrap();
    assert_eq!(games.len(), 13, "each game has an id of its own");
    assert!(games.iter().all(|id| (2_000_000_000..1 << 31).contains(id)), "{games:?}");
}
