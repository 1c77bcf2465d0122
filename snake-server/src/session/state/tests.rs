use snake_shared::{Game, Rules, Seed, wire::Pace};

use super::*;

const GAME: GameId = GameId(7);

/// A connected client that has been shown tick 0 of a game.
fn seated(role: Role, now: Instant) -> (SessionState, Pit) {
    let mut state = SessionState::new("Ada".into(), role, "key".into(), now);
    let pit = Game::new(Rules::default(), 1, Seed(1)).unwrap().pit().clone();
    state.connect(None, false, now).unwrap();
    state.reserved_seats += 1;
    state.start_game(0, Start::new(GAME, Pace::Lockstep, 100, *pit.rules(), &["Ada".into()]));
    state.seat_in(GAME).unwrap().note_shown(&pit);
    (state, pit)
}

fn check(state: &SessionState, game: u64, tick: u32) -> Option<bool> {
    state.check_turn(Some(Answering { game: GameId(game), tick })).ok()
}

#[test]
fn a_turn_for_the_future_is_refused_and_one_for_an_earlier_game_is_ignored() {
    let (state, _) = seated(Role::Guest, Instant::now());
    assert_eq!(check(&state, 7, 0), Some(true));
    assert_eq!(check(&state, 7, 1), None);
    assert_eq!(check(&state, 8, 0), None);
    assert_eq!(check(&state, 6, 500), Some(false));
}

#[test]
fn an_automated_seat_takes_neither_a_key_press_nor_a_person() {
    let now = Instant::now();
    let (mut state, _) = seated(Role::Automated, now);
    assert!(state.check_turn(None).is_err());
    assert!(state.connect(Some(true), false, now).is_err());
}

#[test]
fn a_missed_end_is_sent_only_within_the_resume_window() {
    let now = Instant::now();
    let (mut state, pit) = seated(Role::Guest, now);
    assert!(state.give_up_game("ready").is_err(), "its snake is alive");
    state.disconnect(now);
    let outcome = Outcome::of(GAME, Seed(1), &pit, vec!["Ada".into()]);
    state.end_game(GAME, Some(&outcome), now);
    let mut after = |wait| state.connect(None, true, now + wait).unwrap().pop().unwrap();
    assert!(matches!(after(RESUME_WINDOW), ServerMessage::End(_)));
    assert!(matches!(after(2 * RESUME_WINDOW), ServerMessage::Welcome(_)));
}
