//! What the host is told about the rows that were left out or changed.

/// The rows whose text is shown, for each remark. The rest are given by their lines alone.
const MAX_QUOTED_ROWS: usize = 20;
/// The runs of lines that are given after those. The rest are counted.
const MAX_RANGES: usize = 200;

/// Rows, grouped by the remark that is made of them.
#[derive(Default)]
pub struct RowReport(Vec<Remark>);

struct Remark {
    text: String,
    quoted: Vec<String>,
    ranges: Vec<(usize, usize)>,
    others: usize,
}

impl RowReport {
    /// `shown` identifies the row to the host. There are few different remarks.
    pub fn add(&mut self, remark: &str, line: usize, shown: impl FnOnce() -> String) {
        let index = self.0.iter().position(|it| it.text == remark).unwrap_or_else(|| {
            self.0.push(Remark { text: remark.into(), quoted: vec![], ranges: vec![], others: 0 });
            self.0.len() - 1
        });
        let Remark { quoted, ranges, others, .. } = &mut self.0[index];
        if quoted.len() < MAX_QUOTED_ROWS {
            quoted.push(format!("line {line} ({})", shown()));
        } else if let Some((_, last)) = ranges.last_mut().filter(|(_, last)| last + 1 == line) {
            *last = line;
        } else if ranges.len() < MAX_RANGES {
            ranges.push((line, line));
        } else {
            *others += 1;
        }
    }

    /// A line for each remark.
    pub fn lines(self) -> impl Iterator<Item = String> {
        self.0.into_iter().map(|Remark { text, mut quoted, ranges, others }| {
            quoted.extend(ranges.into_iter().map(|(first, last)| match first == last {
                true => format!("line {first}"),
                false => format!("lines {first} to {last}"),
            }));
            quoted.extend((others > 0).then(|| format!("and {others} more")));
            format!("{text}: {}", quoted.join(", "))
        })
    }
}
