//! What a database holds, for other programs. docs/reference/store.md lists the columns.

mod games;
mod ladder;
mod sheet;

use std::{
    io::{self, Write},
    time::{Duration, UNIX_EPOCH},
};

pub use self::sheet::{Format, Sheet};
use crate::{
    contest::{closest_match, name_key},
    fest,
    ladder::persistence::SeasonState,
    store::{Contest, ContestKind, Reader, Scope, StoreError},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Subject {
    /// Every stored game, oldest first
    Games,
    /// A fest's or a ladder's table, best first
    Standings,
    /// A ladder's ratings after every game
    Ratings,
    /// How each of a ladder's bots has ranked against each other
    HeadToHead,
}

#[derive(Clone, Debug)]
pub struct Wanted {
    pub subject: Subject,
    pub contest: Option<String>,
    /// A ladder's. `None` is the latest.
    pub season: Option<u32>,
    /// Rates a ladder's games from the first, and not from a checkpoint.
    pub recompute: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The database holds no such thing.
    #[error("{0}")]
    NoSuch(String),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Output(#[from] io::Error),
}

pub fn export(
    db: Reader<'_>,
    wanted: &Wanted,
    sheet: &mut Sheet<impl Write>,
) -> Result<(), ExportError> {
    if wanted.subject == Subject::Games {
        let contest = wanted.contest.as_ref().map(|_| contest(db, wanted)).transpose()?;
        return games::games(db, contest.map_or(Scope::All, |it| Scope::Contest(it.id)), sheet);
    }
    let contest = contest(db, wanted)?;
    if contest.kind == ContestKind::Fest {
        if wanted.subject != Subject::Standings || wanted.season.is_some() {
            let name = contest.name;
            return Err(ExportError::NoSuch(format!(
                "{name:?} is a fest, and only a ladder has ratings, head-to-head records and seasons"
            )));
        }
        return Ok(fest::stored_standings(db, &contest)?
            .iter()
            .try_for_each(|it| sheet.push(it))?);
    }
    let seasons = SeasonState::load_players(db, contest.id)?;
    let latest = seasons.players.seasons().len() as u32;
    let season = wanted.season.unwrap_or(latest);
    let Some(mut state) = seasons.at_start_of(season) else {
        let name = contest.name;
        return Err(ExportError::NoSuch(format!(
            "{name:?} has no season {season}: its latest is {latest}"
        )));
    };
    if wanted.subject == Subject::Ratings {
        return ladder::ratings(db, state, sheet);
    }
    if wanted.recompute {
        state.count_games(db, |_, _, _| Ok::<_, StoreError>(()))?;
    } else {
        state = state.load_games(db)?;
    }
    match wanted.subject {
        Subject::HeadToHead => ladder::head_to_head(&state, sheet),
        _ => ladder::standings(&state, sheet),
    }
}

/// The contest that is named, or else the only one.
fn contest(db: Reader<'_>, wanted: &Wanted) -> Result<Contest, ExportError> {
    let all = db.contests()?;
    let named = |same: &dyn Fn(&str) -> bool| all.iter().find(|it| same(&it.name));
    let found = match &wanted.contest {
        Some(name) => named(&|it| it == name).or(named(&|it| name_key(it) == name_key(name))),
        None => all.first().filter(|_| all.len() == 1),
    };
    let names = all.iter().map(|it| format!("{:?}", it.name)).collect::<Vec<_>>().join(", ");
    found.cloned().ok_or_else(|| {
        ExportError::NoSuch(match &wanted.contest {
            _ if all.is_empty() => "this database holds no fest or ladder: is --db right?".into(),
            None => format!("this database holds {names}: choose one with --contest"),
            Some(name) => match closest_match(name, all.iter().map(|it| it.name.as_str())) {
                Some(near) => format!("no contest is called {name:?}: did you mean {near:?}?"),
                None => format!("no contest is called {name:?}: this database holds {names}"),
            },
        })
    })
}

/// Such as "2026-01-31 23:59:59", which spreadsheets read as a time.
fn utc(ms_since_1970: u64) -> String {
    let time = UNIX_EPOCH + Duration::from_millis(ms_since_1970);
    humantime::format_rfc3339_seconds(time).to_string().replace('T', " ").replace('Z', "")
}
