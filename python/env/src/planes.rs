//! The whole board, as one plane of bytes for each kind of thing.

use snake_shared::{Coordinate, Pit};

/// The planes' names, in their order.
pub const PLANES: [&str; 7] =
    ["own_head", "own_body", "rival_heads", "rival_bodies", "apples", "ahead", "health"];

const OWN_HEAD: usize = 0;
const OWN_BODY: usize = 1;
const RIVAL_HEADS: usize = 2;
const RIVAL_BODIES: usize = 3;
const APPLES: usize = 4;
const AHEAD: usize = 5;
const HEALTH: usize = 6;

/// A body cell is this plus the ticks until it is free, so that even a tail is far from empty.
const BODY_BASE: u32 = 127;
const FULL: u8 = u8::MAX;

pub(crate) fn write(pit: &Pit, id: usize, out: &mut [u8]) {
    let rules = pit.rules();
    let width = rules.width as usize;
    let area = width * rules.height as usize;
    let at = |plane, cell: Coordinate| plane * area + cell.y as usize * width + cell.x as usize;
    out.fill(0);
    for snake in pit.living() {
        let is_own = snake.id() == id;
        let (heads, bodies) =
            if is_own { (OWN_HEAD, OWN_BODY) } else { (RIVAL_HEADS, RIVAL_BODIES) };
        for (behind_head, cell) in (0..).zip(snake.body()) {
            if behind_head == 0 {
                out[at(heads, cell)] = FULL;
            }
            let until_free = snake.length() - behind_head;
            out[at(bodies, cell)] = BODY_BASE.saturating_add(until_free).min(FULL.into()) as u8;
        }
    }
    for &apple in pit.apples() {
        out[at(APPLES, apple)] = FULL;
    }
    let own = pit.snake(id);
    let Some(head) = own.head() else { return };
    let ahead = head.step(own.heading());
    if pit.contains(ahead) {
        out[at(AHEAD, ahead)] = FULL;
    }
    let health =
        own.health().map_or(FULL, |health| (health * u32::from(FULL) / rules.health) as u8);
    out[HEALTH * area..].fill(health);
}
