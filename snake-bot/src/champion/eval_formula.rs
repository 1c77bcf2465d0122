//! The estimate where no net applies: apples eaten and within reach, the sooner the better.

use super::{
    bitboard::Bitboard,
    head_on,
    search_stack::SearchStack,
    tails,
    territory::{self, Territory},
    value::Value,
};

/// How many ticks ahead tails are followed.
pub const HORIZON: u32 = 48;

pub const APPLE: f32 = 1000.0;
/// An apple is worth half as much after this many ticks.
const APPLE_HALF_VALUE_TICKS: f32 = 20.0;
/// An apple gains this for each tick that it is nearer than `APPLE_RANGE`, so that a distant one still
/// attracts the snake.
const APPLE_NEARNESS: f32 = 4.0;
const APPLE_RANGE: usize = 60;
/// The value of the nearest apple that a side reaches first, as a share of an apple eaten at that
/// time.
const NEXT_APPLE: f32 = 0.9;
/// The same for each further one, whenever it is reached.
const LATER_APPLE: f32 = 0.1;
/// How much the rivals' apples count against the champion, shared among them.
const RIVAL_APPLE_WEIGHT: f32 = 0.4;

/// The value of being first to the whole board, where the next apples fall. Much more, and the
/// snake would rather guard the middle than eat.
const TERRITORY: f32 = 530.0;
/// The cost of each cell between the head and the middle of the board.
const OFF_CENTRE: f32 = 2.5;
/// The cost of being beside a wall.
const EDGE: f32 = 13.0;
/// The value of the death of every rival.
const RIVALS_DEAD: f32 = 4000.0;

/// The cost of having no way out.
const TRAPPED: f32 = 8000.0;
/// The cost of not reaching any cell that a tail leaves before a rival does.
const NO_EXIT: f32 = 100.0;
/// The share of a pocket's cells that a snake can expect to use.
const USABLE_SHARE: f32 = 0.5;
/// The cost of having no room. It fades out at `SPARE_CELLS` cells more than the snake's length.
const CRAMPED: f32 = 2100.0;
const SPARE_CELLS: f32 = 28.0;
/// The value of leaving the rivals no room.
const RIVALS_CRAMPED: f32 = 3600.0;
/// The cost of a next move to a cell that a rival outside the search could also reach.
pub const CONTESTED_CELL: f32 = 2500.0;

pub fn estimate<B: Bitboard>(stack: &SearchStack<B>) -> Value {
    let territories = territory::divide(stack, head_on::strength_under_score(stack), HORIZON);
    let [own, rivals] = &territories;
    let count = rival_count(stack);

    let room = own.cells.count() as f32;
    let their_room = rivals.cells.count() as f32 / count;
    let dead = (stack.rivals_at_start() - stack.rivals_alive()) as f32;
    let pressure = RIVALS_CRAMPED * lack_of_room(their_room, head_on::longest_rival(stack))
        + RIVALS_DEAD * dead;
    let positional = territory_value(stack, own) + pressure / count
        - off_centre_cost(stack)
        - CRAMPED * lack_of_room(room, stack.snake(0).length())
        - if own.exit_in.is_none() { NO_EXIT } else { 0.0 };
    // Room is only useful for finding apples, so its value fades as the game nears its end.
    let time_weight = (stack.ticks_left() as f32 / HORIZON as f32).min(1.0);
    (apples(stack, &territories) + time_weight * positional
        - trap_cost(stack, own)
        - stack.contested_cell_cost(CONTESTED_CELL)) as Value
}

/// The part of the estimate that is about the race for apples, and not about deaths.
pub fn apple_race<B: Bitboard>(stack: &SearchStack<B>, territories: &[Territory<B>; 2]) -> f32 {
    apples(stack, territories) + territory_value(stack, &territories[0]) - off_centre_cost(stack)
}

fn rival_count<B: Bitboard>(stack: &SearchStack<B>) -> f32 {
    stack.rivals_at_start().max(1) as f32
}

fn apples<B: Bitboard>(stack: &SearchStack<B>, [own, rivals]: &[Territory<B>; 2]) -> f32 {
    let theirs = (1..stack.seats()).map(|seat| eaten(stack, seat)).sum::<f32>()
        + reachable_apples(stack, rivals);
    eaten(stack, 0) + reachable_apples(stack, own)
        - RIVAL_APPLE_WEIGHT / rival_count(stack) * theirs
}

fn territory_value<B: Bitboard>(stack: &SearchStack<B>, own: &Territory<B>) -> f32 {
    TERRITORY * own.cells.count() as f32 / stack.window.area() as f32
}

fn apple_value(ticks: usize) -> f32 {
    APPLE / (1.0 + ticks as f32 / APPLE_HALF_VALUE_TICKS)
        + APPLE_NEARNESS * APPLE_RANGE.saturating_sub(ticks) as f32
}

fn eaten<B: Bitboard>(stack: &SearchStack<B>, seat: usize) -> f32 {
    let score = |ply| stack.pit_at(ply).snake(seat + 1).score();
    (1..=stack.ply()).filter(|&ply| score(ply) > score(ply - 1)).map(apple_value).sum()
}

fn reachable_apples<B: Bitboard>(stack: &SearchStack<B>, territory: &Territory<B>) -> f32 {
    let Some(ticks) = territory.apple_in.filter(|&ticks| ticks <= stack.ticks_left()) else {
        return 0.0;
    };
    let later = (territory.cells.and(&stack.now().apples).count() - 1).min(3);
    NEXT_APPLE * apple_value(stack.ply() + ticks as usize) + LATER_APPLE * APPLE * later as f32
}

fn off_centre_cost<B: Bitboard>(stack: &SearchStack<B>) -> f32 {
    let head = stack.head(0);
    let size = stack.now().pit.size();
    let half_cells = (2 * head.cell.x + 1 - size.x).abs() + (2 * head.cell.y + 1 - size.y).abs();
    OFF_CENTRE * half_cells as f32 / 2.0
        + if stack.window.interior.has(head.cell_bit) { 0.0 } else { EDGE }
}

fn lack_of_room(room: f32, length: u32) -> f32 {
    (1.0 - room / (length as f32 + SPARE_CELLS)).max(0.0).powi(2)
}

/// The risk that the champion's room runs out before its tail comes by or the game ends.
pub fn trap_cost<B: Bitboard>(stack: &SearchStack<B>, territory: &Territory<B>) -> f32 {
    let room = territory.cells.count() as f32;
    // With room for its whole length, it can circle behind its own tail.
    let usable = if territory.exit_in.is_some() { room } else { room * USABLE_SHARE };
    if usable > stack.snake(0).length() as f32 || stack.ticks_left() == 0 {
        return 0.0;
    }
    if territory.trapped_in.is_some_and(|ticks| ticks <= stack.ticks_left()) {
        return TRAPPED * (1.0 + 1.0 / room);
    }
    let wait = tails::ticks_until_exit(stack, 0, &territory.cells).min(stack.ticks_left());
    TRAPPED * (1.0 - room * USABLE_SHARE / wait.max(1) as f32).max(0.0)
}
