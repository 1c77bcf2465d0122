//! Who is shown a guest's drawings, from the Rust library and from a WebSocket.

use serde_json::{Value, json};
use snake_client::{Client, Color, Coordinate, Options, Player, SnakeInterface};

use super::WebServer;

struct Artist;

impl Player for Artist {
    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        if snake.tick() == 1 {
            let cell = Coordinate::new;
            snake.draw().mark(cell(1, 2), Color::Red);
            snake.draw().path([cell(0, 0), cell(0, 1)], None);
            snake.draw().heat([(cell(0, 0), 1), (cell(2, 0), 3)]);
            snake.draw().note(format_args!("kept: {}", snake.draw().is_kept()));
        } else if snake.tick() == 2 {
            snake.draw().mark(std::iter::repeat(Coordinate::new(0, 0)), None);
        }
    }
}

fn snakes(server: &WebServer, headers: &[&str]) -> Value {
    let reply = server.request("GET /api/games/1/drawings", headers, "");
    assert_eq!((reply.status, &reply.json()["format"]), (200, &json!("snake-fest-drawings")));
    reply.json()["snakes"].clone()
}

#[test]
fn a_guests_drawings_are_for_the_bearer_of_its_link_and_for_the_host() {
    let server = WebServer::start("");
    let mut client = Client::connect(server.server.game, Options::new()).unwrap();
    client.start_game();
    assert_eq!(client.drawings_url(), None);
    client.play(&mut Artist).unwrap();
    let url = client.drawings_url().unwrap();
    let (page, secret) = url.split_once('#').unwrap();
    assert_eq!(page, format!("http://{}/games/1", server.server.web));
    let own = json!([{"id": 1, "dropped_before": null, "ticks": [
        {
            "tick": 1,
            "marks": [{"cells": [[1, 2]], "color": "red"}],
            "paths": [{"cells": [[0, 0], [0, 1]]}],
            "heat": {"rows": ["0.9"], "min": 1.0, "max": 3.0},
            "notes": ["kept: true"],
        },
        {"tick": 2, "notes": ["[over 80 KiB: left out the largest parts, 1 in all]"]},
    ]}]);
    assert_eq!(snakes(&server, &[&format!("Authorization: Bearer {secret}")]), own);
    assert_eq!(snakes(&server, &[&server.bearer()]), own);
    let wrong = format!("Authorization: Bearer {}", "0".repeat(32));
    for headers in [&[][..], &[&*wrong], &[&*server.bearer(), "X-Forwarded-For: 192.0.2.1"]] {
        assert_eq!(snakes(&server, headers), json!([]), "{headers:?}");
    }
    assert_eq!(server.get("/api/games/2/drawings").status, 404);
}

#[test]
fn a_large_draw_fits_through_a_websocket() {
    let server = WebServer::start("");
    let mut socket = server.join("Ada");
    socket.send(json!({"type": "ready"}));
    let note = "x".repeat(79 << 10);
    loop {
        let message = socket.receive();
        let (game, tick) = (&message["game"], &message["tick"]);
        match message["type"].as_str() {
            Some("end") => break,
            Some("snapshot") => {
                socket.send(json!({"type": "draw", "game": game, "tick": tick, "notes": [note]}));
                socket.send(json!({"type": "turn", "game": game, "tick": tick, "to": "straight"}));
            }
            _ => {}
        }
    }
    assert_eq!(snakes(&server, &[&server.bearer()])[0]["ticks"][0]["notes"][0], note);
}
