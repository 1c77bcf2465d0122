//! The screen between games: the lobby, or an entrant's wait to be called.

use std::time::{Duration, Instant};

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Rect},
    style::{Style, Stylize},
    text::Line,
    widgets::{Block, BorderType, Padding, Paragraph, Widget, Wrap},
};
use snake_client::Lobby;

use super::{
    Theme,
    hints::{QUIT, steering_hints},
    page::Page,
    text::seconds,
    theme::SnakeColours,
};
use crate::state::{ClientState, Role};

const CARD_WIDTH: u16 = 56;
const NAMES_SHOWN: usize = 8;

pub fn page(state: &ClientState) -> Page<'_> {
    let mut hints = match state.role {
        Role::Spectator => Vec::new(),
        _ => steering_hints(state.arrows),
    };
    if state.may_start_pit() {
        hints.insert(0, ("Enter", "start"));
    }
    hints.push(QUIT);
    let title = match state.role {
        Role::Entrant => state.name.clone(),
        _ => format!("pit {}", state.pit_name),
    };
    let last =
        state.last_result.as_ref().map(|result_message| format!("Last game: {result_message}"));
    Page { title, clock: String::new(), status: last.into_iter().map(Line::from).collect(), hints }
}

pub fn draw(buffer: &mut Buffer, area: Rect, state: &ClientState, theme: Theme, now: Instant) {
    let lines = match (state.role, &state.lobby) {
        (Role::Entrant, _) => vec![
            "Waiting to be called for your next game.".bold().into(),
            Line::default(),
            format!("You are entered as {}.", state.name).into(),
            "Leave this open: the game starts by itself.".into(),
        ],
        (_, Some((lobby, arrived))) if !lobby.players.is_empty() => {
            queue(state, lobby, now.duration_since(*arrived))
        }
        (Role::Guest | Role::Solo, _) => vec!["Joining…".bold().into()],
        (Role::Spectator, _) => vec!["Waiting for a game to watch.".bold().into()],
    };
    let width = CARD_WIDTH.min(area.width);
    let rows = |line: &Line<'_>| (line.width() as u16).div_ceil(width - 4).max(1);
    let height = lines.iter().map(rows).sum::<u16>();
    let text = Paragraph::new(lines).centered().wrap(Wrap { trim: true });
    if height + 4 > area.height {
        return text.render(area, buffer);
    }
    let border = theme.colour(Style::new().fg(SnakeColours::of(1, Some(1)).stripe));
    let card = Block::bordered().border_type(BorderType::Rounded).border_style(border);
    let area = area.centered(Constraint::Length(width), Constraint::Length(height + 4));
    text.block(card.padding(Padding::uniform(1))).render(area, buffer);
}

fn queue<'a>(state: &ClientState, lobby: &'a Lobby, age: Duration) -> Vec<Line<'a>> {
    let title = match lobby.starts_in_ms.map(Duration::from_millis) {
        Some(wait) if wait > age => format!("Starting in {} s", seconds(wait - age)),
        Some(_) => "Starting…".into(),
        None if state.may_start_pit() => "Press Enter when everyone is here".into(),
        None if lobby.friends.is_some() => "A game is on. You are in the next one".into(),
        None => "Waiting for players".into(),
    };
    let mut seats = format!("{} of {} seats taken", lobby.players.len(), lobby.seats);
    if let Some(level) = lobby.level.filter(|_| lobby.friends.is_none()) {
        seats += &format!(" · {} bots take the rest", level.name());
    }
    let mut lines = vec![title.bold().into(), seats.dim().into(), Line::default()];
    // Guests may share a name, and then the lobby does not say which is you.
    let unique = lobby.players.iter().filter(|name| **name == state.name).count() == 1;
    for name in lobby.players.iter().take(NAMES_SHOWN) {
        lines.push(match unique && state.role == Role::Guest && *name == state.name {
            true => format!("{name} (you)").bold().into(),
            false => name.as_str().into(),
        });
    }
    if let Some(more @ 1..) = lobby.players.len().checked_sub(NAMES_SHOWN) {
        lines.push(format!("and {more} more").dim().into());
    }
    let tally = lobby.friends.iter().flat_map(|friends| &friends.tally).take(NAMES_SHOWN);
    let wins: Vec<_> = tally.map(|row| format!("{} {}", row.name, row.wins)).collect();
    if !wins.is_empty() {
        lines.extend([Line::default(), format!("Wins: {}", wins.join(" · ")).into()]);
    }
    lines
}
