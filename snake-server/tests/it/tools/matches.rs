use std::fs::{self, File};

use serde_json::json;
use snake_shared::replay::Replay;

use super::{Folder, LONG_TICK, mock, standing, without_timing};

const SMALL: &str = "--width 11 --height 11 --max-ticks 150 --tick-ms 20000";

#[test]
fn a_seed_gives_the_same_results_for_any_number_of_jobs() {
    let folder = Folder::new();
    for bots in [
        "--bot random --bot greedy --bot pathfinder --games 300".into(),
        "--bot pathfinder --bot greedy --sprt".into(),
        format!("--bot {} --bot random --games 8", mock("")),
    ] {
        let with = |flags| without_timing(folder.results(&format!("{bots} {SMALL} {flags}")));
        let alone = with("--seed 5 --jobs 1");
        assert_eq!(alone, with("--seed 5 --jobs 5"));
        assert_ne!(alone["ticks"], with("--seed 6 --jobs 2")["ticks"]);
    }
}

#[test]
fn the_table_is_the_sum_of_the_games_and_the_seats_rotate() {
    let folder = Folder::new();
    let bots = "--bot greedy --bot Ada=random --bot greedy";
    let results = folder.results(&format!("{bots} {SMALL} --games 30 --seed 1 --replays games"));
    let outcome = |game| {
        let file = File::open(folder.join(&format!("games/{game}.replay"))).unwrap();
        Replay::read(file).unwrap().outcome().clone()
    };
    let games: Vec<_> = (1..=30).map(outcome).collect();
    assert_eq!(results["results"], json!(games));
    let first_seats: Vec<_> = games[..4].iter().map(|game| &game.results[0].name).collect();
    assert_eq!(first_seats, ["greedy", "Ada", "greedy 2", "greedy"]);
    assert!(games[0].seed == games[2].seed && games[2].seed != games[3].seed);

    for name in ["greedy", "Ada", "greedy 2"] {
        let own = || games.iter().flat_map(|game| &game.results).filter(|it| it.name == name);
        let wins = games.iter().filter(|game| game.winner().is_some_and(|it| it.name == name));
        let row = standing(&results, name);
        let total = |key: &str| (row[key].as_f64().unwrap() * 30.0).round() as usize;
        assert_eq!((&row["games"], &row["wins"]), (&json!(30), &json!(wins.count())));
        assert_eq!(total("mean_rank"), own().map(|it| it.rank).sum::<usize>());
        assert_eq!(total("mean_score"), own().map(|it| it.score as usize).sum::<usize>());
        for (cause, count) in row["deaths"].as_object().unwrap() {
            let deaths =
                own().filter_map(|it| it.death).filter(|it| it.cause.to_string() == *cause);
            assert_eq!(*count, deaths.count());
        }
    }
    assert_eq!(results["standings"][2]["name"], "Ada");
}

#[test]
fn equal_bots_share_a_rank_and_are_found_no_better() {
    let results =
        Folder::new().results(&format!("--bot greedy --bot greedy --sprt --seed 1 {SMALL}"));
    assert_eq!(results["sprt"]["finding"], "no_better");
    assert_eq!(results["elo"]["difference"], 0.0);
    assert_eq!([0, 1].map(|row| &results["standings"][row]["rank"]), [1, 1]);
}

#[test]
fn the_sprt_stops_once_it_knows_and_says_when_it_does_not() {
    let folder = Folder::new();
    let flags = format!("--bot pathfinder --bot random --sprt --seed 1 {SMALL}");
    let results = folder.results(&flags);
    assert!(results["games"].as_u64().unwrap() < 200, "{results}");
    assert_eq!(results["sprt"]["finding"], "better");
    folder
        .run(&format!("match {flags}"))
        .assert_output(0, &["pathfinder is better than random", "Elo"]);
    folder.run(&format!("match {flags} --games 4")).assert_output(0, &["undecided"]);
}

#[test]
fn a_second_match_does_not_overwrite_the_replays_of_the_first() {
    let folder = Folder::new();
    let line = format!("match --bot greedy --bot random --games 2 --replays games {LONG_TICK}");
    folder.run(&line).assert_output(0, &["1.replay to ", "2.replay"]);
    let first = fs::read(folder.join("games/1.replay")).unwrap();
    folder.run(&line).assert_output(0, &["3.replay to ", "4.replay"]);
    assert_eq!(fs::read(folder.join("games/1.replay")).unwrap(), first);
    // Each replay has its drawings beside it.
    assert_eq!(folder.join("games").read_dir().unwrap().count(), 8);
}

#[test]
fn a_mistake_is_named_before_any_game() {
    let folder = Folder::new();
    fs::write(folder.join("taken"), "").unwrap();
    for (flags, status, phrase) in [
        ("", 2, "--bot"),
        ("--bot gredy", 2, "unknown bot \"gredy\""),
        ("--bot cmd:", 2, "needs a command"),
        ("--bot random --sprt", 2, "two bots, not 1"),
        ("--bot random --games 0", 2, "--games"),
        ("--bot random --jobs 0", 2, "--jobs"),
        ("--bot random --width 2", 2, "width"),
        ("--bot random --replays taken", 1, "cannot keep replays in taken"),
        ("--bot cmd:x --logs taken", 1, "cannot keep logs in taken"),
    ] {
        folder.run(&format!("match {flags}")).assert_error(status, phrase);
    }
}

#[test]
fn losses_are_grouped_by_cause_with_a_replay_of_each() {
    let folder = Folder::new();
    let flags = format!("--bot mine=greedy --bot pathfinder {SMALL} --games 20 --seed 1");
    let report = folder.results(&flags);
    let games = report["results"].as_array().unwrap().iter();
    let mut expected = json!({});
    for game in games {
        let mine = game["results"].as_array().unwrap().iter().find(|it| it["name"] == "mine");
        if let Some(mine) = mine.filter(|mine| mine["rank"] != 1) {
            let group = &mut expected[mine["death"]["cause"].as_str().unwrap_or("outscored")];
            let first = group.get("first").unwrap_or(&game["game"]);
            *group = json!({"games": group["games"].as_u64().unwrap_or(0) + 1, "first": first});
        }
    }
    assert_eq!(standing(&report, "mine")["losses"], expected);
    let own_body = &expected["self"];
    let line = format!("{}  ran into itself, as in g", own_body["games"]);
    let file = format!("{}.replay\n", own_body["first"]);
    folder
        .run(&format!("match {flags} --replays g"))
        .assert_output(0, &["mine lost", &line, &file]);
}
