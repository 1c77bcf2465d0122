//! For each death in a stored game, the last tick at which another turn would have saved the snake.

use serde::Serialize;
use snake_shared::{
    Death, Direction,
    replay::{Playback, Replay, ReplayError},
};

use super::{
    escape::{Escape, EscapeSearch},
    scenario::{MAX_TICKS_BACK, Scenario},
};

/// The most work for one turn, and for one death. It is counted in cells visited.
pub(super) const WORK_PER_TURN: usize = 4_000_000;
const WORK_PER_DEATH: usize = 40_000_000;

#[derive(Serialize)]
pub struct Finding {
    /// The id of the snake that died.
    pub snake: usize,
    pub death: Death,
    /// To count as saved, it had to be alive at this tick.
    pub goal: u32,
    /// The earliest tick that was looked at.
    pub searched_from: u32,
    pub last_chance: Option<LastChance>,
    /// The first and last of the later ticks about which the search ran out before it knew.
    pub undecided: Option<(u32, u32)>,
}

#[derive(Serialize)]
pub struct LastChance {
    pub tick: u32,
    /// The snake's direction at that tick.
    pub facing: Direction,
    /// Where it went next in the game.
    pub went: Direction,
    /// For each turn that was shown to save it, moves that begin with that turn and reach the goal.
    pub routes: Vec<Vec<Direction>>,
}

/// One finding for each death, in the order of the deaths. The replay must have been verified.
pub fn last_chances(replay: &Replay) -> Result<Vec<Finding>, ReplayError> {
    let results = replay.outcome().results.iter();
    let mut deaths: Vec<_> = results.filter_map(|it| Some((it.id, it.death?))).collect();
    deaths.sort_by_key(|(_, death)| death.tick);
    let mut playback = replay.play();
    let find = |(snake, death): (usize, Death)| {
        playback.advance_to(death.tick.saturating_sub(MAX_TICKS_BACK))?;
        last_chance(playback.clone(), snake, death)
    };
    deaths.into_iter().map(find).collect()
}

/// The finding for one death. `playback` is at least [`MAX_TICKS_BACK`] before it, or at the start.
pub fn last_chance(playback: Playback, snake: usize, death: Death) -> Result<Finding, ReplayError> {
    Ok(search_backwards(&Scenario::new(playback, snake, death.tick)?, death, WORK_PER_TURN))
}

fn search_backwards(scenario: &Scenario, death: Death, work_per_turn: usize) -> Finding {
    let Scenario { snake, died_at, goal, .. } = *scenario;
    let mut finding =
        Finding { snake, death, goal, searched_from: died_at, last_chance: None, undecided: None };
    let mut search = EscapeSearch::new(scenario);
    let mut work_done = 0;
    for tick in (scenario.first_tick()..died_at).rev() {
        let (Some(pit), Some(next)) = (scenario.recorded(tick), scenario.recorded(tick + 1)) else {
            break;
        };
        finding.searched_from = tick;
        // The move that it made leads to the tick that has just been searched.
        let went = next.snake(snake).heading();
        let mut routes = Vec::new();
        let mut ran_out = false;
        for direction in Direction::ALL.into_iter().filter(|&direction| direction != went) {
            search.work_left = work_per_turn;
            match search.after(pit, direction) {
                Escape::Found(moves) => routes.push(moves.into_iter().rev().collect()),
                Escape::Impossible => {}
                Escape::Unknown => ran_out = true,
            }
            work_done += work_per_turn - search.work_left;
        }
        if !routes.is_empty() {
            finding.last_chance =
                Some(LastChance { tick, facing: pit.snake(snake).heading(), went, routes });
            break;
        }
        if ran_out {
            let latest = finding.undecided.map_or(tick, |(_, latest)| latest);
            finding.undecided = Some((tick, latest));
        }
        if work_done >= WORK_PER_DEATH {
            break;
        }
    }
    finding
}

#[cfg(test)]
mod tests;
