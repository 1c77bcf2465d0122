use std::{
    io::{Read, Write},
    net::TcpListener,
    thread,
};

use snake_client::{Client, Game, GameId, Options, Rules, Seed};
use snake_shared::wire::{
    ClientMessage, Encoding, Frame, Pace, Reader, ServerMessage, Start, encode_snapshot,
};

use super::server::FnPlayer;

#[test]
fn a_bot_that_draws_sends_only_its_turn_to_a_server_without_features() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let bot = thread::spawn(move || {
        let mut is_kept = None;
        let mut client = Client::connect(address, Options::new()).unwrap();
        _ = client.play(&mut FnPlayer(|snake: &mut dyn snake_client::SnakeInterface| {
            snake.draw().note("unseen");
            is_kept = Some(snake.draw().is_kept());
        }));
        is_kept
    });
    let (mut socket, _) = listener.accept().unwrap();
    let mut bytes = Vec::new();
    let welcome = br#"{"type":"welcome","protocol":1,"name":"Ada","resume":"r"}"#;
    Frame::json(welcome).write(Encoding::Binary, &mut bytes);
    let start = Start::new(GameId(1), Pace::Lockstep, 0, Rules::SNAKES, &["Ada".into()]);
    ServerMessage::Start(Start { you: Some(1), drawings: true, ..start })
        .encode(Encoding::Binary, &mut bytes);
    let game = Game::new(Rules::SNAKES, 1, Seed(1)).unwrap();
    encode_snapshot(GameId(1), game.pit(), None, Encoding::Binary, &mut bytes);
    socket.write_all(&bytes).unwrap();

    let mut reader = Reader::of_client();
    let mut messages = Vec::new();
    while messages.len() < 2 {
        let mut byte = [0];
        socket.read_exact(&mut byte).unwrap();
        reader.push(&byte);
        messages.extend(reader.next_frame().unwrap().map(|it| ClientMessage::decode(it).unwrap()));
    }
    assert!(matches!(messages[1], Some(ClientMessage::Turn { .. })), "{messages:?}");
    let mut bytes = Vec::new();
    let shutdown = br#"{"type":"error","code":"shutdown","message":"bye"}"#;
    Frame::json(shutdown).write(Encoding::Binary, &mut bytes);
    socket.write_all(&bytes).unwrap();
    assert_eq!(bot.join().unwrap(), Some(false));
}
