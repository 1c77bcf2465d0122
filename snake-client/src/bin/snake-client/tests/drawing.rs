use std::time::{Duration, Instant};

use ratatui::style::Color;
use snake_client::{Coordinate, Direction, Lobby, Pit, Rules, SnakeState};

use super::*;

const DEFAULT_SIZE: (u16, u16) = (80, 24);

#[test]
fn without_colour_each_snake_has_its_own_marks_and_a_head_shows_its_heading() {
    let mut state = seated(&duel(), 2);
    state.show(
        &Pit::new(*duel().rules(), 9, &snake_states(&duel()), duel().apples()).unwrap(),
        None,
    );
    let expected = " Snake Fest · pit main · game 7     tick 9 of 1800
┌────────────┐   Standings                  apples
│      ██    │    1  A  Ada                  ►   0
│AAAA►►██    │          length 3
│      ██  ()│    1  B  Bo (you)             ▼   0
│      ██    │          length 5
│      ▼▼    │
│            │
└────────────┘
          You are  B  · score 0 · rank 1
          ←→ turn left, right  Esc quit
";
    assert_eq!(text(&screen(&state, (51, 11), Theme::Plain)), expected);
}

fn snake_states(pit: &Pit) -> Vec<SnakeState> {
    pit.snakes().map(|snake| snake.state()).collect()
}

#[test]
fn the_default_board_fits_80_by_24_whole_with_every_head_marked() {
    let pit = opening(40, 30, 4);
    let text = text(&screen(&seated(&pit, 1), DEFAULT_SIZE, Theme::Plain));
    let inside = text.lines().filter_map(|line| line.split('│').nth(1));
    let inside: Vec<Vec<char>> = inside.map(|row| row.chars().collect()).collect();
    assert_eq!((inside.len(), inside[0].len()), (15, 40), "{text}");
    assert_eq!(text.matches(&"─".repeat(40)).count(), 2, "{text}");
    let at = |x: i32, row: i32| inside[row as usize][x as usize];
    for apple in pit.apples() {
        assert_eq!(at(apple.x, apple.y / 2), ['°', 'o'][apple.y as usize % 2], "{text}");
    }
    for (snake, letter) in pit.snakes().zip('A'..) {
        let head = snake.head().unwrap();
        let beside = |side| Coordinate::new(head.x, head.y / 2).step(side);
        let marks = Direction::ALL.map(beside).map(|spot| at(spot.x, spot.y));
        let heading = snake.heading() as usize;
        assert_eq!(marks[heading], ['▲', '►', '▼', '◄'][heading], "{text}");
        assert!(marks.contains(&letter), "{text}");
    }
}

#[test]
fn cells_are_square_at_every_size() {
    for (size, columns) in [((80, 24), 40), ((120, 40), 80), ((200, 70), 160), ((280, 99), 240)] {
        let text = text(&screen(&seated(&opening(40, 30, 2), 1), size, Theme::Plain));
        let rows = text.lines().filter(|line| line.trim_start().starts_with('│')).count();
        assert!(text.contains(&format!("└{}┘", "─".repeat(columns))), "{text}");
        assert_eq!(2 * rows * 40, columns * 30, "{text}");
    }
}

#[test]
fn a_large_board_scrolls_to_keep_your_head_in_view() {
    let mut rules = Rules::SNAKES;
    (rules.width, rules.height) = (256, 256);
    for (x, y, walls) in [(0, 0, 2), (128, 128, 0), (255, 100, 1), (255, 255, 2)] {
        let mut you = SnakeState::new(vec![Coordinate::new(x, y)], Direction::North);
        you.growth = 2;
        let pit = Pit::new(rules, 5, &[you], &[]).unwrap();
        let text = text(&screen(&seated(&pit, 1), DEFAULT_SIZE, Theme::Plain));
        assert_eq!(text.matches(['▀', '▄']).count(), 1, "{text}");
        let sides = usize::from(text.contains('│')) + usize::from(text.contains('─'));
        assert_eq!(sides, walls, "{text}");
    }
}

#[test]
fn without_colour_half_blocks_tell_your_snake_from_a_rival() {
    let board = |you| text(&screen(&seated(&duel(), you), (24, 9), Theme::Plain));
    assert!(board(1).contains("│▄▄▄⣿") && board(2).contains("│⣤⣤⣤█"), "{}{}", board(1), board(2));
}

#[test]
fn no_color_means_no_colour_at_all() {
    let coloured = |size, theme| {
        let buffer = screen(&seated(&opening(40, 30, 4), 1), size, theme);
        buffer.content.iter().any(|cell| (cell.fg, cell.bg) != (Color::Reset, Color::Reset))
    };
    for size in [DEFAULT_SIZE, (120, 40), (200, 70)] {
        assert!(coloured(size, Theme::Colour) && !coloured(size, Theme::Plain));
    }
}

#[test]
fn the_lobby_and_the_countdown_show_which_player_is_you() {
    let mut state = waiting(Role::Guest);
    let mut lobby = Lobby::default();
    lobby.players = names(&duel());
    lobby.seats = 4;
    lobby.starts_in_ms = Some(5000);
    let now = Instant::now();
    let after = |state: &ClientState, ms| {
        let then = now + Duration::from_millis(ms);
        drawn(DEFAULT_SIZE, |frame| view::live(frame, state, Theme::Colour, then))
    };
    state.lobby = Some((lobby, now));
    assert_shows(&after(&state, 1500), &["Starting in 4 s", "2 of 4 seats", "Ada (you)", "Bo"]);

    let pit = opening(40, 30, 2);
    state = seated(&pit, 2);
    state.show(&pit, Some(now + Duration::from_secs(3)));
    assert_shows(&after(&state, 1500), &[" YOU ", "You are  B ", "Starting in 2…", "Bo (you)"]);
}

#[test]
fn the_cause_of_death_is_shown_during_the_game_and_in_the_results() {
    let mut state = seated(&duel(), 1);
    let pit = step(&mut state);
    let why = "You ran into Bo at tick 1.";
    assert_shows(&screen(&state, DEFAULT_SIZE, Theme::Plain), &[why, "xx", "Enter play again"]);
    state.game_over(&outcome(&pit));
    let result_message = "You came 2nd of 2, with 0 apples. Bo won.";
    assert_shows(&screen(&state, DEFAULT_SIZE, Theme::Plain), &["Results", why, result_message]);
    assert_shows(&screen(&state, (30, 16), Theme::Plain), &["Results", why, "Bo won."]);
}

#[test]
fn after_missed_ticks_the_servers_results_are_shown() {
    let mut ended = outcome(&step(&mut seated(&duel(), 1)));
    ended.results[1].score = 12;
    let mut state = seated(&duel(), 2);
    state.game_over(&ended);
    let phrases = ["You won, with 12 apples!", "ran into Bo at tick 1", "ended at tick 1"];
    assert_shows(&screen(&state, DEFAULT_SIZE, Theme::Colour), &phrases);
}

#[test]
fn a_game_that_was_abandoned_has_no_winner() {
    let mut state = seated(&duel(), 1);
    let mut ended = outcome(&duel());
    ended.results.iter_mut().for_each(|placing| placing.fault = Some("it broke".into()));
    state.game_over(&ended);
    assert_eq!(state.last_result.as_deref(), Some("No result: it broke."));
}

#[test]
fn a_crowded_scoreboard_always_lists_you() {
    let state = seated(&opening(100, 100, 64), 64);
    assert_shows(&screen(&state, DEFAULT_SIZE, Theme::Colour), &["(you)", "and 46 more"]);
}

#[test]
fn every_screen_can_be_drawn_at_any_size_and_says_how_to_quit() {
    let mut ended = seated(&duel(), 1);
    let pit = step(&mut ended);
    ended.game_over(&outcome(&pit));
    let mut states = vec![ended, waiting(Role::Entrant), waiting(Role::Spectator)];
    for pit in [opening(5, 5, 1), opening(41, 31, 9), opening(256, 5, 2), opening(256, 256, 64)] {
        let mut state = seated(&pit, 1);
        state.show(&pit, Some(Instant::now() + Duration::from_secs(3600)));
        states.push(state);
    }
    for (state, theme) in states.iter().zip([Theme::Colour, Theme::Plain].iter().cycle()) {
        for width in [0, 1, 23, 24, 25, 35, 69, 70, 71, 130] {
            for height in [0, 1, 7, 8, 9, 12, 21, 40] {
                let buffer = screen(state, (width, height), *theme);
                if width > 1 && height > 1 {
                    assert_shows(&buffer, &["Esc"]);
                }
            }
        }
    }
}
