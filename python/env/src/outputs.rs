//! The caller's arrays, into which a batch writes.

/// Each has a row for each learner. The learners of one pit are next to each other.
pub struct Outputs<'a> {
    pub observations: &'a mut [u8],
    pub masks: &'a mut [[i8; 3]],
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [bool],
    pub truncated: &'a mut [bool],
    /// Whether the learner's next action will count.
    pub playing: &'a mut [bool],
    pub ate: &'a mut [bool],
    pub died: &'a mut [bool],
    pub scores: &'a mut [i32],
    /// 0, except on the step that ends the learner's episode.
    pub ranks: &'a mut [i32],
}

impl<'a> Outputs<'a> {
    /// Whether every array has exactly `rows` rows.
    pub fn has_rows(&self, rows: usize, observation_bytes: usize) -> bool {
        let flags = [&self.terminated, &self.truncated, &self.playing, &self.ate, &self.died];
        let others = [self.masks.len(), self.rewards.len(), self.scores.len(), self.ranks.len()];
        self.observations.len() == rows * observation_bytes
            && flags.iter().map(|flags| flags.len()).chain(others).all(|length| length == rows)
    }

    /// Takes the first `rows` rows away, and returns them.
    pub(crate) fn split_off(&mut self, rows: usize, observation_bytes: usize) -> Self {
        fn first<'a, T>(slice: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            slice.split_off_mut(..count).expect("the caller has checked the number of rows")
        }
        Self {
            observations: first(&mut self.observations, rows * observation_bytes),
            masks: first(&mut self.masks, rows),
            rewards: first(&mut self.rewards, rows),
            terminated: first(&mut self.terminated, rows),
            truncated: first(&mut self.truncated, rows),
            playing: first(&mut self.playing, rows),
            ate: first(&mut self.ate, rows),
            died: first(&mut self.died, rows),
            scores: first(&mut self.scores, rows),
            ranks: first(&mut self.ranks, rows),
        }
    }

    /// Sets what a step reports to "nothing happened".
    pub(crate) fn clear_events(&mut self) {
        self.rewards.fill(0.0);
        self.ranks.fill(0);
        for flags in [&mut self.terminated, &mut self.truncated, &mut self.ate, &mut self.died] {
            flags.fill(false);
        }
    }
}
