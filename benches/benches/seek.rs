//! Seeking in the longest game that the rules allow, against playing it from the start.
//!
//! `cargo bench -p snake-benches --bench seek`

use std::time::Instant;

use snake_server::web::SeekableReplay;
use snake_shared::{
    Game, GameId, MAX_SNAKES, Outcome, Rules, Seed, Turn, replay::Recorder, wire::Pace,
};

const TICKS: u32 = 1_000_000;
const SEEKS: u32 = 500;
/// The snapshots that the page asks for after a jump.
const SNAPSHOTS_PER_SEEK: usize = 8;

fn main() {
    let file = longest_game();
    println!("{TICKS} ticks of {MAX_SNAKES} snakes on 256 x 256: {} MB", file.len() / 1_000_000);

    let began = Instant::now();
    let replay = SeekableReplay::new(file.into()).expect("the replay plays");
    let indexing = began.elapsed();

    let mut seeks = Vec::from_iter((1..=SEEKS).map(|seek| {
        let (tick, began) = (seek * 611_953 % TICKS, Instant::now());
        let window = replay.window(tick, SNAPSHOTS_PER_SEEK).expect("the replay plays");
        let took = began.elapsed();
        assert!(String::from_utf8_lossy(&window[..80]).contains(&format!(r#""tick":{tick},"#)));
        took
    }));
    seeks.sort();
    let (median, slowest) = (seeks[seeks.len() / 2], seeks[seeks.len() - 1]);
    println!("playing it through, once, when it is first opened: {indexing:.2?}");
    println!("{SEEKS} seeks: median {median:.2?}, slowest {slowest:.2?}");
    println!("the median seek is 1/{:.0} of playing it through", indexing.div_duration_f64(median));
}

/// Every snake circles, and none grows, so all live to the last tick.
fn longest_game() -> Vec<u8> {
    let mut rules = Rules::default();
    (rules.width, rules.height, rules.growth, rules.max_ticks) = (256, 256, 0, TICKS);
    let mut game = Game::new(rules, MAX_SNAKES, Seed(1)).expect("the rules are in range");
    let mut recorder = Recorder::new(&game);
    while !game.pit().is_over() {
        let right = game.pit().snakes().map(|snake| snake.heading().turned(Turn::Right));
        game.step(&Vec::from_iter(right));
        recorder.record(&game);
    }
    assert_eq!((game.pit().tick(), game.pit().living().count()), (TICKS, MAX_SNAKES));
    let names = (1..=MAX_SNAKES).map(|id| format!("snake {id}")).collect();
    recorder.finish(Pace::Fixed, 100, &Outcome::of(GameId(1), Seed(1), game.pit(), names))
}
