//! The exam that a file's `tests` turn on.

use std::fs;

use snake_server::fest::{
    Mode, View,
    view::{Qualification, Status},
};

use super::day::{Disk, entrant, file};

const SECRET: &str = "test: the long way round\nexpect: go right\n\
    . . . . .\n. . . . .\n. . * . .\n. . . . .\nA < < . .\n";

/// Ada connects, and the host runs two bots that will pass.
fn disk() -> Disk {
    let bots = ["Pat", "Rex"].map(|name| entrant(name, "bot = 'pathfinder'")).concat();
    let file = file("tests = 'secret.txt'\ngames = 1\nmin_tick_ms = 0", 1, "");
    let disk = Disk::with(&(file + &bots));
    fs::write(disk.folder.path().join("secret.txt"), SECRET).unwrap();
    disk
}

fn is(view: &View, name: &str, expected: Qualification) -> bool {
    let standings = &view.divisions[0].standings;
    standings.iter().any(|it| it.name == name && it.qualification == Some(expected))
}

fn hosts_have_passed(view: &View) -> bool {
    ["Pat", "Rex"].iter().all(|name| is(view, name, Qualification::Passed))
}

#[tokio::test(start_paused = true)]
async fn a_round_waits_until_the_host_has_dealt_with_everyone_who_failed() {
    let day = disk().open(Mode::Hosted).await.unwrap();
    day.until(hosts_have_passed).await;
    day.is_refused("start", "withdraw Ada").await;
    assert!(day.say("status").await.contains("missing Ada [not tested yet]"));
    let ada = day.player("Ada", 0).await;
    day.until(|view| is(view, "Ada", Qualification::Failed)).await;
    day.is_refused("start", "withdraw Ada").await;
    let failures =
        day.fest.entrant_view(&day.token("Ada")).await.unwrap().details.failures.join("\n");
    assert!(failures.contains("the long way round") && !failures.contains("A < <"), "{failures}");
    assert!(day.disk.games().await.is_empty());

    let sat = ada.ends();
    day.order("check Ada").await;
    day.until(|view| is(view, "Ada", Qualification::Failed)).await;
    assert!(ada.ends() > sat);

    let day = day.kill().await.open(Mode::Hosted).await.unwrap();
    assert!(
        hosts_have_passed(&day.fest.view()) && is(&day.fest.view(), "Ada", Qualification::Failed)
    );
    day.disk.edit(|file| file.replace("'Ada'", "'Ada'\nbot = 'pathfinder'"));
    day.order("replace Ada").await;
    day.until(|view| is(view, "Ada", Qualification::Passed)).await;
    assert!(day.see_out().await.divisions[0].standings.iter().all(|it| it.games > 0));
}

#[tokio::test(start_paused = true)]
async fn with_no_host_those_who_fail_or_never_come_are_left_out() {
    for comes in [true, false] {
        let day = disk().open(Mode::Auto).await.unwrap();
        let _ada = if comes { Some(day.player("Ada", 0).await) } else { None };
        let view = day.over().await;
        let last = &view.divisions[0].standings[2];
        assert_eq!((last.name.as_str(), last.status, last.games), ("Ada", Status::Withdrawn, 0));
        assert!(is(
            &view,
            "Ada",
            if comes { Qualification::Failed } else { Qualification::Untested }
        ));
        assert!(view.games > 0 && day.say("table").await.contains("not qualified"));
    }
}
