use snake_shared::Rules;

use super::CliError;

/// A flag for each rule. Values stay text until [`Rules::set`] reads them, as it does a file's.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Rules (defaults: snakes, battlesnake)")]
pub struct RulesFlags {
    /// Where the defaults come from: snakes or battlesnake [default: snakes]
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Cells across, 5 to 256 (40, 11)
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    width: Option<String>,
    /// Cells down, 5 to 256 (30, 11)
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    height: Option<String>,
    /// A snake's length at the start, 3 to 100 (3, 3)
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    start_length: Option<String>,
    /// Cells gained for an apple, 0 to 100 (3, 1)
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    growth: Option<String>,
    /// The fewest apples on the board, 0 to 1000 (3, 1)
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    apples: Option<String>,
    /// The chance of one more apple each tick (0, 15)
    #[arg(long, value_name = "PERCENT", allow_negative_numbers = true)]
    apple_chance: Option<String>,
    /// Ticks without food, up to 10000; 0 turns hunger off (0, 100)
    #[arg(long, value_name = "TICKS", allow_negative_numbers = true)]
    health: Option<String>,
    /// Who dies when heads meet (both_die, longer_wins)
    #[arg(long, value_name = "RULE")]
    head_on: Option<String>,
    /// How snakes are ranked (score, survival)
    #[arg(long, value_name = "RULE")]
    winner: Option<String>,
    /// Where snakes start and apples fall (spread, battlesnake)
    #[arg(long, value_name = "NAME")]
    layout: Option<String>,
    /// Ticks that a lone survivor gets to catch up; 0 is no limit (100, 0)
    #[arg(long, value_name = "TICKS", allow_negative_numbers = true)]
    last_stand: Option<String>,
    /// The longest game, 1 to 1000000 (1800, 10000)
    #[arg(long, value_name = "TICKS", allow_negative_numbers = true)]
    max_ticks: Option<String>,
}

impl RulesFlags {
    /// The rules that the flags give, checked for `snakes` snakes.
    pub fn rules(&self, snakes: usize) -> Result<Rules, CliError> {
        let mut rules = self.preset.as_deref().map_or(Ok(Rules::default()), Rules::preset)?;
        for (key, value) in [
            ("width", &self.width),
            ("height", &self.height),
            ("start_length", &self.start_length),
            ("growth", &self.growth),
            ("apples", &self.apples),
            ("apple_chance", &self.apple_chance),
            ("health", &self.health),
            ("head_on", &self.head_on),
            ("winner", &self.winner),
            ("layout", &self.layout),
            ("last_stand", &self.last_stand),
            ("max_ticks", &self.max_ticks),
        ] {
            value.iter().try_for_each(|value| rules.set(key, value)).map_err(|error| {
                let flag = format!("--{}", key.replace('_', "-"));
                CliError::usage(error.to_string().replacen(key, &flag, 1))
            })?;
        }
        rules.check(snakes)?;
        Ok(rules)
    }
}
