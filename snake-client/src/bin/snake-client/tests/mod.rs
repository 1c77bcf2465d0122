//! What a person sees, drawn on a terminal in memory, and what their keys do.

mod drawing;
mod playing;
mod replaying;
mod solo;

use std::time::Instant;

use ratatui::{Frame, Terminal, backend::TestBackend, buffer::Buffer};
use snake_client::{Direction, Game, GameId, Outcome, Pit, Rules, Seed};

use crate::{
    displayed_game::DisplayedGame,
    keys::Arrows,
    state::{ClientState, Role},
    view::{self, Theme},
};

/// Ada is about to run into Bo.
const DUEL: &str = "
    . . . v . .
    > > A v . .
    . . . v . *
    . . . v . .
    . . . B . .
    . . . . . .";

fn duel() -> Pit {
    Pit::from_text(Rules::SNAKES, DUEL).unwrap()
}

fn opening(width: u32, height: u32, snakes: usize) -> Pit {
    let mut rules = Rules::SNAKES;
    (rules.width, rules.height) = (width, height);
    Game::new(rules, snakes, Seed(1)).unwrap().pit().clone()
}

fn names(pit: &Pit) -> Vec<String> {
    let known = ["Ada", "Bo"].map(String::from).into_iter();
    let more = (3..).map(|id| format!("蛇 with a long name {id}"));
    known.chain(more).take(pit.snakes().len()).collect()
}

fn waiting(role: Role) -> ClientState {
    ClientState::new(role, Arrows::Relative, "Ada".into(), "main".into())
}

fn seated(pit: &Pit, you: usize) -> ClientState {
    let mut state = waiting(Role::Guest);
    state.game_started(DisplayedGame::new(GameId(7), pit.clone(), names(pit), Some(you)));
    state
}

/// Every snake goes straight on.
fn step(state: &mut ClientState) -> Pit {
    let mut pit = state.game.as_ref().unwrap().pit.clone();
    let directions: Vec<Direction> = pit.snakes().map(|snake| snake.heading()).collect();
    pit.step(&directions);
    state.show(&pit, None);
    pit
}

fn outcome(pit: &Pit) -> Outcome {
    Outcome::of(GameId(7), Seed(1), pit, names(pit))
}

fn drawn((width, height): (u16, u16), draw: impl FnOnce(&mut Frame<'_>)) -> Buffer {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(draw).unwrap().buffer.clone()
}

fn screen(state: &ClientState, size: (u16, u16), theme: Theme) -> Buffer {
    drawn(size, |frame| view::live(frame, state, theme, Instant::now()))
}

fn text(buffer: &Buffer) -> String {
    let rows = buffer.content.chunks(buffer.area.width.max(1).into());
    let rows = rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>());
    rows.map(|row| format!("{}\n", row.trim_end())).collect()
}

#[track_caller]
fn assert_shows(buffer: &Buffer, phrases: &[&str]) {
    let text = text(buffer);
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in\n{text}");
    }
}
