use snake_bot::Strategy;

use super::*;

const GREEDY: BotSpec = BotSpec::BuiltIn(Strategy::Greedy);

fn idle(pool: &BotPool) -> usize {
    pool.0.lock().idle.len()
}

#[test]
fn a_returned_bot_is_reused_and_only_so_many_are_kept() {
    let pool = BotPool::default();
    pool.insert("Ada", GREEDY, BotLog::default());
    assert!(pool.lease("Bo").is_none());
    drop(pool.lease("Ada"));
    drop(pool.lease("Ada"));
    assert_eq!(idle(&pool), 1);
    drop(Vec::from_iter((0..2 * MAX_IDLE).map(|_| pool.lease("Ada"))));
    assert_eq!(idle(&pool), MAX_IDLE);
}

#[test]
fn a_bot_that_changed_during_its_game_is_not_reused() {
    let pool = BotPool::default();
    let set = |version: &str| pool.set_bots([("Ada", GREEDY, Some(version.into()))]);
    assert_eq!(set("1"), ["Ada"]);
    let (first, second) = (pool.lease("Ada"), pool.lease("Ada"));
    assert!(set("1").is_empty());
    drop(first);
    assert_eq!(idle(&pool), 1);
    assert_eq!(set("2"), ["Ada"]);
    drop(second);
    assert_eq!(idle(&pool), 0);
}
