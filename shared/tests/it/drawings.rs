//! Boards as text.

use snake_shared::{Pit, Rules};

use crate::random_games::RandomGames;

#[test]
fn a_printed_pit_reads_back() {
    for seed in 0..100 {
        let positions = RandomGames::new(seed).positions();
        for pit in positions.iter().filter(|pit| pit.snakes().all(|snake| snake.is_alive())) {
            let read = Pit::from_text(*pit.rules(), &pit.to_string()).unwrap();
            assert!(read.snakes().map(|s| s.state()).eq(pit.snakes().map(|s| s.state())), "{pit}");
            assert_eq!(read.apples(), pit.apples());
        }
    }
}

#[test]
fn a_bad_drawing_is_refused_with_its_line() {
    for (third, problem) in [
        (". . ? . .", "'?' is not one of"),
        (". . . .", "this row has 4 cells and the first has 5"),
        (". > . . .", "leads to no head"),
        (". . . . C", "expected the head B"),
        ("B: growth 1\n. . . . .", "no head \"B\""),
        ("A: grwth 1\n. . . . .", "is not growth"),
    ] {
        let text = format!("> > A . .\n. . . . .\n{third}\n. . . . .\n. . . . .");
        let error = Pit::from_text(Rules::default(), &text).unwrap_err();
        assert!(error.line == 3 && error.problem.contains(problem), "{error}");
    }
}
