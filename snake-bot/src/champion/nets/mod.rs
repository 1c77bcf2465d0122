//! The champion's two nets. Each file here is what `examples/train.rs` last wrote.

use std::sync::LazyLock;

use snake_client::{Pit, Winner};

use super::{crowd_features, features, net::Net};

/// The kind of `survival` game that a net judges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetKind {
    /// Two living snakes.
    Duel,
    /// More than two.
    Crowd,
}

/// One for each kind, in their order.
#[derive(Clone)]
pub struct Nets(pub [Net; 2]);

pub static TRAINED: LazyLock<Nets> = LazyLock::new(|| {
    let read =
        |kind: NetKind, text| Net::read(kind.inputs(), text).expect("it has its net's shape");
    Nets([
        read(NetKind::Duel, include_str!("duel.txt")),
        read(NetKind::Crowd, include_str!("crowd.txt")),
    ])
});

impl NetKind {
    /// `None` if no net has learned this game.
    pub(super) fn of(pit: &Pit) -> Option<Self> {
        let kind = if pit.living().count() > 2 { Self::Crowd } else { Self::Duel };
        (pit.rules().winner == Winner::Survival).then_some(kind)
    }

    pub(super) fn inputs(self) -> usize {
        match self {
            Self::Duel => features::FEATURES,
            Self::Crowd => crowd_features::FEATURES,
        }
    }
}
