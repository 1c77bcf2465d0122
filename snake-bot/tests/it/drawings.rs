//! What the built-in bots draw.

use snake_bot::Strategy;
use snake_client::{
    Color, Coordinate, Direction, Drawing, Game, Pit, Rules, Seed, TestSeat,
    in_process::InProcessPlayer,
};

fn ask(bot: Strategy, board: &str) -> (Direction, Drawing) {
    let pit = Pit::from_text(Rules::SNAKES, board).unwrap();
    let mut seat = TestSeat::new(bot.player(), &pit, 1);
    (seat.ask(&pit), seat.drawing().clone())
}

fn marked(drawing: &Drawing, color: Color) -> Vec<Coordinate> {
    let marks = drawing.marks.iter().filter(|mark| mark.color == Some(color));
    marks.flat_map(|mark| mark.cells.clone()).collect()
}

#[test]
fn every_bot_explains_each_move_and_drawing_changes_none() {
    for &bot in Strategy::ALL {
        let ticks = if bot == Strategy::Champion { 10 } else { 400 };
        let mut game = Game::new(Rules::BATTLESNAKE, 3, Seed(1)).unwrap();
        let seat = |id| InProcessPlayer::in_pit(bot.player(), game.pit(), id, 7);
        let mut seats = [1, 2, 3].map(|id| (seat(id), seat(id).keeping_drawings()));
        while !game.pit().is_over() && game.pit().tick() < ticks {
            let pit = game.pit();
            let directions = pit.snakes().zip(&mut seats).map(|(snake, (plain, drawing))| {
                let direction = plain.direction(pit, None);
                assert_eq!(drawing.direction(pit, None), direction, "{bot}\n{pit}");
                assert!(plain.take_drawing().is_empty());
                assert_eq!(
                    !drawing.take_drawing().notes.is_empty(),
                    snake.is_alive(),
                    "{bot}\n{pit}"
                );
                direction
            });
            game.step(&directions.collect::<Vec<_>>());
        }
    }
}

#[test]
fn each_bot_draws_what_it_decided_on() {
    let board = "
        . . . . . . *
        . . . . . . .
        . . . . . . .
        . . . . . . .
        > > A . . * .";
    let cell = |x| Coordinate::new(x, 4);
    let (_, greedy) = ask(Strategy::Greedy, board);
    assert_eq!(marked(&greedy, Color::Yellow), [cell(5)]);
    assert_eq!(greedy.paths[0].cells, [cell(2), cell(3)]);
    let (_, cautious) = ask(Strategy::Cautious, board);
    let room = marked(&cautious, Color::Blue);
    assert_eq!((room[0], room.len()), (cell(3), 9));
    let (_, pathfinder) = ask(Strategy::Pathfinder, board);
    assert_eq!(pathfinder.paths[0].cells, [2, 3, 4, 5].map(cell));
    let (direction, champion) = ask(Strategy::Champion, board);
    assert_eq!(marked(&champion, Color::Green), [cell(2).step(direction)]);
    assert_eq!(marked(&champion, Color::Red), [Coordinate::new(2, 5)]);
}
