//! The items that release 0.1.0 re-exports from snake-shared. Removing one stops this file from
//! compiling. `.ci/api` cannot check them: cargo-semver-checks does not follow a re-export to
//! another crate.

#[expect(unused_imports, reason = "the check is that these paths exist")]
use snake_client::{
    Cause, Coordinate, Death, Direction, DrawingError, Game, GameId, HeadOn, Layout, Lobby,
    MAX_SNAKES, Outcome, Pit, Placing, PositionError, Rules, RulesError, Seed, Snake, SnakeState,
    Turn, Winner,
};
