//! The chance that a rival catches up, once the barrier stands.

/// With more apples than this on the rivals' side, a barrier is of no use.
const MAX_RIVAL_APPLES: usize = 16;

/// A greater lead counts as this one.
const MAX_LEAD: u32 = 64;

/// The rivals' side of a barrier.
#[derive(Clone, Copy)]
pub struct RivalSide {
    pub apples: usize,
    /// Its share of the free cells, which is the chance that a new apple falls on it.
    pub share: f32,
    pub rivals: usize,
}

impl RivalSide {
    /// The chance that one given rival eats `lead` apples, before all have fallen behind the barrier.
    /// Each rival is taken to be as likely as another to get an apple.
    pub fn chance_of_eating(self, lead: u32) -> f32 {
        if self.apples > MAX_RIVAL_APPLES {
            return 1.0;
        }
        let (stays, gets) = (self.share, 1.0 / self.rivals as f32);
        // By the number of apples on this side, the chance of eating as many as have been counted.
        let mut chances = [1.0; MAX_RIVAL_APPLES + 1];
        for _ in 0..lead.min(MAX_LEAD) {
            let one_fewer = chances;
            chances[0] = 0.0;
            for apples in 1..=self.apples {
                let eats = stays * one_fewer[apples] + (1.0 - stays) * one_fewer[apples - 1];
                let another_eats_and_it_goes = (1.0 - gets) * (1.0 - stays) * chances[apples - 1];
                // When another rival eats and the new apple falls on this side, nothing has changed.
                let changes = 1.0 - (1.0 - gets) * stays;
                chances[apples] = (gets * eats + another_eats_and_it_goes) / changes;
            }
        }
        chances[self.apples]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_cases_that_are_easy_to_work_out() {
        let chance = |apples, share, rivals, lead| {
            RivalSide { apples, share, rivals }.chance_of_eating(lead)
        };
        assert_eq!(chance(0, 0.9, 1, 1), 0.0);
        assert_eq!(chance(2, 0.0, 1, 2), 1.0);
        assert_eq!(chance(2, 0.0, 1, 3), 0.0);
        assert_eq!(chance(1, 0.5, 1, 3), 0.25);
        assert_eq!(chance(2, 0.0, 2, 2), 0.25);
        assert_eq!(chance(1, 1.0, 3, 10).round(), 1.0);
    }
}
