use std::{sync::mpsc, thread, time::Duration};

use snake_client::{
    Client, Direction, Error, GameId, Lobby, Options, Outcome, Player, SnakeInterface,
};
use snake_server::{game::Timing, lobby::Settings};

use super::server::{FnPlayer, Server, untimed};

#[test]
fn a_player_hears_of_the_lobby_the_start_and_the_end_of_each_game() {
    struct EventLog(Vec<String>);

    impl Player for EventLog {
        fn update_state(&mut self, _: &mut dyn SnakeInterface) {}

        fn lobby_changed(&mut self, lobby: &Lobby) {
            self.0.push(format!("{} waits in {}", lobby.players[0], lobby.pit));
        }

        fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
            self.0.push(format!("{} starts at {}", snake.game().unwrap(), snake.tick()));
        }

        fn game_over(&mut self, _: &mut dyn SnakeInterface, outcome: &Outcome) {
            self.0.push(format!("{} ends", outcome.game));
        }
    }

    let (server, mut events) = (Server::start(untimed(1)), EventLog(Vec::new()));
    let mut client = server.join(Options::new().name("Ada").pit("annex"));
    client.play(&mut events).unwrap();
    client.start_game();
    client.play(&mut events).unwrap();
    let waits = "Ada waits in annex";
    assert_eq!(events.0, [waits, "1 starts at 0", "1 ends", waits, "2 starts at 0", "2 ends"]);
}

#[test]
fn a_person_steers_from_another_thread_and_nothing_is_answered_for_them() {
    let server = Server::start(untimed(1));
    let mut client = server.join(Options::new().human());
    let (keys, (shown, screen)) = (client.controls(), mpsc::channel());
    let playing = thread::spawn(move || {
        client.play(&mut FnPlayer(|snake| shown.send((snake.tick(), snake.direction())).unwrap()))
    });
    let (_, first) = screen.recv().unwrap();
    keys.turn_left();
    let (_, second) = screen.recv().unwrap();
    keys.turn_right();
    assert_eq!(screen.recv(), Ok((2, first)));
    keys.face(second.opposite());
    assert_eq!(screen.recv(), Ok((3, second.opposite())));
    assert_eq!(Direction::turn_to(first, second), Some(snake_client::Turn::Left));
    keys.quit();
    assert_eq!(playing.join().unwrap(), Err(Error::Closed));
}

#[test]
fn a_bot_that_thinks_too_long_is_next_handed_a_newer_snapshot() {
    let mut settings = Settings { timing: Timing::headless(1), ..untimed(1) };
    settings.rules.width = 256;
    let (server, mut ticks) = (Server::start(settings), Vec::new());
    let outcome = server.join(Options::new()).play(&mut FnPlayer(|snake| {
        ticks.push(snake.tick());
        while server.arena.running_games().get(snake.game().unwrap()).is_some() {
            thread::sleep(Duration::from_millis(5));
        }
    }));
    let outcome = outcome.unwrap();
    assert!(ticks.len() < 20 && outcome.ticks > 100, "{ticks:?}");
    assert_eq!((ticks.last(), outcome.results[0].late), (Some(&outcome.ticks), outcome.ticks));
}

#[test]
fn a_spectator_sees_the_game_and_has_no_snake() {
    let server = Server::start(untimed(1));
    let mut spectator = Client::connect(server.address, Options::new()).unwrap();
    spectator.watch_game(GameId(5));
    let missing = spectator.play(&mut FnPlayer(|_| ())).unwrap_err();
    assert!(matches!(missing, Error::Refused { code, .. } if code == "not_found"));

    spectator.watch();
    let mut player = Some(server.join(Options::new().name("Ada")));
    let mut played = None;
    let watched = spectator.play(&mut FnPlayer(|snake| {
        assert_eq!((snake.id(), snake.is_playing(), snake.nth_name(1)), (0, false, Some("Ada")));
        played = played.take().or_else(|| Some(player.take()?.play(&mut FnPlayer(|_| ()))));
    }));
    assert_eq!(Some(watched), played);
}
