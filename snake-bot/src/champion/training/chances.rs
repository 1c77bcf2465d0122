//! The chances of winning that a net is trained to predict.

use snake_client::Pit;

use crate::champion::{
    net::chance_from_log_odds,
    nets::NetKind,
    value::{LOG_ODDS, Value},
};

/// An advantage in a duel is multiplied by this for each tick, so that a quick win is better.
const DUEL_DISCOUNT: f32 = 0.999;

/// Each snake's chance, from the `values` of their searches. Each search assumes the worst, so the
/// living snakes' chances are made to add up to 1.
pub fn by_search(pit: &Pit, values: &[Option<Value>]) -> Vec<Option<f32>> {
    let chance = |value: &Option<Value>| value.map(|it| chance_from_log_odds(it as f32 / LOG_ODDS));
    let mut chances: Vec<_> = values.iter().map(chance).collect();
    let living: Vec<_> = pit.living().map(|snake| snake.id() - 1).collect();
    if let [first, second] = living[..] {
        // A snake with only one safe direction has a known move, so then its rival's value is exact.
        let chance = match (chances[first], chances[second].map(|chance| 1.0 - chance)) {
            (Some(low), Some(high)) => Some((low + high) / 2.0),
            (low, high) => low.or(high),
        };
        (chances[first], chances[second]) = (chance, chance.map(|chance| 1.0 - chance));
        return chances;
    }
    let total: Option<f32> = living.iter().map(|&index| chances[index]).sum();
    for chance in &mut chances {
        *chance = chance.zip(total).map(|(chance, total)| chance / total.max(0.01));
    }
    chances
}

/// The chance of snake `id` on the tick before `next`. At `next` it is `later`, if that is known.
pub fn one_tick_earlier(kind: NetKind, next: &Pit, id: usize, later: Option<f32>) -> Option<f32> {
    if next.is_over() && next.rank(id) == 1 {
        return Some(1.0 / next.snakes().filter(|it| next.rank(it.id()) == 1).count() as f32);
    } else if next.is_over() || !next.snake(id).is_alive() {
        return Some(0.0);
    }
    match kind {
        NetKind::Duel => Some(0.5 + DUEL_DISCOUNT * (later? - 0.5)),
        _ => later,
    }
}
