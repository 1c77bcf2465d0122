//! Takes each heat that has been started through its games.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use snake_shared::GameId;

use super::{Driver, Event, Grace, Halt, Mode};
use crate::bots::Bot;
use crate::contest::{ConnectionState, Division};
use crate::fest::bracket::{HeatId, Slot, Who};
use crate::fest::record::{Decision, Fixture};
use crate::fest::view::Qualification;
use crate::game::{Aborted, GameControl, GameSetup, LiveGame, NamedSeat, Runner, Timing};
use crate::lobby::Arena;
use crate::store::StoreError;

/// Host-run bots to a core, in heats at a watchable pace. At full speed each gets a core.
const PACED_BOTS_TO_A_CORE: usize = 8;
/// However short the grace period, a connected entrant has this long to say that it is ready again.
const LEAST_GRACE: Duration = Duration::from_secs(2);

pub(super) type HeatKey = (Division, HeatId);

/// A heat that has been started.
#[derive(Default)]
pub(super) struct Call {
    /// Runs while its next game lacks someone.
    pub grace: Option<Grace>,
    pub game: Option<UnderWay>,
    /// Kept from game to game, so that a process starts once for a heat.
    pub bots: Vec<(Who, Bot)>,
    /// The host-run bots that it has been given room for.
    load: usize,
}

/// A game, from when its seats are being taken until it is stored.
pub(super) struct UnderWay {
    pub id: GameId,
    pub fixture: Fixture,
    pub void: bool,
    timing: Timing,
    /// `None` while its bots start.
    pub live: Option<Arc<LiveGame>>,
}

impl Driver {
    pub(super) fn call(&mut self, key: HeatKey) {
        self.book.bracket_mut(key.0).begin(key.1.round);
        self.calls.entry(key).or_default();
    }

    /// The heats of a division that wait to be started.
    pub(super) fn drawn_heats(&self, division: Division) -> Vec<HeatId> {
        let open = self.book.bracket(division).open_heats().map(|(id, _)| id);
        open.filter(|&id| !self.calls.contains_key(&(division, id))).collect()
    }

    /// A game of an earlier round that is still being played, and so could change this one's draw.
    pub(super) fn straggler(&self, division: Division, round: usize) -> Option<GameId> {
        let earlier = self.calls.iter().filter(|(key, _)| key.0 == division && key.1.round < round);
        earlier.filter_map(|(_, call)| Some(call.game.as_ref()?.id)).next()
    }

    pub(super) fn call_every_heat(&mut self) {
        for division in self.book.divisions() {
            let heats = self.drawn_heats(division);
            if heats.first().is_some_and(|id| self.may_begin(division, id.round).is_ok()) {
                heats.into_iter().for_each(|id| self.call((division, id)));
            }
        }
    }

    pub(super) fn close_finished_heats(&mut self) {
        self.calls.retain(|&(division, id), call| {
            let is_open =
                call.game.is_some() || self.book.bracket(division).next_game(id).is_some();
            for (_, mut bot) in call.bots.extract_if(.., |_| !is_open) {
                self.retiring.spawn(async move { bot.stop().await });
            }
            is_open
        });
    }

    /// Starts every game that can start. Returns whether anyone forfeited, which may change the draw.
    pub(super) async fn start_games(&mut self) -> Result<bool, StoreError> {
        let mut load: usize = self.calls.values().map(|call| call.load).sum();
        let waiting = self.calls.iter().filter(|(_, call)| call.game.is_none());
        for key in waiting.map(|(&key, _)| key).collect::<Vec<_>>() {
            let Some((slot, players)) = self.book.bracket(key.0).next_game(key.1) else { continue };
            let players = players.to_vec();
            match self.wait_for(key, &players) {
                Some(no_shows) if no_shows.is_empty() => {}
                Some(no_shows) => return self.forfeit(key, &no_shows).await.map(|()| true),
                None => continue,
            }
            let (timing, weight) = (self.timing(key.0, &players), self.weight(key.0, &players));
            let room = self.cores * if timing.is_headless() { 1 } else { PACED_BOTS_TO_A_CORE };
            let held = self.calls[&key].load;
            if held > 0 || weight == 0 || load == 0 || load + weight <= room {
                let id = self.store.next_game_id().await?;
                self.seat(key, id, slot, &players, timing);
                self.call_mut(key).load = weight;
                load = load - held + weight;
            }
        }
        Ok(false)
    }

    /// Minds a heat's grace period. Gives those who forfeit, or `None` while it must wait.
    fn wait_for(&mut self, key: HeatKey, players: &[Who]) -> Option<Vec<Who>> {
        let (division, missing) = (key.0, self.missing(key.0, players));
        if missing.is_empty() {
            self.call_mut(key).grace = None;
            return Some(missing);
        }
        let mut fresh = Grace::of(self.programme.file.settings(division).grace);
        if missing
            .iter()
            .any(|&who| self.field.get(division, who).presence() != ConnectionState::Away)
        {
            fresh.left = fresh.left.max(LEAST_GRACE);
        }
        let has_ended = self.call_mut(key).grace.get_or_insert(fresh).left.is_zero();
        let is_tested = |&who| self.qualification(division, who) == Some(Qualification::Testing);
        (has_ended && !missing.iter().any(is_tested)).then(|| self.no_shows(division, players))
    }

    pub(super) fn missing(&self, division: Division, players: &[Who]) -> Vec<Who> {
        players.iter().copied().filter(|&who| self.is_missing(division, who)).collect()
    }

    pub(super) fn is_missing(&self, division: Division, who: Who) -> bool {
        !self.field.get(division, who).is_ready() || !self.is_qualified(division, who)
    }

    /// Whoever is connected has come, and is seated without having asked: it may be practising.
    pub(super) fn no_shows(&self, division: Division, players: &[Who]) -> Vec<Who> {
        let mut missing = self.missing(division, players);
        missing.retain(|&who| {
            self.field.get(division, who).presence() == ConnectionState::Away
                || !self.is_qualified(division, who)
        });
        missing
    }

    pub(super) async fn forfeit(&mut self, key: HeatKey, who: &[Who]) -> Result<(), StoreError> {
        let ruling = self.book.bracket(key.0).forfeit(key.1.round, who);
        self.decide(Decision::Ruling { division: key.0, ruling }, &[]).await
    }

    fn timing(&self, division: Division, players: &[Who]) -> Timing {
        let settings = self.programme.file.settings(division);
        let host_run = players.iter().all(|&who| self.field.get(division, who).session().is_none());
        match self.programme.mode {
            Mode::Rehearsal => Timing::headless(0),
            Mode::Auto if host_run => Timing::headless(settings.tick_ms),
            _ => settings.timing(division),
        }
    }

    /// How many cores a heat could keep busy. Its built-in bots are quick, and count as one.
    fn weight(&self, division: Division, players: &[Who]) -> usize {
        let players = || players.iter().map(|&who| self.field.get(division, who));
        let host_run = players().any(|player| player.session().is_none());
        players().filter(|player| player.is_program()).count().max(host_run.into())
    }

    /// Starts the bots of a game. From here on it is played and stored, whatever the host does.
    fn seat(&mut self, key: HeatKey, id: GameId, slot: Slot, players: &[Who], timing: Timing) {
        let mut kept = std::mem::take(&mut self.call_mut(key).bots);
        let mut bot = |who| match kept.iter().position(|(owner, _)| *owner == who) {
            Some(index) => kept.swap_remove(index),
            None => (who, self.field.get(key.0, who).bot()),
        };
        let mut bots: Vec<_> = players.iter().map(|&who| bot(who)).collect();
        self.jobs.spawn(async move {
            let contenders = join_all(bots.iter_mut().map(|(_, bot)| async {
                _ = bot.prepare().await;
                bot.seat()
            }))
            .await;
            Event::Seated(key, bots, contenders)
        });
        let (fixture, call) = (Fixture::new(key.0, slot), self.call_mut(key));
        (call.grace, call.bots) = (None, kept);
        call.game = Some(UnderWay { id, fixture, void: false, timing, live: None });
    }

    pub(super) fn stage(
        &mut self,
        key: HeatKey,
        bots: Vec<(Who, Bot)>,
        contenders: Vec<NamedSeat>,
        arena: &Arena,
    ) -> Result<(), Halt> {
        let call = self.calls.get_mut(&key).expect("a heat is open until its game is stored");
        let game = call.game.as_mut().expect("a game is under way until it is stored");
        call.bots.extend(bots);
        let (seed, rules) =
            (self.book.game_seed(game.fixture), self.programme.file.settings(key.0).rules);
        let setup = GameSetup { id: game.id, seed, rules, timing: game.timing };
        let runner = Runner::new(setup, contenders, GameControl::default())
            .map_err(|why| Halt::Bug(why.to_string()))?;
        let listed = arena.running_games().clone().list(key.0.as_str(), runner.live());
        let live = game.live.insert(runner.live()).control();
        if game.void {
            live.cut_short();
        } else if self.paused.is_some() {
            live.set_paused(true);
        }
        self.jobs.spawn(async move { Event::Ended(key, Box::new(listed.play(runner).await)) });
        Ok(())
    }

    /// The same game could well fail again, so it is for the host to try that.
    pub(super) fn abandon(&mut self, key: HeatKey, why: Aborted) -> Result<(), Halt> {
        self.call_mut(key).game = None;
        if self.programme.mode != Mode::Hosted {
            return Err(Halt::Bug(why.to_string()));
        }
        self.set_paused(Some(format!("{why}, and does not count: resume to play it again")));
        Ok(())
    }

    pub(super) fn set_paused(&mut self, why: Option<String>) {
        let games = self.calls.values().filter_map(|call| call.game.as_ref()?.live.as_ref());
        games.for_each(|live| live.control().set_paused(why.is_some()));
        self.paused = why;
    }

    pub(super) fn call_mut(&mut self, key: HeatKey) -> &mut Call {
        self.calls.get_mut(&key).expect("only a heat that has been started is played")
    }
}
