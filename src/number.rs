//! Arithmetic on periods.

pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// 0 if either is 0; saturates.
pub fn lcm(a: u64, b: u64) -> u64 {
    if a == b || a == 0 { a } else { (a / gcd(a, b)).saturating_mul(b) }
}
