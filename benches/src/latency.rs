use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;

/// Delays, to three significant figures.
#[derive(Clone, Debug)]
pub struct Latency(Histogram<u64>);

#[derive(Serialize)]
struct Summary {
    samples: u64,
    p50_ms: f64,
    p99_ms: f64,
    p99_9_ms: f64,
    max_ms: f64,
}

impl Latency {
    pub fn samples(&self) -> u64 {
        self.0.len()
    }

    /// The milliseconds within which `percent` of the delays lie.
    pub fn ms(&self, percent: f64) -> f64 {
        self.0.value_at_percentile(percent) as f64 / 1e3
    }
}

impl FromIterator<Duration> for Latency {
    fn from_iter<I: IntoIterator<Item = Duration>>(delays: I) -> Self {
        let mut histogram = Histogram::new(3).expect("three figures are in range");
        delays.into_iter().for_each(|delay| histogram += delay.as_micros() as u64);
        Self(histogram)
    }
}

impl Serialize for Latency {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [p50_ms, p99_ms, p99_9_ms, max_ms] = [50.0, 99.0, 99.9, 100.0].map(|p| self.ms(p));
        Summary { samples: self.samples(), p50_ms, p99_ms, p99_9_ms, max_ms }.serialize(serializer)
    }
}
