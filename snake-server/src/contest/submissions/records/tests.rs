use super::*;

fn sent_by(entrants: &[&str]) -> Records {
    Records::new((1..).zip(entrants).map(|(id, &entrant)| Submission {
        id,
        entrant: entrant.into(),
        file_name: "bot.py".into(),
        hash: String::new(),
        bytes: 1,
        submitted_ms: 0,
        from_folder: false,
        verdict: None,
    }))
}

#[test]
fn entrants_take_turns_and_each_ones_hand_ins_keep_their_order() {
    let mut records = sent_by(&["A", "A", "A", "B", "B", "C"]);
    let mut order = Vec::new();
    while let Some(next) = records.start_next() {
        records.finish(next.id, Verdict::default());
        order.push(next.id);
    }
    assert_eq!(order, [1, 4, 6, 2, 5, 3]);
}

#[test]
fn a_rejected_hand_in_displaces_nothing_and_one_entrant_is_judged_once_at_a_time() {
    let mut records = sent_by(&["A", "a"]);
    assert_eq!(records.start_next().unwrap().id, 1);
    assert!(records.start_next().is_none());
    records.finish(1, Verdict::default());
    records.finish(2, Verdict { reason: Some("it crashed".into()), ..Verdict::default() });
    assert_eq!(records.current("A").unwrap().id, 1);
}
