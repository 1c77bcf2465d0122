//! Draws a Swiss round of pairs with the fewest rematches that there can be.
//!
//! From the top of the table, each entrant gets the nearest rival that it has not met, unless that
//! would force one more rematch on the rest. A maximum matching decides whether it would. The draw
//! depends only on that matching's size, so a new version of `petgraph` cannot change a stored fest.

use std::collections::BTreeMap;

use petgraph::{algo::maximum_matching, graph::UnGraph};

use super::draw::Draw;
use super::grouping::MeetingCounts;
use super::ids::EntrantId;

/// Each entrant's rival, in both directions.
type Rivals = BTreeMap<EntrantId, EntrantId>;

/// `order` is best first. A bye goes to one of the entrants who have had the fewest: the worst of
/// them that leaves the fewest rematches.
pub(super) fn draw(mut order: Vec<EntrantId>, byes: &[usize], meetings: &MeetingCounts) -> Draw {
    let pairer = Pairer(meetings);
    let bye = (order.len() % 2 == 1).then(|| pairer.choose_bye(&order, byes));
    order.retain(|&id| Some(id) != bye);
    // This is always a best pairing of those who are left, which proves most choices cheaply.
    let mut rivals = pairer.best_pairing(&order);
    let mut heats = Vec::new();
    while !order.is_empty() {
        let top = order.remove(0);
        let rematches = pairer.rematches(&rivals);
        let mut choices = order.clone();
        choices.retain(|&id| rematches > 0 || !pairer.have_met(top, id));
        choices.sort_by_key(|&id| meetings.between(top, id));
        let with_rest = |id| Some((id, pairer.without(&rivals, top, id, rematches)?));
        let (rival, rest) = choices.into_iter().find_map(with_rest).expect("its own rival will do");
        order.retain(|&id| id != rival);
        rivals = rest;
        heats.push(vec![top, rival]);
    }
    Draw { heats, byes: Vec::from_iter(bye) }
}

struct Pairer<'a>(&'a MeetingCounts);

impl Pairer<'_> {
    fn have_met(&self, a: EntrantId, b: EntrantId) -> bool {
        self.0.between(a, b) > 0
    }

    fn rematches(&self, rivals: &Rivals) -> usize {
        rivals.iter().filter(|&(&a, &b)| a < b && self.have_met(a, b)).count()
    }

    fn choose_bye(&self, order: &[EntrantId], byes: &[usize]) -> EntrantId {
        let fewest_byes = order.iter().map(|&id| byes[id]).min();
        let fewest_rematches = self.rematches(&self.best_pairing(order));
        let mut best = (usize::MAX, order[0]);
        for &bye in order.iter().rev().filter(|&&id| Some(byes[id]) == fewest_byes) {
            let rest: Vec<_> = order.iter().copied().filter(|&id| id != bye).collect();
            let rematches = self.rematches(&self.best_pairing(&rest));
            if rematches == fewest_rematches {
                return bye;
            } else if rematches < best.0 {
                best = (rematches, bye);
            }
        }
        best.1
    }

    /// Any pairing with the fewest rematches. Of an odd number, one is left out.
    fn best_pairing(&self, entrants: &[EntrantId]) -> Rivals {
        let mut graph = UnGraph::<EntrantId, ()>::default();
        let nodes: Vec<_> = entrants.iter().map(|&id| graph.add_node(id)).collect();
        for (index, &a) in nodes.iter().enumerate() {
            for &b in &nodes[..index] {
                if !self.have_met(graph[a], graph[b]) {
                    graph.add_edge(a, b, ());
                }
            }
        }
        let matching = maximum_matching(&graph);
        let unmatched: Vec<_> = nodes.iter().filter(|&&it| !matching.contains_node(it)).collect();
        let rematches = unmatched.chunks_exact(2).map(|pair| (*pair[0], *pair[1]));
        let pairs = matching.edges().chain(rematches).map(|(a, b)| (graph[a], graph[b]));
        pairs.flat_map(|(a, b)| [(a, b), (b, a)]).collect()
    }

    /// A pairing of everyone else once `a` meets `b`, if that makes no more than `rematches` in all.
    fn without(
        &self,
        rivals: &Rivals,
        a: EntrantId,
        b: EntrantId,
        rematches: usize,
    ) -> Option<Rivals> {
        let allowed = rematches.checked_sub(self.have_met(a, b).into())?;
        let mut rest = rivals.clone();
        let (c, d) = (rest.remove(&a)?, rest.remove(&b)?);
        if c == b {
            return Some(rest);
        }
        // The two who lost their rivals can nearly always meet each other, or split another pair.
        let can_split = |&(&e, &f): &(&EntrantId, &EntrantId)| {
            ![c, d].contains(&e) && !self.have_met(c, e) && !self.have_met(d, f)
        };
        let pairs = match rest.iter().find(can_split) {
            Some((&e, &f)) if self.have_met(c, d) => vec![(c, e), (d, f)],
            _ => vec![(c, d)],
        };
        rest.extend(pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]));
        if self.rematches(&rest) > allowed {
            rest = self.best_pairing(&rest.into_keys().collect::<Vec<_>>());
        }
        (self.rematches(&rest) <= allowed).then_some(rest)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng, seq::SliceRandom};

    use super::*;

    /// Tries every pairing, in the order of preference, and keeps the first with the fewest rematches.
    fn search(order: &[EntrantId], met: &MeetingCounts) -> (usize, Vec<Vec<EntrantId>>) {
        let Some((&top, rest)) = order.split_first() else { return (0, Vec::new()) };
        let mut choices = rest.to_vec();
        choices.sort_by_key(|&id| met.between(top, id));
        let pairings = choices.into_iter().map(|rival| {
            let (rematches, heats) = search(&all_but(rest, rival), met);
            let is_rematch = met.between(top, rival) > 0;
            (rematches + usize::from(is_rematch), [vec![vec![top, rival]], heats].concat())
        });
        pairings.min_by_key(|&(rematches, _)| rematches).unwrap()
    }

    fn all_but(order: &[EntrantId], left_out: EntrantId) -> Vec<EntrantId> {
        order.iter().copied().filter(|&id| id != left_out).collect()
    }

    #[test]
    fn the_draw_is_the_one_that_a_search_of_every_pairing_prefers() {
        for seed in 0..1500 {
            let mut rng = ChaCha12Rng::seed_from_u64(seed);
            let count = rng.random_range(2..=10);
            let mut met = MeetingCounts::default();
            met.grow_to(count);
            for _ in 0..rng.random_range(0..count * count) {
                met.count(&[rng.random_range(0..count), rng.random_range(0..count)], 1);
            }
            let byes: Vec<usize> = (0..count).map(|_| rng.random_range(0..2)).collect();
            let mut order: Vec<_> = (0..count).collect();
            order.shuffle(&mut rng);
            let cost = |&id: &EntrantId| (byes[id], search(&all_but(&order, id), &met).0);
            let bye = order.iter().copied().rev().filter(|_| count % 2 == 1).min_by_key(cost);
            let heats = search(&all_but(&order, bye.unwrap_or(count)), &met).1;
            let expected = Draw { heats, byes: Vec::from_iter(bye) };
            assert_eq!(draw(order, &byes, &met), expected, "seed {seed}");
        }
    }

    #[test]
    fn five_hundred_entrants_who_keep_their_places_have_no_rematch_in_forty_rounds() {
        let (mut met, mut byes) = (MeetingCounts::default(), vec![0; 499]);
        met.grow_to(499);
        for _ in 0..40 {
            let round = draw((0..499).collect(), &byes, &met);
            byes[round.byes[0]] += 1;
            for heat in &round.heats {
                assert_eq!(met.between(heat[0], heat[1]), 0);
                met.count(heat, 1);
            }
        }
    }
}
