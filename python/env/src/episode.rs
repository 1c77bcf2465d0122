//! One pit of a batch: its game, its built-in bots, and what each step means for its learners.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
use snake_client::{Player, in_process::InProcessPlayer};
use snake_shared::{Direction, Game, MAX_SNAKES, Opening, Pit, Prefetch, Seed, Turn, names};

use crate::{History, Outputs, Settings, occupied::Occupied, safe_turns};

pub struct Episode {
    game: Game,
    /// The learners have the seats from this index on, and the opponents those after them. Seats
    /// wrap round.
    first_seat: usize,
    /// Whether no learner has a move left.
    finished: bool,
    opponents: Vec<InProcessPlayer<Box<dyn Player + Send>>>,
    seed: Seed,
    /// Gives the seed of each game in this pit.
    seeds: Xoshiro256PlusPlus,
    history: History,
}

/// Room for one step's work, which the pits of one thread share.
pub(crate) struct Scratch {
    directions: [Direction; MAX_SNAKES],
    /// Each learner's score before the step, or `None` if it was dead.
    scores: [Option<u32>; MAX_SNAKES],
    occupied: Occupied,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            directions: [Direction::North; MAX_SNAKES],
            scores: [None; MAX_SNAKES],
            occupied: Occupied::default(),
        }
    }
}

impl Episode {
    pub(crate) fn new(opening: &Opening) -> Self {
        Self {
            game: opening.game(),
            first_seat: 0,
            finished: true,
            opponents: Vec::new(),
            seed: Seed::default(),
            seeds: Xoshiro256PlusPlus::seed_from_u64(0),
            history: History::default(),
        }
    }

    pub fn pit(&self) -> &Pit {
        self.game.pit()
    }

    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// The id of the snake that a learner steers. The opponents are numbered after the learners.
    #[inline]
    pub fn snake_of(&self, learner: usize) -> usize {
        let seat = self.first_seat + learner;
        let snakes = self.pit().snakes().len();
        1 + if seat < snakes { seat } else { seat - snakes }
    }

    /// The `.replay` file of the game so far, or `None` if no step of it has been recorded.
    pub fn replay(&self, settings: &Settings) -> Option<Vec<u8>> {
        let learners = std::iter::repeat_n("learner", settings.learners);
        let mut seated: Vec<String> = Vec::new();
        for name in learners.chain(settings.opponents.iter().map(|bot| bot.name())) {
            seated.push(names::unique(name, |name| seated.iter().any(|taken| taken == name)));
        }
        seated.rotate_right(self.first_seat);
        self.history.replay(self.seed, self.pit(), seated)
    }

    /// Prefetches the fields that every step reads.
    #[inline]
    pub(crate) fn prefetch_fields<P: Prefetch>(&self) {
        P::prefetch(self.pit());
        P::prefetch(&self.pit().rules().max_ticks);
        P::prefetch(&self.opponents);
        P::prefetch(&self.first_seat);
        P::prefetch(&self.finished);
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.finished
    }

    pub(crate) fn reseed(&mut self, seed: Seed) {
        self.seeds = Xoshiro256PlusPlus::seed_from_u64(seed.0);
    }

    pub(crate) fn restart(&mut self, settings: &Settings, opening: &Opening) {
        self.seed = Seed(self.seeds.next_u64());
        self.game.restart(opening, self.seed);
        self.finished = false;
        self.history.clear();
        if settings.opponents.is_empty() {
            return;
        }
        // A match puts a bot in every seat, so a learner must have met them all.
        self.first_seat = (self.seeds.next_u64() % settings.snakes() as u64) as usize;
        self.opponents.clear();
        for (number, bot) in (settings.learners..).zip(&settings.opponents) {
            let id = self.snake_of(number);
            let bot_seed = self.seed.bot_seed(id);
            self.opponents.push(InProcessPlayer::in_pit(
                bot.player(),
                self.game.pit(),
                id,
                bot_seed,
            ));
        }
    }

    /// Plays a tick, and writes its events into the rows from `first_row` on, which are clear.
    /// `actions` has an index into [`Turn::ALL`] for each learner.
    pub(crate) fn step(
        &mut self,
        settings: &Settings,
        actions: &[i64],
        scratch: &mut Scratch,
        out: &mut Outputs<'_>,
        first_row: usize,
    ) {
        self.choose_directions(actions, scratch);
        self.game.step(&scratch.directions[..settings.snakes()]);
        let pit = self.game.pit();
        if settings.record {
            self.history.record(pit);
        }
        let rewards = &settings.rewards;
        let is_over = pit.is_over();
        let mut any_playing = false;
        for (learner, score_before) in scratch.scores[..actions.len()].iter().enumerate() {
            let Some(score_before) = *score_before else { continue };
            let row = first_row + learner;
            let snake = pit.snake(self.snake_of(learner));
            let mut reward = rewards.tick;
            if snake.score() != score_before {
                out.ate[row] = true;
                reward += rewards.apple;
            }
            if !snake.is_alive() {
                out.died[row] = true;
                reward += rewards.death;
            }
            if is_over || !snake.is_alive() {
                let rank = pit.rank(snake.id());
                out.ranks[row] = rank as i32;
                out.truncated[row] = snake.is_alive() && pit.is_out_of_ticks();
                out.terminated[row] = !out.truncated[row];
                if rank > 1 {
                    reward += rewards.loss;
                } else if is_over && is_ahead_of_rivals(pit, snake.id()) {
                    reward += rewards.win;
                }
            } else {
                any_playing = true;
            }
            out.rewards[row] = reward;
        }
        self.finished = !any_playing;
    }

    /// Writes what each learner now sees into the rows from `first_row` on.
    pub(crate) fn observe(
        &self,
        settings: &Settings,
        observation_bytes: usize,
        scratch: &mut Scratch,
        out: &mut Outputs<'_>,
        first_row: usize,
    ) {
        let pit = self.pit();
        settings.observation.prepare(pit, &mut scratch.occupied);
        for learner in 0..settings.learners {
            let row = first_row + learner;
            let snake = pit.snake(self.snake_of(learner));
            let observation = &mut out.observations[row * observation_bytes..][..observation_bytes];
            settings.observation.write(pit, &scratch.occupied, snake.id(), observation);
            out.masks[row] = safe_turns(pit, snake.id());
            out.playing[row] = snake.is_alive() && !self.finished;
            out.scores[row] = snake.score() as i32;
        }
    }

    fn choose_directions(&mut self, actions: &[i64], scratch: &mut Scratch) {
        let pit = self.game.pit();
        for (learner, &action) in actions.iter().enumerate() {
            let snake = pit.snake(self.snake_of(learner));
            scratch.directions[snake.id() - 1] = snake.heading().turned(Turn::ALL[action as usize]);
            scratch.scores[learner] = snake.is_alive().then_some(snake.score());
        }
        for number in 0..self.opponents.len() {
            let id = self.snake_of(actions.len() + number);
            if pit.snake(id).is_alive() {
                scratch.directions[id - 1] = self.opponents[number].direction(pit, None);
            }
        }
    }
}

/// Whether snake `id` has rivals, and none of them is in first place.
fn is_ahead_of_rivals(pit: &Pit, id: usize) -> bool {
    let snakes = pit.snakes().len();
    snakes > 1 && (1..=snakes).all(|other| other == id || pit.rank(other) > 1)
}
