use snake_bot::Strategy;
use snake_client::in_process::InProcessPlayer;
use snake_shared::{Cause, Game, GameId, Outcome, Pit, Rules, Seed, replay::Recorder, wire::Pace};

use super::*;

fn stored_game(rules: Rules, bots: &[Strategy], seed: Seed) -> Replay {
    let mut game = Game::new(rules, bots.len(), seed).unwrap();
    let mut recorder = Recorder::new(&game);
    let mut players: Vec<_> = (bots.iter().zip(1..))
        .map(|(bot, id)| InProcessPlayer::in_pit(bot.player(), game.pit(), id, seed.bot_seed(id)))
        .collect();
    while !game.pit().is_over() {
        let moves: Vec<_> = players.iter_mut().map(|it| it.direction(game.pit(), None)).collect();
        game.step(&moves);
        recorder.record(&game);
    }
    let names = (1..=bots.len()).map(|id| id.to_string()).collect();
    let outcome = Outcome::of(GameId(1), seed, game.pit(), names);
    Replay::from_bytes(&recorder.finish(Pace::Lockstep, 0, &outcome)).unwrap()
}

fn small(mut rules: Rules, side: u32) -> Rules {
    (rules.width, rules.height, rules.max_ticks) = (side, side, 150);
    rules
}

/// Tries every sequence of moves, with no shortcut.
fn survives(scenario: &Scenario, pit: &Pit, direction: Direction) -> bool {
    let next = scenario.step(pit, direction);
    next.snake(scenario.snake).is_alive()
        && (next.tick() >= scenario.goal
            || Direction::ALL.iter().any(|&it| survives(scenario, &next, it)))
}

#[test]
fn it_agrees_with_an_exhaustive_search_on_small_boards() {
    use Strategy::{Greedy, Random};
    let mut hungry = small(Rules::BATTLESNAKE, 7);
    hungry.health = 8;
    let cases = [
        (small(Rules::SNAKES, 5), &[Greedy][..]),
        (small(Rules::SNAKES, 6), &[Greedy, Random]),
        (hungry, &[Random, Greedy, Random]),
    ];
    let mut causes = Vec::new();
    let mut longest_doom = 0;
    for (seed, (rules, bots)) in (0..60).zip(cases.into_iter().cycle()) {
        let replay = stored_game(rules, bots, Seed(seed));
        for Finding { snake, death, last_chance, undecided, .. } in last_chances(&replay).unwrap() {
            let scenario = Scenario::new(replay.play(), snake, death.tick).unwrap();
            let expected = (0..death.tick).rev().find_map(|tick| {
                let pit = scenario.recorded(tick).unwrap();
                let saving = Direction::ALL.into_iter().filter(|&it| survives(&scenario, pit, it));
                Some((tick, Vec::from_iter(saving))).filter(|(_, saving)| !saving.is_empty())
            });
            let found = last_chance.map(|it| (it.tick, it.routes.iter().map(|it| it[0]).collect()));
            assert_eq!((&found, undecided), (&expected, None), "seed {seed}, snake {snake}");
            causes.push(death.cause);
            longest_doom = longest_doom.max(found.map_or(0, |(tick, _)| death.tick - tick));
        }
    }
    assert!(Cause::ALL.iter().all(|cause| causes.contains(cause)), "{causes:?}");
    assert!(longest_doom >= 5, "{longest_doom}");
}

#[test]
fn a_snake_that_repeats_its_moves_gets_the_stored_game() {
    let replay = stored_game(small(Rules::SNAKES, 12), &[Strategy::Greedy; 3], Seed(1));
    for Finding { snake, death, .. } in last_chances(&replay).unwrap() {
        let scenario = Scenario::new(replay.play(), snake, death.tick).unwrap();
        for tick in 0..death.tick {
            let next = scenario.recorded(tick + 1).unwrap();
            let pit = scenario.recorded(tick).unwrap();
            assert_eq!(&scenario.step(pit, next.snake(snake).heading()), next);
        }
    }
}

#[test]
fn a_search_that_runs_out_says_so_and_claims_nothing() {
    let replay = stored_game(small(Rules::SNAKES, 8), &[Strategy::Greedy], Seed(1));
    let [finding] = &last_chances(&replay).unwrap()[..] else { panic!("one death") };
    let scenario = Scenario::new(replay.play(), 1, finding.death.tick).unwrap();
    let starved = search_backwards(&scenario, finding.death, 1);
    assert!(starved.last_chance.is_none());
    let (first, last) = starved.undecided.unwrap();
    assert!((first..=last).contains(&finding.last_chance.as_ref().unwrap().tick));
}
