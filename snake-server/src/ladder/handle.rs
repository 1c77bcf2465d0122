//! The host's one interface to a running ladder, which the terminal and the web console share.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::persistence::SeasonState;
use super::views::{self, BotPage, EntrantView, HostView, Standing, View};
use crate::contest::{self, ContestHandle, ContestView};
use crate::store::{Store, StoreError};

/// Something that the host wants done. None carries a command line: those come only from the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Starts no more games. Those under way finish and count.
    Pause,
    Resume,
    /// Reads the file now, without waiting for it to be saved again.
    Reload,
    /// Lets a suspended bot play at once.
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
    /// Asks for the current season, so that the caller and not the driver builds tables from it.
    type OtherRequest = oneshot::Sender<(Store, Arc<SeasonState>)>;
}

impl Ladder {
    /// A season's table. `None` if there is no such season.
    pub async fn standings(&self, season: u32) -> Result<Option<Vec<Standing>>, StoreError> {
        Ok(self.load_season(Some(season)).await?.map(|(_, state)| views::standings(&state)))
    }

    /// A player's page for a season, by default this one. `None` if it had no part in that season.
    pub async fn bot_page(
        &self,
        player: u32,
        season: Option<u32>,
    ) -> Result<Option<BotPage>, StoreError> {
        let Some((store, state)) = self.load_season(season).await? else { return Ok(None) };
        let mut page = store.read(move |db| views::bot_page(db, &state, player)).await?;
        // Only the running ladder knows who is suspended or away.
        let view = self.view();
        if let Some(page) = page.as_mut().filter(|page| page.season == view.season)
            && let Some(live) = view.standings.iter().find(|standing| standing.player == player)
        {
            page.standing.status = live.status;
        }
        Ok(page)
    }

    async fn load_season(
        &self,
        season: Option<u32>,
    ) -> Result<Option<(Store, Arc<SeasonState>)>, StoreError> {
        let (store, state) = self.ask(Request::Other).await.map_err(|_| StoreError::Closed)?;
        let state = match season.filter(|&season| season != state.number) {
            None => state,
            Some(season) => {
                let Some(empty) = state.at_start_of(season) else { return Ok(None) };
                let loaded = store.read(|db| empty.load_games(db)).await?;
                loaded.ensure_checkpoint(&store).await;
                Arc::new(loaded)
            }
        };
        Ok(Some((store, state)))
    }
}
