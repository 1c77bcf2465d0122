//! The JSON of the API. Every documented field is written, because real bots break on a missing
//! one. Only what is needed is read.

use serde::{Deserialize, Serialize};

pub(super) const VERSION: &str = "1";
/// The milliseconds for a move in an official game.
pub(super) const DEFAULT_TIMEOUT_MS: u32 = 500;

/// The body of `/start`, `/move` and `/end`.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Request {
    pub game: Game,
    pub turn: u32,
    pub board: Board,
    pub you: Snake,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Game {
    pub id: String,
    #[serde(default)]
    pub ruleset: Ruleset,
    #[serde(default)]
    pub map: Option<String>,
    pub timeout: u32,
    #[serde(skip_deserializing)]
    pub source: &'static str,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Ruleset {
    pub name: String,
    #[serde(skip_deserializing)]
    pub version: &'static str,
    pub settings: Option<Settings>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Settings {
    pub food_spawn_chance: u32,
    pub minimum_food: u32,
    #[serde(flatten, skip_deserializing)]
    pub other_modes: OtherModes,
}

/// Settings that a standard game carries and does not use. They have the official engine's
/// defaults, because some bots divide by them.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OtherModes {
    hazard_damage_per_turn: u32,
    hazard_map: &'static str,
    hazard_map_author: &'static str,
    royale: Royale,
    squad: Squad,
}

impl Default for OtherModes {
    fn default() -> Self {
        Self {
            hazard_damage_per_turn: 14,
            hazard_map: "",
            hazard_map_author: "",
            royale: Royale { shrink_every_n_turns: 25 },
            squad: Squad::default(),
        }
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Royale {
    shrink_every_n_turns: u32,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Squad {
    allow_body_collisions: bool,
    shared_elimination: bool,
    shared_health: bool,
    shared_length: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Board {
    pub height: u32,
    pub width: u32,
    /// Only the living.
    pub snakes: Vec<Snake>,
    pub food: Vec<Point>,
    #[serde(default)]
    pub hazards: Vec<Point>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Snake {
    pub id: String,
    #[serde(default)]
    pub name: String,
    #[serde(skip_deserializing)]
    pub latency: String,
    pub health: u32,
    /// Head first. Growth owed is repeats of the tail.
    pub body: Vec<Point>,
    #[serde(skip_deserializing)]
    pub head: Point,
    #[serde(skip_deserializing)]
    pub length: usize,
    #[serde(skip_deserializing)]
    pub shout: &'static str,
    #[serde(skip_deserializing)]
    pub squad: &'static str,
    #[serde(skip_deserializing)]
    pub customizations: Customizations,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Customizations {
    color: &'static str,
    head: &'static str,
    tail: &'static str,
}

impl Default for Customizations {
    fn default() -> Self {
        Self { color: "#009e73", head: "default", tail: "default" }
    }
}

/// (0, 0) is the bottom left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Point {
    pub x: i32,
    pub y: i32,
}

/// The reply to `GET /`.
#[derive(Debug, Serialize)]
pub(super) struct Details {
    pub apiversion: &'static str,
    pub version: String,
    #[serde(flatten)]
    pub customizations: Customizations,
}

/// The reply to `/move`.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Reply {
    // The official engine reads keys in any case, and bots in Go and C# rely on it.
    #[serde(alias = "Move")]
    pub r#move: Move,
    #[serde(default, skip_serializing)]
    pub shout: serde_json::Value,
}

/// A direction on the board as it is drawn, and not relative to the snake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Move {
    Up,
    Right,
    Down,
    Left,
}
