//! What a position is worth to the champion.

use std::cmp::Ordering;

use snake_client::{HeadOn, Winner};

use super::{half::Half, line::Line, net::Net, race, survival};

/// Higher is better. Under `survival` 1,000 multiplies the odds of winning by e, and under
/// `score` it is an apple.
pub type Value = i32;

pub const WIN: Value = 1 << 30;

/// Values beyond this, either way, are results and not estimates.
pub const DECIDED: Value = WIN / 2;

/// Sharing first place is better than losing, and worse than a somewhat bad position.
const DRAW: Value = -500;
const DRAW_ON_SCORE: Value = -6_000;

/// The result, if the game is over for the champion.
#[inline]
pub fn result<H: Half>(line: &Line<H>, net: &Net) -> Option<Value> {
    let (pit, own) = (&line.now().pit, line.snake(0));
    let time_is_up = line.ticks_left() == 0;
    if own.is_alive() && !time_is_up && (line.far.count > 0 || line.rivals().next().is_some()) {
        return None;
    }
    let is_over = line.far.count == 0 && pit.is_over();
    if own.is_alive() && !is_over {
        return time_is_up.then(|| estimate(line, net));
    }
    // No game is longer than 2²⁰ ticks.
    let tick = pit.tick().min(1 << 20) as Value;
    let (has_rivals, by_score) = (pit.snakes().len() > 1, pit.rules().winner == Winner::Score);
    let firsts = pit.snakes().filter(|snake| pit.rank(snake.id()) == 1).count();
    Some(match pit.rank(1) {
        1 if is_over && has_rivals && firsts == 1 => WIN - tick,
        1 if is_over && has_rivals && by_score => DRAW_ON_SCORE,
        1 if is_over && has_rivals => DRAW,
        1 if own.is_alive() => estimate(line, net),
        // A rival may yet slip, or be passed by another, so apples and ticks still count.
        _ if by_score => {
            let eaten = own.score() - line.pit_at(0).snake(1).score();
            -WIN + tick + eaten as Value
        }
        _ => -WIN + tick,
    })
}

/// The worth of a position in which the champion lives.
#[inline]
pub fn estimate<H: Half>(line: &Line<H>, net: &Net) -> Value {
    if is_race(line) { race::estimate(line) } else { survival::estimate(line, net) }
}

/// Whether apples are what counts. With no rival near, they are all there is to play for.
#[inline]
pub fn is_race<H: Half>(line: &Line<H>) -> bool {
    line.now().pit.rules().winner != Winner::Survival || line.seats() == 1
}

/// The length of the longest living rival.
#[inline]
pub fn longest_rival<H: Half>(line: &Line<H>) -> u32 {
    (1..line.seats()).map(|seat| line.snake(seat).length()).fold(line.far.longest, u32::max)
}

/// Whether the champion alone would live through a head-on, or a rival alone, or neither.
#[inline]
pub fn strength<H: Half>(line: &Line<H>) -> Ordering {
    match line.now().pit.rules().head_on {
        HeadOn::LongerWins => line.snake(0).length().cmp(&longest_rival(line)),
        _ => Ordering::Equal,
    }
}
