//! Builds one hand-in, puts it through the entry test, and plays it against the rivals.

use std::time::Duration;

use snake_shared::{GameId, Seed};
use tokio::time::{sleep, timeout};

use super::{Course, Verdict, records::Score};
use crate::{
    bots::{Bot, BotLog, BotPool, BotSpec, BuildError, SourceBot},
    contest::{ConfiguredBot, Tally},
    game::{GameSetup, Timing},
    play::{GamePlan, Player, play_game, rule_out_shutdown},
};

/// Each seed is played from both seats.
const GAMES_PER_RIVAL: u64 = 10;
/// A slow bot's score is from the games that it finishes in this time.
const TIME_PER_RIVAL: Duration = Duration::from_secs(180);
const BUILD_RETRY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Judgement {
    pub verdict: Verdict,
    pub output: String,
    pub report: String,
}

/// Every hand-in of a course gets the same `seed`, and so the same games against the rivals.
pub(super) async fn judge(
    name: &str,
    source: &SourceBot,
    course: &Course,
    seed: Seed,
    on_built: impl FnOnce(),
) -> Judgement {
    let mut judgement = Judgement::default();
    let verdict = &mut judgement.verdict;
    let built = loop {
        match source.build().await {
            Err(error @ BuildError::Temporary(_)) => tracing::warn!("{error}"),
            built => break built,
        }
        sleep(BUILD_RETRY).await;
    };
    match &built {
        Ok(built) => (verdict.built, verdict.language) = (true, Some(built.language.clone())),
        Err(BuildError::Rejected { reason, output, language }) => {
            (verdict.reason, verdict.language) = (Some(reason.clone()), language.clone());
            judgement.output = output.clone();
        }
        Err(error) => {
            let advice = "It is judged again once the host has put that right and restarted";
            verdict.reason = Some(format!("{error}. {advice}"));
            verdict.host_error = true;
        }
    }
    if built.is_ok() {
        on_built();
        // This process sees the secret positions, so neither it nor its log is used again.
        let mut bot = Bot::new(name, BotSpec::Source(source.clone()), BotLog::default());
        let mut test = course.suite.run(&mut bot, |_| ()).await;
        test.hide_secret_answers();
        test.shorten_logs();
        bot.stop().await;
        judgement.report = test.report_for_author();
        verdict.reason = test.failures().first().map(|failure| {
            let (case, why) = failure.split_once(": ").unwrap_or((failure, ""));
            format!("it failed the test \"{case}\": {why}")
        });
        for rival in course.config.rivals.iter().filter(|_| test.qualifies()) {
            verdict.scores.extend(score(source, rival, course, seed).await);
        }
    }
    rule_out_shutdown().await;
    judgement
}

/// `None` if no game was finished, as when the rival cannot start.
pub(super) async fn score(
    source: &SourceBot,
    (rival, bot): &(String, ConfiguredBot),
    course: &Course,
    seed: Seed,
) -> Option<Score> {
    let bots = [BotSpec::Source(source.clone()), bot.spec().ok()?];
    let Tally { games, wins, .. } = duel(bots, course, seed).await;
    (games > 0).then(|| Score { rival: rival.clone(), games, wins })
}

/// The first bot's results against the second.
async fn duel(bots: [BotSpec; 2], course: &Course, seed: Seed) -> Tally {
    const NAMES: [&str; 2] = ["hand-in", "rival"];
    let pool = BotPool::default();
    for (name, spec) in NAMES.into_iter().zip(bots) {
        pool.insert(name, spec, BotLog::default());
    }
    let mut tally = Tally::default();
    let playing = async {
        for game in 0..GAMES_PER_RIVAL {
            let seat = (game % 2) as usize;
            let players =
                [NAMES[seat], NAMES[1 - seat]].into_iter().filter_map(|name| pool.lease(name));
            let setup = GameSetup {
                id: GameId(game + 1),
                seed: seed.derive("rival game", game / 2),
                rules: course.rules,
                timing: Timing::headless(course.tick_ms),
            };
            // A rival that cannot start must not hand out wins.
            let plan = GamePlan {
                require_bots: true,
                ..GamePlan::new(setup, players.map(Player::Bot).collect())
            };
            match play_game(plan).await {
                Ok(game) => tally += Tally::of_placing(&game.outcome.results[seat], &game.outcome),
                Err(error) => {
                    return tracing::warn!("a game against a rival is not played: {error}");
                }
            }
        }
    };
    _ = timeout(TIME_PER_RIVAL, playing).await;
    pool.close().await;
    tally
}
