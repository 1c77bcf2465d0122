//! The qualification that a file's `tests` turn on.

use std::{fs, time::Duration};

use snake_server::{contest::qualification::Qualification, ladder::views::Status};

use super::{
    file,
    harness::{TestLadder, row},
};
use crate::program::Folder;

const SECRET: &str = "test: mine\nexpect: survive 1\n.....\n.....\n..>>A\n.....\n.....";
const TOP: &str = "tests = 'secret.txt'\ntick_ms = 20000";
const BOTS: &[(&str, &str)] = &[("Pat", "pathfinder"), ("Rex", "pathfinder"), ("Gus", "greedy")];

#[test]
fn only_bots_that_pass_play_and_their_tests_take_no_game_numbers_and_are_not_repeated() {
    let folder = Folder::new();
    fs::write(folder.join("secret.txt"), SECRET).unwrap();
    fs::write(folder.join("ladder.toml"), file(TOP, BOTS)).unwrap();
    let line = "ladder ladder.toml --games 2 --port 0";
    let first = folder.run(line);
    first.assert_output(0, &["not qualified"]);
    assert!(first.err.contains("Pat qualified") && first.err.contains("failed a dead end"));
    let games = folder.games();
    assert!(games.iter().all(|game| game["game"].as_u64() <= Some(2)), "{games:?}");
    assert!(games.len() == 2 && !format!("{games:?}").contains("Gus"), "{games:?}");
    assert!(!folder.run(line).err.contains("Pat qualified"));

    fs::write(folder.join("secret.txt"), SECRET.replace("survive 1", "survive 2")).unwrap();
    assert!(folder.run(line).err.contains("Pat qualified"));
    fs::write(folder.join("ladder.toml"), file(TOP, &BOTS[1..])).unwrap();
    folder.run(line).assert_error(1, "Not yet qualified: Gus");
}

#[tokio::test(start_paused = true)]
async fn each_version_is_tested_and_an_entrant_that_fails_can_read_why() {
    let entrants = [("Ada", ""), BOTS[0], BOTS[1]];
    let mut host = TestLadder::start(&file("", &entrants)).await;
    fs::write(host.folder.path().join("secret.txt"), SECRET).unwrap();
    host.save(&file(TOP, &entrants));
    host.wait_for_message("Rex qualified").await;
    host.run_client("Ada", Some(Duration::ZERO)).await;
    assert!(host.wait_for_message("Ada did not qualify").await.contains("again in 1 min"));
    let ada = host.entrant("Ada").await.details;
    assert_eq!(ada.qualification, Some(Qualification::Failed));
    assert!(ada.failures.concat().contains("a dead end"), "{ada:?}");
    assert!(host.wait_for_message("Ada did not qualify").await.contains("again in 2 min"));

    host.save(&(file(TOP, &[entrants[0], BOTS[0], ("Rex", "greedy")]) + "version = 2"));
    host.wait_for_message("Rex did not qualify").await;
    assert!(host.entrant("Rex").await.log.iter().any(|line| line.starts_with("FAIL  a dead end")));
    let view = host.until(|view| view.idle.is_some()).await;
    let rex = view.standings.iter().find(|row| row.version.is_some()).unwrap();
    for bot in [row(&view, "Ada"), rex] {
        assert_eq!((bot.status, bot.games), (Status::Unqualified, 0));
    }
}
