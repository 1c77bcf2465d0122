//! A built-in bot served as a Battlesnake, by the real `snake-bot --http`.

use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    process::{Child, ChildStderr, Command, Stdio},
};

use serde_json::{Value, json};
use snake_bot::battlesnake::{Endpoint, Remote};
use snake_client::{Game, Rules, Seed, in_process::InProcessPlayer};

struct Served {
    process: Child,
    url: String,
    stderr: BufReader<ChildStderr>,
}

fn program(address: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_snake-bot"));
    command.args(["--strategy", "greedy", "--http", address]);
    command
}

impl Served {
    fn start() -> Self {
        let mut process =
            program("0").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        let mut stderr = BufReader::new(process.stderr.take().unwrap());
        stderr.read_line(&mut line).unwrap();
        Self { process, stderr, url: line.split_whitespace().last().unwrap_or_default().into() }
    }

    fn ask(&self, request: &Value) -> (u16, String) {
        let post = ureq::post(format!("{}/move", self.url)).config();
        let post = post.proxy(None).http_status_as_error(false).build();
        let mut response = post.send(request.to_string()).unwrap();
        (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// One snake in the middle of the board, going right, with only the fields that matter.
fn request(food: (i32, i32)) -> Value {
    let body = [5, 4, 3].map(|x| json!({"x": x, "y": 5}));
    let you = json!({"id": "you", "health": 90, "body": body, "latency": 12, "shout": null});
    let food = json!([{"x": food.0, "y": food.1}]);
    let board = json!({"width": 11, "height": 11, "food": food, "snakes": [you]});
    json!({"game": {"id": "game", "timeout": 500}, "turn": 9, "board": board, "you": you})
}

#[test]
fn moves_use_battlesnakes_directions_and_need_no_start() {
    let served = Served::start();
    assert!(served.url.starts_with("http://127.0.0.1:"), "{}", served.url);
    for (food, step) in [((5, 6), "up"), ((5, 4), "down"), ((6, 5), "right")] {
        assert_eq!(served.ask(&request(food)), (200, format!(r#"{{"move":"{step}"}}"#)));
    }
}

#[test]
fn a_board_that_cannot_be_played_is_refused_and_the_next_is_answered() {
    let served = Served::start();
    let cases = [
        ("/board/height", json!(u32::MAX), "height must be"),
        ("/board/snakes/0/body/1/x", json!(9), "gap"),
        ("/board/snakes/0/body/0/y", json!(i32::MIN), "off the board"),
        ("/board/snakes/0/body", json!([]), "not on the board"),
        ("/board/snakes", json!([]), "not on the board"),
        ("/turn", json!("nine"), "not a Battlesnake request"),
    ];
    for (place, value, reason) in cases {
        let mut broken = request((5, 6));
        *broken.pointer_mut(place).unwrap() = value;
        let (status, body) = served.ask(&broken);
        assert!(status == 400 && body.contains(reason), "{place}: {status} {body}");
        assert_eq!(served.ask(&request((5, 6))).0, 200);
    }
}

#[test]
fn the_royale_map_gets_a_warning_before_it_has_any_hazard() {
    let mut served = Served::start();
    for map in ["standard", "royale"] {
        let mut start = request((5, 6));
        start["game"]["map"] = json!(map);
        let post = ureq::post(format!("{}/start", served.url)).config().proxy(None).build();
        post.send(start.to_string()).unwrap();
    }
    served.process.kill().unwrap();
    let lines = (&mut served.stderr).lines().map(Result::unwrap);
    let warnings: Vec<_> = lines.filter(|line| line.starts_with("warning")).collect();
    assert!(matches!(&warnings[..], [only] if only.contains("`royale` map")), "{warnings:?}");
}

#[test]
fn one_server_steers_every_snake_of_a_game_through_the_bridge() {
    let served = Served::start();
    let endpoint = Endpoint::new(served.url.parse().unwrap());
    endpoint.probe().unwrap();
    let mut game = Game::new(Rules::BATTLESNAKE, 4, Seed(3)).unwrap();
    let remote = || Remote::new(endpoint.clone(), |_, tick, report| panic!("{tick}: {report:?}"));
    let mut bots: Vec<_> =
        (1..=4).map(|id| InProcessPlayer::in_pit(remote(), game.pit(), id, 0)).collect();
    while !game.pit().is_over() {
        let directions: Vec<_> =
            bots.iter_mut().map(|bot| bot.direction(game.pit(), None)).collect();
        game.step(&directions);
    }
    assert!(game.pit().snakes().all(|snake| snake.score() > 0), "{:?}", game.pit());
}

#[test]
fn a_busy_port_or_a_bad_address_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    for (address, status) in [(address.as_str(), 1), ("99999", 2)] {
        let output = program(address).output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert!(String::from_utf8_lossy(&output.stderr).contains(address));
    }
}
