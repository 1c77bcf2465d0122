//! The host's terminal: typed lines in, and text out. It reaches the fest only through its handle.

use std::sync::Arc;

use super::commands::{self, HostInput};
use super::{changes, tables};
use crate::contest::CommandError;
use crate::fest::views::Qualification;
use crate::fest::{Fest, View};
use crate::text::count;

pub struct Terminal {
    fest: Fest,
    /// The view that the last report was about.
    reported: Arc<View>,
}

impl Terminal {
    pub fn new(fest: Fest) -> Self {
        Self { reported: fest.view(), fest }
    }

    /// The status at start-up. A hosted fest that has played a game leaves the tokens out, because
    /// they have been handed out by then.
    pub async fn greeting(&self) -> Result<String, CommandError> {
        let view = &self.reported;
        let host = self.fest.host_view().await?;
        let mut text = match view.games {
            0 => format!("{}\n", view.name),
            games => format!("{} goes on after {}.\n", view.name, count(games, "game")),
        };
        let connects = host.entrants.iter().any(|entrant| entrant.bot.is_none());
        if connects && !view.over && (view.games == 0 || view.auto) {
            text += &format!("\n{}", tables::tokens(&host));
        }
        text += &format!("\n{}", tables::status(view));
        if !view.auto {
            text += tables::next_step(view);
        }
        if view.paused.is_some() && !view.over {
            text +=
                if view.auto { "Resume it in the console.\n" } else { "First type `resume`.\n" };
        }
        Ok(text)
    }

    /// What has happened since the last call.
    pub async fn report_changes(&mut self) -> String {
        let old = std::mem::replace(&mut self.reported, self.fest.view());
        let mut text = String::new();
        for (name, result) in changes::qualification_results(&old, &self.reported) {
            text += &format!("{name} {}\n", tables::qualification(result));
            if result == Qualification::Failed
                && let Ok(host) = self.fest.host_view().await
            {
                text += &tables::failures(&host, name);
            }
        }
        text + &changes::describe(&old, &self.reported)
    }

    /// Runs a typed line and returns the reply, or `None` if the host wants to quit.
    pub async fn execute(&self, line: &str) -> Option<String> {
        let view = self.fest.view();
        let reply = match commands::parse(line, &view) {
            Err(why) => Err(why.into()),
            Ok(HostInput::Quit) => return None,
            Ok(HostInput::Help) => Ok(commands::HELP.into()),
            Ok(HostInput::Status) => Ok(tables::status(&view)),
            Ok(HostInput::Table) => Ok(tables::standings(&view)),
            Ok(HostInput::Connections) => {
                self.fest.host_view().await.map(|host| tables::connections(&host))
            }
            Ok(HostInput::Tokens) => self.fest.host_view().await.map(|host| tables::tokens(&host)),
            Ok(HostInput::Log(name)) => {
                self.fest.host_view().await.map(|host| tables::log(&host, &name))
            }
            Ok(HostInput::Command(command)) => self.fest.command(command).await,
        };
        let reply = reply.unwrap_or_else(|error| format!("Not done: {error}"));
        Some(format!("{}\n", reply.trim_end()))
    }
}
