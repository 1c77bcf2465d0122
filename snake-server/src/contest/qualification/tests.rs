use snake_shared::{Direction, Direction::*, Rules, Seed, Turn, wire::Steer};

use super::{
    keep_alive::KeepAliveGame,
    position::{Goal, Position, Progress, safe_move},
    position_file::{parse, standard},
};

const BOARD: &str = ". . . . .\n. . * . .\n> > A . .\n. . . . .\n. . . . .\n";

fn position(goals: &str) -> Position {
    parse(&format!("test: t\nexpect: {goals}\n{BOARD}"), Rules::SNAKES).unwrap().remove(0)
}

fn play(position: &Position, moves: &[Direction]) -> Progress {
    let mut pit = position.pit.clone();
    for &heading in moves {
        assert_eq!(position.judge(&pit), Progress::Open);
        pit.step(&[heading]);
    }
    position.judge(&pit)
}

fn failed(reason: &str) -> Progress {
    Progress::Failed(reason.into())
}

#[test]
fn surviving_counts_the_last_tick() {
    assert_eq!(play(&position("survive 2"), &[East, East]), Progress::Met);
    assert_eq!(
        play(&position("survive 3"), &[East, East, East]),
        failed("it had to survive 3 ticks, and hit the wall going east at tick 3")
    );
}

#[test]
fn eating_has_a_deadline() {
    assert_eq!(play(&position("eat 3"), &[East, North, West]), Progress::Met);
    assert_eq!(
        play(&position("eat 2"), &[East, North]),
        failed("it had to eat within 2 ticks, and did not")
    );
}

#[test]
fn every_goal_must_be_met() {
    let both = position("go left or south, survive 3");
    assert_eq!(play(&both, &[North, West, West]), Progress::Met);
    assert_eq!(play(&both, &[East]), failed("it had to go left or south, and went east"));
    assert!(matches!(play(&both, &[North, North, North]), Progress::Failed(_)));
}

#[test]
fn a_goal_that_was_met_stays_met() {
    assert_eq!(play(&position("survive 1, eat 3"), &[East, North, West]), Progress::Met);
}

#[test]
fn going_straight_on_fails_every_standard_position() {
    for rules in [Rules::SNAKES, Rules::BATTLESNAKE] {
        for position in standard(rules) {
            let mut pit = position.pit.clone();
            while position.judge(&pit) == Progress::Open {
                pit.step(&[pit.snake(1).heading(), safe_move(&pit, pit.snake(2))]);
            }
            assert_ne!(position.judge(&pit), Progress::Met, "{}", position.name);
        }
    }
}

#[test]
fn the_standard_positions_hold_under_any_rules() {
    for (key, value) in [("max_ticks", "1"), ("health", "1"), ("growth", "100"), ("growth", "0")] {
        let mut rules = Rules::BATTLESNAKE;
        rules.set(key, value).unwrap();
        assert_eq!(standard(rules).len(), 5);
    }
}

#[test]
fn case_spacing_comments_and_small_words_make_no_difference() {
    let text = "# mine\n RULES : Growth = 1\n\n  Test:  trap\u{a0}#2 # hard\n.....\n\t..*..\n\
                >>A..  # here\n\n.....\n.....\na: Score 4\nEXPECT: Survive for 3 ticks; turn LEFT,";
    let [read] = &parse(text, Rules::SNAKES).unwrap()[..] else { panic!("one position") };
    assert_eq!(read.name, "trap #2");
    assert_eq!(read.goals, [Goal::Survive(3), Goal::Go(vec![Steer::Relative(Turn::Left)])]);
    assert_eq!((read.pit.rules().growth, read.pit.snake(1).score()), (1, 4));
    assert_eq!(read.pit.apples(), position("eat 1").pit.apples());
}

#[test]
fn a_mistake_is_reported_with_its_line_in_the_file() {
    let good = format!("# one\ntest: good\nexpect: eat 1\n{BOARD}\n");
    for (bad, line, problem) in [
        (format!("test: t\n{BOARD}"), 1, "needs a line \"expect:\""),
        (format!("test:\nexpect: eat 1\n{BOARD}"), 1, "give this position a name"),
        ("test: t\nexpect: eat 1".into(), 1, "has no board"),
        ("test: t\nexpect: win".into(), 2, "\"win\" is not a goal"),
        ("test: t\nexpect: eat 0".into(), 2, "from 1 to 1000"),
        ("test: t\nexpect: go up".into(), 2, "\"up\" is not left"),
        ("test: t\nexcept: eat 1".into(), 2, "\"except\" is not test, expect"),
        ("test: t\nrules: growth lots".into(), 2, "growth must be a whole number"),
        ("test: t\nrules: width 9".into(), 2, "the drawing decides it"),
        (format!("test: t\nexpect: eat 1\n\n{BOARD}# two\n. . ."), 10, "this row has 3 cells"),
        (format!("test: t\nexpect: eat 1\n{BOARD}B: growth 1"), 8, "no head \"B\""),
        (format!("test: t\nexpect: eat 1, go right\n{BOARD}"), 1, "no bot can pass"),
    ] {
        let error = parse(&(good.clone() + &bad), Rules::SNAKES).unwrap_err();
        assert!(error.0 == 9 + line && error.1.contains(problem), "{bad}: {error:?}");
    }
    assert!(parse("# nothing\n", Rules::SNAKES).unwrap_err().1.contains("no positions"));
    let coloured = parse("\u{1b}[32mtest: t", Rules::SNAKES).unwrap_err().1;
    assert!(coloured.ends_with(r#"line "test: its name", not "\u{1b}[32mtest: t""#), "{coloured}");
}

#[test]
fn a_bot_that_always_goes_north_is_kept_alive_and_sees_a_dead_rival() {
    let mut hungry = Rules::SNAKES;
    (hungry.health, hungry.growth) = (10, 0);
    for rules in [Rules::SNAKES, Rules::BATTLESNAKE, hungry] {
        for seats in [2, 4, 8] {
            let lasts = |attempt| {
                let seed = Seed(1).derive("whole game", attempt);
                let mut game = KeepAliveGame::new(rules, seats, seats / 2 + 1, seed).unwrap();
                while !game.is_over() && game.pit().tick() < 120 {
                    game.step(North);
                }
                (!game.is_over()).then(|| game.pit().living().count())
            };
            let living = (0..5).find_map(lasts);
            assert_eq!(living.map(|it| it < seats), Some(seats > 2), "{seats} under {rules:?}");
        }
    }
}
