//! What `replay --why` prints.

use std::fmt::Write;

use snake_shared::{Outcome, names::printable};

use super::{
    ask::describe_move,
    last_chance::{Finding, LastChance},
    summary::fate,
};
use crate::contest::qualification::describe_route;

pub const ASSUMPTIONS: &str = "\
This assumes that apples fall where they did, and that each rival makes the moves that it made.
A rival with no such move, or whose move has become fatal, goes straight on if that is safe, or
else left, or else right. Real rivals might have answered a different turn better.
";

/// `findings` are those of the game that had this `outcome`.
pub fn explain(outcome: &Outcome, findings: &[Finding]) -> String {
    if findings.is_empty() {
        return format!("No snake died in game {}.\n", outcome.game);
    }
    let mut text = String::new();
    for Finding { snake, goal, searched_from, last_chance, undecided, .. } in findings {
        let placing = &outcome.results[snake - 1];
        _ = writeln!(text, "{} {}.", placing.name, fate(placing, outcome));
        if let Some(fault) = &placing.fault {
            _ = writeln!(text, "  Its player {}", printable(fault));
        }
        match last_chance {
            Some(LastChance { tick, facing, went, routes }) => {
                let turns: Vec<_> = routes.iter().map(|it| describe_move(*facing, it[0])).collect();
                let (went, turns) = (describe_move(*facing, *went), turns.join(" or "));
                let chance = if undecided.is_some() {
                    "It still had a chance"
                } else {
                    "Its last chance was"
                };
                _ = writeln!(text, "  {chance} at tick {tick}, where it went {went}.");
                _ = writeln!(text, "  Going {turns} would have kept it alive until tick {goal}.");
                _ = writeln!(text, "  One route: {}", describe_route(&routes[0]));
            }
            None if undecided.is_some() => {
                _ = writeln!(text, "  No saving turn was found from tick {searched_from} on.");
            }
            None => {
                _ = writeln!(
                    text,
                    "  No turn from tick {searched_from} on keeps it alive until tick {goal}."
                );
            }
        }
        if let Some(ticks) = undecided {
            let ticks = match ticks {
                (first, last) if first == last => format!("tick {first}"),
                (first, last) => format!("ticks {first} to {last}"),
            };
            _ = writeln!(text, "  The search ran out before it knew about {ticks}.");
        }
        text.push('\n');
    }
    text + ASSUMPTIONS
}
