//! A stored game in words, and as the messages that a spectator got.

use std::{fmt::Write, iter::once};

use snake_shared::{
    Outcome, Placing, Rules,
    names::printable,
    replay::{Replay, ReplayError},
    wire::{Encoding, Pace, ServerMessage, encode_snapshot},
};

use crate::text::{Table, count};

pub fn summary(replay: &Replay) -> String {
    let (start, outcome) = (replay.start(), replay.outcome());
    let (game, seed, ticks) = (outcome.game, outcome.seed, count(outcome.ticks, "tick"));
    let pace = match (start.pace, start.tick_ms) {
        (Pace::Fixed, ms) => format!("a tick every {ms} ms"),
        (Pace::Lockstep, 0) => "lockstep with no time limit".into(),
        (Pace::Lockstep, ms) => format!("lockstep with {ms} ms to answer"),
    };
    let head = ["#", "snake", "name", "score", "late", "fate"].map(String::from);
    let mut table = Table::new(head, &[2, 5]);
    let mut results: Vec<_> = outcome.results.iter().collect();
    results.sort_by_key(|placing| placing.rank);
    for placing @ Placing { rank, id, name, score, late, .. } in &results {
        let [rank, id] = [rank, id].map(usize::to_string);
        let [score, late] = [score, late].map(u32::to_string);
        table.push(vec![rank, id, name.clone(), score, late, fate(placing, outcome)]);
    }
    let rules = describe(start.rules);
    let mut text = format!("Game {game}: {ticks}, {pace}, seed {seed}.\nRules: {rules}\n\n{table}");
    for Placing { name, fault, .. } in results {
        if let Some(fault) = fault {
            _ = writeln!(text, "\n{}", printable(&format!("{name} had trouble: {fault}")));
        }
    }
    text
}

pub(super) fn fate(placing: &Placing, outcome: &Outcome) -> String {
    let name_of = |id: usize| Some(outcome.results.get(id.checked_sub(1)?)?.name.as_str());
    placing.death.map_or("alive at the end".into(), |death| {
        format!("{} at tick {}", death.describe(name_of), death.tick)
    })
}

/// The rules as the flags that would give them, from the nearer preset.
fn describe(rules: Rules) -> String {
    let from = |(name, preset): (&str, Rules)| {
        let (own, preset) = (serde_json::json!(rules), serde_json::json!(preset));
        let changed = Rules::KEYS.iter().filter(|&key| own[key] != preset[key]).map(|&key| {
            format!("--{} {}", key.replace('_', "-"), own[key].to_string().trim_matches('"'))
        });
        once(format!("--preset {name}")).chain(changed).collect::<Vec<_>>()
    };
    let presets = [("snakes", Rules::SNAKES), ("battlesnake", Rules::BATTLESNAKE)];
    presets.map(from).into_iter().min_by_key(Vec::len).unwrap_or_default().join(" ")
}

/// `start`, every `snapshot` and `end`, each as a line of JSON. Stop at the first error.
pub fn messages(replay: &Replay) -> impl Iterator<Item = Result<Vec<u8>, ReplayError>> {
    let (start, outcome) = (replay.start(), replay.outcome().clone());
    let (game, due_in_ms) = (start.game, (start.tick_ms > 0).then_some(start.tick_ms));
    let mut playback = replay.play();
    let snapshots = (0..=outcome.ticks).map(move |tick| {
        if tick > 0 {
            playback.advance()?;
        }
        let mut line = Vec::new();
        encode_snapshot(game, playback.pit(), due_in_ms, Encoding::Json, &mut line);
        Ok(line)
    });
    let line = |message: ServerMessage| {
        let mut line = Vec::new();
        message.encode(Encoding::Json, &mut line);
        once(Ok(line))
    };
    line(ServerMessage::Start(start)).chain(snapshots).chain(line(ServerMessage::End(outcome)))
}
