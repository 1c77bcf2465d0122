//! The sessions that wait for casual games, and the `lobby` messages that keep them informed.

use std::{collections::HashMap, sync::Arc, time::Instant};

use snake_shared::{
    GameId, Outcome,
    wire::{ErrorCode, Level, Lobby, ServerMessage, WireError},
};

use super::{Settings, friends_pits::FriendsPits, queues::Queues};
use crate::{game::now, session::Session};

/// A friends' pit has this many seats if its board has room, unless other pits have more.
const FRIENDS_SEATS: usize = 8;

pub(super) struct WaitingRoom {
    seats: usize,
    friends_seats: usize,
    has_house_bots: bool,
    queues: Queues<Member>,
    friends_pits: FriendsPits,
    /// The players of each friends' pit's running game, whose seats are kept for them.
    friends_playing: HashMap<String, Vec<Arc<Session>>>,
    /// Each waiting session's pit, by the session's address in memory, which its queue keeps alive.
    pit_of: HashMap<usize, String>,
}

struct Member {
    session: Arc<Session>,
    level: Option<Level>,
    /// Whether it asked for a friends' pit, and so can start one.
    friends: bool,
}

/// Where a session wants to play.
pub(super) struct Choice {
    pub pit: String,
    pub level: Option<Level>,
    /// Makes the pit a friends' pit.
    pub friends: bool,
}

/// Those who have left the waiting room to play one game.
pub(super) struct Group {
    pub pit: String,
    pub players: Vec<Arc<Session>>,
    pub level: Option<Level>,
    /// House bots fill this many seats, with the players.
    pub seats: usize,
    /// If so, the waiting room must be told when the game is over.
    pub is_friends: bool,
}

impl Group {
    pub fn new(pit: String, players: Vec<Arc<Session>>, seats: usize) -> Self {
        Self { pit, players, level: None, seats, is_friends: false }
    }
}

impl WaitingRoom {
    pub fn new(settings: &Settings) -> Self {
        let fits = |&seats: &usize| settings.rules.check(seats).is_ok();
        let friends_seats = (settings.players..=FRIENDS_SEATS).take_while(fits).last();
        Self {
            seats: settings.players,
            friends_seats: friends_seats.unwrap_or(settings.players),
            has_house_bots: settings.house.bot(None).is_some(),
            queues: Queues::new(settings.wait),
            friends_pits: FriendsPits::default(),
            friends_playing: HashMap::new(),
            pit_of: HashMap::new(),
        }
    }

    /// The lobbies that will start by themselves, soonest first.
    pub fn lobbies(&self) -> impl Iterator<Item = Lobby> {
        self.queues.names().filter_map(|pit| self.lobby(pit))
    }

    /// Puts `session` in the chosen pit's queue, and in no other. Returns a group if that fills it.
    pub fn join(
        &mut self,
        session: &Arc<Session>,
        Choice { pit, level, friends }: Choice,
    ) -> Result<Option<Group>, WireError> {
        // It asked for one game, and may have been given one since it asked.
        if !session.is_free() {
            self.leave(session);
            return Ok(None);
        }
        let is_friends = friends || self.waits_for_start(&pit);
        let mut members = self.queues.members_mut(&pit).iter_mut();
        let mut has_changed = false;
        if let Some(member) = members.find(|member| Arc::ptr_eq(&member.session, session)) {
            has_changed |= std::mem::replace(&mut member.level, level) != level;
            // Friends wait long enough to change their names, and say `ready` again to show it.
            has_changed |= is_friends;
            member.friends = friends;
        } else if is_friends
            && self.count(&pit) + self.seats_kept(&pit, session) >= self.friends_seats
        {
            let reason = format!("all {} seats of this pit are taken", self.friends_seats);
            return Err(WireError::new(ErrorCode::Full, reason));
        } else {
            self.leave(session);
            self.pit_of.insert(key(session), pit.clone());
            self.queues.join(&pit, Member { session: session.clone(), level, friends }, now());
            has_changed = true;
        }
        if is_friends {
            self.friends_pits
                .open(&pit, now(), |name| is_in_use(&self.queues, &self.friends_playing, name));
        }
        if has_changed {
            self.update(&pit);
        } else if let Some(lobby) = self.lobby(&pit) {
            session.send(&ServerMessage::Lobby(lobby));
        }
        Ok((!is_friends && self.count(&pit) >= self.seats).then(|| self.take(pit)))
    }

    /// Returns whether it was waiting.
    pub fn leave(&mut self, session: &Arc<Session>) -> bool {
        let Some(pit) = self.pit_of.remove(&key(session)) else { return false };
        self.queues.leave(&pit, |member| Arc::ptr_eq(&member.session, session));
        self.update(&pit);
        true
    }

    /// A group whose wait is over.
    pub fn take_due(&mut self) -> Option<Group> {
        let pit = self.queues.first_due(now())?.into();
        Some(self.take(pit))
    }

    pub fn next_start(&self) -> Option<Instant> {
        self.queues.next_start()
    }

    /// Starts the friends' pit in which `session` waits.
    pub fn take_friends(&mut self, session: &Arc<Session>) -> Result<Group, WireError> {
        let refusal = |reason| WireError::new(ErrorCode::BadMessage, reason);
        let not_waiting = || refusal("start is for a player who is waiting in a friends' pit");
        let name = self.pit_of.get(&key(session)).filter(|pit| self.waits_for_start(pit));
        let name = name.ok_or_else(not_waiting)?.clone();
        if self.friends_playing.contains_key(&name) {
            return Err(refusal("start must wait until this pit's game is over"));
        }
        // A duel with one house bot ends soon after its player dies, and so frees the pit.
        let group = Group { seats: self.friends_seats.min(2), is_friends: true, ..self.take(name) };
        self.friends_playing.insert(group.pit.clone(), group.players.clone());
        Ok(group)
    }

    pub fn friends_game_started(&mut self, name: &str, game: GameId) {
        if let Some(pit) = self.friends_pits.get_mut(name) {
            pit.shown.playing = Some(game);
            self.update(name);
        }
    }

    /// `counted` is the outcome, if it belongs in the tally.
    pub fn friends_game_ended(&mut self, name: &str, counted: Option<&Outcome>) {
        self.friends_playing.remove(name);
        if let Some(pit) = self.friends_pits.get_mut(name) {
            pit.end_game(counted);
            self.update(name);
        }
    }

    /// Forgets the friends' pits that nobody has used for a long time.
    pub fn sweep(&mut self) {
        self.friends_pits.sweep(now(), |name| is_in_use(&self.queues, &self.friends_playing, name));
    }

    /// Clients that know nothing of friends' pits are never left waiting for a `start` by themselves.
    fn waits_for_start(&self, pit: &str) -> bool {
        is_in_use(&self.queues, &self.friends_playing, pit)
    }

    /// The seats that are kept for players of the pit's running game, other than `newcomer`.
    fn seats_kept(&self, pit: &str, newcomer: &Arc<Session>) -> usize {
        let is_away = |it: &&Arc<Session>| {
            it.status().connected
                && !self.pit_of.contains_key(&key(it))
                && !Arc::ptr_eq(it, newcomer)
        };
        self.friends_playing.get(pit).into_iter().flatten().filter(is_away).count()
    }

    fn count(&self, pit: &str) -> usize {
        self.queues.get(pit).map_or(0, |queue| queue.members.len())
    }

    fn take(&mut self, pit: String) -> Group {
        let mut members = self.queues.take(&pit);
        for member in &members {
            self.pit_of.remove(&key(&member.session));
        }
        // A contest may have seated an entrant while it waited here.
        members.retain(|member| member.session.is_free());
        let level = easiest_level(&members);
        let players = members.into_iter().map(|member| member.session).collect();
        Group { level, ..Group::new(pit, players, self.seats) }
    }

    fn lobby(&self, pit: &str) -> Option<Lobby> {
        let queue = self.queues.get(pit)?;
        let friends = self.friends_pits.get(pit).filter(|_| queue.starts_at.is_none());
        let friends = friends.map(|pit| pit.shown.clone());
        let seats = if friends.is_some() { self.friends_seats } else { self.seats };
        let starts_in_ms = queue.starts_at.map(|at| {
            let left = at.saturating_duration_since(now()).as_micros().div_ceil(1000);
            if queue.members.len() < seats { left as u64 } else { 0 }
        });
        let players = queue.members.iter().map(|member| member.session.name()).collect();
        let mut lobby = Lobby::new(pit.into(), players, seats, starts_in_ms);
        lobby.level = easiest_level(&queue.members).filter(|_| self.has_house_bots);
        lobby.friends = friends;
        Some(lobby)
    }

    /// Decides whether a queue that has changed starts by itself, and tells everyone in it.
    fn update(&mut self, pit: &str) {
        if self.waits_for_start(pit) {
            self.queues.hold(pit);
        } else {
            self.queues.release(pit, now());
        }
        if let (Some(lobby), Some(queue)) = (self.lobby(pit), self.queues.get(pit)) {
            let message = ServerMessage::Lobby(lobby);
            queue.members.iter().for_each(|member| member.session.send(&message));
        }
    }
}

/// Whether friends are waiting or playing in a pit.
fn is_in_use<T>(queues: &Queues<Member>, playing: &HashMap<String, T>, pit: &str) -> bool {
    let mut members = queues.get(pit).into_iter().flat_map(|queue| &queue.members);
    playing.contains_key(pit) || members.any(|member| member.friends)
}

/// So that a beginner is never given harder bots because of whoever else was waiting.
fn easiest_level(members: &[Member]) -> Option<Level> {
    members.iter().filter_map(|member| member.level).min()
}

fn key(session: &Arc<Session>) -> usize {
    Arc::as_ptr(session).addr()
}
