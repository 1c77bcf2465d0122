//! A ladder in a terminal or a log: its news, and a table that keeps up.

use std::{
    collections::HashSet,
    net::SocketAddr,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use tokio::sync::broadcast::{self, error::RecvError};

use super::{
    Ladder, View,
    view::{Standing, Status},
};
use crate::text::{Table, count, quoted_log};

/// The rows of the live table, and its lines of each benched bot's log.
const ROWS: usize = 16;
const LOG_LINES: usize = 3;
/// How often a log, which cannot be drawn over, is given the rate.
const LOG_EVERY: Duration = Duration::from_secs(60);

/// Keeps the keeper informed on standard error, until the ladder stops. Bots connect at `join`,
/// and `say` prints a line.
pub async fn follow(
    ladder: Ladder,
    mut news: broadcast::Receiver<String>,
    join: SocketAddr,
    say: fn(&str),
) {
    let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
    let screen = ProgressBar::no_length().with_style(style);
    let say = |text: &str| screen.suspend(|| say(text));
    let (mut views, mut slips) = (ladder.watch(), HashSet::new());
    let (mut said, mut logged) = (Vec::new(), (Instant::now(), 0));
    let (mut tokens_may_differ, mut was_held) = (true, false);
    loop {
        if std::mem::take(&mut tokens_may_differ) {
            for it in ladder.host_view().await.unwrap_or_default().entrants {
                if it.bot.is_none() && slips.insert(it.token.clone()) {
                    let name = it.entrant.standing.name;
                    say(&format!("{name} connects to {join} with --token {}", it.token));
                }
            }
        }
        let view = views.borrow_and_update().clone();
        if screen.is_hidden() {
            let notices = notices(&view);
            notices.iter().filter(|it| !said.contains(*it)).for_each(|it| say(it));
            let is_held = view.paused.is_some() || view.idle.is_some() || view.broker.is_some();
            if std::mem::replace(&mut was_held, is_held) && !is_held {
                say("Games go on.");
            }
            if logged.0.elapsed() >= LOG_EVERY && logged.1 != view.played {
                say(&progress(&view));
                logged = (Instant::now(), view.played);
            }
            said = notices;
        } else {
            screen.set_message(live(&view));
        }
        tokio::select! {
            biased;
            heard = news.recv() => {
                tokens_may_differ = true;
                match heard {
                    Ok(text) => say(&text),
                    Err(RecvError::Lagged(missed)) => say(&format!("({missed} more like these)")),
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

fn live(view: &View) -> String {
    let (shown, rest) = view.standings.split_at(ROWS.min(view.standings.len()));
    let mut text = format!("\n{}\n", progress(view));
    text.extend(notices(view).into_iter().map(|notice| notice + "\n"));
    text += &table(shown).to_string();
    if !rest.is_empty() {
        text += &format!("and {} more\n", rest.len());
    }
    for it in &view.benched {
        let retry = match it.retry_in {
            0 => "being tried again".into(),
            seconds @ ..120 => format!("tried again in {seconds} s"),
            seconds => format!("tried again in {} min", seconds.div_ceil(60)),
        };
        text += &format!("{} is benched ({retry}): it {}\n", it.name, it.reason);
        text += &quoted_log(&it.log[it.log.len().saturating_sub(LOG_LINES)..]);
    }
    text.trim_end().into()
}

fn title(view: &View) -> String {
    format!("{}, season {}: {}", view.name, view.season, count(view.games, "game"))
}

fn progress(view: &View) -> String {
    format!("{}, {} an hour, {} under way", title(view), view.rate, view.running.len())
}

/// All that stands in the way of games, and who the workers are.
fn notices(view: &View) -> Vec<String> {
    let headed = [("Paused", &view.paused), ("Idle", &view.idle), ("Broker", &view.broker)];
    let headed = headed.iter().filter_map(|(head, why)| Some(format!("{head}: {}", why.as_ref()?)));
    let workers = view.workers.iter().flatten().map(|it| match &it.problem {
        Some(problem) => format!("Worker {} takes no games: {problem}", it.name),
        None => format!("Worker {} plays {} at once", it.name, count(it.jobs, "game")),
    });
    headed.chain(workers).collect()
}

fn table(standings: &[Standing]) -> Table {
    let head = ["rank", "bot", "floor", "rating", "games", "wins", "mean score", ""];
    let mut table = Table::new(head.map(String::from), &[1, 7]);
    for it in standings {
        let version = it.version.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let status = match it.status {
            Status::Active => "",
            Status::Away => "away",
            Status::Benched => "benched",
            Status::Retired => "retired",
            Status::Replaced => "replaced",
        };
        table.push(vec![
            it.rank.to_string(),
            format!("{}{version}", it.name),
            // Adding zero turns -0.0 into 0.0.
            format!("{:.1}", (10.0 * it.floor).round() / 10.0 + 0.0),
            format!("{:.1} ± {:.1}", it.rating, it.uncertainty),
            it.games.to_string(),
            it.wins.to_string(),
            format!("{:.1}", it.mean_score),
            status.into(),
        ]);
    }
    table
}
