use super::*;

fn from(last: u8) -> Caller {
    Caller { from: [192, 0, 2, last].into(), to: [192, 0, 2, 1].into() }
}

#[test]
fn other_computers_cannot_use_up_the_connections_reserved_for_the_host() {
    let limiter = ConnectionLimiter::default();
    let caps = Caps { total: 3, per_address: Some(2) };
    let acquire = |caller: Caller| limiter.acquire(caller.from, caps_for(caller, caps)).ok();
    let mut permits = vec![acquire(from(7)).unwrap(), acquire(from(7)).unwrap()];
    assert!(acquire(from(7)).is_none());
    permits.push(acquire(from(8)).unwrap());
    assert!(acquire(from(9)).is_none());
    let hosts: Vec<_> = std::iter::from_fn(|| acquire(from(1))).collect();
    assert_eq!(hosts.len(), HOST_RESERVE);

    drop((hosts, permits));
    assert!(acquire(from(7)).is_some());
}
