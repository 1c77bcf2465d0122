//! What a ladder and its workers send each other, and how a result is checked.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use snake_shared::{Seed, names::printable, replay::Replay};

use super::{
    config_digest::{ConfigDigest, digest},
    start_failures::FilesFound,
};
use crate::{
    game::{Author, CompressedDrawings, FinishedGame, GameDrawings, SeatReport},
    ladder::{Job, JobError, JobResult},
};

/// Limits on text from a worker: the lines of a log, and the characters of a line.
const MAX_LINES: usize = 20;
const MAX_LINE_CHARS: usize = 1000;
/// No answer takes an hour.
const MAX_THINK_US: u64 = 3_600_000_000;

/// A job on the queue. Its report carries it back, so a ladder that has restarted can take that too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SignedJob {
    pub job: Job,
    /// Proves that this job, unchanged, came from this ladder's database.
    #[serde(rename = "seal")]
    signature: String,
}

/// A line of JSON, and after it the replay.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct JobReport {
    #[serde(rename = "order")]
    pub signed: SignedJob,
    pub worker: String,
    seats: Result<Vec<SeatSummary>, JobError>,
    #[serde(skip)]
    replay: Vec<u8>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SeatSummary {
    /// Microseconds, and how many answers took them.
    thinking: Vec<(u64, u32)>,
    log: Vec<String>,
    /// Compressed, in base64.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    drawings: Option<String>,
}

/// What a worker says of itself every second. The answer is why it may take no jobs, or `null`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Heartbeat {
    /// Tells apart workers of the same name.
    pub id: u32,
    pub name: String,
    pub jobs: usize,
    pub playing: usize,
    pub played: u64,
    #[serde(rename = "terms")]
    pub config: ConfigDigest,
    /// The bots that did not start the last time that it tried them.
    #[serde(default)]
    pub cannot_start: FilesFound,
}

pub(super) fn encode(message: &impl Serialize) -> Bytes {
    serde_json::to_vec(message).expect("messages are plain values").into()
}

/// Makes text from another machine into one short line that is safe to show.
pub(super) fn sanitize(text: &str) -> String {
    printable(text).chars().take(MAX_LINE_CHARS).collect()
}

impl SignedJob {
    pub fn new(job: Job, secret: Seed) -> Self {
        let key = blake3::derive_key("Snake Fest job seal", &secret.0.to_le_bytes());
        Self { signature: blake3::keyed_hash(&key, &encode(&job)).to_hex()[..32].into(), job }
    }

    pub fn is_signed_with(&self, secret: Seed) -> bool {
        Self::new(self.job.clone(), secret).signature == self.signature
    }

    /// Identifies the job and its report on the broker.
    pub fn key(&self) -> String {
        format!("{}-{}", self.job.game, digest(&self.signature))
    }
}

impl JobReport {
    pub fn new(signed: SignedJob, worker: &str, result: JobResult) -> Self {
        let mut replay = Vec::new();
        let seats = result.map(|finished| {
            replay = finished.replay;
            let line = |(id, SeatReport { thinking, log, .. })| {
                let drawn = finished.drawings.snakes.iter().find(|snake| snake.id == id);
                let drawings = drawn.map(|snake| BASE64_STANDARD.encode(&snake.zlib));
                let times = thinking.iter_recorded();
                let times =
                    times.map(|bucket| (bucket.value_iterated_to(), bucket.count_at_value()));
                SeatSummary { thinking: times.collect(), log, drawings }
            };
            (1..).zip(finished.seats).map(line).collect()
        });
        Self { signed, worker: worker.into(), seats, replay }
    }

    /// Leaves the drawings out if the report would otherwise be over `max_bytes`.
    pub fn encode_within(mut self, max_bytes: usize) -> Bytes {
        let whole = self.encode();
        if whole.len() <= max_bytes {
            return whole;
        }
        self.seats.iter_mut().flatten().for_each(|seat| seat.drawings = None);
        self.encode()
    }

    pub fn encode(&self) -> Bytes {
        [&encode(self)[..], b"\n", &self.replay].concat().into()
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (line, replay) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')?);
        let report: Self = serde_json::from_slice(line).ok()?;
        Some(Self { worker: sanitize(&report.worker), replay: replay[1..].into(), ..report })
    }

    /// The game, if its replay is of the job's game and plays to the result that it records.
    /// Its drawings are still to be [`checked`](GameDrawings::checked).
    pub fn verify(self) -> JobResult {
        let Self { signed: SignedJob { job, .. }, worker, seats, replay: bytes } = self;
        let sanitize_log =
            |log: Vec<String>| log.iter().take(MAX_LINES).map(|line| sanitize(line)).collect();
        let seats = seats.map_err(|why| match why {
            JobError::BotDidNotStart { name, log } => {
                let log = [vec![format!("on the worker {worker}:")], sanitize_log(log)].concat();
                JobError::BotDidNotStart { name: sanitize(&name), log }
            }
            other => JobError::failed(sanitize(&other.to_string())),
        })?;
        let refuse =
            |why: &str| JobError::failed(format!("the worker {worker} sent a bad result: {why}"));
        let replay = Replay::from_bytes(&bytes).map_err(|error| refuse(&error.to_string()))?;
        let (start, outcome) = (replay.start(), replay.outcome().clone());
        let is_the_job = (outcome.game, outcome.seed, start.rules, start.tick_ms)
            == (job.game, job.seed, job.rules, job.tick_ms)
            && outcome.results.iter().map(|placing| &placing.name).eq(&job.names)
            && seats.len() == job.names.len();
        if !is_the_job {
            return Err(refuse("it is of another game"));
        }
        replay.verify().map_err(|error| refuse(&error.to_string()))?;
        let snakes = (1..).zip(&seats).zip(job.names).filter_map(|((id, seat), name)| {
            let zlib = BASE64_STANDARD.decode(seat.drawings.as_ref()?).ok()?.into();
            Some(CompressedDrawings { id, author: Author::Entrant(name), zlib })
        });
        let drawings = GameDrawings { game: job.game, seed: job.seed, snakes: snakes.collect() };
        let seats = seats.into_iter().map(|SeatSummary { thinking, log, .. }| {
            let mut report = SeatReport { log: sanitize_log(log), ..SeatReport::default() };
            for (micros, count) in thinking {
                _ = report.thinking.record_n(micros.min(MAX_THINK_US), count);
            }
            report
        });
        Ok(FinishedGame { outcome, replay: bytes, seats: seats.collect(), drawings })
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::{Game, GameId, Rules, replay::Recorder, wire::Pace};

    use super::*;
    use crate::{
        ladder::persistence::Lineup,
        store::{
            ThinkingTime,
            tests::{drawn, finished_game},
        },
    };

    fn signed_job() -> SignedJob {
        let (names, rules) = (vec!["Ada".into(), "Bob".into()], Rules::default());
        let lineup = Lineup { season: 1, players: vec![0, 1] };
        let job = Job {
            game: GameId(7),
            seed: Seed(7),
            rules,
            tick_ms: 500,
            hand_ins: Default::default(),
            names,
            lineup,
        };
        SignedJob::new(job, Seed(1))
    }

    fn sent(finished: FinishedGame) -> JobResult {
        JobReport::decode(&JobReport::new(signed_job(), "w", Ok(finished)).encode())
            .unwrap()
            .verify()
    }

    #[test]
    fn a_game_arrives_as_it_was_played() {
        let mut game = finished_game(7, &["Ada", "Bob"]);
        (1..500).for_each(|n| game.seats[1].thinking.record(n * n).unwrap());
        let arrived = sent(game.clone()).unwrap();
        assert_eq!((&arrived.outcome, &arrived.replay), (&game.outcome, &game.replay));
        let thinking = |game: &FinishedGame| ThinkingTime::from(&game.seats[1].thinking);
        assert_eq!(thinking(&arrived), thinking(&game));
    }

    #[test]
    fn drawings_travel_with_a_result_unless_they_would_make_it_too_large() {
        let mut game = finished_game(7, &["Ada", "Bob"]);
        game.drawings.snakes.push(drawn(2, Author::Entrant("Bob".into())));
        let within = |max_bytes| {
            let bytes =
                JobReport::new(signed_job(), "w", Ok(game.clone())).encode_within(max_bytes);
            (bytes.len(), JobReport::decode(&bytes).unwrap().verify().unwrap())
        };
        let (size, whole) = within(usize::MAX);
        assert_eq!(whole.drawings.checked().snakes, game.drawings.snakes);
        let (_, cut) = within(size - 1);
        assert!(cut.drawings.is_empty() && cut.outcome == game.outcome);
    }

    #[test]
    fn a_result_that_its_replay_does_not_confirm_is_refused() {
        let honest = finished_game(7, &["Ada", "Bob"]);
        let mut damaged = honest.clone();
        damaged.replay[20] ^= 1;
        let mut unplayed = honest.clone();
        unplayed.outcome.ticks = 0;
        let recorder = Recorder::new(&Game::new(Rules::default(), 2, Seed(7)).unwrap());
        unplayed.replay = recorder.finish(Pace::Lockstep, 500, &unplayed.outcome);
        for (game, complaint) in [
            (damaged, "checksum"),
            (unplayed, "not over"),
            (finished_game(8, &["Ada", "Bob"]), "another game"),
            (finished_game(7, &["Bob", "Ada"]), "another game"),
        ] {
            let why = sent(game).unwrap_err().to_string();
            assert!(why.contains(complaint), "{why}");
        }
    }

    #[test]
    fn a_signature_fits_only_its_own_job_and_database() {
        let mut signed = signed_job();
        assert!(signed.is_signed_with(Seed(1)) && !signed.is_signed_with(Seed(2)));
        signed.job.lineup.players.reverse();
        assert!(!signed.is_signed_with(Seed(1)));
    }
}
