//! The estimate under `survival`: the net's verdict on room, apples, health and length.

use super::{
    bitboard::Bitboard,
    features::{features, ticks_since_eating},
    net::Net,
    search_stack::SearchStack,
    value::Value,
};

/// The value of eating a tick sooner. No apples fall in a search, so without it a snake that is
/// sure of an apple would put off eating for ever.
const EATING_SOONER: i32 = 10;

/// The value of one rival fewer, where there are several.
const RIVAL_DEAD: i32 = 1_500;

pub fn estimate<B: Bitboard>(stack: &SearchStack<B>, net: &Net) -> Value {
    let odds = net.output(&net.hidden(&features(stack)));
    let dead = stack.seats() - 1 - stack.rivals().count();
    let eating_lead = ticks_since_eating(stack, 0) as Value
        - stack.rivals().next().map_or(0, |seat| ticks_since_eating(stack, seat)) as Value;
    (1000.0 * odds) as Value + RIVAL_DEAD * dead as Value + EATING_SOONER * eating_lead
}
