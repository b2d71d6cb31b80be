//! Random streams. Each is derived by hash from the seed and a purpose, so one's draws never
//! shift another's.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A seeded stream of random numbers. Only ChaCha's raw output is taken from `rand`, whose ranges
/// and shuffles may change between versions.
pub struct Stream(ChaCha8Rng);

impl Stream {
    pub fn new(seed: &str, purpose: &str) -> Self {
        Self(ChaCha8Rng::from_seed(
            *hash_of(&[seed.as_bytes(), purpose.as_bytes()]).as_bytes(),
        ))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Draws evenly from `0..bound`, which must not be empty, by Lemire's method of multiplying
    /// and rejecting.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let wide = u128::from(self.bits()) * u128::from(bound);
            let low = wide as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (wide >> 64) as u64;
            }
        }
    }

    /// Draws true with this probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        ((self.bits() >> 11) as f64) < probability * (1u64 << 53) as f64
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}

/// A hash of several parts in which the boundaries between them count.
pub fn hash_of(parts: &[&[u8]]) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher
            .update(&(part.len() as u64).to_le_bytes())
            .update(part);
    }
    hasher.finalize()
}

/// The short form of a hash that results show.
pub fn digest_of(parts: &[&[u8]]) -> String {
    hash_of(parts).to_hex()[..32].to_owned()
}

/// The seed of the `index`th game of a series: `7, 8, 9…` or `abc, abc-1, abc-2…`.
/// `-s` accepts each.
pub fn nth(seed: &str, index: u32) -> String {
    match seed.parse::<u64>() {
        _ if index == 0 => seed.to_owned(),
        Ok(number) => (u128::from(number) + u128::from(index)).to_string(),
        Err(_) => format!("{seed}-{index}"),
    }
}
