//! What the clients did and saw.

use snake_shared::{
    GameId,
    wire::{Answering, ErrorCode, ServerMessage, Steer},
};

#[derive(Default)]
pub struct Diary {
    /// In the order sent.
    pub turns: Vec<SentTurn>,
    pub connections: Vec<Connection>,
}

pub struct SentTurn {
    /// The name that the connection could rightly steer for as it was sent.
    pub sender: String,
    pub to: Steer,
    pub answering: Option<Answering>,
    /// The tick that each running game had truly reached as it was sent.
    pub ticks: Vec<(GameId, u32)>,
    /// The server has surely had it, from a seated player, before the tick that it answers passed.
    pub surely_in_time: bool,
}

#[derive(Default)]
pub struct Connection {
    pub heard: Vec<ServerMessage>,
    /// A game that it was still seated in when everything had ended.
    pub left_waiting: Option<GameId>,
}

impl SentTurn {
    pub fn tick_of(&self, game: GameId) -> Option<u32> {
        self.ticks.iter().find(|(running, _)| *running == game).map(|&(_, tick)| tick)
    }
}

impl Diary {
    pub fn errors(&self) -> impl Iterator<Item = ErrorCode> {
        self.connections.iter().flat_map(|it| &it.heard).filter_map(|message| match message {
            ServerMessage::Error(refusal) => Some(refusal.code),
            _ => None,
        })
    }
}
