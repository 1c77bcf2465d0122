//! Exports games, standings and ratings. docs/reference/store.md lists the columns.

mod course;
mod error;
mod games;
mod grades;
mod ladder;
mod replays;
mod row_writer;

use std::io::Write;

pub use self::{
    course::{CourseResults, token_issues},
    error::ExportError,
    grades::grades,
    replays::replays,
    row_writer::{Format, RowWriter},
};
use self::{error::Result, row_writer::format_utc};
use crate::{
    contest::{FEST_SUFFIX, TokenKey, closest_match, name_key},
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
    /// Each entrant's name and token, for the host to send out
    Tokens,
    /// Every stored game's .replay file, into DIR
    Replays,
}

#[derive(Clone)]
pub struct ExportRequest {
    pub subject: Subject,
    pub contest: Option<String>,
    /// The ladder's season. `None` is the latest.
    pub season: Option<u32>,
    /// Rates a ladder's games from the first, and not from a checkpoint.
    pub recompute: bool,
    /// Needed only for tokens.
    pub key: Option<TokenKey>,
}

/// Writes any subject that has rows. [`replays`] writes the one that has files.
pub fn export(
    db: Reader<'_>,
    request: &ExportRequest,
    writer: &mut RowWriter<impl Write>,
) -> Result<()> {
    if request.subject == Subject::Games {
        return games::games(db, scope(db, request)?, writer);
    }
    if let Some(key) = &request.key {
        let all = db.contests()?;
        let course_of = |contest: &Contest| match contest.name.strip_suffix(FEST_SUFFIX) {
            Some(course) if db.has_course(course).unwrap_or(false) => course.to_owned(),
            _ => contest.name.clone(),
        };
        let name = match all.first().map(course_of) {
            Some(first)
                if request.contest.is_none() && all.iter().all(|it| course_of(it) == first) =>
            {
                first
            }
            _ => course_of(&find_contest(db, request)?),
        };
        let contests: Vec<_> = all.into_iter().filter(|it| course_of(it) == name).collect();
        return course::tokens(db, &name, &contests, key, writer);
    }
    let contest = find_contest(db, request)?;
    if contest.kind == ContestKind::Fest {
        if request.subject != Subject::Standings || request.season.is_some() {
            let name = contest.name;
            return Err(ExportError::NotFound(format!(
                "{name:?} is a fest, and only a ladder has ratings, head-to-head records and seasons"
            )));
        }
        let standings = fest::stored_standings(db, &contest)?;
        return Ok(standings.iter().try_for_each(|row| writer.push(row))?);
    }
    let seasons = SeasonState::load_players(db, contest.id)?;
    let latest = seasons.players.seasons().len() as u32;
    let season = request.season.unwrap_or(latest);
    let Some(mut state) = seasons.at_start_of(season) else {
        let name = contest.name;
        return Err(ExportError::NotFound(format!(
            "{name:?} has no season {season}: its latest is {latest}"
        )));
    };
    if request.subject == Subject::Ratings {
        return ladder::ratings(db, state, writer);
    }
    if request.recompute {
        state.count_games(db, |_, _, _| Ok::<_, StoreError>(()))?;
    } else {
        state = state.load_games(db)?;
    }
    match request.subject {
        Subject::HeadToHead => ladder::head_to_head(&state, writer),
        _ => ladder::standings(&state, writer),
    }
}

/// The games of the contest that is named, or else all games.
pub fn scope(db: Reader<'_>, request: &ExportRequest) -> Result<Scope> {
    let contest = request.contest.as_ref().map(|_| find_contest(db, request)).transpose()?;
    Ok(contest.map_or(Scope::All, |it| Scope::Contest(it.id)))
}

/// The contest that is named, or else the only one.
fn find_contest(db: Reader<'_>, request: &ExportRequest) -> Result<Contest> {
    let all = db.contests()?;
    let named = |same: &dyn Fn(&str) -> bool| all.iter().find(|it| same(&it.name));
    let found = match &request.contest {
        Some(name) => named(&|it| it == name).or(named(&|it| name_key(it) == name_key(name))),
        None => all.first().filter(|_| all.len() == 1),
    };
    let names = all.iter().map(|it| format!("{:?}", it.name)).collect::<Vec<_>>().join(", ");
    found.cloned().ok_or_else(|| {
        ExportError::NotFound(match &request.contest {
            _ if all.is_empty() => "this database holds no fest or ladder: is --db right?".into(),
            None => format!("this database holds {names}: choose one with --contest"),
            Some(name) => match closest_match(name, all.iter().map(|it| it.name.as_str())) {
                Some(near) => format!("no contest is called {name:?}: did you mean {near:?}?"),
                None => format!("no contest is called {name:?}: this database holds {names}"),
            },
        })
    })
}
