use super::*;

const LIMIT: Duration = Duration::from_millis(500);
const PROGRAM: SeatLoad = SeatLoad::Local(None);

fn taking(ms: u64) -> SeatLoad {
    let time = Duration::from_millis(ms);
    SeatLoad::Local(Some(ThinkTime { mean: time, peak: time }))
}

#[test]
fn a_heavy_or_unmeasured_bot_gets_a_core_and_light_ones_share() {
    let budget = CpuBudget::new(8);
    assert_eq!(budget.cost([PROGRAM, taking(100), taking(1), taking(1)], LIMIT), 2.0);
    assert_eq!(budget.cost([taking(1); 4], LIMIT), 1.0);
    assert_eq!(budget.games_at_once([PROGRAM; 3]), 2);
    assert_eq!(budget.games_at_once([taking(0); 4]), 8);
}

#[test]
fn a_game_too_heavy_for_the_machine_is_played_alone() {
    let budget = CpuBudget::new(2);
    let cost = budget.cost([PROGRAM; 4], LIMIT);
    assert!(budget.has_room(0.0, cost) && !budget.has_room(MIN_COST, cost));
    assert_eq!(budget.games_at_once([PROGRAM; 4]), 1);
    assert_eq!(budget.paced_cost([PROGRAM; 4], LIMIT), 0.5);
}
