use std::fs;

use serde_json::Value;
use snake_shared::{Direction, Game, GameId, Outcome, Rules, Seed, replay::Recorder, wire::Pace};

use super::{Folder, LONG_TICK, mock};

/// A folder with `1.replay`, in which "mock" plays as `pathfinder` from the second seat.
fn with_a_game() -> (Folder, u64) {
    let folder = Folder::new();
    let bots = "--bot random --bot mock=pathfinder --bot greedy --bot greedy";
    let flags = format!("{bots} --games 1 --seed 3 --growth 1 --replays . {LONG_TICK}");
    let ticks = folder.results(&flags)["ticks"].as_u64().unwrap();
    (folder, ticks)
}

#[test]
fn a_game_is_small_and_is_summarised_and_verified() {
    let (folder, ticks) = with_a_game();
    assert!(ticks > 100 && folder.join("1.replay").metadata().unwrap().len() <= 4 * ticks + 1024);
    let heading = format!("Game 1: {ticks} ticks");
    let phrases = [&heading, "--preset snakes --growth 1\n", "greedy 2", "Verified"];
    folder.run("replay 1.replay --verify").assert_output(0, &phrases);
    folder
        .run("replay 1.replay --tick 5")
        .assert_output(0, &["tick 5 of", "B is mock.", "B: heading"]);
}

#[test]
fn json_is_the_start_every_snapshot_and_the_end() {
    let (folder, ticks) = with_a_game();
    let out = folder.run("replay 1.replay --json --verify").out;
    let messages: Vec<Value> =
        out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [start, snapshots @ .., end] = &messages[..] else { panic!("{out}") };
    assert!(start["type"] == "start" && start["you"].is_null());
    assert!(snapshots.iter().map(|snapshot| snapshot["tick"].as_u64().unwrap()).eq(0..=ticks));
    assert!(end["type"] == "end" && end["ticks"] == ticks);
    assert_eq!(end["results"][1]["score"], snapshots[ticks as usize]["snakes"][1]["score"]);
}

#[test]
fn a_bot_that_is_asked_again_repeats_itself_and_shows_what_it_printed() {
    let (folder, _) = with_a_game();
    let again = folder.run(&format!("replay 1.replay --tick 40 --ask {}", mock("--narrate")));
    again.assert_output(0, &["Asked now, mock goes", "It printed:\n  | game 1 tick 40\n"]);
    let after = |words| again.out.split_once(words).unwrap().1.split(' ').next();
    assert_eq!(after("mock went "), after("mock goes "));
    // Even a random bot repeats itself, since it is told the same seed.
    let random = folder.run("replay 1.replay --tick 8 --ask random");
    random.assert_output(0, &["Asked now, random goes"]);
    assert!(!again.out.contains("departed") && !random.out.contains("departed"));
    let other = folder.run("replay 1.replay --tick 8 --ask greedy --snake 1");
    other.assert_output(0, &["In the game, random went", "In its place, greedy goes", "departed"]);
}

#[test]
fn a_question_that_has_no_answer_says_why() {
    let (folder, ticks) = with_a_game();
    let crash = folder.run(&format!("replay 1.replay --tick 9 --ask {}", mock("--crash-at 4")));
    crash.assert_output(
        1,
        &["gives no answer: it exited with status 3 at tick 4", "something broke"],
    );
    let ask = |flags: &str| folder.run(&format!("replay 1.replay --ask greedy {flags}"));
    ask(&format!("--tick {ticks}")).assert_error(2, "its last is --tick");
    ask("--tick 99999").assert_error(2, "past the game's last");
    ask("--tick 1 --snake Ada").assert_error(2, "one of 1 (random), 2 (mock)");
    ask("").assert_error(2, "--tick");
}

#[test]
fn a_cut_or_damaged_file_is_refused() {
    let (folder, _) = with_a_game();
    let whole = fs::read(folder.join("1.replay")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for (bytes, phrase) in [
        (&whole[..whole.len() - 1], "cut short or damaged"),
        (&flipped, "cut short or damaged"),
        (b"", "not a Snake Fest replay"),
    ] {
        fs::write(folder.join("bad.replay"), bytes).unwrap();
        for flags in ["", "--json", "--verify", "--tick 1 --ask greedy"] {
            folder.run(&format!("replay bad.replay {flags}")).assert_error(2, phrase);
        }
    }
    folder.run("replay missing.replay").assert_error(2, "missing.replay");
}

#[test]
fn a_forged_result_fails_verification() {
    let mut game = Game::new(Rules::SNAKES, 1, Seed(1)).unwrap();
    let mut recorder = Recorder::new(&game);
    while !game.pit().is_over() {
        game.step(&[Direction::North]);
        recorder.record(&game);
    }
    let mut outcome = Outcome::of(GameId(1), Seed(1), game.pit(), vec!["Eve".into()]);
    outcome.results[0].score += 1;
    let folder = Folder::new();
    fs::write(folder.join("forged.replay"), recorder.finish(Pace::Fixed, 100, &outcome)).unwrap();
    folder
        .run("replay forged.replay --verify")
        .assert_error(1, "Eve ends with another rank, score");
}

#[test]
fn why_names_a_turn_that_lets_a_better_bot_play_on_and_outlive_the_death() {
    let folder = Folder::new();
    let alone = format!("--bot mine=greedy --games 1 --seed 1 --width 12 --height 12 {LONG_TICK}");
    let death =
        folder.results(&format!("{alone} --replays ."))["results"][0]["ticks"].as_u64().unwrap();
    let why = folder.text("replay 1.replay --why");
    assert!(why.starts_with(&format!("mine ran into itself at tick {death}.")), "{why}");
    assert!(why.contains("This assumes that"), "{why}");
    let (_, rest) = why.split_once("Its last chance was at tick ").unwrap();
    let chance: u64 = rest.split_once(',').unwrap().0.parse().unwrap();
    let lasts_from = |tick| {
        let flags = format!("--bot pathfinder --games 1 --from 1.replay --tick {tick} {LONG_TICK}");
        folder.results(&flags)["results"][0]["ticks"].as_u64().unwrap()
    };
    assert!(lasts_from(chance) > death + 20 && lasts_from(chance + 1) < death + 20);
}

#[test]
fn a_match_from_a_replay_keeps_the_seats_and_stores_whole_games() {
    let (folder, ticks) = with_a_game();
    let bots = format!("--bot a=random --bot b=greedy --bot c=greedy --bot d=greedy {LONG_TICK}");
    let moves = |file: &str, tick: u64| {
        let shown = folder.text(&format!("replay {file} --tick {tick}"));
        shown.split_once('\n').unwrap().1.to_owned()
    };
    // At the last tick but one, some snakes are already dead.
    for tick in [0, 7, ticks - 1] {
        let flags = format!("{bots} --games 2 --from 1.replay --tick {tick} --replays from-{tick}");
        let report = folder.results(&flags);
        for game in report["results"].as_array().unwrap() {
            let placings = game["results"].as_array().unwrap();
            assert_eq!(placings[0]["name"], "a");
            assert!(placings.iter().all(|placing| placing["fault"].is_null()), "{game}");
        }
        let file = format!("from-{tick}/2.replay");
        folder.run(&format!("replay {file} --verify")).assert_output(0, &["Verified"]);
        assert_eq!(moves(&file, tick), moves("1.replay", tick));
    }
    for (flags, error) in [
        ("--bot greedy --tick 5".into(), "in this order: random, mock, greedy, greedy 2"),
        (format!("{bots} --tick {ticks}"), "so --tick must be less"),
        (format!("{bots} --tick 5 --width 9"), "cannot be used with"),
    ] {
        folder.run(&format!("match --from 1.replay {flags}")).assert_error(2, error);
    }
}

#[test]
fn a_last_chance_becomes_a_test_that_the_bot_which_missed_it_fails() {
    let folder = Folder::new();
    let rules = "--width 9 --height 9 --health 80";
    folder
        .results(&format!("--bot pathfinder --bot greedy --games 1 --seed 3 --replays . {rules}"));
    let why = folder.text("replay 1.replay --why");
    let of_greedy = &why[why.find("greedy ").unwrap()..];
    let tick = of_greedy.split("chance was at tick ").nth(1).unwrap().split(',').next().unwrap();
    let test = folder.text(&format!("replay 1.replay --tick {tick} --test --snake greedy"));
    folder.write("tests.txt", &test);
    let checked = folder.run(&format!("check greedy --tests tests.txt --max-ticks 20 {LONG_TICK}"));
    checked.assert_output(1, &[&format!("FAIL  game 1, tick {tick}: it had to go")]);
    assert!(folder.failure("replay 1.replay --tick 0 --test", 1).contains("nothing to test"));
}
