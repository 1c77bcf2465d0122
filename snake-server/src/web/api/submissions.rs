//! Hand-ins, as their authors and the host reach them.

use std::sync::Arc;

use axum::{
    Json,
    body::{Body, to_bytes},
    extract::{FromRequestParts, Path, Query, State},
    http::{HeaderMap, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use serde_json::{Value, json};
use snake_shared::names::printable;

use crate::{
    bots::{Builder, MAX_UPLOAD_BYTES, Upload},
    contest::{
        Division, Token, name_key,
        submissions::{Submissions, SubmitError},
    },
    export::CourseResults,
    web::{
        AppState, HttpError, HttpResult,
        access::{Caller, HostAuth, bearer_token},
    },
};

const MAX_FILE_NAME_BYTES: usize = 200;

/// The automated entrant whose token a request bears, in a course.
pub struct Author {
    name: String,
    submissions: Arc<Submissions>,
}

impl FromRequestParts<Arc<AppState>> for Author {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<AppState>) -> HttpResult<Self> {
        let course = app.course()?;
        let denied = |message| HttpError::new(StatusCode::UNAUTHORIZED, message);
        let token =
            bearer_token(&parts.headers).ok_or_else(|| denied("this needs an entrant's token"))?;
        let from = parts.extensions.get::<Caller>().ok_or_else(|| denied("unknown caller"))?.from;
        let owner = || course.registry.owner_of(Token::parse(token)?);
        match app.arena.check_token(from, token, owner).await.map_err(denied)? {
            (Division::Automated, name) => {
                Ok(Self { name, submissions: course.submissions.clone() })
            }
            _ => Err(HttpError::not_found("the human division has no hand-ins")),
        }
    }
}

#[derive(Deserialize)]
pub struct UploadQuery {
    filename: Option<String>,
}

#[derive(Deserialize)]
pub struct EntrantQuery {
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    name: String,
    until_ms: u64,
}

pub async fn submit(
    Author { name, submissions }: Author,
    State(app): State<Arc<AppState>>,
    Query(UploadQuery { filename }): Query<UploadQuery>,
    headers: HeaderMap,
    body: Body,
) -> HttpResult<Response> {
    // One upload at a time for each entrant bounds the memory that uploads take.
    let turn = app.course()?.uploading.lock().entry(name_key(&name)).or_default().clone();
    let _turn = turn.lock().await;
    let length =
        headers.get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse::<usize>().ok());
    let too_large = || {
        let message = format!("a hand-in may be at most {} MiB", MAX_UPLOAD_BYTES >> 20);
        HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    // The body is read before any other refusal, which a client that is still sending might miss.
    let bytes = to_bytes(body, 2 * MAX_UPLOAD_BYTES).await.map_err(|_| match length {
        Some(..=MAX_UPLOAD_BYTES) => HttpError::bad_request("the upload was cut off"),
        _ => too_large(),
    })?;
    if bytes.len() > MAX_UPLOAD_BYTES {
        return Err(too_large());
    }
    let file_name =
        filename.as_deref().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
    if file_name.is_empty()
        || file_name.len() > MAX_FILE_NAME_BYTES
        || printable(file_name) != file_name
    {
        return Err(HttpError::bad_request("give the file's name, as in ?filename=bot.py"));
    }
    let upload = Upload { file_name: file_name.into(), bytes: bytes[..].into() };
    let view = submissions.submit(name, upload).await.map_err(|error| {
        let status = match error {
            SubmitError::Store(error) => return error.into(),
            SubmitError::Closed(_) => StatusCode::FORBIDDEN,
            SubmitError::TooOften(_) => StatusCode::TOO_MANY_REQUESTS,
            SubmitError::BadFile(_) => StatusCode::BAD_REQUEST,
        };
        HttpError::new(status, error.to_string())
    })?;
    Ok((StatusCode::ACCEPTED, Json(view)).into_response())
}

pub async fn own_list(Author { name, submissions }: Author) -> HttpResult<Json<Value>> {
    let builder = Builder::current();
    let languages = builder.languages().filter(|language| language.tools.is_ok());
    let languages: Vec<_> =
        languages.map(|it| json!({ "name": it.name, "extensions": it.extensions })).collect();
    Ok(Json(json!({
        "closed": submissions.why_closed(&name),
        "deadline_ms": submissions.deadline_ms(&name),
        "max_bytes": MAX_UPLOAD_BYTES,
        "languages": languages,
        "rivals": rival_names(&submissions),
        "submissions": submissions.list(&name).await?,
    })))
}

pub async fn own_file(author: Author, Path(id): Path<u64>) -> HttpResult<Response> {
    download(&author.submissions, id, Some(&author.name)).await
}

pub async fn class_list(
    _: HostAuth,
    State(app): State<Arc<AppState>>,
    Query(EntrantQuery { name }): Query<EntrantQuery>,
) -> HttpResult<Json<Value>> {
    let submissions = &app.course()?.submissions;
    if let Some(name) = name {
        return Ok(Json(json!({ "submissions": submissions.list(&name).await? })));
    }
    let (course, course_name) = (submissions.course(), submissions.name().to_owned());
    let results = app.arena.store().read(move |db| CourseResults::read(db, &course_name)).await?;
    let entrants = course.students_entrants().map(|entrant| {
        let name = &entrant.name;
        let (count, latest, current) = submissions.with_records(|records| {
            let own = records.of(name);
            (
                own.len(),
                own.last().map(|it| records.view(it)),
                records.current(name).map(|it| records.view(it)),
            )
        });
        json!({
            "name": name,
            "members": entrant.members,
            "deadline_ms": submissions.deadline_ms(name),
            "count": count,
            "latest": latest,
            "current": current,
            "rating": results.rating(name),
            "fest_rank": results.fest_rank(name),
        })
    });
    Ok(Json(json!({
        "deadline_ms": course.config.deadline_ms,
        "rivals": rival_names(submissions),
        "entrants": Value::from_iter(entrants),
    })))
}

pub async fn any_file(
    _: HostAuth,
    State(app): State<Arc<AppState>>,
    Path(id): Path<u64>,
) -> HttpResult<Response> {
    download(&app.course()?.submissions, id, None).await
}

pub async fn extend(
    _: HostAuth,
    State(app): State<Arc<AppState>>,
    Json(Extension { name, until_ms }): Json<Extension>,
) -> HttpResult<Json<Value>> {
    Ok(Json(json!({ "message": app.course()?.submissions.extend(&name, until_ms).await? })))
}

/// With an `owner`, another entrant's hand-in is treated as if it did not exist.
async fn download(submissions: &Submissions, id: u64, owner: Option<&str>) -> HttpResult<Response> {
    let found = submissions.with_records(|records| records.get(id).cloned());
    let found =
        found.filter(|it| owner.is_none_or(|owner| name_key(owner) == name_key(&it.entrant)));
    let found = found.ok_or_else(|| HttpError::not_found(format!("there is no hand-in {id}")))?;
    let plain =
        found.file_name.replace(|it: char| !it.is_ascii_alphanumeric() && !"._-".contains(it), "_");
    // A browser must save it, and never show it as a page of this site.
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{plain}\"")),
    ];
    Ok((headers, submissions.content(&found).await?).into_response())
}

fn rival_names(submissions: &Submissions) -> Vec<String> {
    submissions.course().config.rivals.iter().map(|(name, _)| name.clone()).collect()
}
