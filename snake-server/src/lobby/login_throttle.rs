//! Slows down the guessing of tokens.
//!
//! A classroom shares one address, so nobody is locked out: after wrong guesses, every check from
//! that address waits, right or wrong, for at most 2 s. A waiting check holds a connection, and
//! those are capped, so one address gets about 150 guesses a second at a 50-bit token.

use std::{
    collections::HashMap,
    net::IpAddr,
    time::{Duration, Instant},
};

use crate::game::now;

const FREE_GUESSES: u32 = 3;
const DELAY_FOR_A_GUESS: Duration = Duration::from_millis(250);
const LONGEST_DELAY: Duration = Duration::from_secs(2);
const FORGOTTEN_AFTER: Duration = Duration::from_secs(60);
/// With this many addresses guessing, every other address waits too.
const MAX_ADDRESSES: usize = 10_000;

#[derive(Default)]
pub(super) struct LoginThrottle(HashMap<IpAddr, (u32, Instant)>);

impl LoginThrottle {
    pub fn delay(&self, from: IpAddr) -> Duration {
        match self.0.get(&from) {
            Some((wrong, _)) => {
                (DELAY_FOR_A_GUESS * wrong.saturating_sub(FREE_GUESSES)).min(LONGEST_DELAY)
            }
            None if self.0.len() >= MAX_ADDRESSES => LONGEST_DELAY,
            None => Duration::ZERO,
        }
    }

    pub fn note_wrong_guess(&mut self, from: IpAddr) {
        if self.0.len() < MAX_ADDRESSES || self.0.contains_key(&from) {
            let (wrong, last) = self.0.entry(from).or_insert((0, now()));
            (*wrong, *last) = (wrong.saturating_add(1), now());
        }
    }

    pub fn sweep(&mut self) {
        let now = now();
        self.0.retain(|_, (_, last)| now - *last < FORGOTTEN_AFTER);
    }
}
