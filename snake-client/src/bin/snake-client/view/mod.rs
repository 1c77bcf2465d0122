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
const LONGEST_BAR: u16 = 50;
const BESIDE_THE_BAR: u16 = 17;

pub fn session(frame: &mut Frame<'_>, session: &Session, theme: Theme, now: Instant) {
    let mut page = match &session.scene {
        Some(scene) => game_page(session, scene, theme, session.countdown(now)),
        None => waiting::page(session),
    };
    if let Some(warning) = session.warning(now) {
        page.status = vec![format!(" {warning} ").bold().reversed().into()];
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
    let bar = u64::from(frame.area().width.saturating_sub(BESIDE_THE_BAR).min(LONGEST_BAR));
    let done = u64::from(scene.pit.tick()) * bar / u64::from(last.max(1));
    let progress = Line::from(vec![
        format!("{motion:>9} ").bold(),
        "━".repeat(done as usize).into(),
        "─".repeat((bar - done) as usize).dim(),
        format!(" {:<5}", format!("{}×", viewer.speed())).into(),
    ]);
    let mut status = vec![progress];
    status.extend(viewer.is_at_end().then(|| scene.verdict().bold().into()));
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
        Role::Entrant if scene.outcome.is_some() => {
            vec![("Stay here:", "your next game starts by itself")]
        }
        Role::Entrant | Role::Spectator => vec![FOLLOW],
    };
    hints.push(QUIT);
    let title = match session.role {
        Role::Entrant => format!("game {}", scene.game),
        _ => format!("pit {} · game {}", session.pit_name, scene.game),
    };
    let clock = match &scene.outcome {
        Some(outcome) => format!("ended at tick {}", outcome.ticks),
        None => format!("tick {} of {}", scene.pit.tick(), scene.pit.ends_at()),
    };
    Page { title, clock, status: status(session, scene, theme, countdown), hints }
}

fn status<'a>(
    session: &Session,
    scene: &Scene,
    theme: Theme,
    countdown: Option<Duration>,
) -> Vec<Line<'a>> {
    let starting = countdown.map(|left| format!("Starting in {}…", seconds(left)));
    let obituary = scene.obituary();
    if scene.outcome.is_some() {
        return obituary
            .map(Line::from)
            .into_iter()
            .chain([scene.verdict().bold().into()])
            .collect();
    }
    // The next game may have replaced the results at once.
    let last = session.last_verdict.as_ref().filter(|_| starting.is_some());
    let last = last.map(|verdict| format!("Last game: {verdict}").dim().into());
    let Some(own) = scene.own() else {
        return [starting.unwrap_or("Watching.".into()).into()].into_iter().chain(last).collect();
    };
    let rank = scene.rank(own.id());
    if let Some(obituary) = obituary {
        let leads = scene.pit.rules().winner == Winner::Score && rank == 1;
        let hope = leads.then(|| "Your score still leads.".into());
        return [obituary.bold().into()].into_iter().chain(hope).collect();
    }
    let last_stand = scene.pit.snakes().len() > 1 && scene.pit.living().count() == 1;
    let rest: Span<'_> = match starting {
        Some(starting) => format!(" heading {}. {starting}", scene.heading(own)).bold(),
        None if last_stand && !scene.is_over() => {
            let left = scene.pit.ends_at().saturating_sub(scene.pit.tick());
            format!(" and the last alive, with {left} ticks to catch up.").bold()
        }
        None => {
            let health = own.health().map(|health| format!(" · health {health}"));
            format!(" · score {} · rank {rank}{}", own.score(), health.unwrap_or_default()).into()
        }
    };
    let you = Line::from(vec!["You are ".into(), theme.badge(own.id(), scene.you), rest]);
    [you].into_iter().chain(last).collect()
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
