//! Where snakes start under `spread`.

use snake_shared::{Coordinate, Game, MAX_SNAKES, Pit, Rules, Seed};

use crate::boards::rules;

/// Every number of snakes that fits, on boards from the smallest to the largest.
fn openings() -> impl Iterator<Item = Pit> {
    let sides = [5, 6, 7, 8, 11, 20, 30, 41];
    let sizes = sides.into_iter().flat_map(move |width| sides.map(|height| (width, height)));
    sizes.chain([(40, 30), (256, 256), (5, 256), (256, 6)]).flat_map(|(width, height)| {
        let mut rules = Rules::default();
        rules.width = width;
        rules.height = height;
        rules.apples = 1;
        let game = move |snakes| Game::new(rules, snakes, Seed(snakes as u64)).ok();
        (1..=MAX_SNAKES).map_while(game).map(|game| game.pit().clone())
    })
}

fn heads(pit: &Pit) -> Vec<Coordinate> {
    pit.snakes().map(|snake| snake.head().unwrap()).collect()
}

#[test]
fn starts_are_off_the_walls_on_one_colour_and_face_open_board() {
    for pit in openings() {
        let heads = heads(&pit);
        let size = pit.size();
        for (snake, head) in pit.snakes().zip(&heads) {
            assert_eq!((snake.body().len(), snake.growth()), (1, 2));
            assert!((1..size.x - 1).contains(&head.x) && (1..size.y - 1).contains(&head.y));
            assert_eq!(head.distance(heads[0]) % 2, 0, "{pit:?}");
        }
        let mut next = pit.clone();
        next.step(&pit.snakes().map(|snake| snake.heading()).collect::<Vec<_>>());
        assert_eq!(next.living().count(), heads.len(), "{pit:?}");
    }
}

#[test]
fn each_snake_has_its_own_first_apple_equally_far_away() {
    for pit in openings() {
        let heads = heads(&pit);
        assert_eq!(pit.apples().len(), heads.len(), "{pit:?}");
        let distances = heads.iter().map(|head| {
            let is_own = |apple: &&Coordinate| {
                let mut rivals = heads.iter().filter(|rival| *rival != head);
                rivals.all(|rival| rival.distance(**apple) > head.distance(**apple))
            };
            head.distance(*pit.apples().iter().find(is_own).unwrap_or_else(|| panic!("{pit:?}")))
        });
        let distances: Vec<_> = distances.collect();
        assert!(distances.iter().all(|&distance| distance == distances[0]), "{pit:?}");
    }
}

#[test]
fn a_default_duel_looks_the_same_from_either_seat() {
    let game = Game::new(Rules::default(), 2, Seed(1)).unwrap();
    let (a, b) = (game.pit().snake(1), game.pit().snake(2));
    let head = a.head().unwrap();
    assert_eq!(b.head(), Some(Coordinate::new(39 - head.x, 29 - head.y)));
    assert_eq!(b.heading(), a.heading().opposite());
}

#[test]
fn with_apples_set_to_zero_a_game_starts_with_none() {
    for layout in ["spread", "battlesnake"] {
        let settings = [("apples", "0"), ("layout", layout), ("width", "11"), ("height", "11")];
        assert_eq!(Game::new(rules(&settings), 4, Seed(1)).unwrap().pit().apples(), []);
    }
}

#[test]
fn too_many_snakes_is_an_error_that_says_how_many_fit() {
    let small = rules(&[("width", "7"), ("height", "7")]);
    let error = Game::new(small, 30, Seed(1)).unwrap_err().to_string();
    assert!(error.contains("7×7 board, where 5 fit"), "{error}");
    assert!(Game::new(small, 5, Seed(1)).is_ok() && Game::new(small, 6, Seed(1)).is_err());
    assert!(Game::new(Rules::default(), 64, Seed(1)).is_ok());
}

#[test]
fn a_restarted_game_is_the_new_game_of_that_seed() {
    for seed in 0..200 {
        let mut games = crate::random_games::RandomGames::new(seed);
        let mut restarted = games.game();
        let rules = *restarted.pit().rules();
        let snakes = restarted.pit().snakes().len();
        restarted.step(&games.directions(restarted.pit()));
        restarted.restart(&snake_shared::Opening::new(rules, snakes).unwrap(), Seed(seed));
        let mut new = Game::new(rules, snakes, Seed(seed)).unwrap();
        for _ in 0..20 {
            assert_eq!(restarted.pit(), new.pit(), "seed {seed}");
            let directions = games.directions(new.pit());
            restarted.step(&directions);
            new.step(&directions);
        }
    }
}
