//! Boards drawn as text, and stepping them.

use snake_shared::{Direction, Pit, Rules};

pub fn board(text: &str) -> Pit {
    board_with(&[], text)
}

pub fn board_with(settings: &[(&str, &str)], text: &str) -> Pit {
    Pit::from_text(rules(settings), text).unwrap()
}

pub fn rules(settings: &[(&str, &str)]) -> Rules {
    let mut rules = Rules::default();
    settings.iter().for_each(|(key, value)| rules.set(key, value).unwrap());
    rules
}

/// Plays a tick for each word, which has one of `NESW` for each snake.
pub fn after_moves(mut pit: Pit, ticks: &str) -> Pit {
    for tick in ticks.split_whitespace() {
        let heading = |letter| Direction::ALL["NESW".find(letter).unwrap()];
        pit.step(&tick.chars().map(heading).collect::<Vec<_>>());
    }
    pit
}

#[track_caller]
pub fn assert_drawn(pit: &Pit, expected: &str) {
    let rows = |text: &str| {
        let rows = text.lines().map(str::trim).filter(|row| !row.is_empty() && !row.contains(':'));
        rows.collect::<Vec<_>>().join("\n")
    };
    assert_eq!(rows(&pit.to_string()), rows(expected), "\n{pit}");
}

/// Each snake's fate, such as "alive" or "body by 2".
pub fn fates(pit: &Pit) -> Vec<String> {
    let fate = |snake: snake_shared::Snake<'_>| match snake.death() {
        None => "alive".into(),
        Some(death) => match death.by {
            Some(rival) => format!("{} by {rival}", death.cause),
            None => death.cause.to_string(),
        },
    };
    pit.snakes().map(fate).collect()
}
