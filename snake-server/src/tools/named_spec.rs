//! A bot as it is written on the command line.

use std::path::Path;

use snake_shared::names;

use crate::bots::{Bot, BotError, BotLog, BotSpec};

/// A parsed `[NAME=]BOT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedSpec {
    pub name: String,
    pub spec: BotSpec,
    /// Whether the name was written, and not made up from the bot.
    pub is_named: bool,
}

impl NamedSpec {
    /// A command runs in the current folder.
    pub fn parse(text: &str) -> Result<Self, BotError> {
        // An `=` after the colon of `cmd:` or `http:` is part of the command or the URL.
        let named = text.split_once('=').filter(|(name, _)| !name.contains(':'));
        let spec = BotSpec::parse(named.map_or(text, |(_, bot)| bot), Path::new("."))?;
        let name = match named {
            Some((name, _)) => {
                names::check(name).map_err(|error| BotError(format!("{text:?}: {error}")))?.into()
            }
            None => spec.default_name(),
        };
        Ok(Self { name, spec, is_named: named.is_some() })
    }

    /// Reads several, and gives a suffix to each name that repeats. Written names go first.
    pub fn parse_all(texts: &[String]) -> Result<Vec<Self>, BotError> {
        let mut bots = texts.iter().map(|text| Self::parse(text)).collect::<Result<Vec<_>, _>>()?;
        let (written, made_up): (Vec<_>, Vec<_>) = bots.iter_mut().partition(|e| e.is_named);
        let mut given = Vec::new();
        for bot in written.into_iter().chain(made_up) {
            bot.name = names::unique(&bot.name, |name| given.iter().any(|n| n == name));
            given.push(bot.name.clone());
        }
        Ok(bots)
    }

    pub fn bot(&self, log: BotLog) -> Bot {
        Bot::new(&self.name, self.spec.clone(), log)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_equals_sign_before_the_bot_gives_a_name() {
        for (text, name, bot) in [
            ("greedy", "greedy", "greedy"),
            (" Ada = greedy", "Ada", "greedy"),
            ("cmd:mine --depth=3", "mine", "cmd:mine --depth=3"),
            ("cmd:java -Xmx1g -cp lib edu.Viper", "Viper", "cmd:java -Xmx1g -cp lib edu.Viper"),
            ("cmd:sh -c 'cd x && python3 -m asp'", "asp", "cmd:sh -c cd x && python3 -m asp"),
            ("cmd:npm start", "bot", "cmd:npm start"),
            ("new=cmd:mine --depth=3", "new", "cmd:mine --depth=3"),
        ] {
            let parsed = NamedSpec::parse(text).unwrap();
            assert_eq!((parsed.name.as_str(), parsed.spec.to_string().as_str()), (name, bot));
        }
        assert!(NamedSpec::parse("=greedy").unwrap_err().0.contains("at least one character"));
    }

    #[test]
    fn a_made_up_name_gives_way_to_a_written_one() {
        let texts = ["greedy", "greedy=random", "greedy"].map(String::from);
        let names: Vec<_> =
            NamedSpec::parse_all(&texts).unwrap().into_iter().map(|e| e.name).collect();
        assert_eq!(names, ["greedy 2", "greedy", "greedy 3"]);
    }
}
