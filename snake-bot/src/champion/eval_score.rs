//! The estimate under `score`, in apples. One net predicts the apples that are to come, and another
//! the deaths. Together in one net, the rare deaths would hide the small differences in apples.

use std::ops::RangeInclusive;

use snake_client::{Pit, Rules};

use super::{
    apple_features,
    bitboard::Bitboard,
    death_features,
    eval_formula::{self, APPLE, CONTESTED_CELL, HORIZON},
    head_on,
    nets::{NetKind, Nets},
    search_stack::SearchStack,
    territory,
    value::Value,
};

/// The nets are trained and used with these numbers of apples, this growth, and boards of these sizes.
/// With more apples or with one, the formula does better.
pub const APPLES: RangeInclusive<u32> = 2..=4;
pub const GROWTHS: RangeInclusive<u32> = 1..=4;
const WIDTHS: RangeInclusive<u32> = 10..=64;
const HEIGHTS: RangeInclusive<u32> = 10..=32;

/// An apple counts 1/e as much after this many crossings. A crossing is the board's width plus its height.
const APPLE_HORIZON_IN_CROSSINGS: f32 = 1.4;

/// The share of the apples' value that comes from the formula. The two err differently, so their mean
/// plays better than either.
const FORMULA_SHARE: f32 = 0.5;
/// What an apple counts for that a rival eats within the search, which credits it with perfect replies.
const RIVAL_APPLE: f32 = 0.6;

/// The cost of the champion's death, and the worth of its rival's in a duel, in apples.
const DEATH: f32 = 12.0;
const KILL: f32 = 8.0;
/// The share of `KILL` that the deaths of all rivals are worth in a crowd, where the others gain too.
const CROWD_KILL_SHARE: f32 = 0.5;
/// Alone on the board, a snake can be fairly sure of this many apples in a crossing.
const APPLES_PER_CROSSING: f32 = 3.3;
/// A rival's death has its full worth if the champion can then catch up with this many apples to spare.
const SPARE_APPLES: f32 = 3.0;
/// The share of the formula's cost of a trap that is added to the net's estimate.
const TRAP_SHARE: f32 = 0.8;

/// Whether the nets have learned a game like this one. They know nothing of hunger, or of the end.
pub fn applies_to(pit: &Pit) -> bool {
    let rules = pit.rules();
    rules.health == 0
        && rules.apple_chance == 0
        && APPLES.contains(&rules.apples)
        && GROWTHS.contains(&rules.growth)
        && WIDTHS.contains(&rules.width)
        && HEIGHTS.contains(&rules.height)
        && pit.ends_at() - pit.tick() > HORIZON
}

/// How much less an apple counts for being a tick later.
pub fn discount(rules: &Rules) -> f32 {
    1.0 - 1.0 / (APPLE_HORIZON_IN_CROSSINGS * (rules.width + rules.height) as f32)
}

/// The inputs of the two nets, and the terms that are taken from the formula.
pub struct Features {
    pub apples: [f32; apple_features::FEATURES],
    pub deaths: [f32; death_features::FEATURES],
    apple_race: f32,
    trap_cost: f32,
}

#[inline(always)]
pub fn features<B: Bitboard>(stack: &SearchStack<B>) -> Features {
    let strength = head_on::strength_under_score(stack);
    let territories = territory::divide(stack, strength, HORIZON);
    Features {
        apples: apple_features::features(stack, strength, &territories),
        deaths: death_features::features(stack, strength, &territories),
        apple_race: eval_formula::apple_race(stack, &territories),
        trap_cost: eval_formula::trap_cost(stack, &territories[0]),
    }
}

pub fn estimate<B: Bitboard>(stack: &SearchStack<B>, nets: &Nets) -> Value {
    let features = features(stack);
    let predict = |kind: NetKind, features| kind.predict(&nets[kind], features);
    let rivals = stack.rivals_at_start();
    let dead_share = (rivals - stack.rivals_alive()) as f32 / rivals as f32;
    let ([mut apples, _], [dies, rivals_die]) = if dead_share < 1.0 {
        (predict(NetKind::Apples, &features.apples), predict(NetKind::Deaths, &features.deaths))
    } else {
        Default::default()
    };
    let discount = discount(stack.now().pit.rules());
    for ply in (1..=stack.ply()).rev() {
        let score = |seat: usize, ply| stack.pit_at(ply).snake(seat + 1).score();
        let eaten = |seat| (score(seat, ply) - score(seat, ply - 1)) as f32;
        let theirs = (1..stack.seats()).map(eaten).sum::<f32>() / rivals as f32;
        apples = discount * (apples + eaten(0) - RIVAL_APPLE * theirs);
    }
    let killed = dead_share + (1.0 - dead_share) * rivals_die;
    let kill_share = if rivals > 1 { CROWD_KILL_SHARE } else { duel_kill_share(&stack.now().pit) };
    let deaths = KILL * kill_share * killed - DEATH * dies;
    let risks = TRAP_SHARE * features.trap_cost + stack.contested_cell_cost(CONTESTED_CELL);
    let race = (1.0 - FORMULA_SHARE) * APPLE * apples + FORMULA_SHARE * features.apple_race;
    (race + APPLE * deaths - risks) as Value
}

/// What the last rival's death is worth, as a share of `KILL`. It starts the last stand, so it is
/// bad for a champion that is too far behind to catch up in that time.
fn duel_kill_share(pit: &Pit) -> f32 {
    let rules = pit.rules();
    let ticks_left = rules.max_ticks.saturating_sub(pit.tick());
    let ticks = if rules.last_stand == 0 { ticks_left } else { ticks_left.min(rules.last_stand) };
    let in_reach = APPLES_PER_CROSSING * ticks as f32 / (rules.width + rules.height) as f32;
    let best_score = pit.snakes().map(|snake| snake.score()).max().unwrap_or(0);
    match best_score - pit.snake(1).score() {
        0 => 1.0,
        behind => ((in_reach - behind as f32) / SPARE_APPLES).clamp(-0.5, 1.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_rivals_death_is_wanted_only_if_there_is_time_to_catch_up() {
        let share = |behind: u32, last_stand| {
            let mut rules = Rules::SNAKES;
            rules.last_stand = last_stand;
            let rows = ["> > A . .", ". . . . .", "> > B . .", ". . . . .", ". . . . ."];
            let drawing = format!("{}\nB: score {behind}", rows.join("\n"));
            duel_kill_share(&Pit::from_text(rules, &drawing).unwrap())
        };
        assert_eq!([share(0, 1), share(2, 20), share(20, 0)], [1.0; 3]);
        assert!(share(20, 20) < 0.0);
    }
}
