use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The most snakes that a pit holds.
pub const MAX_SNAKES: usize = 64;

/// The settings of a game. The default is the `snakes` preset.
///
/// Reading one with serde is lenient, as a client must be: unknown keys are ignored and unknown
/// words become the default. Use [`Rules::set`] for what a person typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rules {
    /// Cells from west to east.
    pub width: u32,
    /// Cells from north to south.
    pub height: u32,
    /// A snake's length at tick 0.
    pub start_length: u32,
    /// Cells gained for an apple.
    pub growth: u32,
    /// The fewest apples on the board.
    pub apples: u32,
    /// The chance, in percent, of one more apple each tick.
    pub apple_chance: u32,
    /// Ticks that a snake lasts without food. 0 turns hunger off.
    pub health: u32,
    /// Who dies when heads meet.
    pub head_on: HeadOn,
    /// How snakes are ranked.
    pub winner: Winner,
    /// Where snakes start and apples fall.
    pub layout: Layout,
    /// Ticks that a lone survivor gets to catch up. 0 is no limit.
    pub last_stand: u32,
    /// The tick at which a game ends at the latest.
    pub max_ticks: u32,
}

/// Who dies when heads meet on one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HeadOn {
    /// A strictly longest snake lives.
    LongerWins,
    /// All of them.
    #[serde(other)]
    BothDie,
}

/// How snakes are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Winner {
    /// By the later death alone.
    Survival,
    /// By score, then by the later death.
    #[serde(other)]
    Score,
}

/// Where snakes start and apples fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Layout {
    /// As on Battlesnake's standard map.
    Battlesnake,
    /// Evenly spaced starts, each with an apple of its own.
    #[serde(other)]
    Spread,
}

/// A setting that cannot be played. Its message names the setting and what it may be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RulesError(pub(crate) String);

impl Default for Rules {
    fn default() -> Self {
        Self::SNAKES
    }
}

impl Rules {
    /// The `snakes` preset: the classic game, won on score.
    pub const SNAKES: Self = Self {
        width: 40,
        height: 30,
        start_length: 3,
        growth: 3,
        apples: 3,
        apple_chance: 0,
        health: 0,
        head_on: HeadOn::BothDie,
        winner: Winner::Score,
        layout: Layout::Spread,
        last_stand: 100,
        max_ticks: 1_800,
    };

    /// The `battlesnake` preset: Battlesnake's standard game.
    pub const BATTLESNAKE: Self = Self {
        width: 11,
        height: 11,
        start_length: 3,
        growth: 1,
        apples: 1,
        apple_chance: 15,
        health: 100,
        head_on: HeadOn::LongerWins,
        winner: Winner::Survival,
        layout: Layout::Battlesnake,
        last_stand: 0,
        max_ticks: 10_000,
    };

    /// Every key that [`Rules::set`] takes.
    #[doc(hidden)]
    pub const KEYS: &[&str] = &[
        "width",
        "height",
        "start_length",
        "growth",
        "apples",
        "apple_chance",
        "health",
        "head_on",
        "winner",
        "layout",
        "last_stand",
        "max_ticks",
    ];

    /// The preset called `snakes` or `battlesnake`.
    pub fn preset(name: &str) -> Result<Self, RulesError> {
        choose("preset", name, [("snakes", Self::SNAKES), ("battlesnake", Self::BATTLESNAKE)])
    }

    /// Changes one setting to a value as a person writes it. On an error nothing changes.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), RulesError> {
        match key {
            "head_on" => {
                let words = [("both_die", HeadOn::BothDie), ("longer_wins", HeadOn::LongerWins)];
                self.head_on = choose(key, value, words)?;
            }
            "winner" => {
                let words = [("score", Winner::Score), ("survival", Winner::Survival)];
                self.winner = choose(key, value, words)?;
            }
            "layout" => {
                let words = [("spread", Layout::Spread), ("battlesnake", Layout::Battlesnake)];
                self.layout = choose(key, value, words)?;
            }
            _ => {
                let Some((_, number, range)) = self.numbers().into_iter().find(|n| n.0 == key)
                else {
                    let keys = Self::KEYS.join(", ");
                    return Err(RulesError(format!("unknown rule {key:?}: use one of {keys}")));
                };
                let parsed = value.trim().parse().ok().filter(|n| range.contains(n));
                *number = parsed.ok_or_else(|| out_of_range(key, value, &range))?;
            }
        }
        Ok(())
    }

    pub(crate) fn check_ranges(mut self) -> Result<(), RulesError> {
        match self.numbers().into_iter().find(|(_, number, range)| !range.contains(number)) {
            Some((key, number, range)) => Err(out_of_range(key, &number.to_string(), &range)),
            None => Ok(()),
        }
    }

    /// The order is part of the replay format.
    pub(crate) fn numbers(&mut self) -> [(&'static str, &mut u32, RangeInclusive<u32>); 9] {
        [
            ("width", &mut self.width, 5..=256),
            ("height", &mut self.height, 5..=256),
            ("start_length", &mut self.start_length, 3..=100),
            ("growth", &mut self.growth, 0..=100),
            ("apples", &mut self.apples, 0..=1_000),
            ("apple_chance", &mut self.apple_chance, 0..=100),
            ("health", &mut self.health, 0..=10_000),
            ("last_stand", &mut self.last_stand, 0..=1_000_000),
            ("max_ticks", &mut self.max_ticks, 1..=1_000_000),
        ]
    }
}

fn out_of_range(key: &str, value: &str, range: &RangeInclusive<u32>) -> RulesError {
    let low = range.start();
    let high = range.end();
    let value = value.escape_debug();
    RulesError(format!("{key} must be a whole number from {low} to {high}, not {value}"))
}

fn choose<T: Copy>(key: &str, value: &str, words: [(&str, T); 2]) -> Result<T, RulesError> {
    let typed = value.trim().to_lowercase().replace('-', "_");
    let [(first, _), (second, _)] = words;
    let found = words.iter().find(|(word, _)| *word == typed).map(|&(_, meaning)| meaning);
    found.ok_or_else(|| RulesError(format!("{key} must be {first} or {second}, not {value:?}")))
}
