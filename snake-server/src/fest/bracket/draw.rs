//! Who meets whom in a round, for each format.
//!
//! A stored fest is worked out again from these draws, so changing one changes the stored format.

use std::cmp::Reverse;

use super::Who;
use super::mix::{Meetings, Mixer, heat_sizes};

/// A round-robin of up to this many tries several draws for each round. A larger one takes its first.
const SMALL_FIELD: usize = 32;
const TRIES: u64 = 12;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draw {
    pub heats: Vec<Vec<Who>>,
    pub byes: Vec<Who>,
}

/// Each entrant's luck, which comes from the fest's seed and their name, and not from their place in a list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Lots(pub Vec<u64>);

impl Lots {
    /// A fresh lot for each `occasion`, by SplitMix64.
    pub fn of(&self, who: Who, occasion: u64) -> u64 {
        let mut lot = self.0[who].wrapping_add(occasion.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        lot = (lot ^ (lot >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        lot = (lot ^ (lot >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        lot ^ (lot >> 31)
    }

    pub fn shuffled(&self, field: &[Who], occasion: u64) -> Vec<Who> {
        let mut order = field.to_vec();
        order.sort_by_cached_key(|&who| self.of(who, occasion));
        order
    }
}

/// Deals `order`, best first, back and forth across the heats. The best who has had fewest byes gets any bye.
pub(super) fn knockout(mut order: Vec<Who>, seats: usize, byes: &[usize]) -> Draw {
    let sizes = heat_sizes(order.len(), seats);
    let byes = take_bye(&mut order, &sizes, |index, who| (byes[who], index));
    let mut heats = vec![Vec::new(); sizes.len()];
    for (pass, dealt) in order.chunks(sizes.len()).enumerate() {
        for (index, &who) in dealt.iter().enumerate() {
            heats[if pass % 2 == 0 { index } else { sizes.len() - 1 - index }].push(who);
        }
    }
    Draw { heats, byes }
}

/// Groups neighbours in `order`, best first. The worst who has had fewest byes gets any bye.
pub(super) fn swiss(
    mut order: Vec<Who>,
    seats: usize,
    byes: &[usize],
    meetings: &Meetings,
) -> Draw {
    let sizes = heat_sizes(order.len(), seats);
    let byes = take_bye(&mut order, &sizes, |index, who| (byes[who], Reverse(index)));
    // Pairs can nearly always avoid a rematch. Larger heats cannot, and trying would keep the leaders apart.
    let reach = if seats == 2 { order.len() } else { seats };
    let mixer = Mixer { meetings, dearest: u16::MAX, reach };
    let mut heats = mixer.fill(&order, &sizes);
    if seats == 2 {
        mixer.repair(&mut heats);
    }
    Draw { heats, byes }
}

fn take_bye<K: Ord>(
    order: &mut Vec<Who>,
    sizes: &[usize],
    claim: impl Fn(usize, Who) -> K,
) -> Vec<Who> {
    if sizes.iter().sum::<usize>() == order.len() {
        return Vec::new();
    }
    let first = (0..order.len()).min_by_key(|&index| claim(index, order[index]));
    first.map(|index| order.remove(index)).into_iter().collect()
}

/// A round of a round-robin.
pub(super) struct RoundRobin<'a> {
    pub round: usize,
    /// Those who were there from the first round.
    pub founders: &'a [Who],
    pub field: &'a [Who],
    pub meetings: &'a Meetings,
    pub lots: &'a Lots,
    /// Whether to go round again once everyone has met.
    pub repeats: bool,
}

impl RoundRobin<'_> {
    /// `None` when everyone has met. Otherwise, unless it repeats, some pair meets for the first time.
    pub fn draw(&self, seats: usize) -> Option<Draw> {
        if seats > 2 {
            return self.heats(seats);
        }
        let circle_rounds = self.founders.len().next_multiple_of(2).max(2) - 1;
        let laps =
            if self.repeats { (self.round / circle_rounds) as u16..=u16::MAX } else { 0..=0 };
        laps.map(|lap| self.pairs(circle_rounds, lap)).find(|draw| !draw.heats.is_empty())
    }

    /// The circle method. Latecomers, and those whose rival has gone, pair up among themselves.
    fn pairs(&self, circle_rounds: usize, lap: u16) -> Draw {
        let circle = self.lots.shuffled(self.founders, 0);
        let mut free = vec![false; self.lots.0.len()];
        self.field.iter().for_each(|&who| free[who] = true);
        let mut heats = Vec::new();
        let mut pair = |a: Who, b: Who, free: &mut [bool]| {
            if a != b && free[a] && free[b] && self.meetings.between(a, b) <= lap {
                (free[a], free[b]) = (false, false);
                heats.push(if self.round.is_multiple_of(2) { vec![a, b] } else { vec![b, a] });
            }
        };
        let turn = self.round % circle_rounds;
        for step in 0..=circle_rounds / 2 {
            let across = if step == 0 {
                circle_rounds
            } else {
                (turn + circle_rounds - step) % circle_rounds
            };
            if let (Some(&a), Some(&b)) =
                (circle.get((turn + step) % circle_rounds), circle.get(across))
            {
                pair(a, b, &mut free);
            }
        }
        let mut byes: Vec<Who> = self.field.iter().copied().filter(|&who| free[who]).collect();
        byes.sort_by_cached_key(|&who| {
            (
                Reverse(self.meetings.strangers(who, self.field)),
                self.lots.of(who, self.round as u64),
            )
        });
        for &a in &byes {
            byes.iter().for_each(|&b| pair(a, b, &mut free));
        }
        byes.retain(|&who| free[who]);
        Draw { heats, byes }
    }

    /// Everyone plays, in heats that bring together as many strangers as can be found.
    fn heats(&self, seats: usize) -> Option<Draw> {
        let mut strangers = vec![0; self.lots.0.len()];
        self.field
            .iter()
            .for_each(|&who| strangers[who] = self.meetings.strangers(who, self.field));
        if !self.repeats && strangers.iter().all(|&count| count == 0) {
            return None;
        }
        let sizes = heat_sizes(self.field.len(), seats);
        let dearest = if self.repeats { u16::MAX } else { 1 };
        let mixer = Mixer { meetings: self.meetings, dearest, reach: self.field.len() };
        let is_small = self.field.len() <= SMALL_FIELD;
        let tries = (0..if is_small { TRIES } else { 1 }).map(|attempt| {
            let mut order = self.lots.shuffled(self.field, self.round as u64 * TRIES + attempt);
            order.sort_by_key(|&who| Reverse(strangers[who]));
            let mut heats = mixer.fill(&order, &sizes);
            if is_small {
                mixer.repair(&mut heats);
            }
            heats
        });
        let heats = tries.min_by_key(|heats| mixer.total_cost(heats))?;
        Some(Draw { heats, byes: Vec::new() })
    }
}
