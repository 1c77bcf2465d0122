//! A ladder in a terminal or a log: its messages, and a table that is redrawn as it changes.

use std::{
    collections::HashSet,
    net::SocketAddr,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use tokio::sync::broadcast::{self, error::RecvError};

use crate::{
    cli::output::print_stderr_line,
    contest::ConnectionState,
    ladder::{
        Ladder, View,
        views::{Standing, Status},
    },
    text::{Table, count, quoted_log},
};

/// The rows of the live table, and its lines of each suspended bot's log.
const ROWS: usize = 16;
const LOG_LINES: usize = 3;
/// How often progress is printed when the output is not a terminal.
const LOG_EVERY: Duration = Duration::from_secs(60);

/// Keeps the host informed on standard error, until the ladder stops. Bots connect at `join`.
pub async fn show(ladder: Ladder, mut messages: broadcast::Receiver<String>, join: SocketAddr) {
    let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
    let screen = ProgressBar::no_length().with_style(style);
    let print = |text: &str| screen.suspend(|| print_stderr_line(text));
    let mut views = ladder.watch();
    let mut printed_tokens = HashSet::new();
    let mut tokens_may_differ = true;
    let mut printed_notices = Vec::new();
    let mut was_blocked = false;
    let (mut logged_at, mut logged_games) = (Instant::now(), 0);
    loop {
        if std::mem::take(&mut tokens_may_differ) {
            for row in ladder.host_view().await.unwrap_or_default().entrants {
                let connects = row.entrant.presence != ConnectionState::HostRun;
                if connects && printed_tokens.insert(row.token.clone()) {
                    let name = row.entrant.standing.name;
                    print(&format!("{name} connects to {join} with --token {}", row.token));
                }
            }
        }
        let view = views.borrow_and_update().clone();
        if screen.is_hidden() {
            let notices = notices(&view);
            notices
                .iter()
                .filter(|line| !printed_notices.contains(*line))
                .for_each(|line| print(line));
            printed_notices = notices;
            let is_blocked = view.paused.is_some() || view.idle.is_some() || view.broker.is_some();
            if std::mem::replace(&mut was_blocked, is_blocked) && !is_blocked {
                print("Games go on.");
            }
            if logged_at.elapsed() >= LOG_EVERY && logged_games != view.played {
                print(&progress(&view));
                (logged_at, logged_games) = (Instant::now(), view.played);
            }
        } else {
            screen.set_message(live_table(&view));
        }
        tokio::select! {
            biased;
            message = messages.recv() => {
                tokens_may_differ = true;
                match message {
                    Ok(text) => print(&text),
                    Err(RecvError::Lagged(missed)) => print(&format!("({missed} more like these)")),
                    Err(RecvError::Closed) => break,
                }
            }
            Ok(()) = views.changed() => {}
        }
    }
    screen.finish_and_clear();
}

/// The whole table, under its title.
pub fn standings(view: &View) -> String {
    format!("{}\n{}", title(view), table(&view.standings))
}

fn live_table(view: &View) -> String {
    let (shown, rest) = view.standings.split_at(ROWS.min(view.standings.len()));
    let mut text = format!("\n{}\n", progress(view));
    text.extend(notices(view).into_iter().map(|notice| notice + "\n"));
    text += &table(shown).to_string();
    if !rest.is_empty() {
        text += &format!("and {} more\n", rest.len());
    }
    for row in &view.benched {
        let retry = match row.retry_in {
            0 => "being tried again".into(),
            seconds @ ..120 => format!("tried again in {seconds} s"),
            seconds => format!("tried again in {} min", seconds.div_ceil(60)),
        };
        text += &format!("{} is benched ({retry}): it {}\n", row.name, row.reason);
        text += &quoted_log(&row.log[row.log.len().saturating_sub(LOG_LINES)..]);
    }
    text.trim_end().into()
}

fn title(view: &View) -> String {
    format!("{}, season {}: {}", view.name, view.season, count(view.games, "game"))
}

fn progress(view: &View) -> String {
    format!("{}, {} an hour, {} under way", title(view), view.rate, view.running.len())
}

/// A line for each reason that no game starts, and one for each worker.
fn notices(view: &View) -> Vec<String> {
    let reasons = [("Paused", &view.paused), ("Idle", &view.idle), ("Broker", &view.broker)];
    let reasons =
        reasons.iter().filter_map(|(head, why)| Some(format!("{head}: {}", why.as_ref()?)));
    let workers = view.workers.iter().flatten().map(|row| match &row.problem {
        Some(problem) => format!("Worker {} takes no games: {problem}", row.name),
        None => format!("Worker {} plays {} at once", row.name, count(row.jobs, "game")),
    });
    reasons.chain(workers).collect()
}

fn table(standings: &[Standing]) -> Table {
    let head = ["rank", "bot", "floor", "rating", "games", "wins", "mean score", ""];
    let mut table = Table::new(head.map(String::from), &[1, 7]);
    for row in standings {
        let version =
            row.version.as_ref().map(|version| format!(" ({version})")).unwrap_or_default();
        let status = match row.status {
            Status::Active => "",
            Status::Away => "away",
            Status::Suspended => "benched",
            Status::Unqualified => "not qualified",
            Status::Retired => "retired",
            Status::Replaced => "replaced",
        };
        let provisional =
            if row.provisional && row.status.is_current() { "provisional" } else { "" };
        let notes: Vec<_> = [status, provisional].into_iter().filter(|it| !it.is_empty()).collect();
        table.push(vec![
            row.rank.to_string(),
            format!("{}{version}", row.name),
            // Adding zero turns -0.0 into 0.0.
            format!("{:.1}", (10.0 * row.floor).round() / 10.0 + 0.0),
            format!("{:.1} ± {:.1}", row.rating, row.uncertainty),
            row.games.to_string(),
            row.wins.to_string(),
            format!("{:.1}", row.mean_score),
            notes.join(", "),
        ]);
    }
    table
}
