//! The editor: who may run code, its runs, its downloads and entrants' drafts.

use std::sync::Arc;

use axum::{
    Json,
    extract::{FromRequestParts, Path, Query, State},
    http::{StatusCode, request::Parts},
    response::IntoResponse,
};
use serde::Deserialize;
use serde_json::{Value, json};
use snake_bot::Strategy;
use snake_shared::Seed;

use super::{entrant::SignedIn, replays};
use crate::{
    contest::{Division, name_key},
    editor::{
        Code, EditorLanguage, MAX_CODE_BYTES, MAX_PLAY_ON_SNAKES, Position, RandomKey, RunView,
        SERIES_GAMES, Task, Visitor, WINS_TO_BEAT,
    },
    store::DraftOwner,
    tools::replay::check_has_move,
    web::{
        AppState, EditorAccess, HttpError, HttpResult,
        access::{Caller, bearer_token, is_from_this_computer},
        starters::zip_response,
    },
};

/// The most bytes in a request with code. JSON may take six bytes for one.
pub const MAX_BODY: usize = 6 * MAX_CODE_BYTES + 1024;
const RUN_AT_HOME: &str = "snake-server match --bot src:my-bot.zip --bot greedy";

/// Someone in the editor: an entrant if the request has a token, and otherwise a guest.
pub struct EditorUser {
    visitor: Visitor,
    entrant: Option<SignedIn>,
    is_allowed: bool,
}

#[derive(Deserialize)]
pub struct RunRequest {
    #[serde(flatten)]
    code: Code,
    play: Option<PlayRequest>,
    play_on: Option<PositionRequest>,
    ask: Option<PositionRequest>,
}

#[derive(Deserialize)]
struct PlayRequest {
    rival: String,
    games: Option<u64>,
    seed: Option<Seed>,
}

#[derive(Deserialize)]
struct PositionRequest {
    source: String,
    tick: u32,
    snake: usize,
    #[serde(default)]
    rival: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RunQuery {
    after: Option<u64>,
}

#[derive(Deserialize)]
pub struct DraftRequest {
    #[serde(flatten)]
    code: Code,
    revision: u64,
}

impl FromRequestParts<Arc<AppState>> for EditorUser {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<AppState>) -> HttpResult<Self> {
        // A tab may still hold the token of a contest that this server no longer runs.
        let entrant = match bearer_token(&parts.headers).and(app.contest()) {
            Some(_) => Some(SignedIn::from_request_parts(parts, app).await?),
            None => None,
        };
        let from = parts.extensions.get::<Caller>().expect("every request has been checked").from;
        let visitor = match &entrant {
            Some(entrant) => Visitor::Entrant(name_key(&entrant.name)),
            None => Visitor::Guest(from),
        };
        let is_host = is_from_this_computer(parts) && !app.has_web_name;
        let is_allowed = match app.options.editor {
            EditorAccess::Off => false,
            EditorAccess::Everyone => true,
            _ => is_host || (entrant.is_some() && admits_entrants(app)),
        };
        Ok(Self { visitor, entrant, is_allowed })
    }
}

fn admits_entrants(app: &AppState) -> bool {
    match app.options.editor {
        EditorAccess::Off => false,
        EditorAccess::Auto => app.course().is_ok(),
        EditorAccess::Entrants | EditorAccess::Everyone => app.contest().is_some(),
    }
}

impl EditorUser {
    /// The languages that it can run, each with its version, or else why it can run nothing.
    async fn languages<'a>(
        &self,
        app: &'a AppState,
    ) -> Result<&'a [(EditorLanguage, String)], String> {
        let reason = if self.is_allowed {
            match app.editor.languages().await {
                Ok(languages) => return Ok(languages),
                Err(reason) => reason.as_str(),
            }
        } else if app.options.editor == EditorAccess::Off {
            "the host has turned the editor off"
        } else if admits_entrants(app) {
            "only entrants who have signed in may run code here"
        } else if self.entrant.is_some() {
            "the host has not turned the editor on for entrants, with --editor entrants"
        } else {
            "the host has not turned the editor on for guests, with --editor everyone"
        };
        Err(format!("Code cannot be run: {reason}."))
    }
}

pub async fn describe(user: EditorUser, State(app): State<Arc<AppState>>) -> Json<Value> {
    let runnable = user.languages(&app).await;
    let languages = EditorLanguage::ALL.into_iter().filter_map(|language| {
        let version = match &runnable {
            Ok(found) => Some(&found.iter().find(|(it, _)| *it == language)?.1),
            Err(_) => None,
        };
        Some(json!({
            "id": language,
            "name": language.name(),
            "version": version,
            "file_name": language.starter().path,
            "starter": language.starter().text,
            "run_at_home": RUN_AT_HOME,
        }))
    });
    let entrant = user.entrant.as_ref();
    let can_hand_in = entrant.zip(app.course().ok()).is_some_and(|(entrant, course)| {
        entrant.division == Division::Automated
            && course.submissions.course().entrant(&entrant.name).is_some()
    });
    Json(json!({
        "languages": Value::from_iter(languages),
        "unavailable": runnable.as_ref().err(),
        "can_sign_in": entrant.is_none() && admits_entrants(&app),
        "entrant": entrant.map(|entrant| &entrant.name),
        "can_hand_in": can_hand_in,
        "rivals": Value::from_iter(Strategy::ALL.iter().map(|rival| rival.name())),
        "rules": app.editor.settings().rules,
        "tick_ms": app.editor.settings().tick_ms,
        "series_games": SERIES_GAMES,
        "wins_to_beat": WINS_TO_BEAT,
        "max_code_bytes": MAX_CODE_BYTES,
    }))
}

pub async fn start_run(
    user: EditorUser,
    State(app): State<Arc<AppState>>,
    Json(RunRequest { code, play, play_on, ask }): Json<RunRequest>,
) -> HttpResult<(StatusCode, Json<RunView>)> {
    let languages = user.languages(&app).await;
    let languages = languages.map_err(|reason| HttpError::new(StatusCode::FORBIDDEN, reason))?;
    check_size(&code)?;
    if !languages.iter().any(|(language, _)| *language == code.language) {
        return Err(HttpError::bad_request(format!("the host has no {}", code.language.name())));
    }
    // Short, since people may copy it.
    let seed = play.as_ref().and_then(|it| it.seed).unwrap_or(Seed(rand::random::<u32>().into()));
    let task = match (play, play_on, ask) {
        (Some(PlayRequest { games: Some(games), .. }), ..)
            if !(1..=SERIES_GAMES).contains(&games) =>
        {
            return Err(HttpError::bad_request(format!("games must be from 1 to {SERIES_GAMES}")));
        }
        (Some(play), None, None) => {
            Task::Play { rival: rival(&play.rival)?, games: play.games.unwrap_or(1) }
        }
        (None, Some(from), None) => {
            let position = from.find(&app).await?;
            if position.playback.pit().snakes().len() > MAX_PLAY_ON_SNAKES {
                return Err(HttpError::bad_request(format!(
                    "the editor plays on from games of up to {MAX_PLAY_ON_SNAKES} snakes: use snake-server match --from"
                )));
            }
            Task::PlayOn { rival: rival(&from.rival)?, position }
        }
        (None, None, Some(about)) => Task::Ask(about.find(&app).await?),
        _ => return Err(HttpError::bad_request("give one of play, play_on and ask")),
    };
    Ok((StatusCode::ACCEPTED, Json(app.editor.start(user.visitor, code, task, seed)?)))
}

pub async fn run(
    State(app): State<Arc<AppState>>,
    Path(id): Path<String>,
    Query(RunQuery { after }): Query<RunQuery>,
) -> HttpResult<Json<RunView>> {
    app.editor.watch(run_id(&id)?, after.unwrap_or(0)).await.map(Json).ok_or_else(no_such_run)
}

pub async fn cancel_run(
    State(app): State<Arc<AppState>>,
    Path(id): Path<String>,
) -> HttpResult<Json<Value>> {
    app.editor.cancel(run_id(&id)?);
    Ok(Json(json!({})))
}

pub async fn package(Json(code): Json<Code>) -> HttpResult<impl IntoResponse> {
    check_size(&code)?;
    let zip = code.package();
    Ok(zip_response(&zip, &zip.file_name))
}

pub async fn drafts(
    entrant: SignedIn,
    State(app): State<Arc<AppState>>,
) -> HttpResult<Json<Value>> {
    let owner = draft_owner(&entrant, &app);
    Ok(Json(json!({ "drafts": app.arena.store().read(move |db| db.drafts(&owner)).await? })))
}

pub async fn save_draft(
    entrant: SignedIn,
    State(app): State<Arc<AppState>>,
    Json(DraftRequest { code, revision }): Json<DraftRequest>,
) -> HttpResult<Json<Value>> {
    check_size(&code)?;
    let (owner, store) = (draft_owner(&entrant, &app), app.arena.store());
    let draft = store.save_draft(owner, code.language.id(), code.text.clone(), revision).await;
    let draft = draft.map_err(HttpError::cannot_write)?;
    Ok(Json(json!({ "saved": draft.code == code.text, "draft": draft })))
}

impl PositionRequest {
    async fn find(&self, app: &AppState) -> HttpResult<Position> {
        let replay = replays::find(app, &self.source).await?;
        let &Self { tick, snake, .. } = self;
        check_has_move(replay.outcome(), snake, tick).map_err(HttpError::bad_request)?;
        Ok(Position { playback: replay.shortly_before(tick), tick, snake })
    }
}

/// A person and a bot may have the same name in a fest's two divisions.
fn draft_owner(entrant: &SignedIn, app: &AppState) -> DraftOwner {
    let course = app.course().ok().map(|course| course.submissions.name());
    DraftOwner {
        contest_name: course.unwrap_or(&entrant.contest).into(),
        division: entrant.division.as_str(),
        entrant: name_key(&entrant.name),
    }
}

fn check_size(code: &Code) -> HttpResult<()> {
    if code.text.len() > MAX_CODE_BYTES {
        let message =
            format!("the code is over the editor's limit of {} KiB", MAX_CODE_BYTES >> 10);
        return Err(HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(())
}

fn rival(name: &str) -> HttpResult<Strategy> {
    name.parse().map_err(|error| HttpError::bad_request(format!("{error}")))
}

fn run_id(text: &str) -> HttpResult<RandomKey> {
    text.parse().map_err(|_| no_such_run())
}

fn no_such_run() -> HttpError {
    HttpError::not_found("this run is no longer known, as after a restart: run it again")
}
