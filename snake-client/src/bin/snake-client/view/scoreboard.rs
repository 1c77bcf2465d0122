//! The standings beside the board, which become the results.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Style, Stylize},
    text::{Line, Span},
    widgets::Widget,
};
use snake_client::Snake;
use unicode_width::UnicodeWidthStr;

use super::{Theme, text::fit, theme::arrow};
use crate::displayed_game::DisplayedGame;

pub const MIN_WIDTH: u16 = 29;
pub const MAX_WIDTH: u16 = 42;
/// The columns before a name: the focus mark, the rank and the badge.
const INDENT: usize = 8;

/// The rows that show everything: the title, and two for each snake.
pub fn height(game: &DisplayedGame) -> u16 {
    1 + 2 * game.pit.snakes().len() as u16
}

pub fn draw(buffer: &mut Buffer, area: Rect, game: &DisplayedGame, theme: Theme) {
    let width = usize::from(area.width);
    let rows = usize::from(area.height) - 1;
    let standings = game.standings();
    let title = if game.is_over() && game.void.is_none() { "Results" } else { "Standings" };
    let gap = " ".repeat(width - title.len() - "apples  ".len());
    let mut lines = vec![Line::from(vec![" ".into(), title.bold(), gap.into(), "apples".dim()])];

    let roomy = 2 * standings.len() <= rows;
    let chosen = |snake: &Snake<'_>| [game.you, game.focus].contains(&Some(snake.id()));
    let room = if standings.len() <= rows { rows } else { rows - 1 };
    let mut others = room.saturating_sub(standings.iter().copied().filter(chosen).count());
    let mut hidden = 0;
    for snake in standings {
        if !chosen(&snake) {
            let Some(left) = others.checked_sub(1) else {
                hidden += 1;
                continue;
            };
            others = left;
        }
        lines.push(entry(game, snake, width, theme));
        if roomy {
            let detail = detail(game, snake, width - INDENT);
            lines.push(format!("{:INDENT$}{detail}", "").dim().into());
        }
    }
    if hidden > 0 {
        lines.push(format!("{:INDENT$}and {hidden} more", "").dim().into());
    }
    for (line, row) in lines.into_iter().zip(area.rows()) {
        line.render(row, buffer);
    }
}

fn entry(game: &DisplayedGame, snake: Snake<'_>, width: usize, theme: Theme) -> Line<'static> {
    let id = snake.id();
    let yours = Some(snake.id()) == game.you;
    let alive = game.death(id).is_none();
    let status = if alive { arrow(game.heading(snake)) } else { 'x' };
    let score = format!(" {status} {:>3} ", game.score(id));
    let you = if yours { " (you)" } else { "" };
    let room = width - INDENT - score.width();
    let name = fit(game.name(id), room.saturating_sub(you.len())) + you;
    let padding = " ".repeat(room.saturating_sub(name.width()));
    let style = match (yours, alive || game.is_over()) {
        (true, _) => Style::new().bold(),
        (false, true) => Style::new(),
        (false, false) => Style::new().dim(),
    };
    let focus = if Some(id) == game.focus { '›' } else { ' ' };
    Line::from(vec![
        format!("{focus}{:>2} ", game.rank(id)).into(),
        theme.badge(id, game.you),
        Span::styled(format!(" {name}{padding}{score}"), style),
    ])
}

/// How a snake is doing or how it died, with as much as fits.
fn detail(game: &DisplayedGame, snake: Snake<'_>, width: usize) -> String {
    let (first, more) = match (game.death(snake.id()), snake.health()) {
        (Some(death), _) => (game.describe(death), format!(" at tick {}", death.tick)),
        (None, Some(health)) => {
            (format!("health {health}"), format!(" · length {}", snake.length()))
        }
        (None, None) => (format!("length {}", snake.length()), String::new()),
    };
    if first.width() + more.width() <= width { first + &more } else { fit(&first, width) }
}
