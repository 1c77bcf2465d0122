//! Every format, for every number of entrants.

use std::collections::HashMap;

use super::*;

/// Checks what every undisturbed round must satisfy, and gives how often each pair met.
fn check_rounds<'a>(
    count: usize,
    seats: usize,
    rounds: impl Iterator<Item = (Vec<&'a Vec<EntrantId>>, &'a Vec<EntrantId>)>,
) -> HashMap<(EntrantId, EntrantId), usize> {
    let (mut byes, mut met) = (vec![0; count], HashMap::new());
    for (rounds_seen, (heats, round_byes)) in rounds.enumerate() {
        let entered: Vec<EntrantId> =
            heats.iter().copied().flatten().chain(round_byes).copied().collect();
        let mut seen = vec![false; count];
        assert!(
            entered.iter().all(|&entrant| !std::mem::replace(&mut seen[entrant], true)),
            "drawn twice"
        );
        let sizes = || heats.iter().map(|heat| heat.len());
        let (least, most) = (sizes().min().unwrap(), sizes().max().unwrap());
        assert!(least >= 2 && most <= seats && most - least <= 1, "{count} in {seats}");
        assert_eq!(
            round_byes.len(),
            usize::from(seats == 2 && entered.len() % 2 == 1),
            "{count} in {seats}"
        );
        for &entrant in round_byes {
            assert!(
                entered.iter().all(|&other| byes[other] >= byes[entrant]),
                "a second bye, for {count}"
            );
            byes[entrant] += 1;
        }
        for heat in heats.iter().filter(|_| count <= 64 || seats == 2 && rounds_seen <= 9) {
            for (index, &a) in heat.iter().enumerate() {
                heat[..index]
                    .iter()
                    .for_each(|&b| *met.entry((a.min(b), a.max(b))).or_default() += 1);
            }
        }
    }
    met
}

/// Most large Swisses stop after two rounds, to keep the tests quick.
fn is_cut_short(format: Format, count: usize) -> bool {
    format == Format::Swiss && (100..499).contains(&count)
}

/// Plays a whole fest, and checks it against its forecast.
fn undisturbed(
    format: Format,
    count: usize,
    seats: usize,
) -> (Bracket, HashMap<(EntrantId, EntrantId), usize>) {
    let rounds = is_cut_short(format, count).then_some(2);
    let scenario = Scenario::with_structure(
        Structure { matching_from: Some(0), seeded: false, format, seats, games: 1, rounds },
        count,
    );
    let forecast = scenario.bracket.planner().forecast();
    let bracket = scenario.play_to_end(by_number).bracket;
    let rounds = || bracket.rounds().iter().filter(|round| round.kind != RoundKind::PlayOff);
    let playing = |round: &Round| round.heats.iter().map(|heat| heat.entrants.len()).sum::<usize>();
    assert!(
        rounds()
            .skip(1)
            .map(playing)
            .eq(forecast.iter().map(|round| round.sizes.iter().sum::<usize>())),
        "{count} in {seats}"
    );
    let met = check_rounds(
        count,
        seats,
        rounds()
            .map(|round| (round.heats.iter().map(|heat| &heat.entrants).collect(), &round.byes)),
    );
    let table = standings(&bracket);
    assert_eq!((table.len(), table[0].rank, table[1].rank), (count, 1, 2));
    assert_eq!(
        table[0].sort_key.without_margin(),
        table.iter().find(|it| it.entrant == 0).unwrap().sort_key.without_margin()
    );
    (bracket, met)
}

/// Every count. Odd ones get two seats, where byes fall, and even ones go round the others.
fn every_count() -> impl Iterator<Item = (usize, usize)> {
    let small = (2..=24).flat_map(|count| (2..=8).map(move |seats| (count, seats)));
    let seats = |count: usize| if count % 2 == 1 { 2 } else { 3 + count / 2 % 62 };
    (25..=500).map(move |count| (count, seats(count))).chain(small)
}

#[test]
fn a_knockout_of_any_count_sends_each_top_half_on_to_one_final() {
    for (count, seats) in every_count() {
        let (bracket, _) = undisturbed(Format::Knockout, count, seats);
        for pair in bracket.rounds().windows(2) {
            let mut through: BTreeSet<EntrantId> = pair[0].byes.iter().copied().collect();
            for heat in &pair[0].heats {
                through.extend(
                    BTreeSet::from_iter(&heat.entrants)
                        .into_iter()
                        .take(heat.entrants.len().div_ceil(2)),
                );
            }
            let drawn = pair[1].heats.iter().flat_map(|heat| &heat.entrants).chain(&pair[1].byes);
            assert_eq!(through, drawn.copied().collect(), "{count} in {seats}");
        }
        let last = bracket.rounds().last().unwrap();
        assert_eq!((last.kind, last.heats.len(), last.byes.len()), (RoundKind::Final, 1, 0));
        assert_eq!(standings(&bracket)[0].entrant, 0);
    }
}

#[test]
fn a_swiss_of_any_count_plays_its_rounds_without_a_rematch_between_pairs() {
    for (count, seats) in every_count() {
        let (bracket, met) = undisturbed(Format::Swiss, count, seats);
        let rounds =
            bracket.rounds().iter().filter(|round| round.kind == RoundKind::Ordinary).count();
        let enough = (count as f64).log2().ceil() as usize;
        assert_eq!(rounds, if is_cut_short(Format::Swiss, count) { 2 } else { enough });
        assert!(seats > 2 || met.values().all(|&times| times == 1), "a rematch among {count}");
    }
}

#[test]
fn a_round_robin_has_everyone_meet_and_play_equally_often() {
    for (count, seats) in (2..=20)
        .flat_map(|count| [2, 3, 4, 5 + count % 7].map(|seats| (count, seats)))
        .chain([(64, 4), (64, 64)])
    {
        let (bracket, met) = undisturbed(Format::RoundRobin, count, seats);
        assert_eq!(met.len(), count * (count - 1) / 2, "{count} in {seats}");
        assert!(seats > 2 || met.values().all(|&times| times == 1));
        let totals = bracket.planner().totals();
        assert!(totals.iter().all(|total| total.played.games == totals[0].played.games));
    }
}

/// A round-robin of hundreds is too long to play at every count, but its draws do not depend on results.
#[test]
fn a_round_robin_of_any_count_starts_well_and_the_largest_ends() {
    let check = |count, seats, rounds| {
        let bracket = Scenario::with_structure(
            Structure {
                matching_from: Some(0),
                seeded: false,
                format: Format::RoundRobin,
                seats,
                games: 1,
                rounds,
            },
            count,
        )
        .bracket;
        let first = &bracket.rounds()[0];
        let mut draws = vec![draw::Draw {
            heats: first.heats.iter().map(|heat| heat.entrants.clone()).collect(),
            byes: first.byes.clone(),
        }];
        draws.extend(bracket.planner().forecast().into_iter().filter_map(|round| round.draw));
        check_rounds(
            count,
            seats,
            draws.iter().map(|draw| (draw.heats.iter().collect(), &draw.byes)),
        );
        let mut meetings = grouping::MeetingCounts::default();
        meetings.grow_to(count);
        draws.iter().flat_map(|draw| &draw.heats).for_each(|heat| meetings.count(heat, 1));
        (draws.len(), meetings)
    };
    for (count, seats) in every_count() {
        assert_eq!(check(count, seats, Some(1)).0, 1);
    }
    for (count, seats, most_rounds) in [(499, 2, 499), (500, 64, 60), (9, 4, 4)] {
        let (rounds, meetings) = check(count, seats, None);
        let entered: Vec<EntrantId> = (0..count).collect();
        assert!(rounds <= most_rounds, "{rounds} rounds for {count} in {seats}");
        assert!(entered.iter().all(|&entrant| meetings.unmet(entrant, &entered) == 0));
    }
}
