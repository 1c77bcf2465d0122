use std::io::{ErrorKind, Read, Write};

use serde_json::json;
use tungstenite::client::IntoClientRequest;

use super::WebServer;

const JSON: &str = "Content-Type: application/json";

#[test]
fn every_answer_has_the_security_policy() {
    let web = WebServer::start("");
    for path in ["/", "/api/server", "/nothing", "/assets/1/logo.svg", "/api/host"] {
        let head = web.get(path).head;
        assert!(head.contains("content-security-policy: default-src 'none'; script-src 'self';"));
        assert!(head.contains("nosniff") && !head.contains("access-control"), "{head}");
    }
}

#[test]
fn another_name_is_refused_until_a_flag_adds_it() {
    let named = ["Host: snakes.example:7778"];
    let refused = WebServer::start("").request("GET /api/server", &named, "");
    assert!(refused.status == 421 && refused.text().contains("--web-name snakes.example"));

    let join = &WebServer::start("--web-name Snakes.Example")
        .request("GET /api/server", &named, "")
        .json()["join"];
    assert_eq!((&join["web"], &join["open"]), (&json!("http://snakes.example:7778"), &json!(true)));
}

#[test]
fn another_sites_page_gets_no_websocket_and_makes_no_change() {
    let web = WebServer::start("");
    let own = format!("http://{}", web.server.web);
    for (origin, allowed) in [
        (&*own, true),
        ("http://other.example", false),
        ("http://127.0.0.1:1", false),
        ("null", false),
    ] {
        let mut request = format!("ws://{}/ws", web.server.web).into_client_request().unwrap();
        request.headers_mut().insert("Origin", origin.parse().unwrap());
        assert_eq!(tungstenite::client(request, web.connect()).is_ok(), allowed, "{origin}");

        let headers = [&format!("Origin: {origin}"), &web.bearer(), JSON];
        let status = web.request("POST /api/host/commands", &headers, "{}").status;
        assert_eq!(status, if allowed { 404 } else { 403 }, "{origin}");
    }
}

#[test]
fn the_console_needs_the_secret_and_no_public_answer_holds_it() {
    let web = WebServer::start("");
    let bearer = web.bearer();
    for line in ["GET /api/host", "GET /api/host/slips", "POST /api/host/commands"] {
        assert_eq!(web.request(line, &[JSON], "{}").status, 401);
        assert_eq!(web.request(line, &[JSON, &bearer[..bearer.len() - 1]], "{}").status, 401);
    }
    assert_eq!(web.request("GET /api/host", &[&bearer], "").status, 200);
    let secret = bearer.rsplit_once(' ').unwrap().1;
    for path in ["/", "/host", "/api/server", "/api/pits", "/api/host", "/metrics"] {
        assert!(!web.get(path).text().contains(secret), "{path}");
    }
}

#[test]
fn the_console_does_not_answer_through_a_proxy_unless_it_is_opened() {
    for (flag, status) in [("", 403), ("--remote-console", 200)] {
        let web = WebServer::start(&format!("--web-name snakes.example {flag}"));
        for sign in ["X-Forwarded-For: 192.0.2.7", "Host: snakes.example"] {
            assert_eq!(web.request("GET /api/host", &[&web.bearer(), sign], "").status, status);
        }
    }
}

#[test]
fn a_large_request_is_refused() {
    let (web, filler) = (WebServer::start(""), "x".repeat(20_000));
    let body = json!({ "command": filler[..5000] }).to_string();
    assert_eq!(web.request("POST /api/host/commands", &[&web.bearer(), JSON], &body).status, 413);
    assert_eq!(web.request("GET /", &[&format!("X-Filler: {filler}")], "").status, 431);
}

#[test]
fn slow_requests_are_capped_and_then_cut_off_while_a_game_goes_on() {
    let web = WebServer::start("--max-web-connections 2");
    let mut ada = web.join("Ada");
    // The host's own computer has room for 32 more.
    let slow = Vec::from_iter((0..40).map(|_| web.connect()));
    slow.iter().for_each(|mut stream| _ = stream.write_all(b"GET / HTTP/1.1\r\nHo"));
    let mut response = String::new();
    web.connect().read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 503") && response.contains("--max-web-connections"));

    for mut stream in &slow {
        let closed = stream.read_to_end(&mut Vec::new()).map_err(|error| error.kind());
        assert!(!matches!(closed, Err(ErrorKind::WouldBlock | ErrorKind::TimedOut)));
    }
    assert_eq!(web.get("/healthz").status, 200);
    assert_eq!(ada.play(0).1["results"][0]["death"]["cause"], "wall");
}
