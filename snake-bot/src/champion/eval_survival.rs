//! The estimate under `survival`: the net's verdict on room, apples, health and length.

use multiversion::multiversion;

use super::{
    bitboard::Bitboard,
    crowd_features, crowd_value,
    features::{features, ticks_since_eating},
    net::Net,
    search_stack::SearchStack,
    value::{LOG_ODDS, Value},
};

/// The value of eating a tick sooner. No apples fall in a search, so without it a snake that is
/// sure of an apple would put off eating for ever.
const EATING_SOONER: i32 = 10;

/// The cost of a next move to a cell that a rival outside the search could also reach.
const CONTESTED_CELL: f32 = 1000.0;

/// For a search in which the only living rival is near. It takes over half of such a search's time,
/// so a second copy is compiled for processors with these instructions. Both give the same value.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn estimate_duel<B: Bitboard>(stack: &SearchStack<B>, net: &Net) -> Value {
    // Knowing this, the compiler leaves other snakes out of the flood fills, which saves a tenth.
    assert!(stack.seats() == 2 && stack.distant.count == 0 && stack.distant.after(0).is_none());
    with_eating_lead(stack, net.value(&features(stack)))
}

pub fn estimate_crowd<B: Bitboard>(stack: &SearchStack<B>, net: &Net) -> Value {
    let value = with_eating_lead(stack, net.value(&crowd_features::features(stack)));
    crowd_value::from_estimate(value - stack.contested_cell_cost(CONTESTED_CELL) as Value)
}

#[inline(always)]
fn with_eating_lead<B: Bitboard>(stack: &SearchStack<B>, odds: f32) -> Value {
    let eating_lead = ticks_since_eating(stack, 0) as Value
        - stack.rivals().next().map_or(0, |seat| ticks_since_eating(stack, seat)) as Value;
    (LOG_ODDS * odds) as Value + EATING_SOONER * eating_lead
}
