//! The web arena: pages, the JSON API and the WebSocket. docs/reference/http-api.md has the routes.
//!
//! It holds no game logic. The pages themselves are in the package's `web` folder.

mod access;
mod api;
mod app_state;
mod assets;
mod cached_json;
mod error;
mod listener;
mod pages;
mod replay_cache;
mod router;
mod seekable_replay;
mod starters;
mod websocket;

use self::error::{HttpError, HttpResult};
pub use self::{
    app_state::{AppState, EditorAccess, RunningContest, WebOptions},
    listener::accept,
    seekable_replay::SeekableReplay,
};

/// The web port, unless a flag gives another.
pub const DEFAULT_PORT: u16 = 7778;
