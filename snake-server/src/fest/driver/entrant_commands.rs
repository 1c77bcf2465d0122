//! The host's commands that change who is entered, and how they play.

use snake_shared::names;

use super::lookup::{Reply, find_division, find_entrant};
use super::scheduler::Scheduler;
use crate::contest::Division::{self, Automated};
use crate::contest::{Entrant, FestFile, MAX_ENTRANTS, look_alike_key, name_key};
use crate::fest::bracket::{EntrantId, host_rulings};
use crate::fest::state::FestState;
use crate::fest::stored::Decision;

pub(super) async fn withdraw(fest: &mut Scheduler, named: Option<Division>, name: &str) -> Reply {
    let (division, id) = find_entrant(&fest.state, named, name)?;
    let ruling = host_rulings::withdraw(fest.state.bracket(division), id)?;
    fest.decide(Decision::Ruling { division, ruling }).await?;
    let name = &fest.entrants.get(division, id).name;
    Ok(format!("{name} is withdrawn from the {division} division."))
}

pub(super) async fn add(fest: &mut Scheduler, named: Option<Division>, name: &str) -> Reply {
    let file = reread_file(fest)?;
    let division = division_to_join(&fest.state, named, name, &file)?;
    let configured = file.entrant(division, name);
    let bracket = fest.state.bracket(division);
    let known = bracket.entrants.find(name);
    let name = match (known, configured) {
        (Some(id), _) => bracket.entrants.name(id),
        (None, Some(configured)) => &configured.name,
        (None, None) => names::check(name).map_err(|why| format!("{name:?} will not do: {why}"))?,
    };
    let name = name.to_owned();
    let key = look_alike_key(&name);
    let is_alike = |id| look_alike_key(bracket.entrants.name(id)) == key;
    if known.is_none() && (key.is_empty() || bracket.entrants.all().any(is_alike)) {
        return Err(format!("{name:?} cannot be seen, or looks like another entrant's name").into());
    }
    let ruling = host_rulings::enter(bracket, &name)?;
    let entered = bracket.entrants.all().filter(|&id| !bracket.entrants.is_withdrawn(id));
    if entered.count() >= MAX_ENTRANTS {
        return Err(format!("the {division} division is full, with {MAX_ENTRANTS}").into());
    }
    let round = bracket.begun() + 1;

    let bot = configured.and_then(bot_text);
    if division == Automated && bot.is_none() {
        ensure_may_connect(fest, &name)?;
    }
    if division == Automated && fest.state.settings.bots.get(&name_key(&name)) != bot.as_ref() {
        if let Some(id) = known {
            ensure_idle(fest, id)?;
        }
        fest.decide(Decision::Replaced { name: name.clone(), bot }).await?;
    }
    fest.decide(Decision::Ruling { division, ruling }).await?;
    let id = fest.state.bracket(division).entrants.find(&name).expect("it was just entered");
    fest.entrants.register(&fest.state, division, id, configured);
    let how = how_it_plays(fest, division, id);
    Ok(format!("{name} joins the {division} division from round {round}, and {how}."))
}

/// The division that the host named, or else the one that the file or the fest has `name` in.
fn division_to_join(
    state: &FestState,
    named: Option<Division>,
    name: &str,
    file: &FestFile,
) -> Reply<Division> {
    let is_withdrawn = |division| {
        let entrants = state.has(division).then(|| &state.bracket(division).entrants)?;
        Some(entrants.is_withdrawn(entrants.find(name)?))
    };
    let is_known = |&it: &Division| file.entrant(it, name).is_some() || is_withdrawn(it).is_some();
    let known: Vec<Division> = Division::ALL.into_iter().filter(is_known).collect();
    match known[..] {
        [only] => find_division(state, named.or(Some(only)), |_| true),
        _ => find_division(state, named, |division| is_withdrawn(division) != Some(false)),
    }
}

pub(super) async fn replace_bot(fest: &mut Scheduler, name: &str) -> Reply {
    let (_, id) = find_entrant(&fest.state, Some(Automated), name)?;
    ensure_idle(fest, id)?;
    host_rulings::may_change_bot(fest.state.bracket(Automated), id)?;
    let file = reread_file(fest)?;
    let name = fest.entrants.get(Automated, id).name.clone();
    let Some(configured) = file.entrant(Automated, &name) else {
        let path = fest.config.path.display();
        return Err(format!("{name} is not in {path}: enter it there with its bot").into());
    };
    if configured.bot.is_none() {
        ensure_may_connect(fest, &name)?;
    }
    fest.decide(Decision::Replaced { name: name.clone(), bot: bot_text(configured) }).await?;
    fest.entrants.register(&fest.state, Automated, id, Some(configured));
    let heats = fest.heats.by_key.iter().filter(|(key, _)| key.0 == Automated);
    heats.for_each(|(_, heat)| heat.bots.remove(&name));
    let test = if fest.qualifier.suite.is_some() { " It must qualify again." } else { "" };
    Ok(format!("{name} now {}.{test}", how_it_plays(fest, Automated, id)))
}

pub(super) fn retest(fest: &mut Scheduler, name: &str) -> Reply {
    if fest.qualifier.suite.is_none() {
        return Err("this fest has no qualification: its file has no tests".into());
    }
    let (_, id) = find_entrant(&fest.state, Some(Automated), name)?;
    ensure_idle(fest, id)?;
    fest.qualifier.retests.insert(id);
    let registered = fest.entrants.get(Automated, id);
    let when = if registered.is_ready() { "now" } else { "once it is connected and ready" };
    Ok(format!("{} takes the test again, {when}.", registered.name))
}

pub(super) async fn reissue(fest: &mut Scheduler, named: Option<Division>, name: &str) -> Reply {
    let (division, id) = find_entrant(&fest.state, named, name)?;
    let name = fest.entrants.get(division, id).name.clone();
    fest.decide(Decision::Reissued { division, name: name.clone() }).await?;
    fest.entrants.registry.reissue(division, &name, fest.state.reissues(division, &name));
    Ok(format!("{name}'s token is now {}.", fest.entrants.token(division, id)))
}

/// In a course, a bot that connected would be outside the sandbox.
fn ensure_may_connect(fest: &Scheduler, name: &str) -> Reply<()> {
    if fest.config.file.submissions.is_none() {
        return Ok(());
    }
    let advice = "enter it in the file with bot = \"src:PATH\", and try again";
    Err(format!("{name} has no accepted hand-in: {advice}").into())
}

/// Fails if an automated entrant is in a game or is being tested.
fn ensure_idle(fest: &Scheduler, id: EntrantId) -> Reply<()> {
    let name = &fest.entrants.get(Automated, id).name;
    if fest.qualifier.testing.contains(&id) {
        Err(format!("{name} is being tested: wait for the result").into())
    } else if fest.heats.is_playing(&fest.state, Automated, id) {
        Err(format!("{name}'s heat is being played: wait for its end").into())
    } else {
        Ok(())
    }
}

fn how_it_plays(fest: &Scheduler, division: Division, id: EntrantId) -> String {
    match &fest.entrants.get(division, id).bot_text {
        Some(bot) => format!("plays as {bot}"),
        None => format!("connects with the token {}", fest.entrants.token(division, id)),
    }
}

/// The file as it is saved now, which is the only place that a new bot's command can come from.
fn reread_file(fest: &Scheduler) -> Reply<FestFile> {
    let is_plain = |_: &str| fest.config.file.roster_reading.is_plain;
    let mut file =
        FestFile::load_stored(&fest.config.path, is_plain).map_err(|error| error.to_string())?;
    fest.config.hand_ins.apply(&mut file.entrants);
    Ok(file)
}

fn bot_text(configured: &Entrant) -> Option<String> {
    Some(configured.bot.as_ref()?.redacted())
}
