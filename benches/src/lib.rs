//! The workloads of the benchmarks, and the load generator. Nothing here is promised.
#![doc(hidden)]

pub mod instant_player;
pub mod latency;
pub mod load;
pub mod rings;
