//! Why a snake died, what the champion would have done, and the position as a test.

use std::sync::Arc;

use axum::{
    Extension, Json,
    extract::{Query, State},
    http::StatusCode,
};
use indicatif::ProgressBar;
use serde::Deserialize;
use serde_json::{Value, json};
use snake_bot::Strategy;
use snake_shared::replay::ReplayError;

use super::replays::NamedReplay;
use crate::{
    bots::{Bot, BotLog, BotSpec},
    editor::Visitor,
    tools::replay::{
        ASSUMPTIONS, AnswerView, MAX_TICKS_BACK, Question, TestCaseError, check_has_move,
        last_chance, test_case,
    },
    web::{AppState, HttpError, HttpResult, access::Caller},
};

/// The time that the champion is told it has for its advice.
const ADVICE_MS: u32 = 400;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SnakeQuery {
    snake: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PositionQuery {
    tick: u32,
    snake: usize,
}

pub async fn why(
    State(app): State<Arc<AppState>>,
    Extension(caller): Extension<Caller>,
    Query(SnakeQuery { snake }): Query<SnakeQuery>,
    NamedReplay(replay): NamedReplay,
) -> HttpResult<Json<Value>> {
    let placing = replay.outcome().results.iter().find(|placing| placing.id == snake);
    let death = placing.and_then(|placing| placing.death);
    let death = death.ok_or_else(|| HttpError::not_found(format!("no snake {snake} died")))?;
    let search = async move {
        last_chance(replay.at(death.tick.saturating_sub(MAX_TICKS_BACK))?, snake, death)
    };
    let mut finding = json!(analyse(&app, caller, search).await??);
    finding["assumptions"] = json!(ASSUMPTIONS.trim_end().replace('\n', " "));
    Ok(Json(finding))
}

pub async fn advice(
    State(app): State<Arc<AppState>>,
    Extension(caller): Extension<Caller>,
    Query(PositionQuery { tick, snake }): Query<PositionQuery>,
    NamedReplay(replay): NamedReplay,
) -> HttpResult<Json<AnswerView>> {
    check_has_move(replay.outcome(), snake, tick).map_err(HttpError::bad_request)?;
    let ask = async move {
        let champion = Strategy::Champion;
        let mut bot = Bot::new(champion.name(), BotSpec::BuiltIn(champion), BotLog::default());
        bot.prepare().await.expect("a built-in bot needs no starting");
        let question = Question { from: replay.at(tick)?, tick, snake, tick_ms: ADVICE_MS };
        Ok::<_, ReplayError>(question.ask(&mut bot, &ProgressBar::hidden()).await?.view())
    };
    Ok(Json(analyse(&app, caller, ask).await??))
}

pub async fn test(
    State(app): State<Arc<AppState>>,
    Extension(caller): Extension<Caller>,
    Query(PositionQuery { tick, snake }): Query<PositionQuery>,
    NamedReplay(replay): NamedReplay,
) -> HttpResult<Json<Value>> {
    check_has_move(replay.outcome(), snake, tick).map_err(HttpError::bad_request)?;
    let file_name = format!("game-{}-tick-{tick}.txt", replay.game());
    match analyse(&app, caller, async move { test_case(replay.at(tick)?, snake) }).await? {
        Ok(text) => Ok(Json(json!({ "file_name": file_name, "text": text }))),
        Err(TestCaseError::Replay(error)) => Err(error.into()),
        Err(error) => Err(HttpError::new(StatusCode::CONFLICT, error.to_string())),
    }
}

/// Does `work` in its turn, on a thread of low priority that it may keep busy.
async fn analyse<T: Send + 'static>(
    app: &AppState,
    caller: Caller,
    work: impl Future<Output = T> + Send + 'static,
) -> HttpResult<T> {
    let mut place = app.analysis.join(Visitor::Guest(caller.from))?;
    place.next_slot(|_| ()).await;
    let runtime = app.editor.low_priority().clone();
    let task = app.editor.low_priority().spawn_blocking(move || {
        let _held = place;
        runtime.block_on(work)
    });
    Ok(task.await?)
}
