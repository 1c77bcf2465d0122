//! What a match prints: a table for people, or one JSON object.

use std::{cmp::Reverse, fmt, time::Duration};

use serde_json::{Value, json};
use snake_shared::{Cause, Death, GameId, Rules};

use super::{
    MatchPlan,
    output_files::replay_path,
    results::{BotResults, FirstFault, LossCause, Losses, MatchResults},
};
use crate::text::{Table, count, duration, quoted_log};
use crate::tools::stats::{Conclusion, Sprt};

/// A match that has ended.
#[derive(Clone, Debug)]
pub struct MatchReport {
    pub plan: MatchPlan,
    pub first_game: u64,
    pub results: MatchResults,
    pub elapsed: Duration,
    pub interrupted: bool,
    /// What stopped it after some games had been played.
    pub error: Option<String>,
}

impl MatchReport {
    /// Everything that depends on the machine or the jobs is under `timing`, so the rest can be compared.
    pub fn json(&self) -> Value {
        let results = &self.results;
        let standing = |(rank, bot): (usize, &BotResults)| {
            let deaths = Cause::ALL.iter().map(|cause| (cause.to_string(), deaths(bot, cause)));
            let losses = bot.losses.iter().map(|(cause, Losses { games, first })| {
                (cause.to_string(), json!({"games": games, "first": first}))
            });
            json!({
                "name": bot.name,
                "rank": rank,
                "games": results.games,
                "wins": bot.tally.wins,
                "mean_rank": bot.mean_rank(),
                "mean_score": bot.tally.mean_score(),
                "deaths": Value::from_iter(deaths),
                "late": bot.conduct.late,
                "first_loss": bot.first_loss(),
                "losses": Value::from_iter(losses),
                "faults": bot.conduct.faults,
                "first_fault": bot.first_fault,
            })
        };
        let timing = |(_, bot): (usize, &BotResults)| {
            let at = |quantile| bot.thinking_at(quantile).map(|micros| micros as f64 / 1e3);
            json!({"name": bot.name, "p50_ms": at(0.5), "p99_ms": at(0.99), "restarts": bot.restarts})
        };
        // JSON has no infinity, so an end that the games do not bound becomes null.
        let elo = results.pairs.elo().map(|elo| {
            json!({
                "bot": results.bots[0].name,
                "against": results.bots[1].name,
                "difference": elo.difference,
                "low": elo.low,
                "high": elo.high,
                "pairs": results.pairs.0,
            })
        });
        let sprt = self.plan.sprt.map(|sprt| {
            json!({
                "finding": sprt.conclusion(&results.pairs),
                "elo": sprt.elo,
                "llr": sprt.llr(&results.pairs),
                "bound": Sprt::bound(),
            })
        });
        json!({
            "games": results.games,
            "ticks": results.ticks,
            "seed": self.plan.seed,
            "rules": self.plan.rules,
            "interrupted": self.interrupted,
            "standings": Value::from_iter(results.standings().into_iter().map(standing)),
            "results": results.outcomes,
            "elo": elo,
            "sprt": sprt,
            "timing": {
                "seconds": self.elapsed.as_secs_f64(),
                "bots": Value::from_iter(results.standings().into_iter().map(timing)),
            },
        })
    }

    fn table(&self) -> Table {
        let results = &self.results;
        let occurs = |cause: &&Cause| **cause != Cause::Starved || self.plan.rules.health > 0;
        let causes = || Cause::ALL.iter().filter(occurs);
        let head = ["#", "bot", "wins", "mean rank", "mean score"].map(String::from).into_iter();
        let tail = ["late", "p50", "p99"].map(String::from);
        let mut table = Table::new(head.chain(causes().map(Cause::to_string)).chain(tail), &[1]);
        for (rank, bot) in results.standings() {
            let mut row = vec![rank.to_string(), bot.name.clone(), bot.tally.wins.to_string()];
            row.extend([bot.mean_rank(), bot.tally.mean_score()].map(|mean| format!("{mean:.2}")));
            row.extend(causes().map(|cause| deaths(bot, cause).to_string()));
            row.push(bot.conduct.late.to_string());
            row.extend([0.5, 0.99].map(|quantile| {
                bot.thinking_at(quantile).map_or("-".into(), |t| duration(Duration::from_micros(t)))
            }));
            table.push(row);
        }
        table
    }

    fn write_comparison(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([first, second], Some(elo)) = (&self.results.bots[..], self.results.pairs.elo())
        else {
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
        let finding = match sprt.conclusion(&self.results.pairs) {
            Conclusion::Better => format!("{first} is better than {second}"),
            Conclusion::NoBetter => format!("{first} is no better than {second}"),
            Conclusion::Undecided => "undecided; it needs more games".into(),
        };
        let (margin, llr, bound) = (sprt.elo, sprt.llr(&self.results.pairs), Sprt::bound());
        writeln!(f, "SPRT: {finding} (0 against {margin:+} Elo, LLR {llr:.2} of ±{bound:.2}).")
    }

    /// Each bot's losses by cause, commonest first, with the first replay of each.
    fn write_losses(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = |game: GameId| {
            let is_saved = game.0 < self.first_game + self.results.replays;
            let folder = self.plan.replays.as_ref().filter(|_| is_saved)?;
            Some(replay_path(folder, game).display().to_string())
        };
        for bot in self.results.bots.iter().filter(|bot| !bot.losses.is_empty()) {
            let mut losses = Vec::from_iter(&bot.losses);
            losses.sort_by_key(|(_, losses)| Reverse(losses.games));
            let total: u64 = losses.iter().map(|(_, losses)| losses.games).sum();
            writeln!(f, "\n{} lost {}:", bot.name, count(total, "game"))?;
            for (&cause, &Losses { games, first }) in losses {
                let example = path(first).map(|path| format!(", as in {path}")).unwrap_or_default();
                writeln!(f, "  {games:>4}  {}{example}", describe_loss(cause))?;
            }
        }
        let last = self.first_game + self.results.replays.saturating_sub(1);
        match [self.first_game, last].map(GameId).map(path) {
            [Some(first), Some(last)] if first == last => writeln!(f, "\nReplays: {first}"),
            [Some(first), Some(last)] => writeln!(f, "\nReplays: {first} to {last}"),
            _ => Ok(()),
        }
    }
}

fn describe_loss(cause: LossCause) -> String {
    match cause {
        LossCause::Fault => "crashed or stopped answering".into(),
        LossCause::Death(cause) => Death::new(0, cause, None).describe(|_| None),
        LossCause::Outscored => "was alive, and outscored".into(),
    }
}

fn deaths(bot: &BotResults, cause: &Cause) -> u64 {
    bot.conduct.deaths.get(cause).copied().unwrap_or_default()
}

impl fmt::Display for MatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            plan: MatchPlan { seed, rules: Rules { width, height, .. }, .. }, results, ..
        } = self;
        let (games, ticks) = (count(results.games, "game"), count(results.ticks, "tick"));
        let stopped = if self.interrupted { "Stopped after " } else { "" };
        let elapsed = duration(self.elapsed);
        writeln!(
            f,
            "{stopped}{games} on {width}×{height} with --seed {seed}: {ticks} in {elapsed}."
        )?;
        if results.games == 0 {
            return Ok(());
        }
        write!(f, "\n{}", self.table())?;
        self.write_comparison(f)?;
        self.write_losses(f)?;
        results.bots.iter().try_for_each(|bot| write_faults(bot, f))
    }
}

fn write_faults(bot: &BotResults, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let name = &bot.name;
    match (&bot.first_fault, bot.restarts) {
        (Some(FirstFault { game, fault, log }), _) => {
            let (games, log) = (count(bot.conduct.faults.max(1), "game"), quoted_log(log));
            write!(f, "\n{name} had trouble in {games}. In game {game} it {fault}\n{log}")
        }
        (None, 0) => Ok(()),
        (None, times) => {
            let (times, log) = (count(times, "time"), quoted_log(&bot.first_restart_log));
            write!(f, "\n{name} was started again {times} between games. The first time:\n{log}")
        }
    }
}
