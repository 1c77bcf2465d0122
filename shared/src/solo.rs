//! The classic game for one player, which the server and the terminal client both run.
//!
//! For the workspace alone: nothing here is promised.

use crate::Rules;

/// One apple at a time, on the tallest board that an 80×24 terminal draws with large cells.
pub const RULES: Rules =
    Rules { width: 20, height: 18, growth: 1, apples: 1, max_ticks: 100_000, ..Rules::SNAKES };

const FIRST_TICK_MS: u32 = 180;
const SHORTEST_TICK_MS: u32 = 70;
const MS_LESS_PER_APPLE: u32 = 3;

/// How long a tick lasts once the snake has this score.
pub fn tick_ms(score: u32) -> u32 {
    FIRST_TICK_MS.saturating_sub(score.saturating_mul(MS_LESS_PER_APPLE)).max(SHORTEST_TICK_MS)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_apple_shortens_the_tick_down_to_a_limit() {
        assert_eq!([0, 1, 36, 37, u32::MAX].map(super::tick_ms), [180, 177, 72, 70, 70]);
    }
}
