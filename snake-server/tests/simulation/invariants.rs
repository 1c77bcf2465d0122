//! Checks the server's guarantees on every tick of every game, against what the clients did.

use std::collections::{BTreeMap, BTreeSet};

use snake_shared::{
    GameId, Pit, Placing,
    replay::Replay,
    wire::{Answering, ServerMessage},
};

use crate::{
    client_log::{ConnectionLog, SentTurn},
    scenario::History,
};

/// The most ticks that a key press can wait, since two presses may queue behind an answer.
const MAX_PRESS_WAIT: u32 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    games: u64,
    ticks: u64,
    answers_obeyed: u64,
    presses_obeyed: u64,
    turns_sent: u64,
    connections: u64,
}

impl Coverage {
    pub fn add(&mut self, other: Self) {
        self.games += other.games;
        self.ticks += other.ticks;
        self.answers_obeyed += other.answers_obeyed;
        self.presses_obeyed += other.presses_obeyed;
        self.turns_sent += other.turns_sent;
        self.connections += other.connections;
    }

    pub fn is_varied(&self) -> bool {
        self.answers_obeyed > self.games && self.presses_obeyed > self.games / 10
    }
}

macro_rules! ensure {
    ($holds:expr, $($otherwise:tt)+) => {
        if !$holds {
            return Err(format!($($otherwise)+));
        }
    };
}

type Games<'a> = BTreeMap<GameId, (&'a Replay, Vec<Pit>)>;

pub fn check(History { log, games: stored }: &History) -> Result<Coverage, String> {
    let (turns_sent, connections) = (log.turns.len() as u64, log.connections.len() as u64);
    let mut coverage = Coverage { turns_sent, connections, ..Coverage::default() };
    let mut games = Games::new();
    for replay in stored {
        let (outcome, game) = (replay.outcome(), replay.outcome().game);
        replay.verify().map_err(|error| format!("game {game}: {error}"))?;
        let mut playback = replay.play();
        let mut positions = vec![playback.pit().clone()];
        while playback.advance() == Ok(true) {
            positions.push(playback.pit().clone());
        }
        for placing in outcome.results.iter().filter(|it| !it.name.starts_with("random")) {
            let sent = log.turns.iter().filter(|turn| turn.sender == placing.name);
            check_turns(game, placing, &positions, &sent.collect::<Vec<_>>(), &mut coverage)
                .map_err(|violation| format!("game {game}, {}: {violation}", placing.name))?;
        }
        coverage.games += 1;
        coverage.ticks += u64::from(outcome.ticks);
        ensure!(games.insert(game, (replay, positions)).is_none(), "game {game} is stored twice");
    }
    log.connections.iter().try_for_each(|it| check_messages(it, &games))?;
    Ok(coverage)
}

/// A snake takes its owner's first answer that came in time; failing that, it goes straight on or
/// uses up one recent key press.
fn check_turns(
    game: GameId,
    placing: &Placing,
    positions: &[Pit],
    sent: &[&SentTurn],
    coverage: &mut Coverage,
) -> Result<(), String> {
    let mut presses = sent.iter().filter(|turn| turn.answering.is_none());
    let mut unanswered_at_most = 0;
    for pair in positions.windows(2).take_while(|pair| pair[0].snake(placing.id).is_alive()) {
        let [before, after] = [0, 1].map(|n| pair[n].snake(placing.id).heading());
        let tick = pair[0].tick();
        let in_time = |turn: &&&SentTurn| {
            turn.answering == Some(Answering { game, tick })
                && turn.tick_of(game).is_some_and(|reached| reached <= tick)
        };
        let answers: Vec<_> = sent.iter().filter(in_time).collect();
        let sure = answers.iter().position(|answer| answer.surely_in_time);
        let first = &answers[..sure.map_or(answers.len(), |index| index + 1)];
        unanswered_at_most += u32::from(sure.is_none());
        if first.iter().any(|answer| answer.to.applied_to(before) == after) {
            coverage.answers_obeyed += 1;
            continue;
        }
        ensure!(sure.is_none(), "its first answer to tick {tick} was not obeyed");
        if after != before {
            let recent = tick.saturating_sub(MAX_PRESS_WAIT)..=tick;
            let pressed = presses.any(|press| {
                press.tick_of(game).is_some_and(|reached| recent.contains(&reached))
                    && press.to.applied_to(before) == after
            });
            ensure!(pressed && after != before.opposite(), "nobody chose {after} on tick {tick}");
            coverage.presses_obeyed += 1;
        }
    }
    ensure!(placing.late <= unanswered_at_most, "it was called late when it was not");
    Ok(())
}

/// A connection receives correct snapshots in order, and each game's end at most once.
fn check_messages(connection: &ConnectionLog, games: &Games<'_>) -> Result<(), String> {
    let stored = |game| games.get(&game).ok_or(format!("game {game} began and was never stored"));
    let (mut ended, mut shown) = (BTreeSet::new(), None);
    for message in &connection.received {
        match message {
            ServerMessage::Start(start) => {
                stored(start.game)?;
                ended.remove(&start.game);
                shown = Some((start.game, None));
            }
            ServerMessage::Snapshot(snapshot) => {
                let (game, tick) = (snapshot.game, snapshot.tick);
                let expected = &stored(game)?.1[tick as usize];
                ensure!(
                    snapshot.to_pit(*expected.rules()).as_ref() == Ok(expected),
                    "tick {tick} of game {game} differs"
                );
                let in_order =
                    shown.is_some_and(|(shown, last)| shown == game && last <= Some(tick));
                ensure!(in_order, "tick {tick} of game {game} came after {shown:?}");
                shown = Some((game, Some(tick)));
            }
            ServerMessage::End(outcome) => {
                let game = outcome.game;
                ensure!(outcome == stored(game)?.0.outcome(), "game {game} ended another way");
                ensure!(ended.insert(game), "game {game} ended twice");
                let last = shown.take().is_none_or(|shown| shown == (game, Some(outcome.ticks)));
                ensure!(last, "game {game} ended without its last snapshot");
            }
            _ => {}
        }
    }
    connection.left_waiting.map_or(Ok(()), |game| Err(format!("a player heard no end of {game}")))
}
