//! Splits entrants into heats, so that few of them meet again.

use super::ids::EntrantId;

const MAX_SWAP_PASSES: usize = 4;

/// How often each pair has shared a heat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct MeetingCounts(Vec<Vec<u16>>);

impl MeetingCounts {
    pub fn grow_to(&mut self, entrants: usize) {
        self.0.resize(entrants, Vec::new());
        self.0.iter_mut().for_each(|row| row.resize(entrants, 0));
    }

    pub fn between(&self, a: EntrantId, b: EntrantId) -> u16 {
        self.0[a][b]
    }

    /// Adds `change` to the count of every pair in `heat`.
    pub fn count(&mut self, heat: &[EntrantId], change: i16) {
        for &a in heat {
            for &b in heat.iter().filter(|&&b| b != a) {
                self.0[a][b] = self.0[a][b].saturating_add_signed(change);
            }
        }
    }

    /// How many of `entered` have yet to meet an entrant.
    pub fn unmet(&self, id: EntrantId, entered: &[EntrantId]) -> usize {
        let row = &self.0[id];
        entered.iter().filter(|&&other| row[other] == 0 && other != id).count()
    }
}

/// The fewest heats that hold `entrants`, as even as can be, larger first.
/// With two seats and an odd count, one entrant is left over for a bye.
pub(super) fn heat_sizes(entrants: usize, seats: usize) -> Vec<usize> {
    let playing = if seats == 2 || entrants < 2 { entrants / 2 * 2 } else { entrants };
    let heats = playing.div_ceil(seats);
    (0..heats).map(|heat| playing / heats + usize::from(heat < playing % heats)).collect()
}

pub(super) struct Grouper<'a> {
    pub meetings: &'a MeetingCounts,
    /// A pair costs one for each meeting, up to this.
    pub max_pair_cost: u16,
    /// How far down the order a heat may look for its next entrant.
    pub lookahead: usize,
}

impl Grouper<'_> {
    fn cost(&self, a: EntrantId, b: EntrantId) -> i32 {
        self.meetings.between(a, b).min(self.max_pair_cost).into()
    }

    pub fn total_cost(&self, heats: &[Vec<EntrantId>]) -> i32 {
        let of_heat = |heat: &Vec<EntrantId>| {
            heat.iter().flat_map(|&a| heat.iter().map(move |&b| self.cost(a, b))).sum::<i32>()
        };
        heats.iter().map(of_heat).sum()
    }

    /// Fills one heat after another from the top of `order`, passing over those who have met.
    pub fn fill(&self, order: &[EntrantId], sizes: &[usize]) -> Vec<Vec<EntrantId>> {
        let mut waiting: Vec<(EntrantId, i32)> = order.iter().map(|&id| (id, 0)).collect();
        let mut fill_one = |&size: &usize| {
            let mut heat = Vec::with_capacity(size);
            while heat.len() < size {
                let mut best = 0;
                for index in 1..waiting.len().min(self.lookahead) {
                    if waiting[best].1 == 0 {
                        break;
                    } else if waiting[index].1 < waiting[best].1 {
                        best = index;
                    }
                }
                let (id, _) = waiting.remove(best);
                heat.push(id);
                for (other, cost) in &mut waiting {
                    *cost = if heat.len() == size { 0 } else { *cost + self.cost(id, *other) };
                }
            }
            heat
        };
        sizes.iter().map(&mut fill_one).collect()
    }

    /// Swaps entrants between heats, the nearest first, while that lowers the cost.
    pub fn improve(&self, heats: &mut [Vec<EntrantId>]) {
        for _ in 0..MAX_SWAP_PASSES {
            let mut swapped = false;
            for heat in (0..heats.len()).rev() {
                for seat in 0..heats[heat].len() {
                    if let Some((other_heat, other_seat)) = self.better_seat(heats, heat, seat) {
                        let id = heats[heat][seat];
                        heats[heat][seat] =
                            std::mem::replace(&mut heats[other_heat][other_seat], id);
                        swapped = true;
                    }
                }
            }
            if !swapped {
                return;
            }
        }
    }

    fn better_seat(
        &self,
        heats: &[Vec<EntrantId>],
        heat: usize,
        seat: usize,
    ) -> Option<(usize, usize)> {
        let with = |id: EntrantId, heat: usize| {
            heats[heat].iter().map(|&other| self.cost(id, other)).sum::<i32>()
        };
        let a = heats[heat][seat];
        let staying = with(a, heat);
        if staying == 0 {
            return None;
        }
        let nearest_first =
            (1..heats.len()).flat_map(|gap| [heat.checked_sub(gap), Some(heat + gap)]).flatten();
        nearest_first.filter(|&other| other < heats.len()).find_map(|other| {
            let moving = with(a, other);
            let gains = |&b: &EntrantId| {
                moving + with(b, heat) - 2 * self.cost(a, b) < staying + with(b, other)
            };
            Some((other, heats[other].iter().position(gains)?))
        })
    }
}
