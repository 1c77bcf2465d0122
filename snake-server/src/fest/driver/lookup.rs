//! Works out which division or entrant a command means.

use crate::contest::{CommandError, Division, find_by_name};
use crate::fest::bracket::EntrantId;
use crate::fest::state::FestState;

/// The result of a command, which is by default a sentence that says what was done.
pub(super) type Reply<T = String> = Result<T, CommandError>;

/// The division that the host named, or else the only one that `fits`.
pub(super) fn find_division(
    state: &FestState,
    named: Option<Division>,
    fits: impl Fn(Division) -> bool,
) -> Reply<Division> {
    let all = state.divisions();
    let fitting: Vec<Division> = all.iter().copied().filter(|&it| fits(it)).collect();
    match (named, fitting.as_slice()) {
        (Some(named), _) if all.contains(&named) => Ok(named),
        (Some(named), _) => Err(format!("this fest has no {named} division").into()),
        (None, &[only]) => Ok(only),
        // The command will fail in any division, with a message of its own.
        (None, []) => Ok(all[0]),
        (None, _) => Err("say which division: human or automated".into()),
    }
}

pub(super) fn find_entrant(
    state: &FestState,
    named: Option<Division>,
    name: &str,
) -> Reply<(Division, EntrantId)> {
    // This refuses an unknown division, and a name that is in both.
    find_division(state, named, |it| state.bracket(it).entrants.find(name).is_some())?;
    let searched = state.brackets().filter(|(it, _)| named.is_none_or(|named| named == *it));
    let entrants = searched.flat_map(|(division, bracket)| {
        bracket.entrants.all().map(move |id| ((division, id), bracket.entrants.name(id)))
    });
    find_by_name(name, entrants).map(|(found, _)| found).map_err(|similar| {
        let hint = similar.map(|name| format!(": did you mean {name}?")).unwrap_or_default();
        let kind = named.map(|division| format!("{division} ")).unwrap_or_default();
        format!("no {kind}entrant is called {name:?}{hint}").into()
    })
}
