//! A Battlesnake's URL as a bot. The requests themselves are tested in snake-bot.

use std::{path::Path, sync::Arc, time::Duration};

use axum::{
    Json, Router,
    http::StatusCode,
    routing::{MethodRouter, get, post},
};
use serde_json::{Value, json};
use snake_server::{
    bots::{Bot, BotLog, BotSpec},
    contest::qualification::CheckSuite,
    game::{FinishedGame, GameControl, GameSetup, Timing},
    play::{GamePlan, Player, play_game},
};
use snake_shared::{GameId, Rules, Seed};
use tokio::{
    net::TcpListener,
    sync::{Barrier, mpsc},
};

/// No machine is slow enough to miss this.
const LONG_TICK_MS: u32 = 20_000;

fn bot(url: &str) -> Bot {
    let spec = BotSpec::parse(url, Path::new("")).unwrap();
    Bot::new(&spec.default_name(), spec, BotLog::default())
}

/// Serves a Battlesnake. The receiver gets the body of each `/end`.
async fn serve(on_move: MethodRouter) -> (Bot, mpsc::Receiver<Value>) {
    serve_with_start(post(async |_: Json<Value>| ()), on_move).await
}

async fn serve_with_start(
    on_start: MethodRouter,
    on_move: MethodRouter,
) -> (Bot, mpsc::Receiver<Value>) {
    let (ended, ends) = mpsc::channel(8);
    let routes = Router::new()
        .route("/viper", get(async || Json(json!({"apiversion": "1"}))))
        .route("/viper/start", on_start)
        .route("/viper/move", on_move)
        .route("/viper/end", post(async move |Json(body)| _ = ended.try_send(body)));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/viper", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, routes).into_future());
    (bot(&url), ends)
}

/// Circles in a square of four cells, which is safe from any start.
fn circle(request: &Value) -> Json<Value> {
    let turn = request["turn"].as_u64().unwrap() as usize;
    let step = ["up", "right", "down", "left"][turn % 4];
    Json(json!({"move": step}))
}

async fn play(bots: &mut [&mut Bot], tick_ms: u32) -> FinishedGame {
    let mut rules = Rules::BATTLESNAKE;
    (rules.apples, rules.apple_chance, rules.max_ticks) = (0, 0, 8);
    let mut players = Vec::new();
    for bot in bots {
        _ = bot.prepare().await;
        players.push(Player::Seat(bot.seat()));
    }
    let timing = Timing::headless(tick_ms);
    let setup = GameSetup { id: GameId(1), seed: Seed(1), rules, timing };
    play_game(GamePlan::new(setup, players)).await.unwrap()
}

#[tokio::test]
async fn the_requests_of_a_tick_go_out_together_and_each_bot_hears_the_end() {
    let both_asked = Arc::new(Barrier::new(2));
    let on_move = post(async move |Json(request): Json<Value>| {
        both_asked.wait().await;
        circle(&request)
    });
    let (mut one, mut other) = (serve(on_move.clone()).await, serve(on_move).await);
    let outcome = play(&mut [&mut one.0, &mut other.0], LONG_TICK_MS).await.outcome;
    for (placing, mut ends) in outcome.results.iter().zip([one.1, other.1]) {
        assert_eq!((placing.late, &placing.fault, placing.death), (0, &None, None));
        assert_eq!(ends.recv().await.unwrap()["turn"], 8);
    }
}

#[tokio::test]
async fn a_slow_start_takes_nothing_from_the_first_moves_time() {
    let (told, mut timeouts) = mpsc::channel(8);
    // A move is told of less time only once over a tenth of it has gone.
    let slow = Duration::from_millis(LONG_TICK_MS.into()) / 9;
    let on_start = post(async move |_: Json<Value>| tokio::time::sleep(slow).await);
    let on_move = post(async move |Json(request): Json<Value>| {
        _ = told.try_send(request["game"]["timeout"].clone());
        circle(&request)
    });
    let (mut bot, _) = serve_with_start(on_start, on_move).await;
    play(&mut [&mut bot], LONG_TICK_MS).await;
    assert_eq!(timeouts.recv().await.unwrap(), LONG_TICK_MS);
}

#[tokio::test]
async fn a_game_can_be_called_off_while_it_waits_for_start() {
    let control = GameControl::default();
    let (cancelling, released) = (control.clone(), Arc::new(Barrier::new(2)));
    let release = released.clone();
    let on_start = post(async move |_: Json<Value>| {
        cancelling.cancel();
        released.wait().await;
    });
    let (mut bot, _) = serve_with_start(on_start, post(async || ())).await;
    bot.prepare().await.unwrap();
    let timing = Timing::headless(0);
    let setup = GameSetup { id: GameId(1), seed: Seed(1), rules: Rules::BATTLESNAKE, timing };
    let plan = GamePlan { control, ..GamePlan::new(setup, vec![Player::Seat(bot.seat())]) };
    assert_eq!(play_game(plan).await.unwrap_err().to_string(), "the game was called off");
    release.wait().await;
}

#[tokio::test]
async fn wrong_replies_are_the_fault_in_the_result_and_are_logged() {
    let (mut bot, _) = serve(post(async || StatusCode::INTERNAL_SERVER_ERROR)).await;
    let finished = play(&mut [&mut bot], LONG_TICK_MS).await;
    let (ticks, reason) = (finished.outcome.ticks, "it answered 500 Internal Server Error");
    let fault = format!("missed {ticks} moves from tick 0: {reason}");
    assert_eq!(finished.outcome.results[0].fault, Some(fault));
    assert!(finished.seats[0].log.contains(&format!("[game 1 tick 1] /move: {reason}")));
}

#[tokio::test]
async fn a_bot_that_never_replies_is_late_on_every_tick() {
    let (mut bot, _) = serve(post(std::future::pending::<()>)).await;
    let outcome = play(&mut [&mut bot], 20).await.outcome;
    assert_eq!(outcome.results[0].late, outcome.ticks);
}

#[tokio::test]
async fn an_unreachable_url_is_named_without_its_secrets() {
    let closed = TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap();
    let mut bot = bot(&format!("http://ada:secret@{closed}/viper?key=secret"));
    let reason = "cannot be reached: nothing is listening there";
    let error = bot.prepare().await.unwrap_err().to_string();
    assert_eq!(error, format!("the bot viper (http://{closed}/viper) {reason}"));
    let outcome = play(&mut [&mut bot], LONG_TICK_MS).await.outcome;
    assert_eq!(outcome.results[0].fault.as_deref(), Some(reason));
}

#[test]
fn only_a_url_under_other_rules_gets_a_warning() {
    let [url, greedy] =
        ["https://a.example", "greedy"].map(|text| BotSpec::parse(text, Path::new("")).unwrap());
    assert!(BotSpec::rules_warning([&greedy, &url], &Rules::SNAKES).is_some());
    assert_eq!(BotSpec::rules_warning([&greedy, &url], &Rules::BATTLESNAKE), None);
    assert_eq!(BotSpec::rules_warning([&greedy], &Rules::SNAKES), None);
}

#[tokio::test]
async fn qualification_blames_a_bad_reply_and_never_quotes_one_from_a_secret_position() {
    let (mut viper, _) = serve(post(async |Json(request): Json<Value>| {
        match (request["you"]["health"].as_u64(), request["board"]["width"].as_u64()) {
            (Some(..=3), _) => (StatusCode::INTERNAL_SERVER_ERROR, "{}"),
            (_, Some(5)) => (StatusCode::OK, "the secret board"),
            _ => (StatusCode::OK, r#"{"move": "up"}"#),
        }
    }))
    .await;
    let tests = tempfile::NamedTempFile::new().unwrap();
    let position = "test: mine\nexpect: go left\n.....\n.....\n>>A..\n.....\n.....";
    std::fs::write(&tests, position).unwrap();
    let suite = CheckSuite::new(Rules::BATTLESNAKE, 2, LONG_TICK_MS, Some(tests.path())).unwrap();
    let verdict = suite.run(&mut viper, |_| ()).await;
    let report = verdict.report_for_author();
    let cause = "FAIL  an adjacent apple: it missed 3 moves from tick 0: it answered 500";
    assert!(report.contains(cause), "{report}");
    assert!(verdict.cases.last().unwrap().to_string().contains("the secret board"));
    let shown = report + &verdict.failures().concat();
    assert!(!shown.contains("starved") && !shown.contains("the secret board"), "{shown}");
}
