//! The promises, checked for every tick of every game against what the clients did.

use std::collections::{BTreeMap, BTreeSet};

use snake_shared::{
    GameId, Pit, Placing,
    replay::Replay,
    wire::{Answering, ServerMessage},
};

use crate::{
    diary::{Connection, SentTurn},
    world::History,
};

/// Two presses may wait, behind an answer.
const LONGEST_PRESS_WAIT: u32 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    games: u64,
    ticks: u64,
    answers_obeyed: u64,
    presses_obeyed: u64,
    turns_sent: u64,
    connections: u64,
}

impl Tally {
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

macro_rules! promise {
    ($holds:expr, $($otherwise:tt)+) => {
        if !$holds {
            return Err(format!($($otherwise)+));
        }
    };
}

type Games<'a> = BTreeMap<GameId, (&'a Replay, Vec<Pit>)>;

pub fn check(History { diary, games: stored }: &History) -> Result<Tally, String> {
    let (turns_sent, connections) = (diary.turns.len() as u64, diary.connections.len() as u64);
    let (mut tally, mut games) =
        (Tally { turns_sent, connections, ..Tally::default() }, Games::new());
    for replay in stored {
        let (outcome, game) = (replay.outcome(), replay.outcome().game);
        replay.verify().map_err(|error| format!("game {game}: {error}"))?;
        let (mut playback, mut positions) = (replay.play(), Vec::new());
        while {
            positions.push(playback.pit().clone());
            playback.advance() == Ok(true)
        } {}
        for placing in outcome.results.iter().filter(|it| !it.name.starts_with("random")) {
            let sent = diary.turns.iter().filter(|turn| turn.sender == placing.name);
            obedience(game, placing, &positions, &sent.collect::<Vec<_>>(), &mut tally)
                .map_err(|broken| format!("game {game}, {}: {broken}", placing.name))?;
        }
        (tally.games, tally.ticks) = (tally.games + 1, tally.ticks + u64::from(outcome.ticks));
        promise!(games.insert(game, (replay, positions)).is_none(), "game {game} is stored twice");
    }
    diary.connections.iter().try_for_each(|connection| hearing(connection, &games))?;
    Ok(tally)
}

/// A snake takes its owner's first answer that came in time; failing that, it goes straight on or
/// uses up one recent key press.
fn obedience(
    game: GameId,
    placing: &Placing,
    positions: &[Pit],
    sent: &[&SentTurn],
    tally: &mut Tally,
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
        let first = &answers[..sure.map_or(answers.len(), |place| place + 1)];
        unanswered_at_most += u32::from(sure.is_none());
        if first.iter().any(|answer| answer.to.applied_to(before) == after) {
            tally.answers_obeyed += 1;
            continue;
        }
        promise!(sure.is_none(), "its first answer to tick {tick} was not obeyed");
        if after != before {
            let recent = tick.saturating_sub(LONGEST_PRESS_WAIT)..=tick;
            let pressed = presses.any(|press| {
                press.tick_of(game).is_some_and(|reached| recent.contains(&reached))
                    && press.to.applied_to(before) == after
            });
            promise!(pressed && after != before.opposite(), "nobody chose {after} on tick {tick}");
            tally.presses_obeyed += 1;
        }
    }
    promise!(placing.late <= unanswered_at_most, "it was called late when it was not");
    Ok(())
}

/// A connection hears the truth, in order, and each game's end at most once.
fn hearing(connection: &Connection, games: &Games<'_>) -> Result<(), String> {
    let stored = |game| games.get(&game).ok_or(format!("game {game} began and was never stored"));
    let (mut ended, mut shown) = (BTreeSet::new(), None);
    for message in &connection.heard {
        match message {
            ServerMessage::Start(start) => {
                stored(start.game)?;
                ended.remove(&start.game);
                shown = Some((start.game, None));
            }
            ServerMessage::Snapshot(snapshot) => {
                let (game, tick) = (snapshot.game, snapshot.tick);
                let truth = &stored(game)?.1[tick as usize];
                promise!(
                    snapshot.to_pit(*truth.rules()).as_ref() == Ok(truth),
                    "tick {tick} of game {game} differs"
                );
                let in_order =
                    shown.is_some_and(|(shown, last)| shown == game && last <= Some(tick));
                promise!(in_order, "tick {tick} of game {game} came after {shown:?}");
                shown = Some((game, Some(tick)));
            }
            ServerMessage::End(outcome) => {
                let game = outcome.game;
                promise!(outcome == stored(game)?.0.outcome(), "game {game} ended another way");
                promise!(ended.insert(game), "game {game} ended twice");
                let last = shown.take().is_none_or(|shown| shown == (game, Some(outcome.ticks)));
                promise!(last, "game {game} ended without its last snapshot");
            }
            _ => {}
        }
    }
    connection.left_waiting.map_or(Ok(()), |game| Err(format!("a player heard no end of {game}")))
}
