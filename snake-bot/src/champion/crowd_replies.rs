//! Which combinations of the rivals' moves are searched in a crowd under `survival`. To search all of
//! them would take up to 27 positions for each of the champion's moves, on every tick.

use snake_client::Direction;

use super::{rival_selection::MAX_NEAR_RIVALS, search_stack::Moves};

/// Rivals this near to the champion's next cell can trap it between them, so every combination of
/// their moves is searched.
const TRAPPING_DISTANCE: u32 = 5;

const MAX_REPLIES: usize = 3_usize.pow(MAX_NEAR_RIVALS as u32);

/// What one rival can do.
#[derive(Clone, Copy)]
pub struct RivalMoves<'a> {
    pub seat: usize,
    /// From one to three, the most promising first.
    pub directions: &'a [Direction],
    /// From its head to the champion's next cell.
    pub distance: u32,
}

/// The replies to the champion's move in `chosen`, and how many there are. Each direction of each
/// rival is in at least one, and the first has the first direction of all of them.
#[inline]
pub fn replies<'a>(
    mut chosen: Moves,
    rivals: impl Iterator<Item = RivalMoves<'a>> + Clone,
) -> ([Moves; MAX_REPLIES], usize) {
    rivals.clone().for_each(|rival| chosen[rival.seat] = rival.directions[0]);
    let mut replies = [chosen; MAX_REPLIES];
    let mut count = 1;
    for rival in rivals.clone().filter(|rival| rival.distance <= TRAPPING_DISTANCE) {
        for (index, &direction) in rival.directions.iter().enumerate().skip(1) {
            replies.copy_within(..count, index * count);
            replies[index * count..][..count].iter_mut().for_each(|it| it[rival.seat] = direction);
        }
        count *= rival.directions.len();
    }
    // The others take their directions in turn, which adds few replies or none.
    for rival in rivals.filter(|rival| rival.distance > TRAPPING_DISTANCE) {
        count = count.max(rival.directions.len());
        for (reply, &direction) in replies[..count].iter_mut().zip(rival.directions.iter().cycle())
        {
            reply[rival.seat] = direction;
        }
    }
    (replies, count)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use snake_client::Direction::{East, North, South, West};

    use super::{super::search_stack::SEATS, *};

    #[test]
    fn every_move_is_searched_and_every_combination_of_the_nearest_rivals() {
        // Each rival has one to three directions, and is near enough to trap or is not.
        for case in 0..6_usize.pow(MAX_NEAR_RIVALS as u32) {
            let rival = |seat: usize| {
                let kind = case / 6_usize.pow(seat as u32 - 1) % 6;
                let distance = TRAPPING_DISTANCE + kind as u32 / 3;
                RivalMoves { seat, directions: &[East, South, West][..=kind % 3], distance }
            };
            let rivals = (1..=MAX_NEAR_RIVALS).map(rival);
            let (replies, count) = replies([North; SEATS], rivals.clone());
            let replies = &replies[..count];
            assert!(replies.iter().all(|reply| reply[0] == North), "case {case}");
            for RivalMoves { seat, directions, .. } in rivals.clone() {
                assert_eq!(replies[0][seat], East, "case {case}");
                let tried: HashSet<_> = replies.iter().map(|reply| reply[seat]).collect();
                assert_eq!(tried, directions.iter().copied().collect(), "case {case}");
            }
            let near = rivals.clone().filter(|rival| rival.distance == TRAPPING_DISTANCE);
            let of_near = |reply: &Moves| Vec::from_iter(near.clone().map(|it| reply[it.seat]));
            let combinations: usize = near.clone().map(|it| it.directions.len()).product();
            assert_eq!(replies.iter().map(of_near).collect::<HashSet<_>>().len(), combinations);
            let most_directions = rivals.map(|rival| rival.directions.len()).max().unwrap();
            assert_eq!(count, combinations.max(most_directions), "case {case}");
        }
    }
}
