//! Opens a server's database and token key, and warns if they are not the ones it last ran with.

use std::path::Path;

use super::{CliError, output::warn};
use crate::{
    contest::TokenKey,
    store::{RESCUED_SUFFIX, Store, with_suffix},
};

pub fn open_store(database: &Path) -> Result<Store, CliError> {
    let store = Store::open(database)?;
    let rescued = with_suffix(database, RESCUED_SUFFIX);
    warn(rescued.exists().then(|| {
        let (rescued, database) = (rescued.display(), database.display());
        format!(
            "{rescued} holds the games of a database that was moved or deleted while in use. \
             To go on from those, stop this server and rename it to {database}"
        )
    }));
    Ok(store)
}

/// A changed key is not refused, since deleting the key is how a host changes every token.
pub async fn open_key(store: &Store, database: &Path, contest: &str) -> Result<TokenKey, CliError> {
    let path = TokenKey::path(database);
    let is_new = !path.exists();
    let key = TokenKey::beside(database).map_err(CliError::usage)?;
    if store.set_token_key(contest, key.fingerprint(), is_new).await? {
        let cause = if is_new { "was missing, and has been made anew" } else { "is another key" };
        warn(Some(format!(
            "every token of {contest:?} has changed since it last ran, because {} {cause}. \
             Hand out the new tokens, or stop the server and put the old key back",
            path.display()
        )));
    }
    Ok(key)
}
