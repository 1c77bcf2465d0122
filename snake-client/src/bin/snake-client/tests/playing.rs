use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use snake_client::{Direction, Notice};

use super::*;
use crate::{
    keys::{self, Press},
    session::Order,
};

fn face(direction: Direction) -> Option<Order> {
    Some(Order::Steer(Press::Face(direction)))
}

#[test]
fn arrows_turn_and_letters_steer_by_the_compass_unless_the_arrows_do_too() {
    let (mut session, now) = (seated(&duel(), 1), Instant::now());
    assert_eq!(session.key(KeyCode::Left, now), Some(Order::Steer(Press::Left)));
    assert_eq!(session.key(KeyCode::Right, now), Some(Order::Steer(Press::Right)));
    assert_eq!(session.key(KeyCode::Up, now), None);
    for (letter, direction) in "wdsa".chars().zip(Direction::ALL) {
        assert_eq!(session.key(KeyCode::Char(letter), now), face(direction));
    }
    session.arrows = Arrows::Compass;
    let arrows = [KeyCode::Up, KeyCode::Right, KeyCode::Down, KeyCode::Left];
    assert_eq!(arrows.map(|arrow| session.key(arrow, now)), Direction::ALL.map(face));
}

#[test]
fn caps_lock_steers_a_release_does_not_and_control_c_quits() {
    let key = |letter, modifiers| KeyEvent::new(KeyCode::Char(letter), modifiers);
    assert_eq!(keys::pressed(key('W', KeyModifiers::SHIFT)), Some(KeyCode::Char('w')));
    assert_eq!(keys::pressed(key('c', KeyModifiers::CONTROL)), Some(KeyCode::Esc));
    let release = KeyEvent { kind: KeyEventKind::Release, ..key('w', KeyModifiers::NONE) };
    assert_eq!(keys::pressed(release), None);
}

#[test]
fn keys_in_the_countdown_aim_the_snake_and_only_the_last_aim_is_sent() {
    let (mut session, now) = (seated(&duel(), 1), Instant::now());
    let starts = now + Duration::from_secs(3600);
    session.show(&duel(), Some(starts));
    // From east: north, east, south, and not on to west, which is backwards.
    for key in [KeyCode::Left, KeyCode::Right, KeyCode::Right, KeyCode::Right] {
        assert_eq!((session.key(key, now), session.release_aim(now)), (None, None));
    }
    assert_shows(&screen(&session, (80, 24), Theme::Colour), &["heading south"]);
    assert_eq!(session.release_aim(starts), face(Direction::South));
    assert_eq!(session.release_aim(starts), None);
}

#[test]
fn enter_asks_for_one_more_game_and_only_once_you_are_out() {
    let (mut session, now) = (seated(&duel(), 1), Instant::now());
    assert_eq!(session.key(KeyCode::Enter, now), None);
    let pit = step(&mut session);
    assert_eq!(session.key(KeyCode::Enter, now), Some(Order::PlayAgain));
    assert_eq!(session.key(KeyCode::Enter, now), None);
    session.show(&pit, None);
    assert_shows(&screen(&session, (80, 24), Theme::Colour), &["Joining…"]);
}

#[test]
fn a_slip_onto_q_does_not_end_a_game() {
    let (mut session, now) = (seated(&duel(), 1), Instant::now());
    let answers = ['q', 'w', 'q', 'q'].map(|letter| session.key(KeyCode::Char(letter), now));
    assert_eq!(answers, [None, face(Direction::North), None, Some(Order::Quit)]);
}

#[test]
fn a_flood_of_keys_stays_under_the_servers_limit() {
    let (mut session, now) = (seated(&duel(), 1), Instant::now());
    assert_eq!((0..1000).filter_map(|_| session.key(KeyCode::Left, now)).count(), 60);
    assert!(session.key(KeyCode::Left, now + Duration::from_secs(1)).is_some());
}

#[test]
fn a_lost_connection_is_shown_and_holds_back_keys() {
    let (mut session, now) = (seated(&duel(), 1), Instant::now());
    session.notice(&Notice::Reconnecting, now);
    assert_shows(&screen(&session, (80, 24), Theme::Colour), &["Reconnecting…"]);
    assert_eq!(session.key(KeyCode::Left, now), None);
    session.notice(&Notice::Reconnected, now);
    assert!(session.key(KeyCode::Left, now).is_some());
}

#[test]
fn a_game_that_stands_still_says_so_and_queues_no_keys() {
    let (mut session, now) = (seated(&duel(), 1), Instant::now());
    session.due = Some(now);
    assert_eq!(session.warning(now + Duration::from_millis(500)), None);
    let later = now + Duration::from_secs(2);
    assert!(session.warning(later).unwrap().contains("paused"));
    assert_eq!(session.key(KeyCode::Left, later), None);
    session.game_over(&outcome(&duel()));
    assert_eq!(session.warning(later), None);
}

#[test]
fn the_last_result_is_shown_through_the_next_countdown() {
    let mut session = seated(&duel(), 1);
    let ended = outcome(&step(&mut session));
    session.game_over(&ended);
    session.game_started(Scene::new(GameId(8), duel(), names(&duel()), Some(2)));
    session.show(&duel(), Some(Instant::now() + Duration::from_secs(3600)));
    assert_shows(
        &screen(&session, (80, 24), Theme::Colour),
        &["Starting in", "Last game: Bo won."],
    );
}
