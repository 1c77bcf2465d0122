//! What stands in for the rivals that are not searched: a forecast of where they get to, and when.

use snake_client::{Pit, Snake};

use super::{
    cells::{Cells, Frame, Spot},
    half::Half,
};

/// How many ticks ahead they are followed.
const FORESIGHT: usize = 64;

/// For this many ticks, every cell that they could reach is remembered as a risk.
const RISKY_TICKS: usize = 3;

/// This many of the nearest are expected to go for an apple. The rest go every way at once.
const MOST_ERRANDS: usize = 3;

/// An apple that is more ticks away than this is no rival's errand.
const LONGEST_ERRAND: u32 = 30;

/// A cell that a rival is due to leave later than this is given one meal's growth more.
const SURE_TO_LEAVE: usize = 2;

pub struct Far<H> {
    /// From now on. Empty if there are no such rivals.
    ticks: Vec<FarTick<H>>,
    /// For each tick, the cells that no body then covers.
    open: Vec<Cells<H>>,
    /// For each tick, where the champion's head can have been, and where any of theirs can.
    ours: Vec<Cells<H>>,
    theirs: Vec<Cells<H>>,
    /// The same for the one rival whose errand is being worked out.
    scout: Vec<Cells<H>>,
    pub count: u32,
    pub longest: u32,
}

#[derive(Clone, Copy)]
pub struct FarTick<H> {
    /// The cells that their heads are expected to have taken by this tick.
    pub reach: Cells<H>,
    /// The cells that their bodies still cover.
    pub bodies: Cells<H>,
    /// Those left on this tick or the one before: one tick of each colour.
    pub leaving: Cells<H>,
}

impl<H: Half> Far<H> {
    pub fn new() -> Self {
        let (ticks, open, ours, theirs, scout) = Default::default();
        Self { ticks, open, ours, theirs, scout, count: 0, longest: 0 }
    }

    /// Makes the forecast for `far`, which are nearest first.
    pub fn follow(&mut self, pit: &Pit, own: Snake, far: &[Snake], frame: &Frame<H>) {
        self.count = far.len() as u32;
        self.longest = far.iter().map(|snake| snake.length()).max().unwrap_or(0);
        self.ticks.clear();
        if far.is_empty() {
            return;
        }
        self.follow_tails(pit, far, frame);
        let heads = |snakes: &[Snake]| frame.cells(snakes.iter().filter_map(|snake| snake.head()));
        let open = &self.open[..=LONGEST_ERRAND as usize];
        spread(&mut self.ours, heads(&[own]), open);
        spread(&mut self.theirs, heads(far), open);

        // Until the last step, `reach` has only the cells from which a flood starts on each tick.
        self.ticks[0].reach = heads(far);
        let apples = frame.cells(pit.apples().iter().copied());
        let mut paths = [Cells::NONE; FORESIGHT];
        for rival in far.iter().take(MOST_ERRANDS) {
            let head = heads(&[*rival]);
            if let Some((apple, tick)) = self.errand(head, &apples, &mut paths) {
                self.ticks[0].reach = self.ticks[0].reach.minus(&head);
                self.ticks[tick].reach = self.ticks[tick].reach.or(&apple);
            }
        }
        let (mut flood, mut trodden) = (Cells::NONE, Cells::NONE);
        for ((tick, open), path) in self.ticks.iter_mut().zip(&self.open).zip(&paths) {
            flood = flood.beside().and(open).or(&flood).or(&tick.reach);
            trodden = trodden.or(path);
            tick.reach = flood.or(&trodden);
        }
    }

    /// How things stand `ticks` from now, if there are far rivals.
    #[inline]
    pub fn after(&self, ticks: usize) -> Option<&FarTick<H>> {
        self.ticks.get(ticks).or(self.ticks.last())
    }

    /// Whether one of them could soon be on `spot`, by `ticks` from now, whatever is expected.
    pub fn could_reach(&self, spot: Spot<H>, ticks: usize) -> bool {
        self.count > 0 && ticks <= RISKY_TICKS && self.theirs[ticks].has(spot)
    }

    fn follow_tails(&mut self, pit: &Pit, far: &[Snake], frame: &Frame<H>) {
        let none = Cells::NONE;
        self.ticks.resize(FORESIGHT, FarTick { reach: none, bodies: none, leaving: none });
        self.open.clear();
        self.open.resize(FORESIGHT, none);
        let (mut open, mut bodies, mut just_left) = (frame.all, none, none);
        for snake in pit.living() {
            let is_far = far.iter().any(|other| other.id() == snake.id());
            for (cell, behind) in snake.body().zip(0..) {
                let (spot, left_in) = (frame.spot(cell), (snake.length() - behind) as usize);
                open.remove(spot);
                if is_far {
                    bodies.add(spot);
                }
                let may_eat_first = is_far && left_in > SURE_TO_LEAVE;
                let left_in = left_in + usize::from(may_eat_first) * pit.rules().growth as usize;
                // The last ticks free nothing, since the very last stands for all later ones.
                if left_in < FORESIGHT - 2 {
                    self.open[left_in].add(spot);
                }
            }
        }
        for (tick, freed) in self.ticks.iter_mut().zip(&mut self.open) {
            let left = freed.and(&bodies);
            (open, bodies) = (open.or(freed), bodies.minus(&left));
            (*freed, tick.bodies, tick.leaving) = (open, bodies, left.or(&just_left));
            just_left = left;
        }
    }

    /// The nearest apple that the rival on `head` reaches first, and when. Adds to `paths` where
    /// it may be on each tick of the way.
    fn errand(
        &mut self,
        head: Cells<H>,
        apples: &Cells<H>,
        paths: &mut [Cells<H>],
    ) -> Option<(Cells<H>, usize)> {
        self.scout.clear();
        let mut reach = head;
        for tick in 1..self.ours.len() {
            self.scout.push(reach);
            reach = reach.beside().and(&self.open[tick]).or(&reach);
            let apple = reach.and(apples).minus(&self.ours[tick]).minus(&self.theirs[tick - 1]);
            if !apple.is_empty() {
                let mut step = apple;
                for (path, reach) in paths.iter_mut().zip(&self.scout).rev() {
                    step = step.beside().and(reach);
                    *path = path.or(&step);
                }
                return Some((apple, tick));
            }
        }
        None
    }
}

/// Fills `reach` with where `heads` can have been by each tick of `open`.
fn spread<H: Half>(reach: &mut Vec<Cells<H>>, mut heads: Cells<H>, open: &[Cells<H>]) {
    reach.clear();
    reach.push(heads);
    for open in &open[1..] {
        heads = heads.beside().and(open).or(&heads);
        reach.push(heads);
    }
}
