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

use super::{QUIT, Theme, page::Page, seconds, steering_hints, theme::Skin};
use crate::session::{Role, Session};

const CARD_WIDTH: u16 = 56;
const NAMES_SHOWN: usize = 8;

pub fn page(session: &Session) -> Page<'_> {
    let mut hints = match session.role {
        Role::Spectator => Vec::new(),
        Role::Guest | Role::Entrant => steering_hints(session.arrows),
    };
    hints.push(QUIT);
    let title = match session.role {
        Role::Entrant => session.name.clone(),
        Role::Guest | Role::Spectator => format!("pit {}", session.pit_name),
    };
    let last = session.last_verdict.as_ref().map(|verdict| format!("Last game: {verdict}"));
    Page { title, clock: String::new(), status: last.into_iter().map(Line::from).collect(), hints }
}

pub fn draw(buffer: &mut Buffer, area: Rect, session: &Session, theme: Theme, now: Instant) {
    let lines = match (session.role, &session.lobby) {
        (Role::Entrant, _) => vec![
            "Waiting to be called for your next game.".bold().into(),
            Line::default(),
            format!("You are entered as {}.", session.name).into(),
            "Leave this open: the game starts by itself.".into(),
        ],
        (_, Some((lobby, arrived))) if !lobby.players.is_empty() => {
            queue(session, lobby, now.duration_since(*arrived))
        }
        (Role::Guest, _) => vec!["Joining…".bold().into()],
        (Role::Spectator, _) => vec!["Waiting for a game to watch.".bold().into()],
    };
    let width = CARD_WIDTH.min(area.width);
    let rows = |line: &Line<'_>| (line.width() as u16).div_ceil(width - 4).max(1);
    let height = lines.iter().map(rows).sum::<u16>();
    let text = Paragraph::new(lines).centered().wrap(Wrap { trim: true });
    if height + 4 > area.height {
        return text.render(area, buffer);
    }
    let border = theme.colour(Style::new().fg(Skin::of(1, Some(1)).stripe));
    let card = Block::bordered().border_type(BorderType::Rounded).border_style(border);
    let area = area.centered(Constraint::Length(width), Constraint::Length(height + 4));
    text.block(card.padding(Padding::uniform(1))).render(area, buffer);
}

fn queue<'a>(session: &Session, lobby: &'a Lobby, age: Duration) -> Vec<Line<'a>> {
    let heading = match lobby.starts_in_ms.map(Duration::from_millis) {
        Some(wait) if wait > age => format!("Starting in {} s", seconds(wait - age)),
        Some(_) => "Starting…".into(),
        None => "Waiting for players".into(),
    };
    let seats = format!("{} of {} seats taken", lobby.players.len(), lobby.seats);
    let mut lines = vec![heading.bold().into(), seats.dim().into(), Line::default()];
    // Guests may share a name, and then the lobby does not say which is you.
    let unique = lobby.players.iter().filter(|name| **name == session.name).count() == 1;
    for name in lobby.players.iter().take(NAMES_SHOWN) {
        lines.push(match unique && session.role == Role::Guest && *name == session.name {
            true => format!("{name} (you)").bold().into(),
            false => name.as_str().into(),
        });
    }
    if let Some(more @ 1..) = lobby.players.len().checked_sub(NAMES_SHOWN) {
        lines.push(format!("and {more} more").dim().into());
    }
    lines
}
