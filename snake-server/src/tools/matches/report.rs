//! What a match prints: a table for people, or one JSON object.

use std::{fmt, time::Duration};

use serde_json::{Value, json};
use snake_shared::{Cause, GameId, Rules};

use super::{
    Plan,
    folders::replay_path,
    tally::{FirstFault, Record, Tally},
};
use crate::text::{Table, count, duration, quoted_log};
use crate::tools::stats::{Finding, Sprt};

/// A match that has ended.
#[derive(Clone, Debug)]
pub struct Report {
    pub plan: Plan,
    pub first_game: u64,
    pub tally: Tally,
    pub elapsed: Duration,
    pub interrupted: bool,
}

impl Report {
    /// Everything that depends on the machine or the jobs is under `timing`, so the rest can be compared.
    pub fn json(&self) -> Value {
        let tally = &self.tally;
        let standing = |(rank, bot): (usize, &Record)| {
            let deaths = Cause::ALL.iter().map(|cause| (cause.to_string(), deaths(bot, cause)));
            json!({
                "name": bot.name,
                "rank": rank,
                "games": tally.games,
                "wins": bot.wins,
                "mean_rank": tally.mean(bot.rank_sum),
                "mean_score": tally.mean(bot.score_sum),
                "deaths": Value::from_iter(deaths),
                "late": bot.late,
                "first_loss": bot.first_loss,
                "faults": bot.faults,
                "first_fault": bot.first_fault,
            })
        };
        let timing = |(_, bot): (usize, &Record)| {
            let at = |quantile| bot.thinking_at(quantile).map(|micros| micros as f64 / 1e3);
            json!({"name": bot.name, "p50_ms": at(0.5), "p99_ms": at(0.99), "restarts": bot.restarts.0})
        };
        // JSON has no infinity, so an end that the games do not bound becomes null.
        let elo = tally.pairs.elo().map(|elo| {
            json!({
                "bot": tally.bots[0].name,
                "against": tally.bots[1].name,
                "difference": elo.difference,
                "low": elo.low,
                "high": elo.high,
                "pairs": tally.pairs.0,
            })
        });
        let sprt = self.plan.sprt.map(|sprt| {
            json!({
                "finding": sprt.finding(&tally.pairs),
                "elo": sprt.elo,
                "llr": sprt.evidence(&tally.pairs),
                "bound": Sprt::bound(),
            })
        });
        json!({
            "games": tally.games,
            "ticks": tally.ticks,
            "seed": self.plan.seed,
            "rules": self.plan.rules,
            "interrupted": self.interrupted,
            "standings": Value::from_iter(tally.standings().into_iter().map(standing)),
            "elo": elo,
            "sprt": sprt,
            "timing": {
                "seconds": self.elapsed.as_secs_f64(),
                "bots": Value::from_iter(tally.standings().into_iter().map(timing)),
            },
        })
    }

    fn table(&self) -> Table {
        let tally = &self.tally;
        let occurs = |cause: &&Cause| **cause != Cause::Starved || self.plan.rules.health > 0;
        let causes = || Cause::ALL.iter().filter(occurs);
        let head = ["#", "bot", "wins", "mean rank", "mean score"].map(String::from).into_iter();
        let tail = ["late", "p50", "p99"].map(String::from);
        let mut table = Table::new(head.chain(causes().map(Cause::to_string)).chain(tail), &[1]);
        for (rank, bot) in tally.standings() {
            let mut row = vec![rank.to_string(), bot.name.clone(), bot.wins.to_string()];
            row.extend([bot.rank_sum, bot.score_sum].map(|sum| format!("{:.2}", tally.mean(sum))));
            row.extend(causes().map(|cause| deaths(bot, cause).to_string()));
            row.push(bot.late.to_string());
            row.extend([0.5, 0.99].map(|quantile| {
                bot.thinking_at(quantile).map_or("-".into(), |t| duration(Duration::from_micros(t)))
            }));
            table.push(row);
        }
        table
    }

    fn compare(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([first, second], Some(elo)) = (&self.tally.bots[..], self.tally.pairs.elo()) else {
            return Ok(());
        };
        let (first, second) = (&first.name, &second.name);
        let lead = match (elo.low.is_finite(), elo.high.is_finite()) {
            (true, false) => format!("at least {:+.0} Elo, having won every game", elo.low),
            (false, true) => format!("at most {:+.0} Elo, having lost every game", elo.high),
            _ => {
                format!(
                    "{:+.0} Elo, 95% interval {:+.0} to {:+.0}",
                    elo.difference, elo.low, elo.high
                )
            }
        };
        writeln!(f, "\n{first} against {second}: {lead}.")?;
        let Some(sprt) = self.plan.sprt else { return Ok(()) };
        let finding = match sprt.finding(&self.tally.pairs) {
            Finding::Better => format!("{first} is better than {second}"),
            Finding::NoBetter => format!("{first} is no better than {second}"),
            Finding::Undecided => "undecided; it needs more games".into(),
        };
        let (margin, evidence, bound) = (sprt.elo, sprt.evidence(&self.tally.pairs), Sprt::bound());
        writeln!(f, "SPRT: {finding} (0 against {margin:+} Elo, LLR {evidence:.2} of ±{bound:.2}).")
    }

    fn point_to_replays(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(folder) = &self.plan.replays else { return Ok(()) };
        let path = |game| replay_path(folder, game).display().to_string();
        let [first, last] = [0, self.tally.games - 1].map(|n| path(GameId(self.first_game + n)));
        let range = if first == last { first } else { format!("{first} to {last}") };
        writeln!(f, "\nReplays: {range}")?;
        for bot in &self.tally.bots {
            if let Some(game) = bot.first_loss {
                writeln!(f, "  {} first lost in {}", bot.name, path(game))?;
            }
        }
        Ok(())
    }
}

fn deaths(bot: &Record, cause: &Cause) -> u64 {
    bot.deaths.get(cause).copied().unwrap_or_default()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { plan: Plan { seed, rules: Rules { width, height, .. }, .. }, tally, .. } = self;
        let (games, ticks) = (count(tally.games, "game"), count(tally.ticks, "tick"));
        let stopped = if self.interrupted { "Stopped after " } else { "" };
        let elapsed = duration(self.elapsed);
        writeln!(
            f,
            "{stopped}{games} on {width}×{height} with --seed {seed}: {ticks} in {elapsed}."
        )?;
        if tally.games == 0 {
            return Ok(());
        }
        write!(f, "\n{}", self.table())?;
        self.compare(f)?;
        self.point_to_replays(f)?;
        tally.bots.iter().try_for_each(|bot| trouble(bot, f))
    }
}

fn trouble(bot: &Record, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let name = &bot.name;
    match (&bot.first_fault, &bot.restarts) {
        (Some(FirstFault { game, fault, log }), _) => {
            let (games, log) = (count(bot.faults, "game"), quoted_log(log));
            write!(f, "\n{name} had trouble in {games}. In game {game} it {fault}\n{log}")
        }
        (None, (0, _)) => Ok(()),
        (None, (times, log)) => {
            let (times, log) = (count(*times, "time"), quoted_log(log));
            write!(f, "\n{name} was started again {times} between games. The first time:\n{log}")
        }
    }
}
