//! Plays bots against each other with no server.

use snake_bot::Strategy;
use snake_client::{Direction, Game, Pit, Rules, Seed, in_process::InProcessPlayer};

/// Plays on from `game` until it ends or reaches tick `until`. Dead snakes are asked too.
pub fn play(mut game: Game, bots: &[Strategy], seed: Seed, until: u32) -> Pit {
    let mut seats: Vec<_> = (bots.iter().zip(1..))
        .map(|(bot, id)| InProcessPlayer::in_pit(bot.player(), game.pit(), id, seed.bot_seed(id)))
        .collect();
    while !game.pit().is_over() && game.pit().tick() < until {
        let directions: Vec<_> = seats.iter_mut().map(|s| s.direction(game.pit(), None)).collect();
        game.step(&directions);
    }
    game.pit().clone()
}

/// A game from tick 0.
pub fn game(rules: Rules, bots: &[Strategy], seed: u64, until: u32) -> Pit {
    play(Game::new(rules, bots.len(), Seed(seed)).unwrap(), bots, Seed(seed), until)
}

/// The direction that `bot` gives snake A.
pub fn answer(bot: Strategy, pit: &Pit, bot_seed: u32) -> Direction {
    InProcessPlayer::in_pit(bot.player(), pit, 1, bot_seed).direction(pit, None)
}

/// Whether snake `id` has first place to itself.
pub fn wins(pit: &Pit, id: usize) -> bool {
    pit.snakes().all(|snake| (pit.rank(snake.id()) == 1) == (snake.id() == id))
}
