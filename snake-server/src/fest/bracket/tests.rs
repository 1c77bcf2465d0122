mod counts;

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::points::Tally;
use super::*;

const FORMATS: [Format; 3] = [Format::RoundRobin, Format::Swiss, Format::Knockout];

/// A bracket, and everything that a store would hold of it.
struct Day {
    bracket: Bracket,
    names: Vec<String>,
    rulings: Vec<Ruling>,
    games: Vec<(Slot, Played)>,
}

impl Day {
    fn new(format: Format, count: usize, seats: usize, games: usize) -> Self {
        Self::shaped(Shape { format, seats, games, rounds: None }, count)
    }

    fn shaped(shape: Shape, count: usize) -> Self {
        let names: Vec<String> = (0..count).map(|who| format!("e{who}")).collect();
        Self {
            bracket: Bracket::new(shape, [7; 32], &names, []),
            names,
            rulings: Vec::new(),
            games: Vec::new(),
        }
    }

    fn rule(&mut self, ruling: Result<Ruling, String>) {
        if let Ok(ruling) = ruling {
            self.bracket.apply(&ruling);
            self.rulings.push(ruling);
        }
    }

    /// Plays a heat's next game, in which the higher `score` wins.
    fn play(&mut self, heat: HeatId, score: impl Fn(Who) -> u32) {
        let (slot, players) = self.bracket.next_game(heat).unwrap();
        assert!((2..=self.bracket.shape.seats).contains(&players.len()), "{players:?}");
        assert!(players.iter().all(|&who| !self.bracket.is_withdrawn(who)));
        let scores: Vec<u32> = players.iter().map(|&who| score(who)).collect();
        let finish = |(&who, &score)| Finish {
            who,
            score,
            rank: 1 + scores.iter().filter(|&&other| other > score).count(),
        };
        let played = Played {
            id: GameId(self.games.len() as u64),
            finishes: players.iter().zip(&scores).map(finish).collect(),
        };
        self.games.push((slot, played.clone()));
        self.bracket.record(slot, played);
    }

    fn play_round(&mut self, score: impl Fn(Who) -> u32) {
        for heat in self.bracket.open_heats().map(|(id, _)| id).collect::<Vec<_>>() {
            while self.bracket.next_game(heat).is_some() {
                self.play(heat, &score);
            }
        }
    }

    fn finish(mut self, score: impl Fn(Who) -> u32) -> Self {
        while !self.bracket.is_over() {
            self.play_round(&score);
            assert!(self.bracket.rounds.len() < 1000, "the fest never ends");
        }
        self
    }

    fn restored(&self) -> Bracket {
        let bracket =
            Bracket::new(self.bracket.shape, self.bracket.luck, &self.names, &self.rulings);
        bracket.restore(self.games.iter().rev().cloned()).unwrap()
    }

    fn order(&self) -> Vec<(Who, usize)> {
        self.bracket.standings().iter().map(|standing| (standing.who, standing.rank)).collect()
    }

    fn first_heat(&self) -> Vec<Who> {
        self.bracket.rounds[0].heats[0].entrants.clone()
    }
}

const FIRST: HeatId = HeatId { round: 0, heat: 0 };

/// The lower an entrant's number, the stronger it is.
fn by_number(who: Who) -> u32 {
    1000 - who as u32
}

#[test]
fn points_compare_fairly_across_heat_sizes() {
    for size in 2..=64 {
        let finishes = |rank: fn(Who) -> usize| {
            (0..size).map(|who| Finish { who, rank: rank(who), score: 0 }).collect::<Vec<_>>()
        };
        let (apart, level) = (finishes(|who| who + 1), finishes(|_| 1));
        let mut total = Tally::default();
        (0..size).for_each(|who| total += Tally::of_game(who, &apart, size));
        let points = |who, finishes| Tally::of_game(who, finishes, size).merit.points();
        assert_eq!(
            (points(0, &apart), points(size - 1, &apart), points(0, &level)),
            (100.0, 0.0, 50.0)
        );
        assert_eq!(total.mean(), Tally::of_game(0, &level, size).merit);
    }
}

#[test]
fn seats_rotate_through_a_heat() {
    let day = Day::new(Format::Knockout, 4, 4, 4).finish(by_number);
    for seat in 0..4 {
        assert_eq!(
            day.games
                .iter()
                .map(|(_, game)| game.finishes[seat].who)
                .collect::<BTreeSet<_>>()
                .len(),
            4
        );
    }
}

#[test]
fn a_tie_goes_to_the_margin_then_a_play_off_then_a_draw() {
    let outcome = |scores: &[[u32; 2]]| {
        let mut day = Day::new(Format::Knockout, 2, 2, 2);
        scores.iter().for_each(|game| day.play(FIRST, |who| game[who]));
        assert!(day.bracket.is_over());
        let table = day.bracket.standings();
        assert_eq!((table[0].rank, table[1].rank), (1, 2));
        (table[0].who, table[0].tie_break)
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
        let day = Day::new(format, count, seats, 1).finish(|_| 0);
        let lines =
            day.bracket.rounds.iter().flat_map(|round| &round.heats).flat_map(|heat| &heat.table);
        assert!(lines.map(|line| line.play_offs.played).all(|games| games <= 3));
        let table = day.bracket.standings();
        assert_eq!(
            (table[1].rank, table[0].tie_break),
            (2, Some(TieBreak::Draw)),
            "{format} of {count}"
        );

        let mut reversed = Day::new(format, count, seats, 1);
        reversed.names.reverse();
        reversed.bracket = reversed.restored();
        let reversed = reversed.finish(|_| 0).bracket;
        assert_eq!(reversed.name(reversed.standings()[0].who), day.bracket.name(table[0].who));
    }
}

#[test]
fn three_level_in_pits_of_two_play_each_other_once() {
    let mut day = Day::new(Format::RoundRobin, 3, 2, 1);
    (0..3).for_each(|_| day.play_round(|_| 0));
    let day = day.finish(by_number);
    assert_eq!((day.games.len(), day.order()), (6, vec![(0, 1), (1, 2), (2, 3)]));
}

#[test]
fn a_no_show_never_advances_and_can_be_pardoned() {
    let mut day = Day::new(Format::Knockout, 8, 4, 2);
    let heat = day.first_heat();
    day.rule(Ok(day.bracket.forfeit(0, &heat[1..])));
    day.play_round(by_number);
    let finalists = &day.bracket.rounds[1].heats[0].entrants;
    assert!(finalists.len() == 3 && finalists.contains(&heat[0]));
    day.rule(day.bracket.void(FIRST, None, None));
    assert_eq!(day.bracket.next_game(FIRST).unwrap().1, heat);
}

#[test]
fn a_void_game_is_kept_and_played_again_until_the_next_round_begins() {
    let mut day = Day::new(Format::Knockout, 4, 2, 1);
    day.play_round(by_number);
    day.rule(day.bracket.void(FIRST, Some(0), None));
    assert_eq!((day.bracket.rounds.len(), day.bracket.next_game(FIRST).unwrap().0.take), (1, 1));
    day.play(FIRST, |who| who as u32);
    assert!(day.bracket.log(FIRST).unwrap().games().map(|(.., void)| void).eq([true, false]));
    assert!(
        day.bracket.rounds[1].heats[0].entrants.contains(day.first_heat().iter().max().unwrap())
    );
    day.bracket.begin(1);
    assert!(day.bracket.void(FIRST, Some(0), None).unwrap_err().contains("the result stands"));
}

#[test]
fn a_latecomer_to_a_round_robin_meets_everyone_who_stays() {
    for seats in [2, 3] {
        let mut day = Day::new(Format::RoundRobin, 6, seats, 1);
        day.play_round(by_number);
        day.rule(day.bracket.enter("late"));
        day.rule(day.bracket.withdraw(0));
        let day = day.finish(by_number);
        let field: Vec<Who> = (1..7).collect();
        assert!(field.iter().all(|&who| day.bracket.meetings.strangers(who, &field) == 0));
        assert_eq!((day.order()[0], day.order()[6]), ((1, 1), (0, 7)));
        assert!(day.bracket.enter("later").unwrap_err().contains("too late"));
    }
}

#[test]
fn a_game_between_entrants_who_were_not_drawn_together_is_refused() {
    let mut day = Day::new(Format::Knockout, 4, 2, 1).finish(by_number);
    day.games[0].0.heat.heat = 1;
    day.games.truncate(1);
    assert_eq!(Day::new(Format::Knockout, 4, 2, 1).bracket.restore(day.games), Err(GameId(0)));
}

/// Stored fests are worked out again from their seeds, so these must never change.
#[test]
fn draws_are_the_same_in_every_release() {
    let mut hasher = blake3::Hasher::new();
    for (format, seats) in FORMATS.into_iter().flat_map(|format| [(format, 2), (format, 4)]) {
        for (_, game) in Day::new(format, 11, seats, 2).finish(|who| who as u32 / 3).games {
            hasher.update(&game.finishes.iter().map(|finish| finish.who as u8).collect::<Vec<_>>());
        }
    }
    assert_eq!(&hasher.finalize().to_hex()[..16], "6f5578a5f4d9e48d");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_day_can_be_worked_out_again_and_comes_to_an_end(
        (format, count, seats, games) in (0..3usize, 2..11usize, 2..6usize, 1..3usize),
        rounds in proptest::option::of(1..5usize),
        events in proptest::collection::vec((0..16u8, any::<usize>()), 0..50),
    ) {
        let format = FORMATS[format];
        let mut day = Day::shaped(Shape { format, seats, games, rounds: rounds.filter(|_| format != Format::Knockout) }, count);
        for (event, dice) in events {
            let bracket = &day.bracket;
            let fixed: Vec<Vec<Vec<Who>>> = bracket.rounds[..bracket.begun].iter().map(|round| round.heats.iter().map(|heat| heat.entrants.clone()).collect()).collect();
            let open: Vec<HeatId> = bracket.open_heats().map(|(id, _)| id).collect();
            let latest = HeatId { round: bracket.begun.saturating_sub(1), heat: dice % 2 };
            match (event, open.get(dice % open.len().max(1))) {
                (0, _) => day.rule(bracket.enter(&format!("e{}", dice % 14))),
                (1, _) => day.rule(bracket.withdraw(dice % bracket.entries.len())),
                (2, _) => day.rule(bracket.void(latest, None, None)),
                (3, _) => day.rule(bracket.void(latest, Some(dice / 2 % 4), None)),
                (4, Some(&heat)) => day.rule(Ok(bracket.forfeit(heat.round, &bracket.next_game(heat).unwrap().1[..1 + dice / 8 % 2]))),
                (_, Some(&heat)) => day.play(heat, |who| (dice >> (2 * who) & 3 == 0).into()),
                (_, None) => {}
            }
            prop_assert_eq!(&day.restored(), &day.bracket);
            for (round, heats) in fixed.iter().enumerate() {
                prop_assert!(day.bracket.rounds[round].heats.iter().map(|heat| &heat.entrants).eq(heats), "a begun round was drawn again");
            }
        }
        let day = day.finish(by_number);
        let table = day.bracket.standings();
        prop_assert!(table.iter().filter(|it| it.rank == 1 && it.status == Status::In).count() <= 1, "{:?}", table);
        prop_assert!(table.iter().enumerate().all(|(index, it)| it.rank == index + 1 || it.rank == table[index - 1].rank));
    }
}
