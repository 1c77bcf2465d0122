//! Who meets whom in a round, for each format.
//!
//! A stored fest is worked out again from these draws, so changing one changes the stored format.

use std::cmp::Reverse;

use super::entrants::EntrantList;
use super::grouping::{Grouper, MeetingCounts, heat_sizes};
use super::ids::EntrantId;

/// A round-robin of up to this many tries several draws for each round. A larger one takes its first.
const MAX_ENTRANTS_TO_OPTIMIZE: usize = 32;
const DRAWS_TRIED: u64 = 12;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draw {
    pub heats: Vec<Vec<EntrantId>>,
    pub byes: Vec<EntrantId>,
}

/// Deals `order`, best first, back and forth across the heats. A bye goes to the best
/// of the entrants who have had the fewest.
pub(super) fn knockout(mut order: Vec<EntrantId>, seats: usize, byes: &[usize]) -> Draw {
    let sizes = heat_sizes(order.len(), seats);
    let byes = take_bye(&mut order, &sizes, |index, id| (byes[id], index));
    let mut heats = vec![Vec::new(); sizes.len()];
    for (pass, dealt) in order.chunks(sizes.len()).enumerate() {
        for (index, &id) in dealt.iter().enumerate() {
            heats[if pass % 2 == 0 { index } else { sizes.len() - 1 - index }].push(id);
        }
    }
    Draw { heats, byes }
}

/// Groups neighbours in `order`, best first. A bye goes to the worst of the entrants who have had
/// the fewest. In pairs it can leave a needless rematch, so there it serves only for the rounds
/// that are stored with it.
pub(super) fn swiss(
    mut order: Vec<EntrantId>,
    seats: usize,
    byes: &[usize],
    meetings: &MeetingCounts,
) -> Draw {
    let sizes = heat_sizes(order.len(), seats);
    let byes = take_bye(&mut order, &sizes, |index, id| (byes[id], Reverse(index)));
    // Pairs can nearly always avoid a rematch. Larger heats cannot, and trying would keep the leaders apart.
    let lookahead = if seats == 2 { order.len() } else { seats };
    let grouper = Grouper { meetings, max_pair_cost: u16::MAX, lookahead };
    let mut heats = grouper.fill(&order, &sizes);
    if seats == 2 {
        grouper.improve(&mut heats);
    }
    Draw { heats, byes }
}

fn take_bye<K: Ord>(
    order: &mut Vec<EntrantId>,
    sizes: &[usize],
    priority: impl Fn(usize, EntrantId) -> K,
) -> Vec<EntrantId> {
    if sizes.iter().sum::<usize>() == order.len() {
        return Vec::new();
    }
    let first = (0..order.len()).min_by_key(|&index| priority(index, order[index]));
    first.map(|index| order.remove(index)).into_iter().collect()
}

/// A round of a round-robin.
pub(super) struct RoundRobin<'a> {
    pub round: usize,
    pub entered: &'a [EntrantId],
    pub meetings: &'a MeetingCounts,
    pub entrants: &'a EntrantList,
    /// Whether to continue once everyone has met.
    pub repeats: bool,
}

impl RoundRobin<'_> {
    /// `None` when everyone has met. Otherwise, unless it repeats, some pair meets for the first time.
    pub fn draw(&self, seats: usize) -> Option<Draw> {
        if seats > 2 {
            return self.heats(seats);
        }
        let circle = self.entrants.shuffled(&self.entrants.in_round(0), 0);
        let circle_rounds = circle.len().next_multiple_of(2).max(2) - 1;
        let laps =
            if self.repeats { (self.round / circle_rounds) as u16..=u16::MAX } else { 0..=0 };
        laps.map(|lap| self.pairs(&circle, circle_rounds, lap)).find(|draw| !draw.heats.is_empty())
    }

    /// The circle method, over the first round's entrants.
    /// Latecomers, and those whose rival has gone, pair up among themselves.
    fn pairs(&self, circle: &[EntrantId], circle_rounds: usize, lap: u16) -> Draw {
        let mut free = vec![false; self.entrants.all().len()];
        self.entered.iter().for_each(|&id| free[id] = true);
        let mut heats = Vec::new();
        let mut pair = |a: EntrantId, b: EntrantId, free: &mut [bool]| {
            if a != b && free[a] && free[b] && self.meetings.between(a, b) <= lap {
                (free[a], free[b]) = (false, false);
                heats.push(if self.round.is_multiple_of(2) { vec![a, b] } else { vec![b, a] });
            }
        };
        let turn = self.round % circle_rounds;
        for step in 0..=circle_rounds / 2 {
            let first = (turn + step) % circle_rounds;
            let opposite = (turn + circle_rounds - step) % circle_rounds;
            let second = if step == 0 { circle_rounds } else { opposite };
            if let (Some(&a), Some(&b)) = (circle.get(first), circle.get(second)) {
                pair(a, b, &mut free);
            }
        }
        let mut byes: Vec<EntrantId> =
            self.entered.iter().copied().filter(|&id| free[id]).collect();
        byes.sort_by_cached_key(|&id| {
            let unmet = self.meetings.unmet(id, self.entered);
            (Reverse(unmet), self.entrants.random_key(id, self.round as u64))
        });
        for &a in &byes {
            byes.iter().for_each(|&b| pair(a, b, &mut free));
        }
        byes.retain(|&id| free[id]);
        Draw { heats, byes }
    }

    /// Everyone plays, in heats that bring together as many new pairs as can be found.
    fn heats(&self, seats: usize) -> Option<Draw> {
        let mut unmet = vec![0; self.entrants.all().len()];
        for &id in self.entered {
            unmet[id] = self.meetings.unmet(id, self.entered);
        }
        if !self.repeats && unmet.iter().all(|&count| count == 0) {
            return None;
        }
        let sizes = heat_sizes(self.entered.len(), seats);
        let max_pair_cost = if self.repeats { u16::MAX } else { 1 };
        let grouper =
            Grouper { meetings: self.meetings, max_pair_cost, lookahead: self.entered.len() };
        let is_small = self.entered.len() <= MAX_ENTRANTS_TO_OPTIMIZE;
        let tries = (0..if is_small { DRAWS_TRIED } else { 1 }).map(|attempt| {
            let mut order =
                self.entrants.shuffled(self.entered, self.round as u64 * DRAWS_TRIED + attempt);
            order.sort_by_key(|&id| Reverse(unmet[id]));
            let mut heats = grouper.fill(&order, &sizes);
            if is_small {
                grouper.improve(&mut heats);
            }
            heats
        });
        let heats = tries.min_by_key(|heats| grouper.total_cost(heats))?;
        Some(Draw { heats, byes: Vec::new() })
    }
}
