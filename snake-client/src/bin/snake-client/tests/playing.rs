use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use snake_client::{
    Direction, Lobby, Notice,
    shared::wire::{Friends, TallyRow},
};

use super::*;
use crate::{
    keys::{self, Press},
    state::Command,
};

fn face(direction: Direction) -> Option<Command> {
    Some(Command::Steer(Press::Face(direction)))
}

#[test]
fn arrows_turn_and_letters_steer_by_the_compass_unless_the_arrows_do_too() {
    let mut state = seated(&duel(), 1);
    let now = Instant::now();
    assert_eq!(state.key(KeyCode::Left, now), Some(Command::Steer(Press::Left)));
    assert_eq!(state.key(KeyCode::Right, now), Some(Command::Steer(Press::Right)));
    assert_eq!(state.key(KeyCode::Up, now), None);
    assert_eq!(state.warning(now), Some("Turn with ← and →, or steer with W A S D."));
    for (letter, direction) in "wdsa".chars().zip(Direction::ALL) {
        assert_eq!(state.key(KeyCode::Char(letter), now), face(direction));
    }
    state.arrows = Arrows::Compass;
    let arrows = [KeyCode::Up, KeyCode::Right, KeyCode::Down, KeyCode::Left];
    assert_eq!(arrows.map(|arrow| state.key(arrow, now)), Direction::ALL.map(face));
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
    let mut state = seated(&duel(), 1);
    let now = Instant::now();
    let starts = now + Duration::from_secs(3600);
    state.show(&duel(), Some(starts));
    // From east: north, east, south, and not on to west, which is backwards.
    for key in [KeyCode::Left, KeyCode::Right, KeyCode::Right, KeyCode::Right] {
        assert_eq!((state.key(key, now), state.release_aim(now)), (None, None));
    }
    assert_shows(&screen(&state, (80, 24), Theme::Colour), &["heading south"]);
    assert_eq!(state.release_aim(starts), face(Direction::South));
    assert_eq!(state.release_aim(starts), None);
}

#[test]
fn enter_asks_for_one_more_game_and_only_once_you_are_out() {
    let mut state = seated(&duel(), 1);
    let now = Instant::now();
    assert_eq!(state.key(KeyCode::Enter, now), None);
    let pit = step(&mut state);
    assert_eq!(state.key(KeyCode::Enter, now), Some(Command::PlayAgain));
    assert_eq!(state.key(KeyCode::Enter, now), None);
    state.show(&pit, None);
    assert_shows(&screen(&state, (80, 24), Theme::Colour), &["Joining…"]);
}

#[test]
fn one_press_of_q_does_not_quit_during_play() {
    let mut state = seated(&duel(), 1);
    let now = Instant::now();
    let answers = ['q', 'w', 'q', 'q'].map(|letter| state.key(KeyCode::Char(letter), now));
    assert_eq!(answers, [None, face(Direction::North), None, Some(Command::Quit)]);
}

#[test]
fn a_flood_of_keys_stays_under_the_servers_limit() {
    let mut state = seated(&duel(), 1);
    let now = Instant::now();
    assert_eq!((0..1000).filter_map(|_| state.key(KeyCode::Left, now)).count(), 60);
    assert!(state.key(KeyCode::Left, now + Duration::from_secs(1)).is_some());
}

#[test]
fn a_lost_connection_is_shown_and_holds_back_keys() {
    let mut state = seated(&duel(), 1);
    let now = Instant::now();
    state.notice(&Notice::Reconnecting, now);
    assert_shows(&screen(&state, (80, 24), Theme::Colour), &["Reconnecting…"]);
    assert_eq!(state.key(KeyCode::Left, now), None);
    state.notice(&Notice::Reconnected, now);
    assert!(state.key(KeyCode::Left, now).is_some());
}

#[test]
fn a_stalled_game_shows_a_warning_and_queues_no_keys() {
    let mut state = seated(&duel(), 1);
    let now = Instant::now();
    state.due = Some(now);
    assert_eq!(state.warning(now + Duration::from_millis(500)), None);
    let later = now + Duration::from_secs(2);
    assert!(state.warning(later).unwrap().contains("Waiting for the server"));
    assert_eq!(state.key(KeyCode::Left, later), None);
    state.game_over(&outcome(&duel()));
    assert_eq!(state.warning(later), None);
}

#[test]
fn a_pause_is_shown_at_once_and_queues_no_keys() {
    let mut state = seated(&duel(), 1);
    let now = Instant::now();
    state.notice(&Notice::Paused, now);
    assert!(state.warning(now).unwrap().contains("paused"));
    assert_eq!(state.key(KeyCode::Left, now), None);
    state.notice(&Notice::Resumed, now);
    assert_eq!(state.warning(now), None);
    assert!(state.key(KeyCode::Left, now).is_some());
}

#[test]
fn a_void_game_shows_no_winner_and_no_death() {
    let mut state = seated(&duel(), 1);
    state.notice(&Notice::Void("the host restarted this game".into()), Instant::now());
    let ended = outcome(&step(&mut state));
    state.game_over(&ended);
    let shown = text(&screen(&state, (80, 24), Theme::Colour));
    assert!(shown.contains("No result: the host restarted this game."), "{shown}");
    assert!(!shown.contains("won") && !shown.contains("ran into"), "{shown}");
}

#[test]
fn enter_starts_a_friends_pit_unless_its_game_is_running() {
    let mut state = waiting(Role::Guest);
    let now = Instant::now();
    let tally = vec![TallyRow { name: "Bo".into(), wins: 2, games: 3 }];
    for (playing, phrase, command) in
        [(Some(GameId(7)), "A game is on", None), (None, "Press Enter", Some(Command::StartPit))]
    {
        let mut lobby = Lobby::new("ours".into(), vec!["Ada".into()], 8, None);
        lobby.friends = Some(Friends { playing, tally: tally.clone() });
        state.lobby = Some((lobby, now));
        assert_shows(&screen(&state, (80, 24), Theme::Colour), &[phrase, "Wins: Bo 2"]);
        assert_eq!(state.key(KeyCode::Enter, now), command);
    }
}

#[test]
fn the_last_result_is_shown_through_the_next_countdown() {
    let mut state = seated(&duel(), 1);
    let ended = outcome(&step(&mut state));
    state.game_over(&ended);
    state.game_started(DisplayedGame::new(GameId(8), duel(), names(&duel()), Some(2)));
    state.show(&duel(), Some(Instant::now() + Duration::from_secs(3600)));
    assert_shows(
        &screen(&state, (80, 24), Theme::Colour),
        &["Starting in", "Last game: You came 2nd of 2, with 0 apples. Bo won."],
    );
}
