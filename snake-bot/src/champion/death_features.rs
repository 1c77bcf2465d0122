//! Describes the danger to each side under `score`: the features of a `survival` crowd, and measures
//! of room that mean the same on a board of any size.

use std::cmp::Ordering;

use super::{
    bitboard::Bitboard,
    cell_set::CellSet,
    crowd_features as crowd, features, head_on,
    search_stack::SearchStack,
    tails,
    territory::{self, Territory},
};

const SIDE_FEATURES: usize = 10;

pub const FEATURES: usize = crowd::FEATURES + 2 * SIDE_FEATURES + 1;

/// `later` is each side's territory as tails move.
#[inline(always)]
pub fn features<B: Bitboard>(
    stack: &SearchStack<B>,
    strength: Ordering,
    later: &[Territory<B>; 2],
) -> [f32; FEATURES] {
    let now = territory::divide(stack, strength, 0);
    let rivals = stack.rivals_alive().max(1);
    let mut features = [0.0; FEATURES];
    let (common, sides) = features.split_at_mut(crowd::FEATURES);
    // To these features, an exit beyond their own horizon is no exit.
    let shortened = later.map(|territory| Territory {
        exit_in: territory.exit_in.filter(|&ticks| ticks <= features::HORIZON),
        ..territory
    });
    common.copy_from_slice(&crowd::describe(stack, strength, &now, &shortened));
    let own = side_features(stack, Some(0), stack.snake(0).length(), 1, &now[0], &later[0]);
    let (seat, length) = (stack.rivals().next(), head_on::longest_rival(stack));
    let theirs = side_features(stack, seat, length, rivals, &now[1], &later[1]);
    sides[..SIDE_FEATURES].copy_from_slice(&own);
    sides[SIDE_FEATURES..2 * SIDE_FEATURES].copy_from_slice(&theirs);
    sides[2 * SIDE_FEATURES] = f32::from(u8::from(seat.is_some()));
    features
}

/// `seat` is `None` for rivals that are not searched.
#[inline(always)]
fn side_features<B: Bitboard>(
    stack: &SearchStack<B>,
    seat: Option<usize>,
    length: u32,
    snakes: u32,
    now: &Territory<B>,
    later: &Territory<B>,
) -> [f32; SIDE_FEATURES] {
    let [room_now, room] = [now, later].map(|it| it.cells.count() as f32 / snakes as f32);
    let scarce = |cells: f32, half_at: f32| half_at / (half_at + cells);
    let [blocked_within_two, blocked_within_four, lack_of_room_to_wait] =
        seat.map_or([0.0; 3], |seat| {
            let mut near = CellSet::NONE;
            near.add(stack.head(seat).cell_bit);
            let mut blocked_share = |cells_on_open_board: f32| {
                for _ in 0..2 {
                    near = near.neighbours().and(&later.cells).or(&near);
                }
                1.0 - near.count() as f32 / cells_on_open_board
            };
            let wait = tails::ticks_until_exit(stack, seat, &now.cells) as f32;
            // An open board has 13 cells within two moves, and 41 within four.
            [blocked_share(13.0), blocked_share(41.0), scarce(room_now, wait)]
        });
    [
        2.0 * scarce(room, 8.0),
        2.0 * scarce(room, 40.0),
        2.0 * scarce(room, length as f32),
        2.0 * scarce(room_now, 8.0),
        2.0 * scarce(room_now, 40.0),
        2.0 * scarce(room_now, length as f32),
        blocked_within_two,
        blocked_within_four,
        2.0 * lack_of_room_to_wait,
        scarce(length as f32, 16.0),
    ]
}
