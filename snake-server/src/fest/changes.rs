//! Squares the host's file, as it is now, with the fest that is stored under its name.

use std::fmt::Display;

use serde_json::Value;

use super::book::Book;
use super::bracket::Bracket;
use super::record::{Decision, DivisionTerms, History, Terms};
use crate::contest::{ConfiguredBot, Division, FestFile, name_key};

/// What must be stored for the fest to go on under the file.
#[derive(Debug)]
pub struct Update {
    pub terms: Terms,
    pub decisions: Vec<Decision>,
}

/// Fails with each difference that would alter what has been played.
/// A latecomer or a new bot is the host's decision, so they pass only when the fest `has_host`.
pub fn reconcile(
    file: &FestFile,
    history: &History,
    book: &Book,
    has_host: bool,
) -> Result<Update, Vec<String>> {
    let mut review = Review {
        file,
        has_host,
        update: Update { terms: Terms::of(file), decisions: Vec::new() },
        differences: Vec::new(),
    };
    let begun = || book.brackets().filter(|(_, bracket)| bracket.begun() > 0);
    if begun().next().is_some() && file.seed.unwrap_or(history.secret_seed) != history.seed() {
        review.differences.push(was("seed", shown(history.terms.seed), shown(file.seed)));
    }
    for (division, bracket) in begun() {
        review.division(division, &history.terms.divisions[&division], bracket);
    }
    if book.has(Division::Automated) {
        review.bots(&book.terms, book.bracket(Division::Automated));
    }
    let Review { update, mut differences, .. } = review;
    if differences.is_empty() {
        differences.extend(begun().filter_map(|(division, bracket)| {
            rounds_differ(division, bracket, history, &update.terms)
        }));
    }
    if differences.is_empty() { Ok(update) } else { Err(differences) }
}

struct Review<'a> {
    file: &'a FestFile,
    has_host: bool,
    update: Update,
    differences: Vec<String>,
}

impl Review<'_> {
    fn division(&mut self, division: Division, old: &DivisionTerms, bracket: &Bracket) {
        let mut terms = old.clone();
        let new = self.file.settings(division);
        terms.shape.rounds = new.rounds;
        self.update.terms.divisions.insert(division, terms);

        let mut differ = |key: &str, old: String, new: String| {
            if old != new {
                self.differences.push(was(format!("the {division} division's {key}"), old, new));
            }
        };
        differ("format", old.shape.format.to_string(), new.format.to_string());
        differ("seats", old.shape.seats.to_string(), new.seats.to_string());
        differ("games", old.shape.games.to_string(), new.games.to_string());
        let [old_rules, new_rules] =
            [old.rules, new.rules].map(|rules| serde_json::to_value(rules).unwrap_or(Value::Null));
        for key in snake_shared::Rules::KEYS {
            differ(&format!("rule {key}"), old_rules[key].to_string(), new_rules[key].to_string());
        }

        // A latecomer may have been added without the file.
        for name in old.founders.iter().filter(|name| self.file.entrant(division, name).is_none()) {
            if bracket.find(name).is_some_and(|who| !bracket.is_withdrawn(who)) {
                self.differences.push(format!("{name} is no longer in the {division} division (to take an entrant out, use `withdraw`)"));
            }
        }
        for entrant in
            self.file.entrants_in(division).filter(|entrant| bracket.find(&entrant.name).is_none())
        {
            match self.hosted(bracket.enter(&entrant.name)) {
                Ok(ruling) => self.update.decisions.push(Decision::Ruling { division, ruling }),
                Err(why) => self
                    .differences
                    .push(format!("{} is new in the {division} division ({why})", entrant.name)),
            }
        }
    }

    fn bots(&mut self, old: &Terms, bracket: &Bracket) {
        for entrant in
            self.file.entrants_in(Division::Automated).filter(|it| bracket.find(&it.name).is_none())
        {
            let (name, bot) =
                (entrant.name.clone(), entrant.bot.as_ref().map(ConfiguredBot::redacted));
            self.update.decisions.push(Decision::Replaced { name, bot });
        }
        for who in bracket.everyone() {
            let name = bracket.name(who).to_owned();
            let (before, bot) = (
                old.bots.get(&name_key(&name)),
                self.update.terms.bots.get(&name_key(&name)).cloned(),
            );
            let is_reported = self.file.entrant(Division::Automated, &name).is_none()
                && !self.differences.is_empty();
            if before == bot.as_ref() || is_reported {
                continue;
            }
            let is_free = bracket.begun() == 0 || bracket.is_withdrawn(who);
            match if is_free { Ok(()) } else { self.hosted(bracket.may_change_bot(who)) } {
                Ok(()) => self.update.decisions.push(Decision::Replaced { name, bot }),
                Err(why) => {
                    let quoted = |bot: Option<&String>| shown(bot.map(|bot| format!("{bot:?}")));
                    self.differences.push(format!(
                        "{} ({why})",
                        was(format!("{name}'s bot"), quoted(before), quoted(bot.as_ref()))
                    ));
                }
            }
        }
    }

    fn hosted<T>(&self, allowed: Result<T, String>) -> Result<T, String> {
        allowed.and_then(|it| {
            if self.has_host {
                Ok(it)
            } else {
                Err("that is for a host to allow: run once without --auto".into())
            }
        })
    }
}

/// `rounds` may change, as long as every round that has begun comes out the same.
fn rounds_differ(
    division: Division,
    bracket: &Bracket,
    history: &History,
    terms: &Terms,
) -> Option<String> {
    let (old, new) = (bracket.shape().rounds, terms.divisions[&division].shape.rounds);
    let keeps_rounds = || {
        let book = Book::open(&History { terms: terms.clone(), ..history.clone() });
        book.is_ok_and(|book| {
            book.bracket(division).rounds().get(..bracket.begun())
                == bracket.rounds().get(..bracket.begun())
        })
    };
    (old != new && !keeps_rounds())
        .then(|| was(format!("the {division} division's rounds"), shown(old), shown(new)))
}

fn was(what: impl Display, old: impl Display, new: impl Display) -> String {
    format!("{what} was {old} and is now {new}")
}

fn shown(value: Option<impl Display>) -> String {
    value.map_or("not set".into(), |value| value.to_string())
}
