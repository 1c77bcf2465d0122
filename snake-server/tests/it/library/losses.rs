use std::time::Duration;

use snake_client::{Client, Error, Notice, Options, Player, SnakeInterface};

use super::server::{Each, Server, patient};

/// Goes straight on, does `mischief` once on tick 3, and keeps its notices.
struct Unlucky<F> {
    mischief: Option<F>,
    notices: Vec<Notice>,
}

impl<F: FnOnce()> Player for Unlucky<F> {
    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        self.mischief.take_if(|_| snake.tick() == 3).into_iter().for_each(|mischief| mischief());
    }

    fn notice(&mut self, notice: &Notice) {
        self.notices.push(notice.clone());
    }
}

fn unlucky<F: FnOnce()>(mischief: F) -> Unlucky<F> {
    Unlucky { mischief: Some(mischief), notices: Vec::new() }
}

#[test]
fn a_dropped_connection_is_resumed_with_no_turn_lost() {
    let server = Server::start(patient(1));
    let cable = server.cable();
    let mut client = Client::connect(cable.address, Options::new()).unwrap();
    let mut player = unlucky(|| cable.jiggle());
    client.start_game();
    let own = &client.play(&mut player).unwrap().results[0];
    assert_eq!(player.notices, [Notice::Reconnecting, Notice::Reconnected]);
    assert_eq!((own.late, &own.fault), (0, &None));
}

#[test]
fn a_place_in_a_queue_is_asked_for_again_after_a_resume() {
    let server = Server::start(patient(2));
    let cable = server.cable();
    let mut client = Client::connect(cable.address, Options::new()).unwrap();
    cable.jiggle();
    client.start_game();
    let mut rival = server.join(Options::new());
    let rival = std::thread::spawn(move || rival.play(&mut Each(|_| ())));
    assert_eq!(client.play(&mut Each(|_| ())).unwrap(), rival.join().unwrap().unwrap());
}

#[test]
fn when_resuming_fails_play_says_why_and_is_playing_turns_false() {
    let server = Server::start(patient(1));
    let cable = server.cable();
    let options = Options::new().resume_for(Duration::from_millis(100));
    let mut client = Client::connect(cable.address, options).unwrap();
    client.start_game();
    let error = client.play(&mut unlucky(|| cable.pull())).unwrap_err();
    assert!(matches!(&error, Error::Lost(why) if why.contains("did not answer again")), "{error}");
    assert!(client.head().is_some() && !client.is_playing());
}

#[test]
fn a_stopping_server_is_not_tried_again() {
    let server = Server::start(patient(1));
    let mut player = unlucky(|| server.runtime.block_on(server.arena.close()));
    let error = server.join(Options::new()).play(&mut player).unwrap_err();
    assert_eq!((error, player.notices), (Error::Shutdown("the server is stopping".into()), vec![]));
}

#[test]
fn a_refusal_at_the_door_carries_its_code() {
    let mut settings = patient(1);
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
    let server = Server::start(patient(1));
    let cable = server.cable();
    cable.pull();
    let error = Client::connect(cable.address, Options::new()).unwrap_err().to_string();
    assert!(error.contains(&cable.address.to_string()) && error.contains("run `snake-server`"));
}
