//! What a learner is shown. Training and live games both get it from here.

use snake_shared::{Pit, Rules, Turn};

use crate::{occupied::Occupied, planes, window};

#[derive(Clone, Copy, Debug)]
pub enum Observation {
    /// A square with this odd number of cells on a side.
    Window(usize),
    /// A window that marks the apple which the snake is best placed to race for.
    RaceWindow(usize),
    Planes,
}

impl Observation {
    pub fn shape(self, rules: &Rules) -> Vec<usize> {
        match self {
            Self::Window(size) | Self::RaceWindow(size) => vec![size, size],
            Self::Planes => vec![planes::PLANES.len(), rules.height as usize, rules.width as usize],
        }
    }

    pub fn bytes(self, rules: &Rules) -> usize {
        self.shape(rules).into_iter().product()
    }

    /// What snake `id` sees.
    pub fn of(self, pit: &Pit, id: usize) -> Vec<u8> {
        let mut occupied = Occupied::default();
        let mut bytes = vec![0; self.bytes(pit.rules())];
        self.prepare(pit, &mut occupied);
        self.write(pit, &occupied, id, &mut bytes);
        bytes
    }

    /// Does the work that all the snakes of a position share.
    #[inline]
    pub(crate) fn prepare(self, pit: &Pit, occupied: &mut Occupied) {
        if matches!(self, Self::Window(_) | Self::RaceWindow(_)) {
            occupied.read(pit);
        }
    }

    /// Fills `out`, which has this observation's number of bytes, with what snake `id` sees.
    #[inline]
    pub(crate) fn write(self, pit: &Pit, occupied: &Occupied, id: usize, out: &mut [u8]) {
        match self {
            Self::Window(size) => window::write(pit, occupied, id, size, out),
            Self::RaceWindow(size) => {
                window::write(pit, occupied, id, size, out);
                window::mark_race(pit, id, size, out);
            }
            Self::Planes => planes::write(pit, id, out),
        }
    }
}

/// For each of [`Turn::ALL`], 1 if it meets no wall or body. A dead snake has no safe turn.
#[inline]
pub fn safe_turns(pit: &Pit, id: usize) -> [i8; 3] {
    let snake = pit.snake(id);
    let Some(head) = snake.head() else { return [0; 3] };
    let mut safe = [0; 3];
    for (safe, turn) in safe.iter_mut().zip(Turn::ALL) {
        *safe = pit.is_safe(head.step(snake.heading().turned(turn))).into();
    }
    safe
}
