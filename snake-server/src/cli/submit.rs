//! `snake-server submit`: sends a hand-in, and waits for its verdict.

use std::{
    path::PathBuf,
    process::ExitCode,
    thread::sleep,
    time::{Duration, Instant},
};

use serde::de::DeserializeOwned;
use serde_json::Value;
use snake_shared::names::printable;
use ureq::{Agent, Body, http::Response};

use super::{
    CliError,
    output::{print, print_stderr},
};
use crate::{
    bots::Upload,
    contest::submissions::{Status, SubmissionView},
    web::DEFAULT_PORT,
};

const POLL_EVERY: Duration = Duration::from_millis(500);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);
/// How long to go on asking a server that has stopped answering, as it does during a restart.
const OUTAGE_LIMIT: Duration = Duration::from_secs(60);

#[derive(Debug, clap::Args)]
#[command(after_help = "\
The exit status is 0 if the hand-in is accepted, and 1 if it is not.

Examples:
  snake-server submit bot.py --to http://192.0.2.7:7778 --token abcdefghjk")]
pub struct Flags {
    /// A source file, a folder or a zip
    path: PathBuf,
    /// The web arena's address
    #[arg(long, value_name = "URL")]
    to: String,
    /// The token from your slip
    #[arg(long)]
    token: String,
}

#[derive(serde::Deserialize)]
struct Listing {
    submissions: Vec<SubmissionView>,
}

pub fn run(Flags { path, to, token }: Flags) -> Result<ExitCode, CliError> {
    let unusable = |why| CliError::usage(format!("{} cannot be handed in: {why}", path.display()));
    let upload = Upload::read(&path).map_err(unusable)?;
    upload.check().map_err(unusable)?;
    let url = format!("{}/api/me/submissions", origin(&to));
    let bearer = format!("Bearer {}", token.trim());
    let config = snake_bot::battlesnake::http_config().timeout_global(Some(REQUEST_TIMEOUT));
    let agent = Agent::new_with_config(config.build());

    let post =
        agent.post(&url).query("filename", &upload.file_name).header("Authorization", &bearer);
    let mut view: SubmissionView = read(&url, post.send(&*upload.bytes))?;
    print_stderr(format!("Hand-in {} is stored. Ctrl-C stops only this wait.\n", view.id));
    let mut last_answer = Instant::now();
    let mut shown = String::new();
    while let Some(stage) = stage(&view) {
        if stage != shown {
            print_stderr(format!("{stage}\n"));
            shown = stage;
        }
        sleep(POLL_EVERY);
        match read::<Listing>(&url, agent.get(&url).header("Authorization", &bearer).call()) {
            Ok(listing) => {
                let found = listing.submissions.into_iter().find(|it| it.id == view.id);
                view = found
                    .ok_or_else(|| CliError::failed("the server no longer has this hand-in"))?;
                last_answer = Instant::now();
            }
            Err(error) if last_answer.elapsed() > OUTAGE_LIMIT => return Err(error),
            Err(_) => {}
        }
    }
    print(String::from_iter(describe(&view).lines().map(|line| printable(line) + "\n")))?;
    Ok(if view.status == Status::Accepted { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Takes a bare host, and a link to an entrant's page, too.
fn origin(to: &str) -> String {
    let to = to
        .trim()
        .split('#')
        .next()
        .unwrap_or_default()
        .trim_end_matches('/')
        .trim_end_matches("/me");
    match to {
        _ if to.contains("://") => to.into(),
        _ if to.contains(':') => format!("http://{to}"),
        _ => format!("http://{to}:{DEFAULT_PORT}"),
    }
}

fn read<T: DeserializeOwned>(
    url: &str,
    response: Result<Response<Body>, ureq::Error>,
) -> Result<T, CliError> {
    let unreachable = |error| {
        CliError::failed(format!("cannot reach {url}: {error}. Is --to the web arena's address?"))
    };
    let mut response = response.map_err(unreachable)?;
    let body = response.body_mut().read_to_vec().map_err(unreachable)?;
    let json: Value = serde_json::from_slice(&body).unwrap_or_default();
    if let Some(error) = json["error"].as_str() {
        return Err(CliError::failed(printable(error)));
    }
    T::deserialize(json).map_err(|_| {
        CliError::failed(format!(
            "{url} answered {}, and is not a course's server: check --to",
            response.status()
        ))
    })
}

/// `None` once there is a verdict.
fn stage(view: &SubmissionView) -> Option<String> {
    match view.status {
        Status::Queued => Some(format!("Queued, behind {}.", view.ahead.unwrap_or(0))),
        Status::Building => Some("Building.".into()),
        Status::Testing => Some("Testing.".into()),
        Status::Accepted | Status::Rejected => None,
    }
}

fn describe(view: &SubmissionView) -> String {
    let texts = [&view.output, &view.report].into_iter().filter(|text| !text.is_empty());
    let mut text: String = texts.map(|text| format!("{}\n\n", text.trim_end())).collect();
    for score in &view.verdict.scores {
        text += &format!("It won {} of {} against {}.\n", score.wins, score.games, score.rival);
    }
    text + &match &view.verdict.reason {
        Some(reason) => format!("Hand-in {} is rejected: {reason}", view.id),
        None => format!("Hand-in {} is accepted, and is now {}'s bot.", view.id, view.entrant),
    }
}
