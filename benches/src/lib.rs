//! The workloads of the benchmarks, and the load generator. Nothing here is promised.
#![doc(hidden)]

pub mod latency;
pub mod load;
pub mod rings;

/// A `Criterion` that spends two seconds on each benchmark, unless its flags say otherwise.
pub fn short_criterion() -> criterion::Criterion {
    let millis = std::time::Duration::from_millis;
    criterion::Criterion::default().warm_up_time(millis(500)).measurement_time(millis(1500))
}
