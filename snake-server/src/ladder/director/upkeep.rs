//! Following the file and the keeper's commands, without a restart.

use std::{sync::Arc, time::Duration};

use super::{Director, Entry};
use crate::{
    bots::BotSpec,
    contest::{CommandError, ConfiguredBot, Division, LadderFile, find_by_name},
    game::now,
    ladder::{
        Command,
        handle::Request,
        records::Decision,
        schedule::{Bench, Member, Pace},
    },
    store::StoreError,
};

const PRUNE_EVERY: Duration = Duration::from_secs(60);

impl Director {
    pub(super) async fn answer(&mut self, request: Request) {
        match request {
            Request::Command(command, reply) => {
                let done = self.obey(command).await;
                self.publish();
                _ = reply.send(done);
            }
            Request::Host(reply) => _ = reply.send(self.host_view()),
            Request::Entrant(token, reply) => _ = reply.send(self.entrant_view(token)),
            Request::Other(reply) => _ = reply.send((self.store.clone(), self.book.clone())),
        }
    }

    /// Reads the file. One that cannot be followed changes nothing, and is reported once.
    pub(super) async fn reload(&mut self) -> Result<String, CommandError> {
        let followed = match self.edits.read() {
            Ok(file) => self.follow(&file).await.map(|()| file).map_err(|error| error.to_string()),
            Err(error) => Err(error.to_string()),
        };
        let earlier = std::mem::replace(&mut self.file_error, followed.clone().err());
        let file = followed.inspect_err(|error| {
            if earlier.as_ref() != Some(error) {
                self.tell(format!("The edit is not taken, and nothing has changed:\n{error}"));
            }
        })?;
        let done = "The file is in force as it is saved.";
        if earlier.is_some() || file != *self.edits.file() {
            self.tell(done);
        }
        self.edits.accept(file);
        Ok(done.into())
    }

    /// Brings the store, the registry, the stable and the schedule in line with `file`.
    pub(super) async fn follow(&mut self, file: &LadderFile) -> Result<(), StoreError> {
        let (season, changes) =
            (self.book.season(), self.book.roll().changes(file.rules, &file.entrants));
        Arc::make_mut(&mut self.book).decide(&self.store, &changes).await?;
        changes.iter().for_each(|change| self.tell(self.describe(change)));
        self.workers.iter().for_each(|workers| workers.follow(file));
        let restocked = self.stable.stock(&file.entrants);

        let text = |bot: &Option<ConfiguredBot>| bot.as_ref().map(|bot| bot.text.clone());
        let mut old_entries = std::mem::take(&mut self.entries);
        let mut old_members = std::mem::take(&mut self.schedule.members);
        for entrant in file.entrants.iter().filter(|entrant| !entrant.retired) {
            let (name, roll) = (entrant.name.clone(), self.book.roll());
            let Some(player) = roll.number_of(&name) else { continue };
            let (issue, connects) = (roll.token_issue(&name), entrant.bot.is_none());
            let session = self.registry.register(Division::Automated, &name, issue, connects);
            let bot = entrant.bot.clone();
            let old = old_entries.remove(&player);
            let is_same = old.as_ref().is_some_and(|old| text(&old.bot) == text(&bot))
                && !restocked.contains(&name);
            let mut member = old_members.remove(&player).filter(|_| is_same).unwrap_or_else(|| {
                let spec = entrant.bot.as_ref().and_then(|bot| bot.spec().ok());
                let pace = matches!(spec, Some(BotSpec::BuiltIn(_))).then(Pace::default);
                Member::new(self.book.games_of(player), pace)
            });
            if season != self.book.season() {
                member.begin_season();
            }
            self.schedule.members.insert(player, member);
            let lateness = old.map(|old| old.lateness).unwrap_or_default();
            self.entries.insert(player, Entry { name, bot, session, lateness });
        }
        for gone in old_entries.values().filter(|old| self.find(&old.name).is_err()) {
            self.registry.remove(Division::Automated, &gone.name, "this entrant has retired");
        }
        self.pruned = None;
        Ok(())
    }

    /// Now and then drops old replays, beside the games.
    pub(super) fn prune(&mut self) {
        let Some(keep) = self.edits.file().keep_replays else { return };
        while self.pruning.try_join_next().is_some() {}
        let is_due = |(at, played)| now() - at >= PRUNE_EVERY && played < self.played();
        if self.pruning.is_empty() && self.pruned.is_none_or(is_due) {
            self.pruned = Some((now(), self.played()));
            let (store, contest) = (self.store.clone(), self.book.contest());
            self.pruning.spawn(async move {
                if let Err(error) = store.prune_replays(contest, keep).await {
                    tracing::warn!("old replays are not dropped: {error}");
                }
            });
        }
    }

    async fn obey(&mut self, command: Command) -> Result<String, CommandError> {
        let done = match command {
            Command::Reload => return self.reload().await,
            Command::Pause => {
                self.paused = true;
                return Ok("No more games start. Those under way finish and count.".into());
            }
            Command::Resume => {
                self.paused = false;
                return Ok("Games start again.".into());
            }
            Command::Unbench { name } => {
                let (player, name) = self.find(&name)?;
                if !self.unbench(player) {
                    return Err(format!("{name} is not benched").into());
                }
                format!("{name} is off the bench.")
            }
            Command::Restart { name } => {
                let (player, name) = self.find(&name)?;
                if !self.stable.restart(&name) {
                    return Err(format!("{name} connects by itself: its author restarts it").into());
                }
                self.unbench(player);
                format!("{name} starts afresh for its next game on this machine.")
            }
            Command::Reissue { name } => {
                let (_, name) = self.find(&name)?;
                let decision = [Decision::Reissued { name: name.clone() }];
                let decided = Arc::make_mut(&mut self.book).decide(&self.store, &decision).await;
                decided.map_err(|error| error.to_string())?;
                let issue = self.book.roll().token_issue(&name);
                self.registry.reissue(Division::Automated, &name, issue);
                self.describe(&decision[0])
            }
        };
        self.tell(&done);
        Ok(done)
    }

    /// Returns whether it was on the bench.
    fn unbench(&mut self, player: u32) -> bool {
        let bench = self.schedule.members.get_mut(&player).map(|it| std::mem::take(&mut it.bench));
        bench.as_ref().and_then(|bench: &Bench| bench.cause(now())).is_some()
    }

    /// An entrant's number, and its name as the file spells it.
    fn find(&self, name: &str) -> Result<(u32, String), CommandError> {
        let entrants = self.entries.iter().map(|(&player, it)| (player, it.name.as_str()));
        find_by_name(name, entrants).map(|(player, name)| (player, name.into())).map_err(|near| {
            let hint = near.map(|near| format!(": did you mean {near:?}?")).unwrap_or_default();
            format!("nobody on the ladder is called {name:?}{hint}").into()
        })
    }

    fn describe(&self, decision: &Decision) -> String {
        match decision {
            Decision::Season { .. } => {
                format!("Season {} begins, with new rules and fresh ratings.", self.book.season())
            }
            Decision::Entered { name, version: None } => format!("{name} is on the ladder."),
            Decision::Entered { name, version: Some(version) } => {
                format!("{name} is on the ladder, as version {version}.")
            }
            Decision::Retired { name } => format!("{name} has retired."),
            Decision::Reissued { name } => format!("{name} has a new token."),
        }
    }
}
