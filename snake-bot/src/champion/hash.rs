//! The hash function for positions.

/// Folds `word` into `key`, so that every bit of each affects the result.
#[inline]
pub fn mix(key: u64, word: u64) -> u64 {
    let product = u128::from(key ^ word ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
