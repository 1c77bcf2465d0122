use std::{fmt, num::ParseIntError, str::FromStr};

use rand::{Rng, SeedableRng, rngs::ChaCha12Rng};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The source of everything random in a game. A string in JSON, as JavaScript cannot hold 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seed(pub u64);

impl Seed {
    /// The `number`th seed for `purpose`. It reveals neither this seed nor any other derived from
    /// it.
    #[doc(hidden)]
    #[must_use]
    pub fn derive(self, purpose: &str, number: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.0.to_le_bytes());
        key[8..16].copy_from_slice(&number.to_le_bytes());
        // The purpose is absorbed 15 bytes at a time, each piece with its length.
        let mut pieces = purpose.as_bytes().chunks(15).peekable();
        loop {
            let piece = pieces.next().unwrap_or_default();
            key[16..].fill(0);
            key[16] = piece.len() as u8;
            key[17..17 + piece.len()].copy_from_slice(piece);
            let mut stream = ChaCha12Rng::from_seed(key);
            if pieces.peek().is_none() {
                return Self(stream.next_u64());
            }
            stream.fill_bytes(&mut key[..16]);
        }
    }

    /// What the snake numbered `id` is told, so that its bot can be random yet repeatable.
    #[doc(hidden)]
    pub fn bot_seed(self, id: usize) -> u32 {
        self.derive("bot", id as u64).0 as u32
    }

    pub(crate) fn rng(self) -> ChaCha12Rng {
        ChaCha12Rng::seed_from_u64(self.0)
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Seed {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_seed_purpose_and_number_gives_its_own_child() {
        let purposes = ["", "a", "a\0", "a purpose over 15 bytes", "a purpose over 15 bytez"];
        let mut children = HashSet::new();
        for seed in 0..4 {
            for purpose in purposes {
                children.extend((0..4).map(|number| Seed(seed).derive(purpose, number)));
            }
        }
        assert_eq!(children.len(), 4 * purposes.len() * 4);
    }
}
