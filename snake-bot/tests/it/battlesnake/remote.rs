//! A Battlesnake seated in a pit, played by a mock HTTP server.

use std::{
    net::TcpListener,
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use serde_json::json;
use snake_bot::battlesnake::{Endpoint, Remote, Report};
use snake_client::{
    Direction, GameId, Outcome, Pit, Player, Rules, Seed,
    in_process::InProcessPlayer,
    shared::wire::{Pace, Start},
};

use super::mock::{Action, Mock, ok, redirect, response};

const UP: &str = r#"{"move": "up"}"#;

fn pit() -> Pit {
    let drawing = "
        > > A . .
        . . . . .
        . . . . *
        . B < . .
        . . . . .
        . . . . .
        A: health 7
        B: growth 2";
    Pit::from_text(Rules::BATTLESNAKE, drawing).unwrap()
}

fn endpoint(url: &str) -> Endpoint {
    Endpoint::new(url.parse().unwrap())
}

fn seat(url: &str) -> (InProcessPlayer<impl Player + use<>>, Receiver<Report>) {
    let (sender, reports) = mpsc::channel();
    let remote = Remote::new(endpoint(url), move |_, _, report| _ = sender.send(report));
    let names = ["Ada".into(), "Bo".into()];
    let start = Start::new(GameId(7), Pace::Lockstep, 300, *pit().rules(), &names);
    (InProcessPlayer::new(remote, Start { you: Some(1), ..start }), reports)
}

#[test]
fn a_request_holds_every_documented_field_with_y_growing_upwards() {
    let mock = Mock::start(|_| ok(r#"{"move": "down", "shout": "hi\u001b[2J"}"#));
    let (mut bot, reports) = seat(&format!("http://{}", mock.address));
    assert_eq!(bot.direction(&pit(), None), Direction::South);
    assert_eq!(reports.try_recv(), Ok(Report::Remark("shouts `hi\u{FFFD}[2J`".into())));

    let snake = |id, name, health, body: &[(i32, i32)]| {
        let body: Vec<_> = body.iter().map(|(x, y)| json!({"x": x, "y": y})).collect();
        json!({
            "id": id, "name": name, "latency": "0", "health": health, "head": body[0],
            "length": body.len(), "body": body, "shout": "", "squad": "",
            "customizations": {"color": "#009e73", "head": "default", "tail": "default"},
        })
    };
    let ada = snake("snake-1", "Ada", 7, &[(2, 5), (1, 5), (0, 5)]);
    let bo = snake("snake-2", "Bo", 100, &[(1, 2), (2, 2), (2, 2), (2, 2)]);
    let sent = &mock.seen()[1];
    let settings = json!({
        "foodSpawnChance": 15, "minimumFood": 1, "hazardDamagePerTurn": 14,
        "hazardMap": "", "hazardMapAuthor": "", "royale": {"shrinkEveryNTurns": 25},
        "squad": {
            "allowBodyCollisions": false, "sharedElimination": false,
            "sharedHealth": false, "sharedLength": false,
        },
    });
    let id = sent.body["game"]["id"].as_str().filter(|id| id.ends_with("-7")).unwrap();
    let expected = json!({
        "game": {
            "id": id, "map": "standard", "timeout": 300, "source": "custom",
            "ruleset": {"name": "standard", "version": "snake-fest", "settings": settings},
        },
        "turn": 0,
        "board": {
            "width": 5, "height": 6, "food": [{"x": 4, "y": 3}], "hazards": [], "snakes": [ada, bo],
        },
        "you": ada,
    });
    assert_eq!(sent.body, expected);
    assert!(sent.headers.contains("content-type: application/json"));
}

#[test]
fn a_game_uses_one_connection_and_a_dead_snake_still_gets_end() {
    let mock = Mock::start(|_| ok(UP));
    let (mut bot, _) = seat(&format!("http://ada:pass@{}/viper?key=1", mock.address));
    let mut pit = pit();
    let direction = bot.direction(&pit, None);
    pit.step(&[direction, Direction::West]);
    assert!(!pit.snake(1).is_alive());
    bot.direction(&pit, None);
    bot.finish(&pit, &Outcome::of(GameId(7), Seed(0), &pit, vec![String::new(); 2]));

    let seen = mock.seen();
    let lines: Vec<_> = seen.iter().map(|request| request.line.as_str()).collect();
    assert_eq!(lines, ["start", "move", "end"].map(|action| format!("POST /viper/{action}?key=1")));
    for request in &seen {
        assert_eq!(request.connection, 0);
        assert!(request.headers.contains("authorization: Basic YWRhOnBhc3M="));
    }
    let end = &seen[2].body;
    assert_eq!((&end["you"]["id"], &end["you"]["length"]), (&json!("snake-1"), &json!(3)));
    assert_eq!(end["board"]["snakes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_wrong_or_dropped_reply_means_straight_on_and_says_why() {
    type Case = (fn() -> Action, &'static str);
    let cases: [Case; 8] = [
        (|| ok(r#"{"move": "north"}"#), r#"`{"move": "north"}` is not a move"#),
        (|| ok("<html>"), "`<html>` is not a move"),
        (|| ok(""), "`` is not a move"),
        (|| Action::Send(response("500 Oops", UP)), "answered 500"),
        (|| redirect(307, "https://127.0.0.1/move"), "to another scheme, host or port"),
        (|| ok(&(" ".repeat(70_000) + UP)), "over the limit of 64 KiB"),
        (|| Action::Send("garbage\r\n\r\n".into()), "protocol"),
        (|| Action::HangUp, "dropped the connection"),
    ];
    for (action, reason) in cases {
        let mock =
            Mock::start(move |seen| if seen.line == "POST /move" { action() } else { ok(UP) });
        let (mut bot, reports) = seat(&format!("http://{}", mock.address));
        assert_eq!(bot.direction(&pit(), None), Direction::East, "{reason}");
        let Ok(Report::Fault(fault)) = reports.try_recv() else { panic!("no fault: {reason}") };
        assert!(fault.contains(reason), "{fault}");
        assert_eq!(mock.seen().len(), 2, "{reason}");
    }
}

#[test]
fn a_redirect_within_the_origin_is_followed_with_the_body_and_the_password() {
    let mock = Mock::start(|seen| match seen.line.split_once(' ').unwrap().1 {
        path if path.ends_with('/') => ok(r#"{"move": "down"}"#),
        path => redirect(308, &format!("{path}/")),
    });
    let url = format!("http://ada:pass@{}/viper", mock.address);
    assert_eq!(endpoint(&url).probe(), Ok(()));
    assert_eq!(seat(&url).0.direction(&pit(), None), Direction::South);
    let last = mock.seen().pop().unwrap();
    assert_eq!((last.line.as_str(), &last.body["turn"]), ("POST /viper/move/", &json!(0)));
    assert!(last.headers.contains("authorization: Basic YWRhOnBhc3M="));
}

#[test]
fn a_redirect_to_another_port_or_in_a_loop_is_given_up() {
    let other = Mock::start(|_| ok("{}"));
    let elsewhere = format!("http://{}/", other.address);
    let mock = Mock::start(move |seen| {
        redirect(302, if seen.line == "GET /" { &elsewhere } else { "/loop" })
    });
    let error = |path| endpoint(&format!("http://{}{path}", mock.address)).probe().unwrap_err();
    assert!(error("/").contains("another scheme, host or port"));
    assert!(other.seen().is_empty());
    assert_eq!(error("/loop"), "it redirected more than 9 times");
}

#[test]
fn a_late_reply_is_never_taken_for_the_next_ticks() {
    let mock = Mock::start(|seen| match seen.body["turn"].as_u64() {
        Some(1) => Action::Late(response("200 OK", UP)),
        _ => ok(r#"{"Move": "down"}"#),
    });
    let (mut bot, reports) = seat(&format!("http://{}", mock.address));
    let mut pit = pit();
    bot.direction(&pit, None);
    pit.step(&[Direction::East, Direction::North]);
    let due = Instant::now() + Duration::from_millis(50);
    assert_eq!(bot.direction(&pit, Some(due)), Direction::East);
    assert_eq!(reports.try_recv(), Ok(Report::Remark("/move: no reply in time".into())));
    pit.step(&[Direction::East, Direction::North]);
    assert_eq!(bot.direction(&pit, None), Direction::South);
}

#[test]
fn three_timeouts_in_a_row_are_a_fault() {
    let mock = Mock::start(|seen| match seen.body["turn"].as_u64() {
        Some(0) => ok(UP),
        _ => Action::Late(String::new()),
    });
    let (mut bot, reports) = seat(&format!("http://{}", mock.address));
    let at = |tick| {
        let snakes: Vec<_> = pit().snakes().map(|snake| snake.state()).collect();
        Pit::new(*pit().rules(), tick, &snakes, &[]).unwrap()
    };
    bot.direction(&at(0), None);
    (1..=3).for_each(|tick| _ = bot.direction(&at(tick), Some(Instant::now())));
    let faults: Vec<_> =
        reports.try_iter().map(|report| matches!(report, Report::Fault(_))).collect();
    assert_eq!(faults, [false, false, true]);
}

#[test]
fn a_tick_that_is_shown_again_is_not_asked_again() {
    let mock = Mock::start(|_| ok(UP));
    let (mut bot, _) = seat(&format!("http://{}", mock.address));
    bot.direction(&pit(), None);
    bot.direction(&pit(), None);
    assert_eq!(mock.seen().iter().filter(|seen| seen.line == "POST /move").count(), 1);
}

#[test]
fn a_failed_probe_gives_the_reason_and_no_secret() {
    let probe = |scheme, address| {
        let url = format!("{scheme}://ada:secret@{address}/viper?key=secret");
        let error = endpoint(&url).probe().err()?;
        assert!(!error.contains("secret"), "{error}");
        Some(error)
    };
    let answering = |body: &'static str| Mock::start(move |_| ok(body)).address;
    assert_eq!(probe("http", answering(r#"{"apiversion": "1"}"#)), None);
    assert!(probe("http", answering(r#"{"apiversion": "2"}"#)).unwrap().contains("version `2`"));
    assert!(probe("http", answering("<html>")).unwrap().contains("instead of a JSON object"));
    assert!(probe("https", answering("{}")).is_some(), "https must not fall back to plain text");
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    assert!(probe("http", closed).unwrap().contains("nothing is listening"));
}
