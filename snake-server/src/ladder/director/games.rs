//! Starting games, and learning from how they went.

use std::{collections::HashMap, sync::Arc, time::Duration};

use snake_shared::{Outcome, Placing};
use tokio::task::{self, JoinError};

use super::{Director, Stopped};
use crate::{
    game::{Aborted, FinishedGame, SeatReport, now},
    ladder::{
        Job, Unplayed,
        records::{Lineup, ticks_lived},
        schedule::{Failure, Pace, Reach, Site, Terms},
        view::SetAsideView,
    },
    lobby::Arena,
    session::Session,
    store::{StoreError, Thinking},
    text::quoted_log,
};

/// The games given up on that the view lists.
const SET_ASIDE_SHOWN: usize = 10;
/// A bot's first answers include its warming up.
const WARM_BY_TICK: u32 = 2;

type Joined = Result<(task::Id, Result<FinishedGame, Unplayed>), JoinError>;

impl Director {
    pub(super) async fn start_games(&mut self, arena: &Arc<Arena>) -> Result<(), StoreError> {
        let terms = self.terms();
        self.take_attendance();
        while self.why_paused().is_none()
            && self.options.games.is_none_or(|all| self.played() + (self.jobs.len() as u64) < all)
            && let Some(pairing) = self.schedule.next(&terms, now())
        {
            let id = self.store.next_game_id().await;
            let Some(game) = self.bear(id)? else { break };
            let file = self.edits.file();
            let job = Job {
                game,
                seed: file.seed.unwrap_or(self.secret).derive("ladder game", game.0),
                rules: file.rules,
                tick_ms: file.tick_ms,
                names: pairing.players.iter().map(|it| self.entries[it].name.clone()).collect(),
                lineup: Lineup { season: self.book.season(), players: pairing.players.clone() },
            };
            let task = match self.workers.as_ref().filter(|_| pairing.site == Site::Workers) {
                Some(workers) => self.games.spawn(workers.play(job.clone())),
                None => self.games.spawn(self.play_here(arena.clone(), job.clone())),
            };
            self.jobs.insert(task.id(), job);
            self.schedule.begin(game, pairing, &terms, now());
        }
        Ok(())
    }

    /// Whether it was to play a number of games, and has.
    pub(super) fn is_done(&self) -> Result<bool, Stopped> {
        let Some(all) = self.options.games.filter(|_| self.jobs.is_empty()) else {
            return Ok(false);
        };
        // A bot that is away may yet connect, but nobody waits an hour for the bench.
        let hopes = self.schedule.members.values().filter(|it| !it.bench.holds(now())).count();
        match self.why_idle() {
            Some(why) if hopes < 2 && self.played() < all => Err(Stopped::Stuck(why)),
            _ => Ok(self.played() >= all),
        }
    }

    pub(super) fn terms(&self) -> Terms {
        let file = self.edits.file();
        let jobs = self.workers.as_ref().map(|workers| {
            workers.list().iter().filter(|it| it.problem.is_none()).map(|it| it.jobs).sum()
        });
        Terms {
            seats: file.seats,
            limit: Duration::from_millis(file.tick_ms.into()),
            games_per_hour: if self.options.games.is_some() { 0 } else { file.games_per_hour },
            cores: self.options.cores,
            jobs,
        }
    }

    /// Tells the schedule who can be called, and how they are rated.
    pub(super) fn take_attendance(&mut self) {
        for (player, member) in &mut self.schedule.members {
            member.rating = self.book.rating(*player).mean;
            member.reach =
                match self.entries[player].session.as_ref().map(|session| session.status()) {
                    None => Reach::HostRun,
                    Some(status) if status.ready => Reach::Ready,
                    Some(status) if status.connected => Reach::Occupied,
                    Some(_) => Reach::Away,
                };
        }
    }

    /// Takes the connected bots' seats at once, so that no other game is given them.
    fn play_here(
        &self,
        arena: Arc<Arena>,
        job: Job,
    ) -> impl Future<Output = Result<FinishedGame, Unplayed>> + use<> {
        let entries = job.lineup.players.iter().map(|player| &self.entries[player]);
        let sessions: Vec<(String, Arc<Session>)> =
            entries.filter_map(|it| Some((it.name.clone(), it.session.clone()?))).collect();
        let guests: HashMap<_, _> = sessions
            .iter()
            .map(|(name, session)| (name.clone(), crate::session::SessionSeat::named(session).seat))
            .collect();
        let (stable, clerk) = (self.stable.clone(), self.clerk.clone());
        async move {
            let ended = stable.play(&arena, &job, guests).await.inspect_err(|why| {
                // They asked for a game, and have heard nothing that would make them ask again.
                let unseated = sessions.iter().filter(|_| !matches!(why, Unplayed::Failed { .. }));
                let waiting = unseated.filter(|(_, session)| session.status().connected);
                waiting.for_each(|(_, session)| session.mark_ready());
            })?;
            let finished = ended.finished().clone();
            clerk.file(&finished, &job.lineup).await.map_err(Unplayed::failed)?;
            stable.announce(ended);
            Ok(finished)
        }
    }

    pub(super) fn settle(&mut self, joined: Joined) {
        let (task, result) =
            joined.unwrap_or_else(|error| (error.id(), Err(Unplayed::failed(Aborted::Panicked))));
        let Some(job) = self.jobs.remove(&task) else { return };
        let is_remote = self.schedule.end(job.game, now()) == Some(Site::Workers);
        match result {
            Ok(FinishedGame { outcome, seats, .. }) => {
                let reports = outcome.results.iter().zip(seats);
                for (&player, (placing, report)) in job.lineup.players.iter().zip(reports) {
                    self.judge(player, &job, &outcome, placing, report);
                }
            }
            Err(Unplayed::CalledOff) => {}
            Err(why) => {
                if is_remote || matches!(why, Unplayed::Failed { .. }) {
                    self.set_aside(&job, &why);
                }
                if let Unplayed::NoStart { name, log } = why
                    && let Some(seat) = job.names.iter().position(|seated| *seated == name)
                {
                    let failure = Failure { reason: "could not start".into(), log };
                    self.strike(job.lineup.players[seat], failure, true);
                }
            }
        }
    }

    /// Learns the pace of bots in games that are under way, since one game may take many minutes.
    pub(super) fn watch_paces(&mut self, arena: &Arena) {
        for job in self.jobs.values() {
            let live = arena.running_games().get(job.game).map(|listing| listing.game);
            let Some(live) = live.filter(|live| live.tick() >= WARM_BY_TICK) else { continue };
            for (player, thought) in job.lineup.players.iter().zip(live.thinking_times()) {
                if let Some((member, thought)) = self.schedule.members.get_mut(player).zip(thought)
                {
                    member.pace = Some(Pace::with(member.pace, thought));
                }
            }
        }
    }

    fn judge(
        &mut self,
        player: u32,
        job: &Job,
        outcome: &Outcome,
        placing: &Placing,
        report: SeatReport,
    ) {
        let both = self.entries.get_mut(&player).zip(self.schedule.members.get_mut(&player));
        let Some((entry, member)) = both else { return };
        let (late, ticks) = (placing.late, ticks_lived(placing, outcome));
        entry.lateness = (late, ticks);
        let was_mostly_late = late > ticks / 2;
        let reason = match &placing.fault {
            None if was_mostly_late => Some(format!("was late on {late} of {ticks} ticks")),
            fault => fault.clone(),
        };
        // After a crash the rest of its ticks are late, and took no time.
        let missed = if placing.fault.is_none() { late } else { 0 };
        let limit = Duration::from_millis(job.tick_ms.into());
        member.pace = Pace::of(Thinking::from(&report.thinking), missed, limit).or(member.pace);
        if let Some(reason) = reason {
            self.strike(player, Failure { reason, log: report.log }, false);
        } else if member.bench.clear(now()) {
            self.tell(format!("{} is back from the bench.", placing.name));
        }
    }

    fn strike(&mut self, player: u32, failure: Failure, grave: bool) {
        let Some(member) = self.schedule.members.get_mut(&player) else { return };
        let why = format!("{}\n{}", failure.reason, quoted_log(&failure.log));
        if let Some(spell) = member.bench.strike(failure, grave, now()) {
            let (name, minutes) = (&self.entries[&player].name, spell.as_secs() / 60);
            self.tell(format!("{name} is benched for {minutes} min: it {}", why.trim_end()));
        }
    }

    fn set_aside(&mut self, job: &Job, why: &Unplayed) {
        let (game, names) = (job.game, job.names.clone());
        self.tell(format!("Game {game} ({}) is set aside: {why}", names.join(", ")));
        self.set_aside.push_front(SetAsideView { game, names, reason: why.to_string() });
        self.set_aside.truncate(SET_ASIDE_SHOWN);
    }
}
