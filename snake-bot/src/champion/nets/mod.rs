//! The champion's nets. Each file here is what `examples/train.rs` last wrote.

use std::{
    ops::{Index, IndexMut},
    sync::LazyLock,
};

use snake_client::{Pit, Winner};

use super::{
    apple_features, crowd_features, death_features, features,
    net::{Net, Outputs, Shape, chance_from_log_odds},
};

/// A kind of game that has nets of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    /// Under `survival`, with two living snakes.
    Duel,
    /// Under `survival`, with more.
    Crowd,
    /// Under `score`, with a living rival.
    Score,
}

/// What a net estimates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetKind {
    /// Under `survival` with two living snakes, the chance of winning.
    Duel,
    /// The same with more than two.
    Crowd,
    /// Under `score`, the champion's coming apples less its rivals'.
    Apples,
    /// Under `score`, the chance that the champion soon dies, and the share of its rivals that do.
    Deaths,
}

/// One for each kind, in their order.
#[derive(Clone)]
pub struct Nets([Net; 4]);

pub static TRAINED: LazyLock<Nets> = LazyLock::new(|| {
    let read = |kind: NetKind, text| Net::read(kind.shape(), text).expect("it has its net's shape");
    Nets([
        read(NetKind::Duel, include_str!("duel.txt")),
        read(NetKind::Crowd, include_str!("crowd.txt")),
        read(NetKind::Apples, include_str!("apples.txt")),
        read(NetKind::Deaths, include_str!("deaths.txt")),
    ])
});

impl GameKind {
    pub(super) fn of(pit: &Pit) -> Option<Self> {
        match (pit.rules().winner, pit.living().count()) {
            (_, ..=1) => None,
            (Winner::Survival, 2) => Some(Self::Duel),
            (Winner::Survival, _) => Some(Self::Crowd),
            _ => Some(Self::Score),
        }
    }

    pub(super) fn nets(self) -> &'static [NetKind] {
        match self {
            Self::Duel => &[NetKind::Duel],
            Self::Crowd => &[NetKind::Crowd],
            Self::Score => &[NetKind::Apples, NetKind::Deaths],
        }
    }
}

impl NetKind {
    pub(super) fn file_name(self) -> &'static str {
        match self {
            Self::Duel => "duel.txt",
            Self::Crowd => "crowd.txt",
            Self::Apples => "apples.txt",
            Self::Deaths => "deaths.txt",
        }
    }

    pub(super) fn shape(self) -> Shape {
        match self {
            Self::Duel => Shape { inputs: features::FEATURES, outputs: 1 },
            Self::Crowd => Shape { inputs: crowd_features::FEATURES, outputs: 1 },
            Self::Apples => Shape { inputs: apple_features::FEATURES, outputs: 1 },
            Self::Deaths => Shape { inputs: death_features::FEATURES, outputs: 2 },
        }
    }

    #[inline(always)]
    pub(super) fn predict(self, net: &Net, features: &[f32]) -> Outputs {
        self.to_estimates(net.outputs(&net.hidden(features)))
    }

    /// A net's outputs as apples, or as chances.
    #[inline]
    pub(super) fn to_estimates(self, outputs: Outputs) -> Outputs {
        if self == Self::Apples { outputs } else { outputs.map(chance_from_log_odds) }
    }
}

impl Index<NetKind> for Nets {
    type Output = Net;

    fn index(&self, kind: NetKind) -> &Net {
        &self.0[kind as usize]
    }
}

impl IndexMut<NetKind> for Nets {
    fn index_mut(&mut self, kind: NetKind) -> &mut Net {
        &mut self.0[kind as usize]
    }
}
