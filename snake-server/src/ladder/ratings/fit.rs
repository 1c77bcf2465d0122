//! Finds the most probable ratings by Newton's method. Their variances come from the inverse of the
//! information matrix, which is the negated second derivative of the log-probability.

use super::{
    rating::{PRIOR, Rating, SCALE, win_probability},
    record::Record,
    skyline::Skyline,
};

const PRIOR_VARIANCE: f64 = PRIOR.uncertainty * PRIOR.uncertainty;
/// A fit ends with a step that changes no gap in rating by more than this. The error that is left
/// is of the order of its square.
const TOLERANCE: f64 = 0.01;
/// A fit starts from the current ratings, and seldom needs more than three steps.
const MAX_STEPS: usize = 50;
/// The most that the prior's pull adds to a variance, as a share of it. An unbeaten bot is pulled
/// furthest, but only downwards, so the whole pull would lower its floor without reason.
const MAX_PULL_SHARE: f64 = 0.5;

/// The result of fitting all players together.
#[derive(Debug)]
pub struct Fit {
    /// The count of games that it covers.
    pub(super) games: u64,
    pub(super) players: Vec<FittedPlayer>,
}

#[derive(Debug)]
pub(super) struct FittedPlayer {
    pub player: usize,
    pub rating: Rating,
    pub variance_ratio: f64,
}

/// One player's rating after one step over all its games, with its rivals' ratings held still.
pub(super) fn one(records: &[Record], player: usize) -> Rating {
    let record = &records[player];
    let mean_of = |player: usize| records[player].rating.mean;
    let (slope, information) = derivatives(record, record.rating.mean, mean_of, |_, _| {});
    let step = slope / information;
    Rating {
        mean: record.rating.mean + step * damping(step.abs()),
        uncertainty: (record.variance_ratio / information).sqrt(),
    }
}

pub(super) fn all(records: &[Record], games: u64) -> Fit {
    // In order of their last games, a version's row reaches back only to the versions that left
    // while it played. So an old version costs a fixed amount, however many there are.
    let mut order: Vec<_> = (0..records.len()).filter(|&it| records[it].last_game > 0).collect();
    order.sort_by_key(|&player| records[player].last_game);
    let mut row_of = vec![0; records.len()];
    for (row, &player) in order.iter().enumerate() {
        row_of[player] = row;
    }
    let first_column = |&player: &usize| {
        records[player].rivals().map(|(rival, _)| row_of[rival]).fold(row_of[player], usize::min)
    };
    let mut matrix = Skyline::new(order.iter().map(first_column).collect());
    let mut means: Vec<_> = order.iter().map(|&player| records[player].rating.mean).collect();
    let mut own_information = vec![0.0; order.len()];

    for _ in 0..MAX_STEPS {
        matrix.clear();
        let mut slopes = Vec::with_capacity(order.len());
        for (row, &player) in order.iter().enumerate() {
            let mean_of = |rival: usize| means[row_of[rival]];
            let (slope, information) =
                derivatives(&records[player], means[row], mean_of, |rival, shared| {
                    if row_of[rival] < row {
                        matrix.set(row, row_of[rival], -shared);
                    }
                });
            matrix.set(row, row, information);
            own_information[row] = information;
            slopes.push(slope);
        }
        matrix.factor();
        let steps = matrix.solve(slopes);
        let span =
            steps.iter().copied().fold(0.0, f64::max) - steps.iter().copied().fold(0.0, f64::min);
        for (mean, step) in means.iter_mut().zip(steps) {
            *mean += step * damping(span);
        }
        if span < TOLERANCE {
            break;
        }
    }

    // Games say nothing of the level of the whole field, whose mean is 25 by definition. The
    // variance of that mean is therefore no part of any player's uncertainty.
    let variance_of_mean = PRIOR_VARIANCE / order.len() as f64;
    // The prior pulls ratings towards 25. A group far from the rest is pulled as one, which the
    // variance alone does not allow for.
    let pulls =
        matrix.solve(means.iter().map(|mean| (mean - PRIOR.mean) / PRIOR_VARIANCE).collect());
    let players = matrix.inverse_diagonal().into_iter().enumerate().map(|(row, variance)| {
        let variance = (variance - variance_of_mean).max(0.0);
        let pull = pulls[row].powi(2).min(MAX_PULL_SHARE * variance);
        let variance = (variance + pull).min(PRIOR_VARIANCE);
        FittedPlayer {
            player: order[row],
            rating: Rating { mean: means[row], uncertainty: variance.sqrt() },
            variance_ratio: variance * own_information[row],
        }
    });
    Fit { games, players: players.collect() }
}

/// The slope of the log-probability in one player's rating, and the information on that rating.
/// `each_rival` is told how much of the information comes from each rival.
fn derivatives(
    record: &Record,
    mean: f64,
    mean_of: impl Fn(usize) -> f64,
    mut each_rival: impl FnMut(usize, f64),
) -> (f64, f64) {
    let mut expected_wins = 0.0;
    let mut information = 1.0 / PRIOR_VARIANCE;
    for (rival, duels) in record.rivals() {
        let chance = win_probability(mean - mean_of(rival));
        let shared = duels * chance * (1.0 - chance) / (SCALE * SCALE);
        expected_wins += duels * chance;
        information += shared;
        each_rival(rival, shared);
    }
    let slope = (record.wins() - expected_wins) / SCALE - (mean - PRIOR.mean) / PRIOR_VARIANCE;
    (slope, information)
}

/// The share to take of a Newton step that changes gaps by up to `span`. A logistic curve's second
/// derivative changes by at most a factor of e in each [`SCALE`], so this share never overshoots.
fn damping(span: f64) -> f64 {
    let span = span / SCALE;
    if span > 0.0 { span.ln_1p() / span } else { 1.0 }
}
