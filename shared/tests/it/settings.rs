//! Rules as people type them and as servers send them.

use snake_shared::{HeadOn, Rules};

#[test]
fn every_number_is_held_to_its_range_and_a_refusal_changes_nothing() {
    let ranges = [
        ("width", 5, 256),
        ("height", 5, 256),
        ("start_length", 3, 100),
        ("growth", 0, 100),
        ("apples", 0, 1000),
        ("apple_chance", 0, 100),
        ("health", 0, 10_000),
        ("last_stand", 0, 1_000_000),
        ("max_ticks", 1, 1_000_000),
    ];
    for (key, low, high) in ranges {
        let mut rules = Rules::default();
        for bad in [(low - 1).to_string(), (high + 1).to_string(), "1.5".into(), String::new()] {
            let error = rules.set(key, &bad).unwrap_err().to_string();
            assert!(error.starts_with(key) && error.contains(&format!("{low} to {high}")));
            assert_eq!(rules, Rules::default());
        }
        for good in [low, high] {
            rules.set(key, &good.to_string()).unwrap();
            assert_eq!(serde_json::json!(rules)[key], good);
        }
    }
}

#[test]
fn a_mistyped_word_or_key_is_refused_with_the_choices() {
    let mut rules = Rules::default();
    let error = rules.set("head_on", "longest").unwrap_err().to_string();
    assert_eq!(error, "head_on must be both_die or longer_wins, not \"longest\"");
    assert!(rules.set("widht", "9").unwrap_err().to_string().contains("width, height"));
    rules.set("head_on", " Longer-Wins ").unwrap();
    assert_eq!(rules.head_on, HeadOn::LongerWins);
}

#[test]
fn the_json_of_rules_has_every_key() {
    let json = serde_json::json!(Rules::BATTLESNAKE);
    assert_eq!(json.as_object().unwrap().len(), Rules::KEYS.len());
    let mut rules = Rules::default();
    for key in Rules::KEYS {
        rules.set(key, json[key].to_string().trim_matches('"')).unwrap();
    }
    assert_eq!(Ok(rules), Rules::preset("battlesnake"));
}
