//! Turns a game under `survival` into samples of the chance of winning, by temporal-difference learning.

use rand::{RngExt, rngs::Xoshiro256PlusPlus};
use snake_client::Pit;

use super::{
    chances, leaf,
    sample::Sample,
    self_play::{LAMBDA, Step},
};
use crate::champion::{
    bitboard::Packed, crowd_features, features, nets::NetKind, search_stack::SearchStack,
};

/// A sample is a position as a search sees it from up to this many ticks before.
const MAX_LEAF_PLY: usize = 4;
/// Neighbouring positions teach much the same, so only this share of them become samples.
const SAMPLED_SHARE: f64 = 0.5;

/// Works back from `end` through the searched steps in which snake `id` lived.
pub fn samples(
    net: NetKind,
    steps: &[Step],
    end: &Pit,
    id: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Vec<Sample> {
    let mut samples = Vec::new();
    let mut stack = SearchStack::<Packed>::new();
    let (mut next, mut later) = (end, None);
    for (index, Step { pit, searched, .. }) in steps.iter().enumerate().rev() {
        let Some(searched) = searched else { break };
        if pit.snake(id).is_alive() {
            let from_next = chances::one_tick_earlier(net, next, id, later);
            later = match (chances::by_search(pit, searched)[id - 1], from_next) {
                (Some(now), Some(then)) => Some(now + LAMBDA * (then - now)),
                (now, then) => now.or(then),
            };
            if let Some(chance) = later.filter(|_| rng.random_bool(SAMPLED_SHARE))
                && let ticks_back = rng.random_range(1..=MAX_LEAF_PLY).min(index)
                && leaf::follow(&mut stack, &steps[index - ticks_back..index], id, |_| {}).is_some()
            {
                let features = match net {
                    NetKind::Duel => features::features(&stack).into(),
                    _ => crowd_features::features(&stack).into(),
                };
                samples.push(Sample { net, features, targets: [chance, 0.0] });
            }
        }
        next = pit;
    }
    samples
}
