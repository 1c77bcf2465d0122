//! It is not in the library, where criterion would add to the features of the programs' build.

/// A `Criterion` that spends two seconds on each benchmark, unless its flags say otherwise.
pub fn short_criterion() -> criterion::Criterion {
    let millis = std::time::Duration::from_millis;
    criterion::Criterion::default().warm_up_time(millis(500)).measurement_time(millis(1500))
}
