//! A forecast of which cells the rivals that are not searched will reach, and when.

use snake_client::{Coordinate, Pit, Snake};

use super::{
    bitboard::Bitboard,
    cell_set::{CellBit, CellSet, Window},
};

/// How many ticks ahead the forecast goes.
const FORECAST_TICKS: usize = 64;

/// For this many ticks, every cell that they could reach is remembered as a risk.
const RISKY_TICKS: usize = 3;

/// This many of the nearest rivals are expected to go for an apple. The rest are assumed to spread
/// in every direction at once.
const MAX_APPLE_SEEKERS: usize = 3;

/// No rival is expected to go for an apple that is more ticks away than this.
const MAX_APPLE_DISTANCE: u32 = 30;

/// If a rival would leave a cell after more ticks than this, it may eat first, so the cell is
/// assumed to stay covered for one apple's growth longer.
const CERTAIN_TAIL_TICKS: usize = 2;

pub struct DistantRivals<B> {
    /// One entry for each tick from now. Empty if there are no distant rivals.
    ticks: Vec<ForecastTick<B>>,
    /// For each tick, the cells that no body then covers.
    open: Vec<CellSet<B>>,
    /// For each tick, where the champion's head can have been, and where any distant rival's can.
    ours: Vec<CellSet<B>>,
    theirs: Vec<CellSet<B>>,
    /// The same for the one rival whose target apple is being worked out.
    seeker_reach: Vec<CellSet<B>>,
    pub count: u32,
    pub longest: u32,
    /// The head and length of each of the nearest few, as they are now.
    pub nearest: Vec<(Coordinate, u32)>,
}

#[derive(Clone, Copy)]
pub struct ForecastTick<B> {
    /// The cells that their heads are expected to have taken by this tick.
    pub reach: CellSet<B>,
    /// The cells that their bodies still cover.
    pub bodies: CellSet<B>,
    /// The cells that their tails leave on this tick or the one before: one tick of each colour.
    pub leaving: CellSet<B>,
}

impl<B: Bitboard> DistantRivals<B> {
    pub fn new() -> Self {
        Self {
            ticks: Vec::new(),
            open: Vec::new(),
            ours: Vec::new(),
            theirs: Vec::new(),
            seeker_reach: Vec::new(),
            count: 0,
            longest: 0,
            nearest: Vec::new(),
        }
    }

    /// Makes the forecast for `distant`, which are nearest first.
    pub fn forecast(&mut self, pit: &Pit, own: Snake, distant: &[Snake], window: &Window<B>) {
        self.count = distant.len() as u32;
        self.longest = distant.iter().map(|snake| snake.length()).max().unwrap_or(0);
        self.nearest.clear();
        let nearest = distant.iter().take(MAX_APPLE_SEEKERS);
        self.nearest.extend(nearest.filter_map(|snake| Some((snake.head()?, snake.length()))));
        self.ticks.clear();
        if distant.is_empty() {
            return;
        }
        self.follow_tails(pit, distant, window);
        let heads = |snakes: &[Snake]| window.cells(snakes.iter().filter_map(|snake| snake.head()));
        let open = &self.open[..=MAX_APPLE_DISTANCE as usize];
        spread(&mut self.ours, heads(&[own]), open);
        spread(&mut self.theirs, heads(distant), open);

        // Until the final loop below, `reach` holds only the cells from which a flood fill starts
        // on each tick.
        self.ticks[0].reach = heads(distant);
        let apples = window.cells(pit.apples().iter().copied());
        let mut paths = [CellSet::NONE; FORECAST_TICKS];
        for rival in distant.iter().take(MAX_APPLE_SEEKERS) {
            let head = heads(&[*rival]);
            if let Some((apple, tick)) = self.target_apple(head, &apples, &mut paths) {
                self.ticks[0].reach = self.ticks[0].reach.minus(&head);
                self.ticks[tick].reach = self.ticks[tick].reach.or(&apple);
            }
        }
        let mut flood = CellSet::NONE;
        let mut on_paths = CellSet::NONE;
        for ((tick, open), path) in self.ticks.iter_mut().zip(&self.open).zip(&paths) {
            flood = flood.neighbours().and(open).or(&flood).or(&tick.reach);
            on_paths = on_paths.or(path);
            tick.reach = flood.or(&on_paths);
        }
    }

    /// The forecast for `ticks` from now, if there are distant rivals.
    #[inline]
    pub fn after(&self, ticks: usize) -> Option<&ForecastTick<B>> {
        self.ticks.get(ticks).or(self.ticks.last())
    }

    /// Whether a distant rival could be on `cell_bit` within `ticks`, even by moves that the forecast
    /// does not expect.
    pub fn could_reach(&self, cell_bit: CellBit<B>, ticks: usize) -> bool {
        self.count > 0 && ticks <= RISKY_TICKS && self.theirs[ticks].has(cell_bit)
    }

    fn follow_tails(&mut self, pit: &Pit, distant: &[Snake], window: &Window<B>) {
        let none = CellSet::NONE;
        self.ticks
            .resize(FORECAST_TICKS, ForecastTick { reach: none, bodies: none, leaving: none });
        self.open.clear();
        self.open.resize(FORECAST_TICKS, none);
        let mut open = window.all;
        let mut bodies = none;
        let mut just_left = none;
        for snake in pit.living() {
            let is_far = distant.iter().any(|other| other.id() == snake.id());
            for (cell, behind) in snake.body().zip(0..) {
                let cell_bit = window.cell_bit(cell);
                let left_in = (snake.length() - behind) as usize;
                open.remove(cell_bit);
                if is_far {
                    bodies.add(cell_bit);
                }
                let may_eat_first = is_far && left_in > CERTAIN_TAIL_TICKS;
                let left_in = left_in + usize::from(may_eat_first) * pit.rules().growth as usize;
                // No cell is freed in the last two ticks, because the last entry is reused for all
                // later ticks.
                if left_in < FORECAST_TICKS - 2 {
                    self.open[left_in].add(cell_bit);
                }
            }
        }
        for (tick, freed) in self.ticks.iter_mut().zip(&mut self.open) {
            let left = freed.and(&bodies);
            open = open.or(freed);
            bodies = bodies.minus(&left);
            *freed = open;
            tick.bodies = bodies;
            tick.leaving = left.or(&just_left);
            just_left = left;
        }
    }

    /// The nearest apple that the rival on `head` reaches first, and when. Adds to `paths` where
    /// it may be on each tick of the way.
    fn target_apple(
        &mut self,
        head: CellSet<B>,
        apples: &CellSet<B>,
        paths: &mut [CellSet<B>],
    ) -> Option<(CellSet<B>, usize)> {
        self.seeker_reach.clear();
        let mut reach = head;
        for tick in 1..self.ours.len() {
            self.seeker_reach.push(reach);
            reach = reach.neighbours().and(&self.open[tick]).or(&reach);
            let apple = reach.and(apples).minus(&self.ours[tick]).minus(&self.theirs[tick - 1]);
            if !apple.is_empty() {
                let mut step = apple;
                for (path, reach) in paths.iter_mut().zip(&self.seeker_reach).rev() {
                    step = step.neighbours().and(reach);
                    *path = path.or(&step);
                }
                return Some((apple, tick));
            }
        }
        None
    }
}

/// Fills `reach` with where `heads` can have been by each tick of `open`.
fn spread<B: Bitboard>(reach: &mut Vec<CellSet<B>>, mut heads: CellSet<B>, open: &[CellSet<B>]) {
    reach.clear();
    reach.push(heads);
    for open in &open[1..] {
        heads = heads.neighbours().and(open).or(&heads);
        reach.push(heads);
    }
}
