//! A contest's entrants with their tokens and sessions, for clients and pages to sign in against.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::task::AbortOnDropHandle;

use super::entrant::Division;
use super::names::{look_alike_key, name_key};
use super::token::{Token, TokenKey};
use crate::lobby::EntrantAuth;
use crate::session::{Role, Session};

const REISSUED: &str =
    "that token no longer works: the host has given this entrant a new one, so ask for it";
const RETIRED: &str =
    "that token no longer works: this entrant has retired, and only the host can enter it again";
const HOST_RUN: &str =
    "that token only signs in to the entrant's page, because the host runs its bot";

/// A contest's [`EntrantAuth`]. Entrants come and go, and tokens are reissued, while it is in use.
pub struct EntrantRegistry {
    contest: String,
    key: TokenKey,
    /// How often each token has been reissued in the other contest of a course.
    earlier_issues: OnceLock<HashMap<EntrantKey, u32>>,
    registrations: Mutex<Registrations>,
    status_changed: Arc<Notify>,
}

/// A division, and the key of a name.
type EntrantKey = (Division, String);

#[derive(Default)]
struct Registrations {
    by_entrant: HashMap<EntrantKey, Registration>,
    by_token: HashMap<Token, EntrantKey>,
    /// Why each token that used to work no longer does.
    revoked: HashMap<Token, &'static str>,
}

struct Registration {
    name: String,
    look_alike_key: String,
    token: Token,
    /// `None` if the host runs its bot. Its token then only signs in to its page.
    watched: Option<WatchedSession>,
}

/// A session, and the task that reports changes of its status.
struct WatchedSession {
    session: Arc<Session>,
    _watcher: AbortOnDropHandle<()>,
}

impl EntrantRegistry {
    pub fn new(contest: &str, key: TokenKey) -> Arc<Self> {
        Arc::new(Self {
            contest: contest.to_owned(),
            key,
            earlier_issues: OnceLock::new(),
            registrations: Mutex::default(),
            status_changed: Arc::default(),
        })
    }

    /// Call it before any entrant is registered.
    pub fn set_earlier_issues(&self, issues: Vec<(Division, String, u32)>) {
        let issues =
            issues.into_iter().map(|(division, name, issue)| (entrant_key(division, &name), issue));
        _ = self.earlier_issues.set(issues.collect());
    }

    /// A seed that entrants cannot guess, and that stays the same for as long as the key does.
    pub fn secret_seed(&self) -> snake_shared::Seed {
        snake_shared::Seed(0).derive(&self.key.fingerprint(), 0)
    }

    /// Adds or updates an entrant, and returns its session if it `connects`.
    ///
    /// `issue` is how often its token has been reissued. A new token closes the entrant's
    /// connection, but the entrant keeps the same session for as long as it `connects`.
    pub fn register(
        &self,
        division: Division,
        name: &str,
        issue: u32,
        connects: bool,
    ) -> Option<Arc<Session>> {
        let key = entrant_key(division, name);
        let (older, token) = self.tokens(division, name, issue);
        let registrations = &mut *self.registrations.lock();
        registrations.revoked.extend(older.into_iter().map(|older| (older, REISSUED)));
        registrations.revoked.remove(&token);
        let old = registrations.remove(&key);
        let reissued = old.as_ref().is_some_and(|old| old.token != token);
        let old = old.and_then(|old| old.watched);
        match &old {
            Some(old) if !connects => old.session.revoke("the host now runs this entrant's bot"),
            Some(old) if reissued => old.session.revoke(REISSUED),
            _ => {}
        }
        let watched = connects.then(|| old.unwrap_or_else(|| self.new_session(division, name)));
        let session = watched.as_ref().map(|watched| watched.session.clone());
        registrations.by_token.insert(token, key.clone());
        registrations.by_entrant.insert(
            key,
            Registration {
                name: name.to_owned(),
                look_alike_key: look_alike_key(name),
                token,
                watched,
            },
        );
        session
    }

    /// Gives a registered entrant its token number `issue`, and disconnects whoever has the old one.
    /// The caller stores `issue` first, so that a restart derives the same token.
    pub fn reissue(&self, division: Division, name: &str, issue: u32) {
        let key = entrant_key(division, name);
        let connects =
            self.registrations.lock().by_entrant.get(&key).map(|it| it.watched.is_some());
        if let Some(connects) = connects {
            self.register(division, name, issue, connects);
        }
    }

    /// Removes an entrant if it is registered, closes its connection, and notes that its tokens up
    /// to number `issue` are a retired entrant's.
    pub fn retire(&self, division: Division, name: &str, issue: u32) {
        let (older, token) = self.tokens(division, name, issue);
        let removed = {
            let mut registrations = self.registrations.lock();
            registrations.revoked.extend(older.into_iter().chain([token]).map(|it| (it, RETIRED)));
            registrations.remove(&entrant_key(division, name))
        };
        if let Some(watched) = removed.and_then(|removed| removed.watched) {
            watched.session.revoke(RETIRED);
        }
    }

    pub fn token(&self, division: Division, name: &str) -> Option<Token> {
        self.registrations.lock().by_entrant.get(&entrant_key(division, name)).map(|it| it.token)
    }

    pub fn owner_of(&self, token: Token) -> Option<(Division, String)> {
        let registrations = self.registrations.lock();
        let key = registrations.by_token.get(&token)?;
        Some((key.0, registrations.by_entrant[key].name.clone()))
    }

    /// Resolves once any session's status has changed since the last call. Only one task may wait.
    pub async fn status_changed(&self) {
        self.status_changed.notified().await;
    }

    /// The tokens that an entrant had before its token number `issue`, and that token.
    fn tokens(&self, division: Division, name: &str, issue: u32) -> (Vec<Token>, Token) {
        let earlier =
            self.earlier_issues.get().and_then(|issues| issues.get(&entrant_key(division, name)));
        let issue = issue + earlier.unwrap_or(&0);
        let token = |issue| self.key.token(&self.contest, division, name, issue);
        ((0..issue).map(token).collect(), token(issue))
    }

    fn new_session(&self, division: Division, name: &str) -> WatchedSession {
        let role = match division {
            Division::Human => Role::Human,
            Division::Automated => Role::Automated,
        };
        let session = Session::new(name, role);
        let mut status = session.watch_status();
        let status_changed = self.status_changed.clone();
        let watcher = tokio::spawn(async move {
            while status.changed().await.is_ok() {
                status_changed.notify_one();
            }
        });
        WatchedSession { session, _watcher: AbortOnDropHandle::new(watcher) }
    }
}

impl Registrations {
    fn remove(&mut self, key: &EntrantKey) -> Option<Registration> {
        let removed = self.by_entrant.remove(key)?;
        self.by_token.remove(&removed.token);
        Some(removed)
    }
}

impl EntrantAuth for EntrantRegistry {
    fn admit(&self, token: &str, _human: bool) -> Option<Arc<Session>> {
        let registrations = self.registrations.lock();
        let key = registrations.by_token.get(&Token::parse(token)?)?;
        registrations.by_entrant[key].watched.as_ref().map(|watched| watched.session.clone())
    }

    fn why_denied(&self, token: &str) -> Option<&'static str> {
        let token = Token::parse(token)?;
        let registrations = self.registrations.lock();
        match registrations.by_token.get(&token) {
            Some(key) => registrations.by_entrant[key].watched.is_none().then_some(HOST_RUN),
            None => registrations.revoked.get(&token).copied(),
        }
    }

    fn is_entrant(&self, name: &str) -> bool {
        let key = look_alike_key(name);
        self.registrations.lock().by_entrant.values().any(|it| it.look_alike_key == key)
    }
}

fn entrant_key(division: Division, name: &str) -> EntrantKey {
    (division, name_key(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOTS: Division = Division::Automated;

    fn token(registry: &EntrantRegistry, name: &str) -> String {
        registry.token(BOTS, name).unwrap().reveal()
    }

    #[tokio::test]
    async fn a_reissued_token_replaces_the_old_one_for_the_same_seat() {
        let registry = EntrantRegistry::new("Fest", TokenKey::random());
        let session = registry.register(BOTS, "Ada", 0, true).unwrap();
        let old = token(&registry, "ada");
        registry.reissue(BOTS, "Ada", 1);
        assert!(registry.admit(&old, false).is_none());
        assert_eq!(registry.why_denied(&old), Some(REISSUED));
        assert!(Arc::ptr_eq(&registry.admit(&token(&registry, "Ada"), false).unwrap(), &session));
    }

    #[tokio::test]
    async fn a_host_run_entrants_token_signs_in_and_takes_no_seat() {
        let registry = EntrantRegistry::new("Fest", TokenKey::random());
        assert!(registry.register(BOTS, "Ada", 0, false).is_none());
        let token = registry.token(BOTS, "Ada").unwrap();
        assert_eq!(registry.owner_of(token), Some((BOTS, "Ada".into())));
        assert!(registry.admit(&token.reveal(), false).is_none());
        assert!(registry.is_entrant("ADA"));
        assert_eq!(registry.why_denied(&token.reveal()), Some(HOST_RUN));

        registry.retire(BOTS, "Ada", 0);
        assert_eq!(registry.owner_of(token), None);
        assert!(!registry.is_entrant("Ada"));
    }

    #[tokio::test]
    async fn a_token_that_used_to_work_is_told_why_it_does_not_even_after_a_restart() {
        let key = TokenKey::random();
        let registry = EntrantRegistry::new("Fest", key.clone());
        let why = |name, issue| registry.why_denied(&key.token("Fest", BOTS, name, issue).reveal());
        registry.register(BOTS, "Ada", 2, true);
        registry.retire(BOTS, "Bo", 1);
        assert_eq!(
            [0, 1, 2, 3].map(|n| why("Ada", n)),
            [Some(REISSUED), Some(REISSUED), None, None]
        );
        assert_eq!([0, 1, 2].map(|n| why("Bo", n)), [Some(RETIRED), Some(RETIRED), None]);
        registry.register(BOTS, "Bo", 1, true);
        assert_eq!([0, 1].map(|n| why("Bo", n)), [Some(REISSUED), None]);
    }
}
