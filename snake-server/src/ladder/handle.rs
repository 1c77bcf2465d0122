//! The keeper's one interface to a running ladder, which the terminal and the web console share.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::records::Book;
use super::view::{BotPage, EntrantView, HostView, Standing, View};
use crate::contest::{self, ContestHandle, ContestView};
use crate::store::{Store, StoreError};

/// Something that the keeper wants done. None carries a command line: those come only from the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Starts no more games. Those under way finish and count.
    Pause,
    Resume,
    /// Reads the file now, without waiting for it to be saved again.
    Reload,
    /// Lets a benched bot play at once.
    Unbench {
        name: String,
    },
    /// Starts a host-run bot's processes afresh, as after a change to its code.
    Restart {
        name: String,
    },
    /// Gives an entrant a new token, and disconnects whoever has the old one.
    Reissue {
        name: String,
    },
}

/// A running ladder. Clones are cheap.
pub type Ladder = ContestHandle<View>;
pub(super) type Request = contest::Request<View>;

impl ContestView for View {
    type Command = Command;
    type HostView = HostView;
    type EntrantView = EntrantView;
    /// For the records, from which the caller works out its own tables.
    type OtherRequest = oneshot::Sender<(Store, Arc<Book>)>;
}

impl Ladder {
    /// A season's table. `None` if there is no such season.
    pub async fn standings(&self, season: u32) -> Result<Option<Vec<Standing>>, StoreError> {
        Ok(self.book(Some(season)).await?.map(|(_, book)| book.standings()))
    }

    /// A player's page for a season, by default this one. `None` if it had no part in that season.
    pub async fn bot_page(
        &self,
        player: u32,
        season: Option<u32>,
    ) -> Result<Option<BotPage>, StoreError> {
        let Some((store, book)) = self.book(season).await? else { return Ok(None) };
        let mut page = store.read(move |db| book.page(db, player)).await?;
        // Only the running ladder knows who is benched or away.
        let view = self.view();
        if let Some(page) = page.as_mut().filter(|page| page.season == view.season)
            && let Some(live) = view.standings.iter().find(|standing| standing.player == player)
        {
            page.standing.status = live.status;
        }
        Ok(page)
    }

    async fn book(&self, season: Option<u32>) -> Result<Option<(Store, Arc<Book>)>, StoreError> {
        let (store, book) = self.ask(Request::Other).await.map_err(|_| StoreError::Closed)?;
        let book = match season.filter(|&season| season != book.season()) {
            None => book,
            Some(season) => {
                let Some(blank) = book.blank(season) else { return Ok(None) };
                Arc::new(store.read(|db| blank.brought_up_to_date(db)).await?)
            }
        };
        Ok(Some((store, book)))
    }
}
