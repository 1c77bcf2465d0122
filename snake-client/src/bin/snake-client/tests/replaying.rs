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
use crate::{
    replay_drawings::ReplayDrawings,
    replay_viewer::{PlayState, ReplayViewer},
};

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
    (
        ReplayViewer::new(&Replay::from_bytes(&bytes).unwrap(), ReplayDrawings::default(), now)
            .unwrap(),
        pits,
        now,
    )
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

const DRAWINGS: &str = r#"{"format":"snake-fest-drawings","version":1,"game":7,"seed":"1","snakes":[
    {"id":1,"ticks":[{"tick":0,"notes":["to the \u001b corner"],"printed":["hello"],
        "marks":[{"cells":[[0,0],[2147483647,-2147483648]],"color":"red"}],
        "paths":[{"cells":[[0,0],[1,0],[2,0]]}]}]},
    {"id":2,"dropped_before":9,"ticks":[{"tick":9,"notes":["later"]}]}]}"#;

fn with_drawings(file: &str) -> ReplayViewer {
    let (mut viewer, pits, _) = recorded();
    viewer.drawings = ReplayDrawings::from_bytes(file.as_bytes(), &outcome(&pits[0]));
    viewer
}

fn shown(viewer: &ReplayViewer, size: (u16, u16)) -> Buffer {
    drawn(size, |frame| view::replay(frame, viewer, Theme::Plain))
}

#[test]
fn d_goes_through_the_snakes_that_drew_and_then_hides_their_drawings() {
    let mut viewer = with_drawings(DRAWINGS);
    let first = ["Drawn by Ada", "to the \u{FFFD} corner", "> hello", "D drawings"];
    assert_shows(&shown(&viewer, (120, 40)), &[&first[..], &["│[]····"]].concat());
    assert_shows(&shown(&viewer, (80, 24)), &[&first[..], &["│▘''"]].concat());
    assert_shows(&shown(&viewer, (44, 24)), &first[..3]);
    viewer.key(KeyCode::Char('d'), Instant::now());
    assert_shows(&shown(&viewer, (120, 40)), &["Drawn by Bo", "Nothing was kept before tick 9."]);
    viewer.key(KeyCode::Char('d'), Instant::now());
    assert!(!text(&shown(&viewer, (120, 40))).contains("Drawn by"));
    viewer.key(KeyCode::Char('d'), Instant::now());
    assert_shows(&shown(&viewer, (120, 40)), &first);
}

#[test]
fn drawings_fit_a_terminal_of_any_size() {
    let viewer = with_drawings(DRAWINGS);
    for size in (24..100).step_by(5).flat_map(|width| (8..26).map(move |height| (width, height))) {
        assert_shows(&shown(&viewer, size), &["Drawn by"]);
    }
}

#[test]
fn a_drawings_file_that_cannot_be_used_is_explained_and_the_replay_still_plays() {
    for (file, reason) in [
        (&DRAWINGS[..100], "it is damaged"),
        (&DRAWINGS.replace(r#""version":1"#, r#""version":2"#), "version 2"),
        (&DRAWINGS.replace(r#""game":7"#, r#""game":8"#), "another game"),
        (&DRAWINGS.replace(r#""id":2"#, r#""id":3"#), "another game"),
    ] {
        assert_shows(&shown(&with_drawings(file), (160, 40)), &[reason, "playing", "Standings"]);
    }
}
