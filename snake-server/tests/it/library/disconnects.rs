use std::time::Duration;

use snake_client::{Client, Error, Notice, Options, Player, SnakeInterface};

use super::server::{FnPlayer, Server, untimed};

/// Goes straight on, calls `disrupt` once on tick 3, and records its notices.
struct Disrupted<F> {
    disrupt: Option<F>,
    notices: Vec<Notice>,
}

impl<F: FnOnce()> Player for Disrupted<F> {
    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        if let Some(disrupt) = self.disrupt.take_if(|_| snake.tick() == 3) {
            disrupt();
        }
    }

    fn notice(&mut self, notice: &Notice) {
        self.notices.push(notice.clone());
    }
}

fn disrupted<F: FnOnce()>(disrupt: F) -> Disrupted<F> {
    Disrupted { disrupt: Some(disrupt), notices: Vec::new() }
}

#[test]
fn a_dropped_connection_is_resumed_with_no_turn_lost() {
    let server = Server::start(untimed(1));
    let proxy = server.proxy();
    let mut client = Client::connect(proxy.address, Options::new()).unwrap();
    let mut player = disrupted(|| proxy.drop_connections());
    client.start_game();
    let own = &client.play(&mut player).unwrap().results[0];
    assert_eq!(player.notices, [Notice::Reconnecting, Notice::Reconnected]);
    assert_eq!((own.late, &own.fault), (0, &None));
}

#[test]
fn a_place_in_a_queue_is_asked_for_again_after_a_resume() {
    let server = Server::start(untimed(2));
    let proxy = server.proxy();
    let mut client = Client::connect(proxy.address, Options::new()).unwrap();
    proxy.drop_connections();
    client.start_game();
    let mut rival = server.join(Options::new());
    let rival = std::thread::spawn(move || rival.play(&mut FnPlayer(|_| ())));
    assert_eq!(client.play(&mut FnPlayer(|_| ())).unwrap(), rival.join().unwrap().unwrap());
}

#[test]
fn when_resuming_fails_play_says_why_and_is_playing_turns_false() {
    let server = Server::start(untimed(1));
    let proxy = server.proxy();
    let options = Options::new().resume_for(Duration::from_millis(100));
    let mut client = Client::connect(proxy.address, options).unwrap();
    client.start_game();
    let error = client.play(&mut disrupted(|| proxy.shut_down())).unwrap_err();
    assert!(matches!(&error, Error::Lost(why) if why.contains("did not answer again")), "{error}");
    assert!(client.head().is_some() && !client.is_playing());
}

#[test]
fn a_stopping_server_is_not_tried_again() {
    let server = Server::start(untimed(1));
    let mut player = disrupted(|| server.runtime.block_on(server.arena.close()));
    let error = server.join(Options::new()).play(&mut player).unwrap_err();
    assert_eq!((error, player.notices), (Error::Shutdown("the server is stopping".into()), vec![]));
}

#[test]
fn a_refused_hello_carries_its_error_code() {
    let mut settings = untimed(1);
    settings.limits.connections = 1;
    let server = Server::start(settings);
    let _inside = Client::connect(server.address, Options::new()).unwrap();
    for (options, expected) in [(Options::new().token("x"), "denied"), (Options::new(), "full")] {
        let error = Client::connect(server.address, options).unwrap_err();
        assert!(matches!(&error, Error::Refused { code, .. } if code == expected), "{error}");
    }
}

#[test]
fn with_no_server_the_error_says_how_to_start_one() {
    let server = Server::start(untimed(1));
    let proxy = server.proxy();
    proxy.shut_down();
    let error = Client::connect(proxy.address, Options::new()).unwrap_err().to_string();
    assert!(error.contains(&proxy.address.to_string()) && error.contains("run `snake-server`"));
}
