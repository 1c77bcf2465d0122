use super::*;
use crate::code::Code;
use crate::protocol::NextStep::{Ask, Close, Hold};

const ANN: PlayerId = PlayerId(0);
const BOB: PlayerId = PlayerId(1);
const CAT: PlayerId = PlayerId(2);
const DAN: PlayerId = PlayerId(3);
const REVEALED: &str = "\nThe code was 1 2 3 3 (red yellow blue blue).";

/// Its first code is 1 2 3 3, and every later one 6 6 6 6.
fn game(choices: &[(PlayerId, &str)]) -> HitAndBlow {
    let mut first = Some(Code([1, 2, 3, 3]));
    let mut game = HitAndBlow::new(Box::new(move || first.take().unwrap_or(Code([6; 4]))));
    for &(player, choice) in choices {
        game.join(player);
        game.answer(player, choice);
    }
    game
}

fn pair() -> HitAndBlow {
    game(&[(ANN, "2"), (BOB, "2")])
}

/// Checks who is written to and what each must do next, and gives what they were told.
#[track_caller]
fn expect<const N: usize>(
    responses: Responses,
    expected: [(PlayerId, NextStep); N],
) -> [String; N] {
    let sent: Vec<_> = responses.iter().map(|(to, response)| (*to, response.then)).collect();
    assert_eq!(sent, expected, "{responses:?}");
    std::array::from_fn(|index| responses[index].1.text.clone())
}

fn is_empty(game: &HitAndBlow) -> bool {
    game.waiting.is_none() && game.seats.is_empty() && game.rounds.is_empty()
}

#[test]
fn a_bad_choice_shows_the_menu_again() {
    let [text] = expect(game(&[]).answer(ANN, "3"), [(ANN, Ask)]);
    assert!(text.ends_with(MENU));
}

#[test]
fn help_gives_the_rules_and_costs_no_guess() {
    let [at_the_menu] = expect(game(&[]).answer(ANN, "Help"), [(ANN, Ask)]);
    assert!(at_the_menu.contains("A hit is") && at_the_menu.ends_with(MENU), "{at_the_menu}");
    let [in_a_round] = expect(pair().answer(ANN, " ? "), [(ANN, Ask)]);
    assert!(in_a_round.contains("A hit is") && in_a_round.ends_with("Enter guess 1 of 4:"));
}

#[test]
fn a_guess_is_answered_with_itself_and_its_score() {
    let [text] = expect(game(&[(ANN, " 1 ")]).answer(ANN, "red 3 3 6"), [(ANN, Ask)]);
    assert_eq!(
        text,
        "Your guess 1 of 8: 1 3 3 6 (red blue blue white) - 2 hits, 1 blow\nEnter guess 2 of 8:"
    );
}

#[test]
fn the_eighth_guess_alone_wins_or_loses_and_malformed_ones_are_free() {
    for (last, verdict) in [("1 2 3 3", "You win!"), ("4 4 4 4", "You lose.")] {
        let mut game = game(&[(ANN, "1")]);
        for _ in 0..7 {
            expect(game.answer(ANN, "5 5 5 5"), [(ANN, Ask)]);
            expect(game.answer(ANN, "7 7 7 7"), [(ANN, Ask)]);
        }
        let [text] = expect(game.answer(ANN, last), [(ANN, Close)]);
        assert!(text.ends_with(&format!("{verdict}{REVEALED}")), "{text}");
        assert!(is_empty(&game));
    }
}

#[test]
fn the_player_who_waited_goes_first() {
    let mut game = game(&[]);
    expect(game.answer(BOB, "2"), [(BOB, Hold)]);
    expect(game.answer(CAT, "1"), [(CAT, Ask)]);
    expect(game.answer(ANN, "2"), [(BOB, Ask), (ANN, Hold)]);
}

#[test]
fn two_players_take_turns_and_both_lose_after_four_guesses_each() {
    let mut game = pair();
    for turn in 0..7 {
        let (guesser, next) = match turn % 2 {
            0 => (ANN, [(ANN, Hold), (BOB, Ask)]),
            _ => (BOB, [(ANN, Ask), (BOB, Hold)]),
        };
        let report = format!(
            "guess {} of 4: 3 4 4 4 (blue green green green) - 0 hits, 1 blow",
            turn / 2 + 1
        );
        for text in expect(game.answer(guesser, "3 4 4 4"), next) {
            assert_eq!(text.matches(&report).count(), 1, "{text}");
            assert_eq!(text.lines().count(), 2, "{text}");
        }
    }
    for text in expect(game.answer(BOB, "4 4 4 4"), [(ANN, Close), (BOB, Close)]) {
        assert!(text.ends_with(&format!("You both lose.{REVEALED}")), "{text}");
    }
    assert!(is_empty(&game));
}

#[test]
fn the_first_to_find_the_code_wins() {
    let mut game = pair();
    game.answer(ANN, "4 4 4 4");
    let [ann, bob] = expect(game.answer(BOB, "1 2 3 3"), [(ANN, Close), (BOB, Close)]);
    assert!(ann.starts_with("Opponent's guess 1 of 4: 1 2 3 3") && ann.contains("You lose."));
    assert!(bob.contains("4 hits, 0 blows\nYou win!"));
    assert!(is_empty(&game));
}

#[test]
fn a_malformed_guess_keeps_the_turn_and_stays_private() {
    let [text] = expect(pair().answer(ANN, "1 2 3"), [(ANN, Ask)]);
    assert!(text.ends_with("Enter guess 1 of 4:"));
}

#[test]
fn nobody_moves_out_of_turn_or_pairs_with_themselves() {
    expect(pair().answer(BOB, "1 2 3 3"), []);
    expect(game(&[(ANN, "2")]).answer(ANN, "2"), []);
}

#[test]
fn each_pair_has_its_own_code() {
    let mut game = game(&[(ANN, "2"), (BOB, "2"), (CAT, "2"), (DAN, "2")]);
    expect(game.answer(CAT, "6 6 6 6"), [(CAT, Close), (DAN, Close)]);
    expect(game.answer(ANN, "6 6 6 6"), [(ANN, Hold), (BOB, Ask)]);
}

#[test]
fn a_player_who_left_while_waiting_is_never_paired() {
    let mut game = game(&[(ANN, "2")]);
    expect(game.leave(ANN, LeaveReason::Left), [(ANN, Close)]);
    expect(game.answer(BOB, "2"), [(BOB, Hold)]);
    expect(game.leave(DAN, LeaveReason::Left), [(DAN, Close)]);
    expect(game.answer(CAT, "2"), [(BOB, Ask), (CAT, Hold)]);
}

#[test]
fn leaving_mid_game_tells_the_other() {
    for (leaver, other) in [(ANN, 1), (BOB, 0)] {
        let mut game = pair();
        let texts = expect(game.leave(leaver, LeaveReason::Left), [(ANN, Close), (BOB, Close)]);
        assert!(texts[other].starts_with("Your opponent has left"));
        assert!(texts[other].ends_with(REVEALED));
        assert!(is_empty(&game));
    }
}

#[test]
fn a_stall_is_blamed_on_whoever_has_the_turn() {
    for noticed_by in [ANN, BOB] {
        let responses = pair().leave(noticed_by, LeaveReason::Idle);
        let [ann, bob] = expect(responses, [(ANN, Close), (BOB, Close)]);
        assert!(ann.starts_with("You have been idle"));
        assert!(bob.starts_with("Your opponent took too long"));
    }
}
