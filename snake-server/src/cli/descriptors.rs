//! Shares out the files that the process may have open, so that guests cannot use up a contest's.

use crate::{bots::DESCRIPTORS_PER_PROCESS, contest::Entrant, lobby::Limits};

/// For the store, the runtimes, the listeners, and the host's own web connections.
const FOR_THE_SERVER: usize = 96;
/// Kept from guests where the limit allows, for latecomers and a ladder's extra processes.
const AMPLE_RESERVE: usize = 1024;
/// What is left for guests however much a contest needs, since an entrant starts as one of them.
const MIN_SHARED: usize = 16;

/// What a contest's entrants need: a connection to each port, or a process.
pub(super) fn needed_for(entrants: &[Entrant]) -> usize {
    entrants.iter().map(|it| if it.bot.is_some() { DESCRIPTORS_PER_PROCESS } else { 2 }).sum()
}

/// Raises the limit on open files as far as is needed and allowed, and lowers `limits` and the cap
/// on web connections to fit in it. Returns a note for the host if it had to.
pub(super) fn fit(limits: &mut Limits, web: &mut usize, for_contest: usize) -> Option<String> {
    let needed = FOR_THE_SERVER + for_contest;
    let for_guests = limits.connections.saturating_add(*web).saturating_add(2 * limits.overflow);
    let wanted = for_guests.saturating_add(needed.max(AMPLE_RESERVE));
    let allowed = rlimit::increase_nofile_limit(wanted as u64).map_or(wanted, |it| it as usize);
    if allowed >= wanted {
        return None;
    }
    let reserved = needed.max(AMPLE_RESERVE.min(allowed / 4));
    let shared = allowed.saturating_sub(reserved).max(MIN_SHARED);
    *web = (shared / 4).min(*web);
    // An evicted connection stays open for a moment, so each overflow slot can take two.
    limits.overflow = (shared / 8).min(limits.overflow);
    let left = shared - *web - 2 * limits.overflow;
    if left >= limits.connections {
        return None;
    }
    limits.connections = left;
    let shortage = if allowed < needed + MIN_SHARED { ", and games may have to wait" } else { "" };
    Some(format!(
        "note: this process may open {allowed} files, so it takes {left} connections{shortage}; see `ulimit -n`\n"
    ))
}
