//! Drawing. Nothing here changes what it shows.

mod board;
mod half_blocks;
mod page;
mod scoreboard;
mod theme;
mod viewport;
mod waiting;

use std::time::{Duration, Instant};

use ratatui::{
    Frame,
    style::Stylize,
    text::{Line, Span},
};
use snake_client::Winner;

use self::page::{Hint, Page};
pub use self::theme::Theme;
use crate::{
    keys::Arrows,
    replay::{Motion, Viewer},
    scene::Scene,
    session::{Role, Session},
};

const QUIT: Hint = ("Esc", "quit");
const FOLLOW: Hint = ("Tab", "follow a snake");
const PROGRESS_BAR: u64 = 40;

pub fn session(frame: &mut Frame<'_>, session: &Session, theme: Theme, now: Instant) {
    let mut page = match &session.scene {
        Some(scene) => game_page(session, scene, theme, session.countdown(now)),
        None => waiting::page(session),
    };
    if let Some(warning) = session.warning(now) {
        page.status = Line::from(format!(" {warning} ").bold().reversed());
    }
    let Some(body) = page.draw(frame) else { return };
    match &session.scene {
        Some(scene) => {
            let count = session.countdown(now).map(seconds);
            page::stage(frame.buffer_mut(), body, scene, theme, count);
        }
        None => waiting::draw(frame.buffer_mut(), body, session, theme, now),
    }
}

pub fn replay(frame: &mut Frame<'_>, viewer: &Viewer, theme: Theme) {
    let (scene, last) = (&viewer.scene, viewer.last_tick());
    let motion = match viewer.motion {
        Motion::Paused => "paused",
        Motion::Playing => "playing",
        Motion::Rewinding => "rewinding",
    };
    let done = u64::from(scene.pit.tick()) * PROGRESS_BAR / u64::from(last.max(1));
    let status = match viewer.is_at_end() {
        true => Line::from(scene.verdict().bold()),
        false => Line::from(vec![
            format!("{motion:>9} ").bold(),
            "━".repeat(done as usize).into(),
            "─".repeat((PROGRESS_BAR - done) as usize).dim(),
            format!(" {:<9}", format!("{}×", viewer.speed())).into(),
        ]),
    };
    let hints = vec![
        ("Space", if viewer.motion == Motion::Paused { "play" } else { "pause" }),
        ("←→", "step"),
        ("↑↓", "speed"),
        ("R", "rewind"),
        ("0-9", "seek"),
        ("Tab", "follow"),
        QUIT,
    ];
    let title = format!("replay of game {}", scene.game);
    let page = Page { title, clock: format!("tick {} of {last}", scene.pit.tick()), status, hints };
    if let Some(body) = page.draw(frame) {
        page::stage(frame.buffer_mut(), body, scene, theme, None);
    }
}

fn game_page<'a>(
    session: &'a Session,
    scene: &Scene,
    theme: Theme,
    countdown: Option<Duration>,
) -> Page<'a> {
    let mut hints = match session.role {
        _ if scene.is_steering() => steering_hints(session.arrows),
        Role::Guest => vec![("Enter", "play again"), FOLLOW],
        Role::Entrant | Role::Spectator => vec![FOLLOW],
    };
    hints.push(QUIT);
    let title = match session.role {
        Role::Entrant => format!("game {}", scene.game),
        _ => format!("pit {} · game {}", session.pit_name, scene.game),
    };
    let clock = match scene.outcome {
        Some(_) => format!("ended at tick {}", scene.pit.tick()),
        None => format!("tick {} of {}", scene.pit.tick(), scene.pit.ends_at()),
    };
    Page { title, clock, status: status(session, scene, theme, countdown), hints }
}

fn status<'a>(
    session: &Session,
    scene: &Scene,
    theme: Theme,
    countdown: Option<Duration>,
) -> Line<'a> {
    let starting = countdown.map(|left| format!("Starting in {}…", seconds(left)));
    if scene.outcome.is_some() {
        let next = if session.role == Role::Entrant { " Ready for your next game." } else { "" };
        return Line::from(vec![scene.verdict().bold(), next.into()]);
    }
    let Some(own) = scene.own() else {
        return match (starting, &session.last_verdict) {
            (Some(starting), Some(last)) => format!("Last game: {last} {starting}").into(),
            (starting, _) => starting.unwrap_or_else(|| "Watching.".into()).into(),
        };
    };
    if let Some(fate) = scene.fate(own) {
        let hope = scene.pit.rules().winner == Winner::Score && scene.rank(own.id()) == 1;
        let hope = if hope { " Your score still leads." } else { "" };
        let fate = fate.replacen("into itself", "into yourself", 1);
        return Line::from(vec![format!("You {fate}.").bold(), hope.into()]);
    }
    let last_stand = scene.pit.snakes().len() > 1 && scene.pit.living().count() == 1;
    let rest: Span<'_> = match starting {
        Some(starting) => format!(", heading {}. {starting}", own.heading()).bold(),
        None if last_stand && !scene.pit.is_over() => {
            let left = scene.pit.ends_at() - scene.pit.tick();
            format!(", the last alive, with {left} ticks to catch up.").bold()
        }
        None => format!(" · score {} · rank {}", own.score(), scene.rank(own.id())).into(),
    };
    Line::from(vec!["You are ".into(), theme.badge(own.id(), scene.you), rest])
}

fn steering_hints(arrows: Arrows) -> Vec<Hint> {
    match arrows {
        Arrows::Relative => vec![("←→", "turn left, right"), ("WASD", "steer by compass")],
        Arrows::Compass => vec![("←↑↓→ WASD", "steer by compass")],
    }
}

/// Rounded up, as a countdown is.
fn seconds(time: Duration) -> u128 {
    time.as_millis().div_ceil(1000)
}
