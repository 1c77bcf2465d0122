//! Who a contest's entrants are, to the arena and to whoever signs in with a token.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::task::AbortOnDropHandle;

use super::{Division, Presence, Token, TokenKey, name_key};
use crate::lobby::EntrantAuth;
use crate::session::{Role, Session};

/// A contest's [`EntrantAuth`]. Entrants come and go, and tokens are reissued, while it is in use.
pub struct EntrantRegistry {
    contest: String,
    key: TokenKey,
    list: Mutex<List>,
    stirred: Arc<Notify>,
}

/// A division, and the key of a name.
type Id = (Division, String);

#[derive(Default)]
struct List {
    passes: HashMap<Id, Pass>,
    holders: HashMap<Token, Id>,
}

struct Pass {
    name: String,
    token: Token,
    /// `None` if the host runs its bot. Its token then only signs in to its page.
    line: Option<Line>,
}

struct Line {
    session: Arc<Session>,
    _watcher: AbortOnDropHandle<()>,
}

impl EntrantRegistry {
    pub fn new(contest: &str, key: TokenKey) -> Arc<Self> {
        let (list, stirred) = Default::default();
        Arc::new(Self { contest: contest.to_owned(), key, list, stirred })
    }

    /// Lists an entrant or brings it up to date, and gives its session if it `connects`.
    ///
    /// `issue` is how often its token has been reissued. A connection lasts as long as its token
    /// does, and the session stays the same one for as long as the entrant connects.
    pub fn enrol(
        &self,
        division: Division,
        name: &str,
        issue: u32,
        connects: bool,
    ) -> Option<Arc<Session>> {
        let (id, token) =
            (id(division, name), self.key.token(&self.contest, division, name, issue));
        let list = &mut *self.list.lock();
        let old = list.take(&id);
        let reissued = old.as_ref().is_some_and(|old| old.token != token);
        let line = old.and_then(|old| old.line).inspect(|line| match connects {
            false => line.session.revoke("the host now runs this entrant's bot"),
            true if reissued => line.session.revoke("the host has given this entrant a new token"),
            true => {}
        });
        let line = connects.then(|| line.unwrap_or_else(|| self.line(division, name)));
        let session = line.as_ref().map(|line| line.session.clone());
        list.holders.insert(token, id.clone());
        list.passes.insert(id, Pass { name: name.to_owned(), token, line });
        session
    }

    /// Takes an entrant off the list, and tells its connection `why`.
    pub fn remove(&self, division: Division, name: &str, why: &str) {
        let pass = self.list.lock().take(&id(division, name));
        pass.and_then(|pass| pass.line).inspect(|line| line.session.revoke(why));
    }

    pub fn token(&self, division: Division, name: &str) -> Option<Token> {
        self.list.lock().passes.get(&id(division, name)).map(|pass| pass.token)
    }

    /// Whose token this is.
    pub fn holder(&self, token: Token) -> Option<(Division, String)> {
        let list = self.list.lock();
        let id = list.holders.get(&token)?;
        Some((id.0, list.passes[id].name.clone()))
    }

    /// Resolves once any entrant's presence has changed since the last call. It has one listener.
    pub async fn stirred(&self) {
        self.stirred.notified().await;
    }

    fn line(&self, division: Division, name: &str) -> Line {
        let role = match division {
            Division::Human => Role::Human,
            Division::Automated => Role::Automated,
        };
        let session = Session::new(name, role);
        let (mut status, stirred) = (session.watch_status(), self.stirred.clone());
        let watcher = tokio::spawn(async move {
            while status.changed().await.is_ok() {
                stirred.notify_one();
            }
        });
        Line { session, _watcher: AbortOnDropHandle::new(watcher) }
    }
}

impl List {
    fn take(&mut self, id: &Id) -> Option<Pass> {
        self.passes.remove(id).inspect(|pass| drop(self.holders.remove(&pass.token)))
    }
}

impl EntrantAuth for EntrantRegistry {
    fn admit(&self, token: &str, _human: bool) -> Option<Arc<Session>> {
        let list = self.list.lock();
        let id = list.holders.get(&Token::parse(token)?)?;
        list.passes[id].line.as_ref().map(|line| line.session.clone())
    }

    fn is_entrant(&self, name: &str) -> bool {
        let list = self.list.lock();
        Division::ALL.into_iter().any(|division| list.passes.contains_key(&id(division, name)))
    }
}

impl Presence {
    /// An entrant without a session is one that the host runs.
    pub fn of(session: Option<&Arc<Session>>) -> Self {
        match session.map(|session| session.status()) {
            None => Self::HostRun,
            Some(status) if !status.connected => Self::Away,
            Some(status) if status.playing.is_some() => Self::Playing,
            Some(status) if status.ready => Self::Ready,
            Some(_) => Self::Connected,
        }
    }
}

fn id(division: Division, name: &str) -> Id {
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
        let session = registry.enrol(BOTS, "Ada", 0, true).unwrap();
        let old = token(&registry, "ada");
        registry.enrol(BOTS, "Ada", 1, true);
        assert!(registry.admit(&old, false).is_none());
        assert!(Arc::ptr_eq(&registry.admit(&token(&registry, "Ada"), false).unwrap(), &session));
    }

    #[tokio::test]
    async fn a_host_run_entrants_token_signs_in_and_takes_no_seat() {
        let registry = EntrantRegistry::new("Fest", TokenKey::random());
        assert!(registry.enrol(BOTS, "Ada", 0, false).is_none());
        let token = registry.token(BOTS, "Ada").unwrap();
        assert_eq!(registry.holder(token), Some((BOTS, "Ada".into())));
        assert!(registry.admit(&token.reveal(), false).is_none());
        assert!(registry.is_entrant("ADA"));

        registry.remove(BOTS, "Ada", "gone");
        assert_eq!(registry.holder(token), None);
        assert!(!registry.is_entrant("Ada"));
    }
}
