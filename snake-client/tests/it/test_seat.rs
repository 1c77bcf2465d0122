//! Unit-testing a player, with only the public API.

use snake_client::{Game, Outcome, Player, Rules, Seed, SnakeInterface, TestSeat, Turn};

#[derive(Default)]
struct Logger(Vec<String>);

impl Player for Logger {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.0.push(format!("started as {}", snake.id()));
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        self.0.push(format!("tick {}", snake.tick()));
        snake.turn_right();
    }

    fn game_over(&mut self, _: &mut dyn SnakeInterface, outcome: &Outcome) {
        self.0.push(format!("over after {}", outcome.ticks));
    }
}

#[test]
fn a_seated_player_gets_the_calls_of_a_real_game_and_steers_its_own_snake() {
    let mut game = Game::new(Rules::SNAKES, 2, Seed(1)).unwrap();
    let mut seat = TestSeat::new(Logger::default(), game.pit(), 2);
    for _ in 0..2 {
        let direction = seat.ask(game.pit());
        assert_eq!(direction, game.pit().snake(2).heading().turned(Turn::Right));
        game.step(&[game.pit().snake(1).heading(), direction]);
    }
    assert_eq!(seat.player().0, ["started as 2", "tick 0", "tick 1"]);
    assert_eq!(seat.finish(game.pit()).0[3..], ["over after 2"]);
}
