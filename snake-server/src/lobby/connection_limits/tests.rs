use super::*;

#[test]
fn dropped_permits_leave_no_count_behind() {
    let limiter = ConnectionLimiter::default();
    let caps = Caps { total: 3, per_address: Some(2) };
    let acquire = |last: u8| limiter.acquire([192, 0, 2, last].into(), caps);
    let permits = [7, 7, 7, 8, 9].map(acquire);
    assert!(matches!(
        permits,
        [Ok(_), Ok(_), Err(CapReached::PerAddress), Ok(_), Err(CapReached::Total)]
    ));
    drop(permits);
    let counts = limiter.0.lock();
    assert_eq!((counts.total, counts.by_address.len()), (0, 0));
}
