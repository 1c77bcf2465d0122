//! Formats the results as a table.

use std::fmt::Write;

use serde::Serialize;

use super::{Load, Run};

#[derive(Debug, Serialize)]
pub struct Row {
    pub subject: &'static str,
    pub load: Load,
    pub counts: bool,
    #[serde(flatten)]
    pub run: Run,
}

impl Row {
    pub fn new(subject: &'static str, load: &Load, run: Run) -> Self {
        Self { subject, load: load.clone(), counts: run.counts(), run }
    }

    pub fn title(&self) -> String {
        format!("{} players, {}", self.load.players, self.subject)
    }
}

/// The rows of one load. The first is the server's, and the others are compared with it.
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
    for other in &rows[1..] {
        let ratio = rows[0].run.players.ms(99.0) / other.run.players.ms(99.0);
        _ = writeln!(text, "p99, server to {}: {ratio:.2}", other.subject);
    }
    text
}
