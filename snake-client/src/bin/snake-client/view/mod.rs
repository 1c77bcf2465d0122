//! Draws the screens. Nothing here changes the state that it draws.

mod board;
mod drawings;
mod game_area;
mod half_blocks;
mod hints;
mod page;
mod scoreboard;
mod text;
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

pub use self::theme::Theme;
use self::{
    hints::{FOLLOW, PLAY_AGAIN, QUIT, steering_hints},
    page::Page,
    text::seconds,
};
use crate::{
    displayed_game::DisplayedGame,
    replay_viewer::{PlayState, ReplayViewer},
    state::{ClientState, Role},
};

const MAX_BAR_WIDTH: u16 = 50;
const BAR_LABELS_WIDTH: u16 = 17;

pub fn live(frame: &mut Frame<'_>, state: &ClientState, theme: Theme, now: Instant) {
    let mut page = match &state.game {
        Some(game) => game_page(state, game, theme, state.countdown(now)),
        None => waiting::page(state),
    };
    if let Some(warning) = state.warning(now) {
        page.status = vec![format!(" {warning} ").bold().reversed().into()];
    }
    let Some(body) = page.draw(frame) else { return };
    match &state.game {
        Some(game) => {
            let count = state.countdown(now).map(seconds);
            game_area::draw(frame.buffer_mut(), body, game, theme, count, None);
        }
        None => waiting::draw(frame.buffer_mut(), body, state, theme, now),
    }
}

pub fn replay(frame: &mut Frame<'_>, viewer: &ReplayViewer, theme: Theme) {
    let game = &viewer.game;
    let last = viewer.last_tick();
    let play_state = match viewer.play_state {
        PlayState::Paused => "paused",
        PlayState::Playing => "playing",
        PlayState::Rewinding => "rewinding",
    };
    let bar = u64::from(frame.area().width.saturating_sub(BAR_LABELS_WIDTH).min(MAX_BAR_WIDTH));
    let done = u64::from(game.pit.tick()) * bar / u64::from(last.max(1));
    let progress = Line::from(vec![
        format!("{play_state:>9} ").bold(),
        "━".repeat(done as usize).into(),
        "─".repeat((bar - done) as usize).dim(),
        format!(" {:<5}", format!("{}×", viewer.speed())).into(),
    ]);
    let mut status = vec![progress];
    status.extend(viewer.is_at_end().then(|| game.result_message().bold().into()));
    status.extend(viewer.drawings.error.as_deref().map(Line::from));
    let mut hints = vec![
        ("Space", if viewer.play_state == PlayState::Paused { "play" } else { "pause" }),
        ("←→", "step"),
        ("↑↓", "speed"),
        ("R", "rewind"),
        ("0-9", "seek"),
        ("Tab", "follow"),
        QUIT,
    ];
    if !viewer.drawings.is_empty() {
        hints.insert(2, ("D", "drawings"));
    }
    let title = format!("replay of game {}", game.id);
    let page = Page { title, clock: format!("tick {} of {last}", game.pit.tick()), status, hints };
    if let Some(body) = page.draw(frame) {
        game_area::draw(frame.buffer_mut(), body, game, theme, None, viewer.drawings.shown());
    }
}

fn game_page<'a>(
    state: &'a ClientState,
    game: &DisplayedGame,
    theme: Theme,
    countdown: Option<Duration>,
) -> Page<'a> {
    let mut hints = match state.role {
        Role::Solo if game.is_steering() => {
            steering_hints(state.arrows).into_iter().chain([("P", "pause")]).collect()
        }
        _ if game.is_steering() => steering_hints(state.arrows),
        Role::Solo => vec![PLAY_AGAIN],
        Role::Guest => vec![PLAY_AGAIN, FOLLOW],
        Role::Entrant if game.has_ended() => {
            vec![("Stay here:", "your next game starts by itself")]
        }
        Role::Entrant | Role::Spectator => vec![FOLLOW],
    };
    hints.push(QUIT);
    let title = match state.role {
        Role::Solo => "solo".into(),
        Role::Entrant => format!("game {}", game.id),
        _ => format!("pit {} · game {}", state.pit_name, game.id),
    };
    let clock = match &game.outcome {
        _ if state.role == Role::Solo => format!("best score {}", state.best_score),
        Some(outcome) => format!("ended at tick {}", outcome.ticks),
        None => format!("tick {} of {}", game.pit.tick(), game.pit.ends_at()),
    };
    Page { title, clock, status: status(state, game, theme, countdown), hints }
}

fn status<'a>(
    state: &ClientState,
    game: &DisplayedGame,
    theme: Theme,
    countdown: Option<Duration>,
) -> Vec<Line<'a>> {
    let starting = countdown.map(|left| format!("Starting in {}…", seconds(left)));
    let death_message = game.death_message();
    if game.has_ended() {
        let mut result = game.result_message();
        if state.is_new_best {
            result += " That is your best yet!";
        }
        return death_message.map(Line::from).into_iter().chain([result.bold().into()]).collect();
    }
    // The last result is repeated during the countdown, because the next game may have replaced the
    // results screen at once.
    let last = state.last_result.as_ref().filter(|_| starting.is_some());
    let last = last.map(|result_message| format!("Last game: {result_message}").dim().into());
    let Some(own) = game.own() else {
        return [starting.unwrap_or("Watching.".into()).into()].into_iter().chain(last).collect();
    };
    let rank = game.rank(own.id());
    if let Some(death_message) = death_message {
        let leads = game.pit.rules().winner == Winner::Score && rank == 1;
        let still_leading = leads.then(|| "Your score still leads.".into());
        return [death_message.bold().into()].into_iter().chain(still_leading).collect();
    }
    let last_stand = game.pit.snakes().len() > 1 && game.pit.living().count() == 1;
    let rest: Span<'_> = match starting {
        Some(starting) => format!(" heading {}. {starting}", game.heading(own)).bold(),
        None if last_stand && !game.is_over() => {
            let left = game.pit.ends_at().saturating_sub(game.pit.tick());
            format!(" and the last alive, with {left} ticks to catch up.").bold()
        }
        None => {
            let health = own.health().map(|health| format!(" · health {health}"));
            let rank = (game.pit.snakes().len() > 1).then(|| format!(" · rank {rank}"));
            let details = rank.into_iter().chain(health).collect::<String>();
            format!(" · score {}{details}", own.score()).into()
        }
    };
    let you = Line::from(vec!["You are ".into(), theme.badge(own.id(), game.you), rest]);
    [you].into_iter().chain(last).collect()
}
