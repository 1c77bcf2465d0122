use futures_util::FutureExt;
use snake_shared::Turn;

use super::*;

fn answer(tick: u32, turn: Turn) -> Input {
    Input::Answer { tick, to: Steer::Relative(turn) }
}

fn taken(inbox: &Inbox) -> Vec<(usize, Input)> {
    let mut pending = Pending::default();
    inbox.take(&mut pending);
    pending.inputs.into_iter().map(|(seat, input, _)| (seat, input)).collect()
}

#[test]
fn a_flood_is_bounded_and_loses_neither_the_first_newest_answer_nor_another_seats() {
    let inbox = Inbox::default();
    (0..100).for_each(|_| inbox.send(0, answer(4, Turn::Right)));
    inbox.send(0, answer(5, Turn::Left));
    (0..100).for_each(|_| inbox.send(0, answer(5, Turn::Right)));
    inbox.send(1, answer(5, Turn::Left));
    let inputs = taken(&inbox);
    assert_eq!(inputs.len(), MAX_WAITING_PER_SEAT + 1);
    assert_eq!(inputs[0], (0, answer(5, Turn::Left)));
    assert_eq!(inputs.last(), Some(&(1, answer(5, Turn::Left))));
}

#[test]
fn only_the_latest_state_of_a_connection_is_kept() {
    let inbox = Inbox::default();
    [Input::Dropped, Input::Resumed, Input::Dropped].into_iter().for_each(|it| inbox.send(0, it));
    assert_eq!(taken(&inbox), [(0, Input::Dropped)]);
}

#[test]
fn answers_wake_the_loop_only_once_every_awaited_seat_has_sent_one() {
    let inbox = Inbox::default();
    inbox.send(0, answer(0, Turn::Left));
    assert!(inbox.wait(None).now_or_never().is_none());
    let mut waiting = Box::pin(inbox.wait(Some(0b101)));
    assert!(waiting.as_mut().now_or_never().is_none());
    inbox.send(1, answer(0, Turn::Left));
    assert!(waiting.as_mut().now_or_never().is_none());
    inbox.send(2, answer(0, Turn::Left));
    assert!(waiting.now_or_never().is_some());
}
