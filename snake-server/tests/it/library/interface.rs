use std::{net::TcpStream, thread, time::Duration};

use snake_client::{Client, Coordinate, Direction, Error, Options, SnakeInterface, Turn};
use snake_server::{game::Timing, lobby::Settings};

use super::server::{FnPlayer, Server, untimed};

#[test]
fn before_a_game_the_board_is_empty() {
    let server = Server::start(untimed(1));
    let stream = TcpStream::connect(server.address).unwrap();
    let client = Client::from_stream(stream, Options::new().name("Ada")).unwrap();
    assert_eq!((client.name(), client.id(), client.score()), ("Ada", 0, 0));
    assert_eq!((client.game(), client.head(), client.time_left()), (None, None, None));
    assert!(!client.is_playing() && client.snake().is_empty() && client.apples().is_empty());
    assert_eq!(client.number_of_snakes(), 0);
}

#[test]
fn every_reading_matches_the_game_from_first_tick_to_last() {
    let server = Server::start(Settings { timing: Timing::headless(600_000), ..untimed(2) });
    let mut rival = server.join(Options::new().name("Rival"));
    let rival = thread::spawn(move || rival.play(&mut FnPlayer(|snake| snake.turn_left())));
    let mut client = Client::connect(server.address, Options::new()).unwrap();
    assert!(matches!(client.set_snake_name("\n"), Err(Error::Refused { .. })));
    client.set_snake_name("Ada").unwrap();
    client.start_game();

    let (mut ticks, mut seeds) = (Vec::new(), Vec::new());
    let mut greedy = snake_bot::Strategy::Greedy.player();
    let outcome = client.play(&mut FnPlayer(|snake| {
        let (id, pit) = (snake.id(), snake.pit().clone());
        let (own, other) = (pit.snake(id), 3 - id);
        assert_eq!((snake.nth_name(id), snake.nth_name(other)), (Some("Ada"), Some("Rival")));
        assert_eq!((snake.board_size(), snake.number_of_snakes()), (Coordinate::new(40, 30), 2));
        assert_eq!((snake.snake(), snake.head()), (own.body().collect(), own.head()));
        assert_eq!(snake.nth_snake(other), Vec::from_iter(pit.snake(other).body()));
        assert!(snake.nth_snake(0).is_empty() && snake.nth_snake(3).is_empty());
        assert_eq!((snake.score(), snake.direction()), (own.score(), own.heading()));
        assert_eq!(snake.apples().len(), 3);
        assert_eq!(snake.is_playing(), own.is_alive() && !pit.is_over());
        assert_eq!(snake.tick_time(), Some(Duration::from_secs(600)));
        assert!((300..=600).contains(&snake.time_left().unwrap().as_secs()));
        ticks.push(snake.tick());
        seeds.push(snake.bot_seed());
        greedy.update_state(snake);
    }));

    let outcome = outcome.unwrap();
    let own = &outcome.results[client.id() - 1];
    assert_eq!(ticks.last(), Some(&outcome.ticks));
    assert!(seeds.iter().all(|&seed| seed == outcome.seed.bot_seed(own.id)));
    assert_eq!((client.game(), client.score(), own.late), (Some(outcome.game), own.score, 0));
    assert!(own.score > 0 && !client.is_playing());
    assert_eq!(outcome.winner(), Some(own));
    assert_eq!(rival.join().unwrap(), Ok(outcome));
}

#[test]
fn a_bots_last_call_is_its_answer_and_none_is_straight_on() {
    let server = Server::start(untimed(1));
    let mut directions = Vec::new();
    let outcome = server.join(Options::new()).play(&mut FnPlayer(|snake| {
        directions.push(snake.direction());
        match snake.tick() {
            0 => snake.face(Direction::North),
            1 => snake.turn_right(),
            2 => {
                snake.turn_right();
                snake.turn_left();
            }
            3 => {
                snake.turn_left();
                snake.turn(Turn::Straight);
            }
            _ => {}
        }
    }));
    let north = Direction::North;
    assert_eq!(directions[1..6], [north, Direction::East, north, north, north]);
    assert_eq!(outcome.unwrap().results[0].late, 0);
}
