//! The `battlesnake` preset, checked against what Battlesnake's official engine did.

use std::collections::BTreeSet;

use snake_shared::{Cause, Coordinate, Direction, Game, Pit, Rules, Seed, SnakeState};

/// Set this to the path of more games in the same format to check those instead.
const MORE_GAMES: &str = "OFFICIAL_GAMES";

fn rules(width: &str, height: &str) -> Rules {
    let mut rules = Rules::BATTLESNAKE;
    rules.set("width", width).and_then(|()| rules.set("height", height)).unwrap();
    rules
}

/// Converts between Battlesnake's coordinates and ours. It is its own inverse.
fn flipped(rules: &Rules, cell: Coordinate) -> Coordinate {
    Coordinate::new(cell.x, rules.height as i32 - 1 - cell.y)
}

fn cell(rules: &Rules, text: &str) -> Coordinate {
    let (x, y) = text.split_once(',').unwrap();
    flipped(rules, Coordinate::new(x.parse().unwrap(), y.parse().unwrap()))
}

fn facts(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn beside_a_head(pit: &Pit, cell: Coordinate) -> bool {
    pit.living().any(|snake| snake.head().unwrap().distance(cell) == 1)
}

/// The position as the fixture's digest takes it.
fn position(pit: &Pit) -> String {
    let written = |cells: Vec<Coordinate>| {
        cells.iter().map(|cell| format!("{},{}", cell.x, cell.y)).collect::<Vec<_>>().join(" ")
    };
    let mut text = String::new();
    for snake in pit.living() {
        let mut body: Vec<_> = snake.body().map(|cell| flipped(pit.rules(), cell)).collect();
        body.resize(snake.length() as usize, *body.last().unwrap());
        text += &format!("{} {} {}\n", snake.id(), snake.health().unwrap(), written(body));
    }
    let mut apples: Vec<_> = pit.apples().iter().map(|&cell| flipped(pit.rules(), cell)).collect();
    apples.sort();
    text + &written(apples) + "\n"
}

/// Plays the moves of one recorded game on our engine, and returns the last position.
fn replay(lines: &[Vec<&str>]) -> Pit {
    let [header, apples, falls, snakes @ ..] = lines else { panic!("a short game: {lines:?}") };
    let ["game", width, height, ticks, digest] = header[..] else { panic!("{header:?}") };
    let rules = rules(width, height);
    let starting_state = |snake: &Vec<&str>| {
        let mut state = SnakeState::new(vec![cell(&rules, snake[1])], Direction::North);
        state.growth = rules.start_length - 1;
        state
    };
    let apples: Vec<_> = apples[1..].iter().map(|text| cell(&rules, text)).collect();
    let mut pit =
        Pit::new(rules, 0, &snakes.iter().map(starting_state).collect::<Vec<_>>(), &apples)
            .unwrap();
    let mut falls = falls[1..].iter().map(|fall| fall.split_once(':').unwrap()).peekable();
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    while !pit.is_over() {
        let heading = |snake: &Vec<&str>| {
            let letter = snake[4].as_bytes().get(pit.tick() as usize).unwrap_or(&b'u');
            Direction::ALL[b"urdl".iter().position(|known| known == letter).unwrap()]
        };
        pit.step(&snakes.iter().map(heading).collect::<Vec<_>>());
        while let Some((_, apple)) = falls.next_if(|(tick, _)| tick.parse() == Ok(pit.tick())) {
            let apple = cell(&rules, apple);
            assert!(!beside_a_head(&pit, apple) && pit.place_apple(apple), "{digest}: {pit:?}");
        }
        for byte in position(&pit).bytes() {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    assert_eq!(format!("{} {hash:016x}", pit.tick()), format!("{ticks} {digest}"));
    for (snake, recorded) in pit.snakes().zip(snakes) {
        let fate = snake.death().map_or("alive".into(), |death| death.cause.to_string());
        let lived = snake.death().map_or(pit.tick(), |death| death.tick) as usize;
        assert_eq!((fate.as_str(), lived), (recorded[2], recorded[4].len()), "{digest}");
        // Among equally long rivals in a head-on, the official engine blames one, and ours none.
        if let Some(death) = snake.death().filter(|d| d.by.is_some() || d.cause != Cause::HeadOn) {
            assert_eq!(death.by, recorded[3].parse().ok(), "{digest}");
        }
    }
    pit
}

#[test]
fn whole_official_games_agree_on_every_tick() {
    let more = std::env::var(MORE_GAMES).map(|path| std::fs::read_to_string(path).unwrap());
    let text = more.as_deref().unwrap_or(include_str!("games.txt"));
    let lines: Vec<Vec<_>> = facts(text).map(|line| line.split_whitespace().collect()).collect();
    let ends: Vec<_> = lines.chunk_by(|_, next| next[0] != "game").map(replay).collect();
    let deaths = ends.iter().flat_map(|pit| pit.snakes().filter_map(|snake| snake.death()));
    let causes: BTreeSet<_> = deaths.map(|death| death.cause).collect();
    assert!(causes.iter().eq(Cause::ALL), "the games show only {causes:?}");
    println!("{} games and {} ticks agree", ends.len(), ends.iter().map(Pit::tick).sum::<u32>());
}

#[test]
fn openings_use_exactly_the_official_cells() {
    for line in facts(include_str!("openings.txt")) {
        let parts: Vec<Vec<_>> = line.split('|').map(|p| p.split_whitespace().collect()).collect();
        let [width, height, snakes, apples] = parts[0][..] else { panic!("{line}") };
        let rules = rules(width, height);
        let mut starts = BTreeSet::new();
        let mut apple_cells = BTreeSet::new();
        for seed in 0..500 {
            let game = Game::new(rules, snakes.parse().unwrap(), Seed(seed)).unwrap();
            assert_eq!(Ok(game.pit().apples().len()), apples.parse(), "seed {seed}: {line}");
            starts.extend(game.pit().snakes().filter_map(|snake| snake.head()));
            apple_cells.extend(game.pit().apples());
        }
        let official = |part: usize| parts[part].iter().map(|text| cell(&rules, text)).collect();
        assert_eq!((starts, apple_cells), (official(1), official(2)), "{:?}", parts[0]);
    }
}

#[test]
fn four_snakes_start_all_in_corners_or_all_at_the_sides() {
    let in_corners = |seed| {
        let game = Game::new(Rules::BATTLESNAKE, 4, Seed(seed)).unwrap();
        let heads = game.pit().snakes().filter_map(|snake| snake.head());
        heads.filter(|head| head.x != 5 && head.y != 5).count()
    };
    assert_eq!((0..100).map(in_corners).collect::<BTreeSet<_>>(), [0, 4].into());
}

#[test]
fn a_new_apple_falls_anywhere_free_except_beside_a_head() {
    let drawing = "
        . . . . .
        > > A . .
        . . . . .
        . . . . .
        . . . . .";
    let mut fallen = BTreeSet::<Coordinate>::new();
    for seed in 0..500 {
        let pit = Pit::from_text(Rules::BATTLESNAKE, drawing).unwrap();
        let mut game = Game::from_pit(pit, Seed(seed));
        game.step(&[Direction::East]);
        assert!(!beside_a_head(game.pit(), game.pit().apples()[0]), "seed {seed}");
        fallen.extend(game.pit().apples());
    }
    assert_eq!(fallen.len(), 25 - 3 - 3);
}
