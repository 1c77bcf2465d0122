mod counts;

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use snake_shared::GameId;

use super::points::Totals;
use super::*;
use crate::contest::Format;

const SEED: [u8; 32] = [7; 32];
const FORMATS: [Format; 3] = [Format::RoundRobin, Format::Swiss, Format::Knockout];

/// A bracket, and everything that a store would hold of it.
struct Scenario {
    bracket: Bracket,
    names: Vec<String>,
    rulings: Vec<Ruling>,
    games: Vec<(GameIndex, GameResult)>,
}

impl Scenario {
    fn new(format: Format, count: usize, seats: usize, games: usize) -> Self {
        Self::with_structure(
            Structure { matching_from: Some(0), seeded: false, format, seats, games, rounds: None },
            count,
        )
    }

    fn with_structure(structure: Structure, count: usize) -> Self {
        let names: Vec<String> = (0..count).map(|entrant| format!("e{entrant}")).collect();
        Self {
            bracket: Bracket::new(structure, SEED, &names, []),
            names,
            rulings: Vec::new(),
            games: Vec::new(),
        }
    }

    fn apply_if_allowed(&mut self, ruling: Result<Ruling, String>) {
        if let Ok(ruling) = ruling {
            self.bracket.apply(&ruling);
            self.rulings.push(ruling);
        }
    }

    /// Plays a heat's next game, in which the higher `score` wins.
    fn play(&mut self, heat: HeatId, score: impl Fn(EntrantId) -> u32) {
        let (index, players) = self.bracket.next_game(heat).unwrap();
        assert!((2..=self.bracket.structure.seats).contains(&players.len()), "{players:?}");
        assert!(players.iter().all(|&entrant| !self.bracket.entrants.is_withdrawn(entrant)));
        let scores: Vec<u32> = players.iter().map(|&entrant| score(entrant)).collect();
        let result = |(&entrant, &score)| EntrantResult {
            entrant,
            score,
            rank: 1 + scores.iter().filter(|&&other| other > score).count(),
        };
        let played = GameResult {
            id: GameId(self.games.len() as u64),
            results: players.iter().zip(&scores).map(result).collect(),
        };
        self.games.push((index, played.clone()));
        self.bracket.record(index, played);
    }

    fn play_round(&mut self, score: impl Fn(EntrantId) -> u32) {
        for heat in self.bracket.open_heats().map(|(id, _)| id).collect::<Vec<_>>() {
            while self.bracket.next_game(heat).is_some() {
                self.play(heat, &score);
            }
        }
    }

    fn play_to_end(mut self, score: impl Fn(EntrantId) -> u32) -> Self {
        while !self.bracket.is_over() {
            self.play_round(&score);
            assert!(self.bracket.rounds().len() < 1000, "the fest never ends");
        }
        self
    }

    fn restored(&self) -> Bracket {
        let bracket = Bracket::new(self.bracket.structure, SEED, &self.names, &self.rulings);
        bracket.restore(self.games.iter().rev().cloned()).unwrap()
    }

    fn order(&self) -> Vec<(EntrantId, usize)> {
        standings(&self.bracket).iter().map(|standing| (standing.entrant, standing.rank)).collect()
    }

    fn first_heat(&self) -> Vec<EntrantId> {
        self.bracket.rounds()[0].heats[0].entrants.clone()
    }
}

const FIRST: HeatId = HeatId { round: 0, heat: 0 };

fn forfeit(bracket: &Bracket, round: usize, missing: &[EntrantId]) -> Ruling {
    Ruling::Forfeit { round, names: bracket.entrants.names(missing) }
}

/// The lower an entrant's number, the stronger it is.
fn by_number(entrant: EntrantId) -> u32 {
    1000 - entrant as u32
}

#[test]
fn points_compare_fairly_across_heat_sizes() {
    for size in 2..=64 {
        let results = |rank: fn(EntrantId) -> usize| {
            (0..size)
                .map(|entrant| EntrantResult { entrant, rank: rank(entrant), score: 0 })
                .collect::<Vec<_>>()
        };
        let (apart, level) = (results(|entrant| entrant + 1), results(|_| 1));
        let mut total = Totals::default();
        (0..size).for_each(|entrant| total += Totals::of_game(entrant, &apart, size));
        let points = |entrant, results| Totals::of_game(entrant, results, size).sort_key.points();
        assert_eq!(
            (points(0, &apart), points(size - 1, &apart), points(0, &level)),
            (100.0, 0.0, 50.0)
        );
        assert_eq!(total.mean(), Totals::of_game(0, &level, size).sort_key);
    }
}

#[test]
fn seats_rotate_through_a_heat() {
    let scenario = Scenario::new(Format::Knockout, 4, 4, 4).play_to_end(by_number);
    for seat in 0..4 {
        assert_eq!(
            scenario
                .games
                .iter()
                .map(|(_, game)| game.results[seat].entrant)
                .collect::<BTreeSet<_>>()
                .len(),
            4
        );
    }
}

#[test]
fn a_tie_goes_to_the_margin_then_a_play_off_then_a_draw() {
    let outcome = |scores: &[[u32; 2]]| {
        let mut scenario = Scenario::new(Format::Knockout, 2, 2, 2);
        scores.iter().for_each(|game| scenario.play(FIRST, |entrant| game[entrant]));
        assert!(scenario.bracket.is_over());
        let table = standings(&scenario.bracket);
        assert_eq!((table[0].rank, table[1].rank), (1, 2));
        (table[0].entrant, table[0].tie_break)
    };
    assert_eq!(outcome(&[[2, 1], [0, 5]]), (1, Some(TieBreak::Margin)));
    assert_eq!(outcome(&[[2, 1], [1, 2], [3, 3], [0, 1]]), (1, Some(TieBreak::PlayOff)));
    assert_eq!(outcome(&[[1, 1]; 5]).1, Some(TieBreak::Draw));
}

#[test]
fn endless_ties_end_in_a_draw_that_ignores_the_order_of_the_list() {
    for (format, count, seats) in FORMATS.into_iter().flat_map(|format| {
        [(2, 2), (3, 2), (7, 2), (9, 4), (5, 8)].map(|(count, seats)| (format, count, seats))
    }) {
        let scenario = Scenario::new(format, count, seats, 1).play_to_end(|_| 0);
        let rows = scenario
            .bracket
            .rounds()
            .iter()
            .flat_map(|round| &round.heats)
            .flat_map(|heat| &heat.table);
        assert!(rows.map(|row| row.play_offs.played.games).all(|games| games <= 3));
        let table = standings(&scenario.bracket);
        assert_eq!(
            (table[1].rank, table[0].tie_break),
            (2, Some(TieBreak::Draw)),
            "{format} of {count}"
        );

        let mut reversed = Scenario::new(format, count, seats, 1);
        reversed.names.reverse();
        reversed.bracket = reversed.restored();
        let reversed = reversed.play_to_end(|_| 0).bracket;
        assert_eq!(
            reversed.entrants.name(standings(&reversed)[0].entrant),
            scenario.bracket.entrants.name(table[0].entrant)
        );
    }
}

#[test]
fn three_level_in_pits_of_two_play_each_other_once() {
    let mut scenario = Scenario::new(Format::RoundRobin, 3, 2, 1);
    (0..3).for_each(|_| scenario.play_round(|_| 0));
    let scenario = scenario.play_to_end(by_number);
    assert_eq!((scenario.games.len(), scenario.order()), (6, vec![(0, 1), (1, 2), (2, 3)]));
}

#[test]
fn a_no_show_never_advances_and_can_be_pardoned() {
    let mut scenario = Scenario::new(Format::Knockout, 8, 4, 2);
    let heat = scenario.first_heat();
    scenario.apply_if_allowed(Ok(forfeit(&scenario.bracket, 0, &heat[1..])));
    scenario.play_round(by_number);
    let finalists = &scenario.bracket.rounds()[1].heats[0].entrants;
    assert!(finalists.len() == 3 && finalists.contains(&heat[0]));
    scenario.apply_if_allowed(host_rulings::void(&scenario.bracket, FIRST, None, None));
    assert_eq!(scenario.bracket.next_game(FIRST).unwrap().1, heat);
}

#[test]
fn a_void_game_is_kept_and_played_again_until_the_next_round_begins() {
    let mut scenario = Scenario::new(Format::Knockout, 4, 2, 1);
    scenario.play_round(by_number);
    scenario.apply_if_allowed(host_rulings::void(&scenario.bracket, FIRST, Some(0), None));
    assert_eq!(
        (scenario.bracket.rounds().len(), scenario.bracket.next_game(FIRST).unwrap().0.attempt),
        (1, 1)
    );
    scenario.play(FIRST, |entrant| entrant as u32);
    assert!(scenario.bracket.games(FIRST).map(|(.., void)| void).eq([true, false]));
    assert!(
        scenario.bracket.rounds()[1].heats[0]
            .entrants
            .contains(scenario.first_heat().iter().max().unwrap())
    );
    scenario.bracket.begin(1);
    assert!(
        host_rulings::void(&scenario.bracket, FIRST, Some(0), None)
            .unwrap_err()
            .contains("the result stands")
    );
}

#[test]
fn a_latecomer_to_a_round_robin_meets_everyone_who_stays() {
    for seats in [2, 3] {
        let mut scenario = Scenario::new(Format::RoundRobin, 6, seats, 1);
        scenario.play_round(by_number);
        scenario.apply_if_allowed(host_rulings::enter(&scenario.bracket, "late"));
        scenario.apply_if_allowed(host_rulings::withdraw(&scenario.bracket, 0));
        let scenario = scenario.play_to_end(by_number);
        let entered: Vec<EntrantId> = (1..7).collect();
        assert!(
            entered.iter().all(|&entrant| scenario.bracket.meetings.unmet(entrant, &entered) == 0)
        );
        assert_eq!((scenario.order()[0], scenario.order()[6]), ((1, 1), (0, 7)));
        assert!(host_rulings::enter(&scenario.bracket, "later").unwrap_err().contains("too late"));
    }
}

#[test]
fn a_game_between_entrants_who_were_not_drawn_together_is_refused() {
    let mut scenario = Scenario::new(Format::Knockout, 4, 2, 1).play_to_end(by_number);
    scenario.games[0].0.heat.heat = 1;
    scenario.games.truncate(1);
    assert_eq!(
        Scenario::new(Format::Knockout, 4, 2, 1).bracket.restore(scenario.games),
        Err(GameId(0))
    );
}

/// Stored fests are worked out again from their seeds, so these must never change.
#[test]
fn draws_are_the_same_in_every_release() {
    let mut hasher = blake3::Hasher::new();
    for (format, seats) in FORMATS.into_iter().flat_map(|format| [(format, 2), (format, 4)]) {
        for (_, game) in
            Scenario::new(format, 11, seats, 2).play_to_end(|entrant| entrant as u32 / 3).games
        {
            hasher.update(
                &game.results.iter().map(|result| result.entrant as u8).collect::<Vec<_>>(),
            );
        }
    }
    assert_eq!(&hasher.finalize().to_hex()[..16], "6f5578a5f4d9e48d");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_bracket_can_be_worked_out_again_and_comes_to_an_end(
        (format, count, seats, games) in (0..3usize, 2..11usize, 2..6usize, 1..3usize),
        rounds in proptest::option::of(1..5usize),
        events in proptest::collection::vec((0..16u8, any::<usize>()), 0..50),
    ) {
        let format = FORMATS[format];
        let mut scenario = Scenario::with_structure(Structure { matching_from: Some(0), seeded: false, format, seats, games, rounds: rounds.filter(|_| format != Format::Knockout) }, count);
        for (event, random) in events {
            let bracket = &scenario.bracket;
            let fixed: Vec<Vec<Vec<EntrantId>>> = bracket.rounds()[..bracket.begun()].iter().map(|round| round.heats.iter().map(|heat| heat.entrants.clone()).collect()).collect();
            let open: Vec<HeatId> = bracket.open_heats().map(|(id, _)| id).collect();
            let latest = HeatId { round: bracket.begun().saturating_sub(1), heat: random % 2 };
            match (event, open.get(random % open.len().max(1))) {
                (0, _) => scenario.apply_if_allowed(host_rulings::enter(bracket, &format!("e{}", random % 14))),
                (1, _) => scenario.apply_if_allowed(host_rulings::withdraw(bracket, random % bracket.entrants.all().len())),
                (2, _) => scenario.apply_if_allowed(host_rulings::void(bracket, latest, None, None)),
                (3, _) => scenario.apply_if_allowed(host_rulings::void(bracket, latest, Some(random / 2 % 4), None)),
                (4, Some(&heat)) => scenario.apply_if_allowed(Ok(forfeit(bracket, heat.round, &bracket.next_game(heat).unwrap().1[..1 + random / 8 % 2]))),
                (_, Some(&heat)) => scenario.play(heat, |entrant| (random >> (2 * entrant) & 3 == 0).into()),
                (_, None) => {}
            }
            prop_assert_eq!(&scenario.restored(), &scenario.bracket);
            for (round, heats) in fixed.iter().enumerate() {
                prop_assert!(scenario.bracket.rounds()[round].heats.iter().map(|heat| &heat.entrants).eq(heats), "a begun round was drawn again");
            }
        }
        let scenario = scenario.play_to_end(by_number);
        let table = standings(&scenario.bracket);
        prop_assert!(table.iter().filter(|it| it.rank == 1 && it.status == Status::In).count() <= 1, "{:?}", table);
        prop_assert!(table.iter().enumerate().all(|(index, it)| it.rank == index + 1 || it.rank == table[index - 1].rank));
    }
}

#[test]
fn a_seeded_first_round_keeps_the_best_apart() {
    let names = Vec::from_iter((0..8).map(|rank| format!("ranked {rank}")));
    for format in [Format::Knockout, Format::Swiss] {
        let structure = Structure {
            format,
            seats: 2,
            games: 1,
            rounds: None,
            matching_from: Some(0),
            seeded: true,
        };
        let bracket = Bracket::new(structure, [7; 32], &names, []);
        let heats =
            Vec::from_iter(bracket.rounds()[0].heats.iter().map(|heat| heat.entrants.clone()));
        assert_eq!(heats, [[0, 7], [1, 6], [2, 5], [3, 4]]);
    }
}
