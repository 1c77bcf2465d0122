//! Describes a race for apples as the numbers that its net takes.

use std::cmp::Ordering;

use snake_client::Coordinate;

use super::{
    bitboard::Bitboard,
    head_on,
    search_stack::SearchStack,
    territory::Territory,
    travel_times::{TIMED_APPLES, TravelTimes},
};

const SIDE_FEATURES: usize = 20;
const SHARED_FEATURES: usize = 9;

pub const FEATURES: usize = 2 * SIDE_FEATURES + SHARED_FEATURES;

/// One side of the race. Times are in ticks.
struct Racer {
    head: Coordinate,
    length: f32,
    to_apples: [f32; TIMED_APPLES],
    /// The nearest apple that it reaches first.
    target: Option<usize>,
    share: f32,
    safe_share: f32,
}

struct Race {
    size: Coordinate,
    /// The board's width plus its height, which is the unit of time and distance.
    crossing: f32,
    apples: [Coordinate; TIMED_APPLES],
    apple_count: usize,
}

#[inline(always)]
pub fn features<B: Bitboard>(
    stack: &SearchStack<B>,
    strength: Ordering,
    territories: &[Territory<B>; 2],
) -> [f32; FEATURES] {
    let pit = &stack.now().pit;
    let size = pit.size();
    let crossing = (size.x + size.y) as f32;
    let times = TravelTimes::new(stack, crossing as u32);
    let race = Race { size, crossing, apples: times.apples, apple_count: times.apple_count };
    let head = stack.head(0).cell;
    let rival_head = stack.all_rivals().next().map_or(head, |rival| rival.head);
    let rivals = stack.rivals_alive();
    // The weaker side loses an apple that both reach on the same tick.
    let delays = if strength == Ordering::Greater { [0.0, 0.5] } else { [0.5, 0.0] };
    let to_apples = [0, 1].map(|side| times.to_apples[side].map(|it| it as f32 + delays[side]));
    let cells = territories.each_ref().map(|territory| territory.cells.count() as f32);
    let all_cells = cells[0] + cells[1];
    let racers = [0, 1].map(|side| {
        let (own, other) = (&to_apples[side], &to_apples[1 - side]);
        let first = (0..race.apple_count).filter(|&apple| own[apple] < other[apple].min(crossing));
        Racer {
            head: [head, rival_head][side],
            length: [stack.snake(0).length(), head_on::longest_rival(stack)][side] as f32,
            to_apples: *own,
            target: first.min_by(|&a, &b| own[a].total_cmp(&own[b])),
            share: cells[side] / all_cells,
            safe_share: (times.safe_cells[side] as f32 / all_cells).min(1.0),
        }
    });
    let gap = head.distance(rival_head).max(2) as f32;

    let mut features = [0.0; FEATURES];
    let (sides, shared) = features.split_at_mut(2 * SIDE_FEATURES);
    sides[..SIDE_FEATURES].copy_from_slice(&race.side_features(&racers[0], &racers[1]));
    sides[SIDE_FEATURES..].copy_from_slice(&race.side_features(&racers[1], &racers[0]));
    shared.copy_from_slice(&[
        strength as i8 as f32 / 2.0,
        2.0 / gap,
        gap / crossing,
        1.0 - 1.0 / rivals.max(1) as f32,
        f32::from(u8::from(stack.distant.count == 0)),
        race.apple_count as f32 / 3.0 - 1.0,
        pit.rules().apples.min(6) as f32 / 3.0 - 1.0,
        (crossing / 70.0).min(1.5) - 1.0,
        all_cells / stack.window.area() as f32 - 1.0,
    ]);
    features
}

impl Race {
    fn side_features(&self, own: &Racer, other: &Racer) -> [f32; SIDE_FEATURES] {
        let apples = || 0..self.apple_count;
        let margins =
            || apples().map(|it| (other.to_apples[it] - own.to_apples[it]) / self.crossing);
        let apples_ahead_by =
            |full: f32| margins().map(|it| (it / full).clamp(0.0, 1.0)).sum::<f32>();
        let to_target = own.target.map(|apple| own.to_apples[apple]);
        let if_target =
            |measure: fn(f32) -> f32| to_target.map_or(0.0, |it| measure(it / self.crossing));
        let deadlines = self.by_way_of_target(other);
        let (tour_if_rival_detours, first) = self.best_tour(own, &deadlines);
        let not_targeted =
            apples().filter(|&it| Some(it) != other.target && Some(it) != own.target);
        let length_in_crossings = (own.length / self.crossing).min(2.0);
        let area = (self.size.x * self.size.y) as f32;
        [
            margins().filter(|&margin| margin > 0.0).count() as f32 / 2.0,
            if_target(|_| 1.0),
            if_target(|time| 1.0 / (1.0 + 10.0 * time)),
            if_target(|time| 1.0 / (1.0 + 3.0 * time)),
            if_target(|time| 2.0 * time),
            self.best_tour(own, &other.to_apples).0,
            tour_if_rival_detours,
            first.map_or(0.0, |apple| self.worth(own.to_apples[apple])),
            first.map_or(0.0, |apple| self.off_centre(self.apples[apple])),
            apples_ahead_by(0.2) / 2.0,
            apples_ahead_by(0.06) / 2.0,
            not_targeted.map(|apple| self.worth(own.to_apples[apple])).sum(),
            own.target.map_or(0.0, |apple| self.off_centre(self.apples[apple])),
            self.off_centre(own.head),
            2.0 * own.share - 1.0,
            2.0 * own.safe_share,
            own.safe_share * length_in_crossings,
            (own.share - 0.5) * length_in_crossings,
            length_in_crossings / 2.0,
            (4.0 * own.length / area).min(2.0),
        ]
    }

    /// When `racer` reaches each apple, if it goes to its target first.
    fn by_way_of_target(&self, racer: &Racer) -> [f32; TIMED_APPLES] {
        let Some(target) = racer.target else { return racer.to_apples };
        std::array::from_fn(|apple| self.arrival(racer, target, racer.to_apples[target], apple))
    }

    /// The greatest worth of apples eaten in a row, each before its deadline, and the first of them.
    fn best_tour(&self, racer: &Racer, deadlines: &[f32; TIMED_APPLES]) -> (f32, Option<usize>) {
        let mut best = (0.0, None);
        for first in 0..self.apple_count {
            let worth = self.tour_from(racer, deadlines, first, racer.to_apples[first], 0);
            if worth > best.0 {
                best = (worth, Some(first));
            }
        }
        best
    }

    /// `eaten` has a bit for each apple that is earlier in the tour.
    fn tour_from(
        &self,
        racer: &Racer,
        deadlines: &[f32; TIMED_APPLES],
        apple: usize,
        time: f32,
        eaten: u32,
    ) -> f32 {
        if time >= deadlines[apple].min(self.crossing) {
            return 0.0;
        }
        let eaten = eaten | 1 << apple;
        let onward = (0..self.apple_count).filter(|next| eaten & 1 << next == 0).map(|next| {
            self.tour_from(racer, deadlines, next, self.arrival(racer, apple, time, next), eaten)
        });
        self.worth(time) + onward.fold(0.0, f32::max)
    }

    /// When `racer` can be on apple `to`, if it is on apple `from` at `time`.
    fn arrival(&self, racer: &Racer, from: usize, time: f32, to: usize) -> f32 {
        (time + self.apples[from].distance(self.apples[to]) as f32).max(racer.to_apples[to])
    }

    /// The worth of an apple that is `time` ticks away, where one that is eaten now is worth 1.
    fn worth(&self, time: f32) -> f32 {
        1.0 / (1.0 + 2.0 * time / self.crossing)
    }

    /// From 0 in the middle of the board to 1 in a corner. It grows as the mean distance to all cells does.
    fn off_centre(&self, cell: Coordinate) -> f32 {
        let along = |at: i32, side: i32| (2 * at + 1 - side).pow(2) as f32 / side as f32;
        (along(cell.x, self.size.x) + along(cell.y, self.size.y)) / self.crossing
    }
}
