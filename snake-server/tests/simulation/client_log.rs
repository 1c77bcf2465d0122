//! A record of the turns that the clients sent and the messages that they received.

use snake_shared::{
    GameId,
    wire::{Answering, ErrorCode, ServerMessage, Steer},
};

#[derive(Default)]
pub struct ClientLog {
    /// In the order sent.
    pub turns: Vec<SentTurn>,
    pub connections: Vec<ConnectionLog>,
}

pub struct SentTurn {
    /// The player that the connection was entitled to steer for when the turn was sent.
    pub sender: String,
    pub to: Steer,
    pub answering: Option<Answering>,
    /// The tick that each running game had reached on the server when the turn was sent.
    pub ticks: Vec<(GameId, u32)>,
    /// Whether the server certainly received it from a seated player before its tick passed.
    pub surely_in_time: bool,
}

#[derive(Default)]
pub struct ConnectionLog {
    pub received: Vec<ServerMessage>,
    /// A game that it was still seated in when everything had ended.
    pub left_waiting: Option<GameId>,
}

impl SentTurn {
    pub fn tick_of(&self, game: GameId) -> Option<u32> {
        self.ticks.iter().find(|(running, _)| *running == game).map(|&(_, tick)| tick)
    }
}

impl ClientLog {
    pub fn errors(&self) -> impl Iterator<Item = ErrorCode> {
        self.connections.iter().flat_map(|it| &it.received).filter_map(|message| match message {
            ServerMessage::Error(error) => Some(error.code),
            _ => None,
        })
    }
}
