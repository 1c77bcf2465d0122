//! Turns a tick before a death into a test for `check`.

use snake_shared::{
    Direction, Pit, Rules, Snake,
    replay::{Playback, ReplayError},
};

use super::{
    escape::{Escape, EscapeSearch},
    last_chance::WORK_PER_TURN,
    scenario::{MAX_TICKS_BACK, Scenario},
};
use crate::contest::qualification::RULES_FROM_THE_BOARD;

/// A board as text has one letter for each snake.
const MAX_SNAKES_DRAWN: usize = 26;

#[derive(Debug, thiserror::Error)]
pub enum TestCaseError {
    #[error(transparent)]
    Replay(#[from] ReplayError),
    #[error("{0}, so there is nothing to test")]
    NothingToTest(String),
}

/// A file of one test: from the position of `playback`, the snake must make a move that can save it.
/// The snake must have a move to make there.
pub fn test_case(playback: Playback, id: usize) -> Result<String, TestCaseError> {
    let (pit, outcome) = (playback.pit().clone(), playback.replay().outcome().clone());
    let (tick, placing) = (pit.tick(), &outcome.results[id - 1]);
    let name = &placing.name;
    let death =
        placing.death.filter(|death| death.tick <= tick + MAX_TICKS_BACK).ok_or_else(|| {
            let reason =
                format!("{name} does not die within {MAX_TICKS_BACK} ticks of tick {tick}");
            TestCaseError::NothingToTest(reason)
        })?;
    let scenario = Scenario::new(playback, id, death.tick)?;
    let mut search = EscapeSearch::new(&scenario);
    let escapes = Direction::ALL.map(|direction| {
        search.work_left = WORK_PER_TURN;
        (direction, search.after(&pit, direction))
    });
    // A move about which the search ran out is allowed, so that the test fails no good bot.
    let allowed = escapes.iter().filter(|(_, escape)| *escape != Escape::Impossible);
    let allowed: Vec<_> = allowed.map(|(direction, _)| direction.to_string()).collect();
    let backwards = pit.snake(id).heading().opposite();
    if !escapes.iter().any(|(_, escape)| matches!(escape, Escape::Found(_))) {
        let reason = format!("no turn at tick {tick} is shown to save {name}");
        return Err(TestCaseError::NothingToTest(reason));
    } else if escapes.iter().all(|(to, escape)| *to == backwards || *escape != Escape::Impossible) {
        let reason = format!("no turn at tick {tick} is shown to be fatal to {name}");
        return Err(TestCaseError::NothingToTest(reason));
    }
    Ok(format!(
        "# A is {name}, which died at tick {}.\n\
        test: game {}, tick {tick}\nrules: {}\nexpect: go {}\n{}",
        death.tick,
        outcome.game,
        settings(pit.rules()),
        allowed.join(" or "),
        seen_as_first(&pit, id),
    ))
}

fn settings(rules: &Rules) -> String {
    let values = serde_json::json!(rules);
    let keys = Rules::KEYS.iter().filter(|key| !RULES_FROM_THE_BOARD.contains(key));
    let settings: Vec<_> =
        keys.map(|key| format!("{key} {}", values[key]).replace('"', "")).collect();
    settings.join(", ")
}

/// The position with snake `id` as snake 1, and the nearest living rivals after it.
fn seen_as_first(pit: &Pit, id: usize) -> Pit {
    let head = pit.snake(id).head();
    let mut snakes: Vec<_> = pit.living().collect();
    snakes.sort_by_key(|snake| snake.head().zip(head).map(|(its, own)| its.distance(own)));
    let snakes: Vec<_> = snakes.into_iter().take(MAX_SNAKES_DRAWN).map(Snake::state).collect();
    Pit::new(*pit.rules(), 0, &snakes, pit.apples()).expect("part of a position is a position")
}
