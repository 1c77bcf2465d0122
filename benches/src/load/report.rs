//! Formats the results as a table.

use std::fmt::Write;

use serde::Serialize;

use super::{Load, Run};

#[derive(Debug, Serialize)]
pub struct Row {
    pub subject: &'static str,
    /// From 1.
    pub round: u8,
    pub load: Load,
    pub counts: bool,
    #[serde(flatten)]
    pub run: Run,
}

impl Row {
    pub fn new(subject: &'static str, round: u8, load: &Load, run: Run) -> Self {
        Self { subject, round, load: load.clone(), counts: run.counts(), run }
    }

    pub fn title(&self) -> String {
        format!("{} players, {}", self.load.players, self.subject)
    }
}

/// The rows of one round. The first is the server's.
pub fn table(rows: &[Row]) -> String {
    let Load { players, seats, hz, seconds, spectators, pests, .. } = rows[0].load;
    let mut text = format!(
        "{players} players in pits of {seats} at {hz} Hz for {seconds} s; snakes of {:.0} cells; \
         {spectators} spectators; {pests} pests\n\
         {:<13}  p50 ms  p99 ms  p99.9 ms  skipped   CPU      MB  alive  arrived\n",
        rows[0].run.mean_cells, ""
    );
    for Row { subject, counts, run, .. } in rows {
        let Run { skipped_ticks, cpu_percent, memory_mb, alive_percent, arrived_percent, .. } = run;
        let [p50, p99, p999] = [50.0, 99.0, 99.9].map(|percent| run.players.ms(percent));
        let verdict = if *counts { "" } else { "  DOES NOT COUNT" };
        _ = writeln!(
            text,
            "{subject:<13} {p50:>7.3} {p99:>7.3} {p999:>9.3} {skipped_ticks:>8} {cpu_percent:>4.0}% \
             {memory_mb:>7.1} {alive_percent:>5.0}% {arrived_percent:>7.1}%{verdict}"
        );
        if run.spectators.samples() > 0 {
            let [p50, p99, p999] = [50.0, 99.0, 99.9].map(|percent| run.spectators.ms(percent));
            _ = writeln!(text, "{:<13} {p50:>7.3} {p99:>7.3} {p999:>9.3}", "  spectators");
        }
    }
    text
}

/// The server's figures as multiples of each other subject's in the same round.
pub fn ratios(rounds: &[Vec<Row>]) -> String {
    let mut text = String::new();
    for (index, other) in rounds[0].iter().enumerate().skip(1) {
        let of = |figure: fn(&Run) -> f64| {
            median_and_range(
                rounds.iter().map(|rows| figure(&rows[0].run) / figure(&rows[index].run)),
            )
        };
        _ = writeln!(text, "p99, server to {}: {}", other.subject, of(p99));
        _ = writeln!(text, "CPU, server to {}: {}", other.subject, of(|run| run.cpu_percent));
    }
    text
}

/// The round whose ratio of the server's p99 to the next subject's is the median.
pub fn median_round(rounds: &[Vec<Row>]) -> &[Row] {
    let ratio = |rows: &[Row]| p99(&rows[0].run) / p99(&rows[1].run);
    let mut rounds: Vec<_> = rounds.iter().collect();
    rounds.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    rounds[rounds.len() / 2]
}

fn p99(run: &Run) -> f64 {
    run.players.ms(99.0)
}

fn median_and_range(values: impl Iterator<Item = f64>) -> String {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    let last = values.len() - 1;
    let median = (values[last / 2] + values[last.div_ceil(2)]) / 2.0;
    format!("{median:.2} ({:.2} to {:.2})", values[0], values[last])
}

#[cfg(test)]
mod tests {
    use super::median_and_range;

    #[test]
    fn the_median_is_the_middle_value_or_the_mean_of_the_middle_two() {
        assert_eq!(median_and_range([9.0, 1.0, 2.0].into_iter()), "2.00 (1.00 to 9.00)");
        assert_eq!(median_and_range([9.0, 1.0, 2.0, 3.0].into_iter()), "2.50 (1.00 to 9.00)");
    }
}
