//! Hit & Blow's pegs and scores, to and from text.

use rand::{Rng, RngExt};

use crate::code::{Code, LENGTH, Score};

/// A peg's number is its place here, from 1.
pub const COLOURS: [&str; 6] = ["red", "yellow", "blue", "green", "pink", "white"];

pub fn random(rng: &mut impl Rng) -> Code {
    Code(std::array::from_fn(|_| rng.random_range(1..=6)))
}

/// Reads four numbers or colour names. The error is for the player, and does not quote them.
pub fn parse(line: &str) -> Result<Code, String> {
    let words: Vec<&str> = line.split_whitespace().collect();
    if words.len() != LENGTH {
        return Err(format!(
            "A guess is {LENGTH} pegs separated by spaces, such as 1 2 3 4, but you gave {}.",
            words.len()
        ));
    }
    let mut code = [0; LENGTH];
    for (place, word) in words.into_iter().enumerate() {
        code[place] = peg(word)
            .ok_or_else(|| format!("Peg {} is not one of these: {}.", place + 1, legend()))?;
    }
    Ok(Code(code))
}

fn peg(word: &str) -> Option<u8> {
    (1..)
        .zip(COLOURS)
        .find(|&(number, name)| {
            word.as_bytes() == [b'0' + number] || word.eq_ignore_ascii_case(name)
        })
        .map(|(number, _)| number)
}

/// `1 red, 2 yellow, ...`
pub fn legend() -> String {
    let entries = (1..).zip(COLOURS).map(|(number, name)| format!("{number} {name}"));
    entries.collect::<Vec<_>>().join(", ")
}

/// `1 1 2 2`
pub fn numbers(code: Code) -> String {
    code.0.map(|peg| peg.to_string()).join(" ")
}

/// `1 1 2 2 (red red yellow yellow)`
pub fn describe(code: Code) -> String {
    let names = code.0.map(|peg| COLOURS[usize::from(peg) - 1]).join(" ");
    format!("{} ({names})", numbers(code))
}

/// `2 hits, 1 blow`
pub fn describe_score(Score { exact, misplaced }: Score) -> String {
    let plural = |count| if count == 1 { "" } else { "s" };
    format!("{exact} hit{}, {misplaced} blow{}", plural(exact), plural(misplaced))
}

/// The score that `line` ends with, if any.
pub fn find_score(line: &str) -> Option<Score> {
    (0..=LENGTH)
        .flat_map(|exact| (0..=LENGTH - exact).map(move |misplaced| Score { exact, misplaced }))
        .find(|&score| line.ends_with(&describe_score(score)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    #[test]
    fn numbers_and_names_mix_in_any_case() {
        assert_eq!(parse(" 1  Yellow BLUE 4 "), Ok(Code([1, 2, 3, 4])));
        assert_eq!(parse("green pink white red"), Ok(Code([4, 5, 6, 1])));
    }

    #[test]
    fn a_malformed_guess_is_explained() {
        for (line, clue) in [
            ("", "gave 0"),
            ("1234", "gave 1"),
            ("1 2 3 4 5", "gave 5"),
            ("0 1 2 3", "Peg 1 "),
            ("1 7 2 3", "Peg 2 "),
            ("1 2 11 3", "Peg 3 "),
            ("1 2 3 mauve", "Peg 4 "),
        ] {
            assert!(parse(line).unwrap_err().contains(clue), "{line:?}");
        }
    }

    #[test]
    fn scores_are_plural_unless_one_and_read_back() {
        for (exact, misplaced, text) in [(2, 1, "2 hits, 1 blow"), (1, 0, "1 hit, 0 blows")] {
            let score = Score { exact, misplaced };
            assert_eq!(describe_score(score), text);
            assert_eq!(find_score(&format!("1 2 3 4 - {text}")), Some(score));
        }
        assert_eq!(find_score("Enter guess 1 of 8:"), None);
    }

    #[test]
    fn any_of_the_1296_codes_can_be_drawn() {
        let mut rng = StdRng::seed_from_u64(1);
        let drawn: BTreeSet<_> = (0..20_000).map(|_| random(&mut rng)).collect();
        assert_eq!(drawn.len(), 1296);
        assert!(drawn.iter().all(|&code| parse(&numbers(code)) == Ok(code)));
    }
}
