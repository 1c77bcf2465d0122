//! The host's terminal: typed lines in, and text out. It reaches the fest only through its handle.

mod news;
pub mod sheets;
mod typed;

use std::sync::Arc;

use self::typed::Typed;
use super::view::Qualification;
use super::{CommandError, Fest, View};
use crate::text::count;

pub struct Terminal {
    fest: Fest,
    /// What the host has been told so far.
    told: Arc<View>,
}

impl Terminal {
    pub fn new(fest: Fest) -> Self {
        Self { told: fest.view(), fest }
    }

    /// Where the fest stands as it starts. Tokens are left out once they have been handed round.
    pub async fn greeting(&self) -> Result<String, CommandError> {
        let (view, host) = (&self.told, self.fest.host_view().await?);
        let mut text = match view.games {
            0 => format!("{}\n", view.name),
            games => {
                format!("{} goes on after {}.\n", view.name, count(games, "game"))
            }
        };
        let connects = host.entrants.iter().any(|entrant| entrant.bot.is_none());
        if connects && !view.over && (view.games == 0 || view.auto) {
            text += &format!("\n{}", sheets::tokens(&host));
        }
        text += &format!("\n{}", sheets::status(view));
        if !view.auto {
            text += sheets::next_step(view);
        }
        Ok(text)
    }

    /// What has happened since the last call.
    pub async fn news(&mut self) -> String {
        let old = std::mem::replace(&mut self.told, self.fest.view());
        let mut text = String::new();
        for (name, verdict) in news::verdicts(&old, &self.told) {
            text += &format!("{name} {}\n", sheets::qualification(verdict));
            if verdict == Qualification::Failed
                && let Ok(host) = self.fest.host_view().await
            {
                text += &sheets::failures(&host, name);
            }
        }
        text + &news::between(&old, &self.told)
    }

    /// Carries out a line, and gives the reply. `None` is the host's wish to stop.
    pub async fn obey(&self, line: &str) -> Option<String> {
        let view = self.fest.view();
        let reply = match typed::parse(line, &view) {
            Err(why) => Err(why.into()),
            Ok(Typed::Quit) => return None,
            Ok(Typed::Help) => Ok(typed::HELP.into()),
            Ok(Typed::Status) => Ok(sheets::status(&view)),
            Ok(Typed::Table) => Ok(sheets::standings(&view)),
            Ok(Typed::Who) => self.fest.host_view().await.map(|host| sheets::who(&host)),
            Ok(Typed::Tokens) => self.fest.host_view().await.map(|host| sheets::tokens(&host)),
            Ok(Typed::Log(name)) => {
                self.fest.host_view().await.map(|host| sheets::log(&host, &name))
            }
            Ok(Typed::Command(command)) => self.fest.command(command).await,
        };
        let reply = reply.unwrap_or_else(|refusal| format!("Not done: {refusal}"));
        Some(format!("{}\n", reply.trim_end()))
    }
}
