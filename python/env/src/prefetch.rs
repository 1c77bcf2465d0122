//! Fetches the next pits' memory early. Thousands of pits do not fit in a core's cache, and without
//! this a step spends most of its time waiting for them.

use snake_shared::Prefetch;

use crate::Episode;

/// How many pits ahead the cells are fetched. The records, which say where those are, come twice as
/// far ahead, and the fields that point to the records three times.
const DISTANCE: usize = 2;

struct Processor;

impl Prefetch for Processor {
    #[cfg(target_arch = "x86_64")]
    #[inline]
    fn prefetch<T>(place: &T) {
        safe_arch::prefetch_t0(place);
    }

    /// Stable Rust has no such instruction for other processors.
    #[cfg(not(target_arch = "x86_64"))]
    fn prefetch<T>(_: &T) {}
}

/// Call it before working on the first of `episodes`.
#[inline]
pub(crate) fn look_ahead(episodes: &[Episode]) {
    if let Some(episode) = episodes.get(3 * DISTANCE) {
        episode.prefetch_fields::<Processor>();
    }
    if let Some(episode) = episodes.get(2 * DISTANCE) {
        episode.pit().prefetch_records::<Processor>();
    }
    if let Some(episode) = episodes.get(DISTANCE) {
        episode.pit().prefetch_cells::<Processor>();
    }
}
