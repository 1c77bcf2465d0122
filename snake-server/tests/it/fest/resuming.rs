//! A fest that is stopped, whose disk fills up, or whose file is changed.

use std::time::Duration;

use snake_server::fest::{Mode, stored_standings};
use tokio::time::sleep;

use super::harness::{SavedFiles, TestFest, entrant, file, heat};

/// A Swiss whose first round has been played.
async fn after_one_round() -> SavedFiles {
    let top = "format = 'swiss'\nrounds = 3\nseats = 2\ngames = 1\ngrace = 60";
    let test = TestFest::hosted(&(file(top, 3, "") + &entrant("Rex", "bot = 'random'"))).await;
    let _players = test.players(3).await;
    test.command("start all").await;
    test.until(|view| view.games == 2).await;
    test.kill().await
}

#[tokio::test(start_paused = true)]
async fn a_fest_that_keeps_crashing_ends_with_the_table_of_an_unbroken_one() {
    for format in ["knockout", "swiss", "round-robin"] {
        let file = file(&format!("format = '{format}'\nseats = 3\ngames = 2"), 4, "");
        let unbroken = TestFest::auto(&file).await;
        let _players = unbroken.players(4).await;
        let expected = unbroken.over().await;

        let mut test = TestFest::auto(&file).await;
        let mut crashes = 0;
        while !test.fest.view().over {
            let _players = test.players(4).await;
            sleep(Duration::from_millis(6_000 + 1_700 * (crashes % 5))).await;
            test = test.kill().await.open(Mode::Auto).await.unwrap();
            crashes += 1;
        }
        assert!(crashes > 1);
        let standings = &expected.divisions[0].standings;
        assert_eq!(&test.fest.view().divisions[0].standings, standings);
        assert_eq!(test.files.games().await.len(), expected.games);
        let stored = test.files.store.read(|db| stored_standings(db, &db.contests()?[0])).await;
        assert_eq!(&stored.unwrap(), standings);
    }
}

#[tokio::test(start_paused = true)]
async fn a_full_disk_pauses_the_fest_and_nobody_hears_of_a_game_that_is_not_stored() {
    let test = TestFest::auto(&file("games = 12", 2, "")).await;
    let players = test.players(2).await;
    test.files.store.simulate_full_disk(true).await.unwrap();
    let view = test.until(|view| view.paused.is_some()).await;
    assert!(view.paused.as_ref().unwrap().contains("is full: free some space"));
    test.assert_refused("resume", "is full").await;

    sleep(Duration::from_secs(600)).await;
    let stored = test.files.games().await.len();
    assert_eq!((test.fest.view().games, players[0].ends()), (stored, stored));
    assert!(stored < 12 && heat(&test.fest.view()).entrants.iter().all(|line| !line.absent));

    test.files.store.simulate_full_disk(false).await.unwrap();
    assert_eq!(test.over().await.games, 12);
    let ids: Vec<u64> = test.files.games().await.iter().map(|game| game.outcome.game.0).collect();
    assert_eq!(ids, Vec::from_iter(1..=12), "no game was played twice");
}

#[tokio::test(start_paused = true)]
async fn a_change_that_would_alter_played_rounds_is_refused_by_name() {
    let files = after_one_round().await;
    for (old, new, named) in [
        ("seed = 1", "seed = 2", "seed was 1 and is now 2"),
        ("'swiss'", "'round-robin'", "format was swiss and is now round-robin"),
        ("seats = 2", "seats = 3", "seats was 2 and is now 3"),
        ("games = 1", "games = 5", "games was 1 and is now 5"),
        ("width = 12", "width = 13", "rule width was 12 and is now 13"),
        ("'Cy'", "'Si'", "Cy is no longer in the automated division"),
        ("'random'", "'greedy'", "Rex's bot was \"random\" and is now \"greedy\""),
    ] {
        files.edit(|file| file.replace(old, new));
        let error = files.open(Mode::Auto).await.err().expect(named).to_string();
        assert!(error.contains(named), "{error}");
        files.edit(|file| file.replace(new, old));
    }
    assert_eq!(files.open(Mode::Auto).await.unwrap().fest.view().games, 2);
}

#[tokio::test(start_paused = true)]
async fn a_change_that_touches_only_what_is_to_come_is_taken_up() {
    let files = after_one_round().await;
    files.edit(|file| {
        let file = file.replace("rounds = 3", "rounds = 5").replace("grace = 60", "tick_ms = 900");
        file.replace("'random'", "'greedy'") + &entrant("Zed", "")
    });
    let test = files.open(Mode::Hosted).await.unwrap();
    let view = test.fest.view();
    assert_eq!((view.divisions[0].rounds_expected, view.divisions[0].standings.len()), (5, 5));
    assert_eq!(test.kill().await.open(Mode::Auto).await.unwrap().fest.view().games, 2);
}

#[tokio::test(start_paused = true)]
async fn anything_may_change_before_the_first_heat() {
    let test = TestFest::hosted(&file("", 3, "")).await;
    let token = test.token("Ada");
    let files = test.kill().await;
    files.edit(|_| file("format = 'swiss'\nseats = 2", 2, "") + &entrant("Zed", "bot = 'random'"));
    let test = files.open(Mode::Auto).await.unwrap();
    assert_eq!((test.token("Ada"), test.fest.view().divisions[0].seats), (token, 2));
}
