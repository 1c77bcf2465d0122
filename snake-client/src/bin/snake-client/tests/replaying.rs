use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use snake_client::{
    Turn,
    shared::{
        replay::{Recorder, Replay},
        wire::Pace,
    },
};

use super::*;
use crate::replay_viewer::{PlayState, ReplayViewer};

/// Two snakes circle for 300 ticks, then go straight on. With every position.
fn recorded() -> (ReplayViewer, Vec<Pit>, Instant) {
    let mut rules = Rules::SNAKES;
    rules.growth = 0;
    let mut game = Game::new(rules, 2, Seed(1)).unwrap();
    let mut recorder = Recorder::new(&game);
    let mut pits = vec![game.pit().clone()];
    while !game.pit().is_over() {
        let turn = if game.pit().tick() < 300 { Turn::Left } else { Turn::Straight };
        game.step(&game.pit().snakes().map(|s| s.heading().turned(turn)).collect::<Vec<_>>());
        recorder.record(&game);
        pits.push(game.pit().clone());
    }
    let bytes = recorder.finish(Pace::Fixed, 50, &outcome(game.pit()));
    let now = Instant::now();
    (ReplayViewer::new(&Replay::from_bytes(&bytes).unwrap(), now).unwrap(), pits, now)
}

#[test]
fn it_plays_at_the_games_pace_and_pauses_speeds_up_and_rewinds() {
    let (mut viewer, _, mut now) = recorded();
    let mut a_second_after = |key| {
        viewer.key(key, now);
        now += Duration::from_millis(1001);
        viewer.advance(now);
        viewer.game.pit.tick()
    };
    let (space, rewind) = (KeyCode::Char(' '), KeyCode::Char('r'));
    let keys = [KeyCode::Null, space, space, KeyCode::Up, rewind, KeyCode::Down, rewind];
    assert_eq!(keys.map(&mut a_second_after), [20, 20, 40, 80, 40, 20, 40]);
}

#[test]
fn stepping_either_way_shows_every_position_and_stops_at_the_ends() {
    let (mut viewer, pits, now) = recorded();
    let forwards = pits.iter().skip(1).chain(pits.last()).map(|pit| (KeyCode::Right, pit));
    let backwards = pits.iter().rev().skip(1).chain(pits.first()).map(|pit| (KeyCode::Left, pit));
    for (key, pit) in forwards.chain(backwards) {
        viewer.key(key, now);
        assert_eq!((viewer.game.pit.tick(), viewer.play_state), (pit.tick(), PlayState::Paused));
        assert_eq!(format!("{:?}", viewer.game.pit), format!("{pit:?}"));
    }
}

#[test]
fn a_jump_to_the_end_shows_the_last_death_and_space_starts_again() {
    let (mut viewer, _, now) = recorded();
    viewer.key(KeyCode::End, now);
    viewer.advance(now);
    let buffer = drawn((120, 40), |frame| view::replay(frame, &viewer, Theme::Plain));
    assert_shows(&buffer, &["paused", "Results", "hit the wall", "xx", "░░"]);
    viewer.key(KeyCode::Char(' '), now);
    assert_eq!((viewer.game.pit.tick(), viewer.play_state), (0, PlayState::Playing));
}
