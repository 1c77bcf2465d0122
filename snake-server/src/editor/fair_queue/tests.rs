use futures_util::{FutureExt, future::join_all};
use parking_lot::Mutex;

use super::*;

fn visitor(name: impl ToString) -> Visitor {
    Visitor::Entrant(name.to_string())
}

#[tokio::test]
async fn visitors_take_turns_however_many_places_each_has() {
    let (queue, served) = (FairQueue::new(1), Mutex::new(String::new()));
    let mut holder = queue.join(visitor('x')).unwrap();
    holder.next_slot(|_| ()).await;
    let work = "aaaabc".chars().map(|name| {
        let (mut place, served) = (queue.join(visitor(name)).unwrap(), &served);
        async move {
            for _ in 0..2 {
                place.next_slot(|_| ()).await;
                served.lock().push(name);
                tokio::task::yield_now().await;
            }
        }
    });
    tokio::join!(biased; join_all(work), async { drop(holder) });
    assert_eq!(served.into_inner(), "abcabcaaaaaa");
    let state = queue.0.borrow();
    assert!(state.visitors.is_empty() && state.order.is_empty() && state.free_slots == 1);
}

#[tokio::test]
async fn one_visitor_leaves_half_of_the_slots_to_others() {
    let queue = FairQueue::new(2);
    let [mut first, mut second, mut other, mut last] =
        ["a", "a", "b", "c"].map(|name| queue.join(visitor(name)).unwrap());
    assert!(first.next_slot(|_| ()).now_or_never().is_some());
    assert!(second.next_slot(|_| ()).now_or_never().is_none());
    assert!(other.next_slot(|_| ()).now_or_never().is_some());

    drop(first);
    let mut ahead = None;
    assert!(last.next_slot(|count| ahead = Some(count)).now_or_never().is_none());
    assert_eq!(ahead, Some(1));
    drop(second);
    assert!(last.next_slot(|_| ()).now_or_never().is_some());
}

#[test]
fn places_are_limited_for_each_visitor_and_in_all() {
    let queue = FairQueue::new(1);
    let join = |index| queue.join(visitor(index / MAX_PLACES_PER_VISITOR)).unwrap();
    let mut places: Vec<_> = (0..MAX_PLACES).map(join).collect();
    assert_eq!(queue.join(visitor("new")).err(), Some(QueueFull::Total));
    places.pop();
    assert_eq!(queue.join(visitor(0)).err(), Some(QueueFull::PerVisitor));
    assert!(queue.join(visitor("new")).is_ok());
}
