//! Prometheus metrics of how well ticks keep time.

use std::time::Duration;

use prometheus_client::{
    metrics::{
        counter::Counter,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Registry, Unit},
};

use super::referee::TickStats;

/// Clones share their figures.
#[derive(Clone, Debug)]
pub struct TickMetrics {
    lateness: Histogram,
    work: Histogram,
    ticks: Counter,
    skipped: Counter,
    late_turns: Counter,
}

impl TickMetrics {
    pub fn new(registry: &mut Registry) -> Self {
        // From 10 µs to 1.3 s.
        let seconds = || Histogram::new(exponential_buckets(0.000_01, 2.0, 18));
        let (ticks, skipped, late_turns) = Default::default();
        let metrics = Self { lateness: seconds(), work: seconds(), ticks, skipped, late_turns };
        let help = "How long after its deadline a fixed-pace tick started";
        registry.register_with_unit("tick_lateness", help, Unit::Seconds, metrics.lateness.clone());
        let help = "The time from the start of a tick until every player had been sent it";
        registry.register_with_unit("tick_work", help, Unit::Seconds, metrics.work.clone());
        registry.register("ticks", "Ticks played, other than inline", metrics.ticks.clone());
        registry.register(
            "skipped_ticks",
            "Deadlines given up after a stall",
            metrics.skipped.clone(),
        );
        registry.register(
            "late_turns",
            "Ticks on which a bot had no answer",
            metrics.late_turns.clone(),
        );
        metrics
    }

    pub(super) fn record(&self, tick: TickStats, work: Duration) {
        if let Some(lateness) = tick.lateness {
            self.lateness.observe(lateness.as_secs_f64());
        }
        self.work.observe(work.as_secs_f64());
        self.ticks.inc();
        self.skipped.inc_by(tick.skipped.into());
        self.late_turns.inc_by(tick.late_turns.into());
    }
}
