//! A course's grade sheet, with a row for each student.

use std::{
    collections::{BTreeSet, HashSet},
    io::Write,
};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{CourseResults, RowWriter, error::Result};
use crate::{
    contest::{LadderFile, name_key, submissions::Records},
    store::Reader,
    text::count,
};

/// Named cells, in order.
struct Row(Vec<(String, Value)>);

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// Each row is about the entrant's last accepted hand-in, or else its last. Returns a warning for each
/// way in which the sheet may be incomplete.
pub fn grades(
    db: Reader<'_>,
    file: &LadderFile,
    writer: &mut RowWriter<impl Write>,
) -> Result<Vec<String>> {
    let submissions = db.submissions(&file.name).all()?;
    let listed: HashSet<_> = file.entrants.iter().map(|entrant| name_key(&entrant.name)).collect();
    let authors = submissions.iter().map(|submission| submission.entrant.clone());
    let unlisted: BTreeSet<_> = authors.filter(|name| !listed.contains(&name_key(name))).collect();
    let records = Records::new(submissions);
    let results = CourseResults::read(db, &file.name)?;
    let rivals = file.submissions.iter().flat_map(|config| &config.rivals).map(|(name, _)| name);
    let students = file.entrants.iter().flat_map(|entrant| &entrant.students);
    let mut seen = HashSet::new();
    let headings = students.flat_map(|student| student.columns.iter()).map(|(it, _)| &**it);
    let headings: Vec<&str> = headings.filter(|&heading| seen.insert(heading)).collect();
    let (mut unjudged, mut warnings) = (0, Vec::new());
    for entrant in file.entrants.iter().filter(|entrant| entrant.bot.is_none()) {
        let (name, all) = (&entrant.name, records.of(&entrant.name));
        unjudged += all.iter().filter(|it| it.verdict.is_none()).count();
        if all.last().and_then(|it| it.verdict.as_ref()).is_some_and(|it| it.host_error) {
            warnings.push(format!("{name}'s last hand-in needs something that this computer lacked: install it, and run the ladder"));
        }
        let accepted = records.current(&entrant.name);
        let graded = accepted.or(all.last());
        let verdict = graded.and_then(|it| it.verdict.clone()).unwrap_or_default();
        let time =
            |ms| jiff::Timestamp::from_second((ms / 1000) as i64).ok().map(|it| it.to_string());
        let mut cells = vec![
            ("team".into(), json!((!entrant.members.is_empty()).then_some(&entrant.name))),
            ("handed_in".into(), json!(graded.and_then(|it| time(it.submitted_ms)))),
            ("hand_ins".into(), json!(all.len())),
            ("language".into(), json!(verdict.language)),
            ("built".into(), json!(verdict.built)),
            ("qualified".into(), json!(accepted.is_some())),
        ];
        for rival in rivals.clone() {
            let score = verdict.score_against(rival);
            if accepted.is_some() && score.is_none() {
                warnings.push(format!("{name} has not played {rival}: check that {rival} can start, and run the ladder"));
            }
            cells.push((
                format!("won_against_{rival}"),
                json!(score.map(|it| it.wins as f64 / it.games as f64)),
            ));
        }
        cells.push(("rating".into(), json!(results.rating(&entrant.name))));
        cells.push(("fest_rank".into(), json!(results.fest_rank(&entrant.name))));
        cells.push(("reason".into(), json!(verdict.reason)));
        for student in &entrant.students {
            let own = headings.iter().map(|&heading| {
                let cell =
                    student.columns.iter().find(|(it, _)| **it == *heading).map(|(_, cell)| cell);
                let is_taken = heading == "name" || cells.iter().any(|(name, _)| name == heading);
                (if is_taken { format!("roster_{heading}") } else { heading.into() }, json!(cell))
            });
            let name = ("name".into(), json!(student.name));
            writer.push(&Row([name]
                .into_iter()
                .chain(own)
                .chain(cells.iter().cloned())
                .collect()))?;
        }
    }
    let waiting = (unjudged > 0)
        .then(|| format!("the server has yet to judge {}", count(unjudged, "hand-in")));
    let renamed = unlisted.iter().map(|name| {
        format!("{name} has handed in, but is no longer in the roster, so no row shows that: was the name changed?")
    });
    Ok(waiting.into_iter().chain(warnings).chain(renamed).collect())
}
