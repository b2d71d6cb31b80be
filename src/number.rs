//! Arithmetic on periods.

pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// The least common multiple. It is 0 if either number is, and `u64::MAX` if it does not fit.
pub fn lcm(a: u64, b: u64) -> u64 {
    if a == b || a == 0 {
        a
    } else {
        (a / gcd(a, b)).saturating_mul(b)
    }
}

/// The bits after the point in [`RECIPROCALS`].
const FRACTION_BITS: u32 = 48;

/// The reciprocal of each short period, in fixed point and rounded up. The entry for 0 is 0.
const RECIPROCALS: [u64; 256] = {
    let mut table = [0; 256];
    let mut period = 1;
    while period < table.len() {
        table[period] = (1u64 << FRACTION_BITS).div_ceil(period as u64);
        period += 1;
    }
    table
};

/// Whether a turn, from 1, is a multiple of a period. Dividing would be a quarter of the cost of
/// `door()` from wasm.
#[inline(always)]
pub fn divides(period: u32, turn: u32) -> bool {
    match RECIPROCALS.get(period as usize) {
        Some(&reciprocal) => {
            reciprocal.wrapping_mul(turn.into()) % (1 << FRACTION_BITS) < reciprocal
        }
        None => {
            std::hint::cold_path();
            turn.is_multiple_of(period)
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_test_agrees_with_division() {
        for turn in (1..2000)
            .chain(9_999_000..10_001_000)
            .chain(u32::MAX - 1000..=u32::MAX)
        {
            assert!(
                (0..300).all(|period| super::divides(period, turn) == turn.is_multiple_of(period)),
                "{turn}"
            );
        }
    }
}
