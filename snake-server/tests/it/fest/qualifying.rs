//! The qualification that a file's `tests` turn on.

use std::fs;

use snake_server::fest::{
    Mode, View,
    views::{Qualification, Status},
};

use super::harness::{SavedFiles, entrant, file};

const SECRET: &str = "test: the long way round\nexpect: go right\n\
    . . . . .\n. . . . .\n. . * . .\n. . . . .\nA < < . .\n";

/// Ada connects, and the host runs two bots that will pass.
fn files() -> SavedFiles {
    let bots = ["Pat", "Rex"].map(|name| entrant(name, "bot = 'pathfinder'")).concat();
    let file = file("tests = 'secret.txt'\ngames = 1\nmin_tick_ms = 0", 1, "");
    let files = SavedFiles::with(&(file + &bots));
    fs::write(files.folder.path().join("secret.txt"), SECRET).unwrap();
    files
}

fn has_qualification(view: &View, name: &str, expected: Qualification) -> bool {
    let standings = &view.divisions[0].standings;
    standings.iter().any(|it| it.name == name && it.qualification == Some(expected))
}

fn host_run_bots_have_passed(view: &View) -> bool {
    ["Pat", "Rex"].iter().all(|name| has_qualification(view, name, Qualification::Passed))
}

#[tokio::test(start_paused = true)]
async fn a_round_waits_until_the_host_has_dealt_with_everyone_who_failed() {
    let test = files().open(Mode::Hosted).await.unwrap();
    test.until(host_run_bots_have_passed).await;
    test.assert_refused("start", "withdraw Ada").await;
    assert!(test.type_line("status").await.contains("missing Ada [not tested yet]"));
    let ada = test.player("Ada", 0).await;
    test.until(|view| has_qualification(view, "Ada", Qualification::Failed)).await;
    test.assert_refused("start", "withdraw Ada").await;
    let failures =
        test.fest.entrant_view(&test.token("Ada")).await.unwrap().details.failures.join("\n");
    assert!(failures.contains("the long way round") && !failures.contains("A < <"), "{failures}");
    assert!(test.files.games().await.is_empty());

    let games_before = ada.ends();
    test.command("check Ada").await;
    test.until(|view| has_qualification(view, "Ada", Qualification::Failed)).await;
    assert!(ada.ends() > games_before);

    let test = test.kill().await.open(Mode::Hosted).await.unwrap();
    assert!(
        host_run_bots_have_passed(&test.fest.view())
            && has_qualification(&test.fest.view(), "Ada", Qualification::Failed)
    );
    test.files.edit(|file| file.replace("'Ada'", "'Ada'\nbot = 'pathfinder'"));
    test.command("replace Ada").await;
    test.until(|view| has_qualification(view, "Ada", Qualification::Passed)).await;
    assert!(test.play_to_end().await.divisions[0].standings.iter().all(|it| it.games > 0));
}

#[tokio::test(start_paused = true)]
async fn with_no_host_those_who_fail_or_never_come_are_left_out() {
    for comes in [true, false] {
        let test = files().open(Mode::Auto).await.unwrap();
        let _ada = if comes { Some(test.player("Ada", 0).await) } else { None };
        let view = test.over().await;
        let last = &view.divisions[0].standings[2];
        assert_eq!((last.name.as_str(), last.status, last.games), ("Ada", Status::Withdrawn, 0));
        assert!(has_qualification(
            &view,
            "Ada",
            if comes { Qualification::Failed } else { Qualification::Untested }
        ));
        assert!(view.games > 0 && test.type_line("table").await.contains("not qualified"));
    }
}
