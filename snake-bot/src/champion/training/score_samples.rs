//! Turns a game under `score` into samples of the apples and the deaths that are to come, by
//! temporal-difference learning. The sooner one comes, the more it counts.

use rand::{RngExt, rngs::Xoshiro256PlusPlus};
use snake_client::{Pit, Snake};

use super::{
    leaf,
    sample::Sample,
    self_play::{LAMBDA, Step},
};
use crate::champion::{
    bitboard::Rows,
    eval_score::{self, Features},
    net::Outputs,
    nets::{NetKind, Nets},
    search_stack::SearchStack,
};

/// A sample is a position as a search sees it from up to this many ticks before.
const MAX_LEAF_PLY: usize = 8;

/// A death counts this much less for each tick that it is later.
const DEATH_DISCOUNT: f32 = 0.98;

/// The samples of both nets, from the searched steps in which snake `id` lived and had a rival.
pub fn samples(
    nets: &Nets,
    steps: &[Step],
    end: &Pit,
    id: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Vec<Sample> {
    let mut samples = Vec::new();
    let mut positions = describe(steps, id, rng);
    // For each net, the return from the next position.
    let mut later = [None; 2];
    while let Some(features) = positions.pop()
        && let step = &steps[positions.len() + 1]
        && step.searched.is_some()
    {
        let next = steps.get(positions.len() + 2).map_or(end, |step| &step.pit);
        let nets_and_targets = [
            (NetKind::Apples, apples(&step.pit, next, id, later[0])),
            (NetKind::Deaths, deaths(&step.pit, next, id, later[1])),
        ];
        for (((net, targets), features), later) in
            nets_and_targets.into_iter().zip(features).zip(&mut later)
        {
            // The net's own estimate stands in for a return that is not known.
            let estimate = net.predict(&nets[net], &features);
            let known = targets.unwrap_or(estimate);
            *later = Some([0, 1].map(|it| estimate[it] + LAMBDA * (known[it] - estimate[it])));
            samples.extend(targets.map(|targets| Sample { net, features, targets }));
        }
    }
    samples
}

/// Both nets' inputs for each step but the first, for as long as snake `id` lives and has a rival.
fn describe(steps: &[Step], id: usize, rng: &mut Xoshiro256PlusPlus) -> Vec<[Box<[f32]>; 2]> {
    let is_contest = |step: &Step| step.pit.snake(id).is_alive() && step.pit.living().count() > 1;
    let wanted = steps.partition_point(is_contest).saturating_sub(1);
    let mut stack = SearchStack::<Rows<16>>::new();
    let mut positions = Vec::new();
    while positions.len() < wanted {
        let root = positions.len();
        let path = &steps[root..wanted.min(root + rng.random_range(1..=MAX_LEAF_PLY))];
        leaf::follow(&mut stack, path, id, |stack| {
            let Features { apples, deaths, .. } = eval_score::features(stack);
            positions.push([apples.into(), deaths.into()]);
        });
        assert!(positions.len() > root, "a snake that lives in the game lives in a search of it");
    }
    positions
}

fn rivals(pit: &Pit, id: usize) -> impl Iterator<Item = usize> {
    pit.living().map(Snake::id).filter(move |&rival| rival != id)
}

fn apples(pit: &Pit, next: &Pit, id: usize, later: Option<Outputs>) -> Option<Outputs> {
    let eaten = |id| (next.snake(id).score() - pit.snake(id).score()) as f32;
    let theirs = rivals(pit, id).map(eaten).sum::<f32>() / rivals(pit, id).count() as f32;
    Some([eval_score::discount(pit.rules()) * (eaten(id) - theirs + later?[0]), 0.0])
}

/// The chance that snake `id` dies, and the share of its rivals that do. A head-on that wins the
/// game counts as the rival's death alone.
fn deaths(pit: &Pit, next: &Pit, id: usize, later: Option<Outputs>) -> Option<Outputs> {
    let dying = rivals(pit, id).filter(|&rival| !next.snake(rival).is_alive());
    let dead_share = dying.count() as f32 / rivals(pit, id).count() as f32;
    let is_first_alone = next.snakes().all(|it| it.id() == id || next.rank(it.id()) > 1);
    let [own, theirs] = match next.snake(id).is_alive() {
        is_alive if dead_share == 1.0 && (is_alive || is_first_alone) => [0.0, 1.0],
        true => later.map(|[own, theirs]| [own, dead_share + (1.0 - dead_share) * theirs])?,
        false => [1.0, 0.0],
    };
    Some([own, theirs].map(|chance| DEATH_DISCOUNT * chance))
}
