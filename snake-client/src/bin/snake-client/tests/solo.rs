use std::{fs, time::Duration};

use crossterm::event::KeyCode;

use super::*;
use crate::{best_score, solo_game::SoloGame};

/// A game, and the time of its first tick.
fn begun(best_score: u32) -> (SoloGame, Instant) {
    let now = Instant::now();
    let mut solo = SoloGame::new("Ada".into(), Arrows::Compass, best_score, Seed(1), now);
    let first_tick = now + solo.advance(now);
    (solo, first_tick)
}

fn pit(solo: &SoloGame) -> &Pit {
    &solo.state.game.as_ref().unwrap().pit
}

/// Presses the key that leads towards the apple, and plays one tick. Returns the time to the next.
fn chase_apple(solo: &mut SoloGame, now: &mut Instant) -> Duration {
    let pit = pit(solo);
    let head = pit.snake(1).head().unwrap();
    let keys = Direction::ALL.into_iter().zip("wdsa".chars());
    let safe = keys.filter(|&(direction, _)| pit.is_safe(head.step(direction)));
    let (_, key) = safe.min_by_key(|&(it, _)| head.step(it).distance(pit.apples()[0])).unwrap();
    solo.key(KeyCode::Char(key), *now);
    let wait = solo.advance(*now);
    *now += wait;
    wait
}

#[test]
fn apples_speed_the_game_up_and_set_a_best_score_that_the_next_game_shows() {
    let (mut solo, mut now) = begun(1);
    assert_eq!(chase_apple(&mut solo, &mut now), Duration::from_millis(180));
    while pit(&solo).snake(1).score() < 2 {
        chase_apple(&mut solo, &mut now);
    }
    assert_eq!(chase_apple(&mut solo, &mut now), Duration::from_millis(174));
    while !pit(&solo).is_over() {
        solo.advance(now);
        now += Duration::from_secs(1);
    }
    let phrases = ["You hit the wall", "Game over, with 2 apples. That is your best yet!"];
    assert_shows(&screen(&solo.state, (80, 24), Theme::Colour), &phrases);
    solo.key(KeyCode::Enter, now);
    assert_shows(&screen(&solo.state, (80, 24), Theme::Colour), &["best score 2", "Starting in"]);
}

#[test]
fn a_pause_stops_the_snake_and_ends_with_a_countdown() {
    let (mut solo, now) = begun(0);
    solo.key(KeyCode::Char('p'), now);
    let later = now + Duration::from_secs(3600);
    assert_eq!((solo.advance(later), pit(&solo).tick()), (Duration::MAX, 0));
    assert_eq!(solo.state.warning(later), Some("Paused. Press P to go on."));
    solo.key(KeyCode::Char(' '), later);
    assert_eq!(solo.advance(later), Duration::from_millis(3_180));
}

#[test]
fn the_file_keeps_the_best_score_and_one_that_cannot_be_read_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new").join("best-score");
    assert_eq!(best_score::read(&path).unwrap(), 0);
    best_score::raise(&path, 7).unwrap();
    best_score::raise(&path, 5).unwrap();
    assert_eq!(best_score::read(&path).unwrap(), 7);
    fs::write(&path, "seven").unwrap();
    assert_eq!(best_score::raise(&path, 9).unwrap_err().to_string(), "it does not hold a number");
    assert_eq!(fs::read_to_string(&path).unwrap(), "seven");
}
