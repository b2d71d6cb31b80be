//! Fuel: the one currency in which all three languages pay for their work.

use crate::setting::{Form, Setting, Settings, setting};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;
use std::str::FromStr;

/// The largest finite amount. It leaves room for sums and overruns in an `i64`.
const LARGEST: u64 = 1 << 61;
const DECIMAL_UNITS: [(&str, u64); 4] = [
    ("T", 1_000_000_000_000),
    ("G", 1_000_000_000),
    ("M", 1_000_000),
    ("k", 1000),
];
const BINARY_UNITS: [(&str, u64); 3] = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];

/// The form of a flag that takes an [`Amount`].
pub(crate) const AMOUNT: Form = Form::One("AMOUNT");

/// A limit on fuel, bytes or a count, written as `500`, `10M`, `64MiB` or `unlimited`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amount(u64);

impl Amount {
    /// No limit.
    pub const UNLIMITED: Self = Self(u64::MAX);

    /// A limit of `count`; anything above 2⁶¹ is no limit.
    pub const fn new(count: u64) -> Self {
        if count > LARGEST {
            Self::UNLIMITED
        } else {
            Self(count)
        }
    }

    /// The limit, or `None` when there is none.
    pub fn get(self) -> Option<u64> {
        (self != Self::UNLIMITED).then_some(self.0)
    }

    /// The limit, with a number that is never reached standing for none.
    pub(crate) fn ceiling(self) -> u64 {
        self.0.min(LARGEST)
    }

    pub(crate) fn saturating_u32(self) -> u32 {
        u32::try_from(self.0).unwrap_or(u32::MAX)
    }

    pub(crate) fn minus(self, spent: u64) -> Self {
        self.get()
            .map_or(self, |count| Self(count.saturating_sub(spent)))
    }
}

impl FromStr for Amount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain = text.trim().replace('_', "").to_ascii_lowercase();
        if plain == "unlimited" {
            return Ok(Self::UNLIMITED);
        }
        let invalid = || {
            format!(
                "`{text}` is not an amount; write one like 5000, 2.5k, 10M, 1G, 64MiB or unlimited"
            )
        };
        let digits_end = plain
            .find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(plain.len());
        let (number, unit) = plain.split_at(digits_end);
        let scale = scale_of(unit.trim()).ok_or_else(invalid)?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let too_large = || format!("`{text}` is too large; write unlimited");
        if number.len() > 24 {
            return Err(too_large());
        }
        // Whole numbers keep `2.5k` exact, which a float might not.
        let digits: u128 = format!("{whole}{fraction}")
            .parse()
            .map_err(|_| invalid())?;
        let scaled = digits * u128::from(scale);
        let divisor = 10u128.pow(fraction.len() as u32);
        if !scaled.is_multiple_of(divisor) {
            return Err(format!("`{text}` is not a whole number"));
        }
        u64::try_from(scaled / divisor)
            .ok()
            .filter(|&count| count <= LARGEST)
            .map(Self)
            .ok_or_else(too_large)
    }
}

/// What a unit in lower case multiplies by. It may have a `b` for bytes after it, as in `64mb`.
fn scale_of(unit: &str) -> Option<u64> {
    if unit.is_empty() {
        return Some(1);
    }
    let is_named = |name: &str| {
        name.eq_ignore_ascii_case(unit) || name.eq_ignore_ascii_case(unit.trim_end_matches('b'))
    };
    let mut units = DECIMAL_UNITS.iter().chain(&BINARY_UNITS);
    units
        .find(|(name, _)| is_named(name))
        .map(|&(_, scale)| scale)
}

impl fmt::Display for Amount {
    /// An amount is shown exactly, so that it can be typed back.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(count) = self.get() else {
            return out.write_str("unlimited");
        };
        let units = DECIMAL_UNITS.iter().chain(&BINARY_UNITS[..2]);
        let exact = units.filter(|(_, scale)| count > 0 && count.is_multiple_of(*scale));
        match exact.max_by_key(|(_, scale)| scale) {
            Some((unit, scale)) => write!(out, "{}{unit}", count / scale),
            None => write!(out, "{count}"),
        }
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.get().is_none() && out.is_human_readable() {
            out.serialize_str("unlimited")
        } else {
            out.serialize_u64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() {
            input.deserialize_any(AmountVisitor)
        } else {
            u64::deserialize(input).map(Self::new)
        }
    }
}

struct AmountVisitor;

impl de::Visitor<'_> for AmountVisitor {
    type Value = Amount;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an amount such as 5000, \"10M\" or \"unlimited\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Amount, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, count: u64) -> Result<Amount, E> {
        self.visit_str(&count.to_string())
    }

    fn visit_i64<E: de::Error>(self, count: i64) -> Result<Amount, E> {
        self.visit_str(&count.to_string())
    }

    fn visit_f64<E: de::Error>(self, count: f64) -> Result<Amount, E> {
        self.visit_str(&count.to_string())
    }
}

/// Rounds a count to three figures, for people to read: `1.23M`.
pub(crate) fn rounded(count: u64) -> String {
    match DECIMAL_UNITS.iter().find(|(_, scale)| count >= *scale) {
        Some((unit, scale)) => {
            let value = count as f64 / *scale as f64;
            let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
            format!("{value:.decimals$}{unit}")
        }
        None => count.to_string(),
    }
}

/// What one role may spend in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Budgets {
    /// The fuel for top-level code and the pre-game call.
    pub setup_fuel: Amount,
    /// The fuel for one turn's call.
    pub step_fuel: Amount,
    /// The fuel for the pre-game and all turns together.
    pub total_fuel: Amount,
    /// How many extra step budgets one call may borrow, at the price of a turn each.
    pub overdraft: u32,
    /// The cap on one instance's heap, in bytes.
    pub memory: Amount,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            setup_fuel: Amount::new(100_000_000),
            step_fuel: Amount::new(10_000_000),
            total_fuel: Amount::new(10_000_000_000),
            overdraft: 3,
            memory: Amount::new(64 << 20),
        }
    }
}

impl Settings for Budgets {
    const ALL: &[Setting<Self>] = &[
        setting!(
            setup_fuel,
            AMOUNT,
            Amount::from_str,
            "Fuel for top-level code and the pre-game call [default: 100M]"
        ),
        setting!(
            step_fuel,
            AMOUNT,
            Amount::from_str,
            "Fuel for one turn [default: 10M]"
        ),
        setting!(
            total_fuel,
            AMOUNT,
            Amount::from_str,
            "Fuel for the pre-game and all turns together [default: 10G]"
        ),
        setting!(
            overdraft,
            Form::One("N"),
            |word| Amount::from_str(word).map(Amount::saturating_u32),
            "Extra step budgets that one call may borrow, at a turn each; 0 is strict [default: 3]"
        ),
        setting!(
            memory,
            AMOUNT,
            Amount::from_str,
            "The heap of one instance [default: 64MiB]"
        ),
    ];
}

impl Budgets {
    /// The most that one turn's call may cost, overdraft included.
    pub(crate) fn step_limit(&self) -> Amount {
        Amount::new(
            self.step_fuel
                .0
                .saturating_mul(u64::from(self.overdraft) + 1),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn amounts_are_read_as_people_write_them() {
        let cases = [
            ("10M", 10_000_000),
            ("2.5k", 2500),
            ("64MiB", 64 << 20),
            ("1_000", 1000),
            (" 3 g", 3_000_000_000),
        ];
        for (text, count) in cases.into_iter().chain([("64MB", 64_000_000), ("3.0", 3)]) {
            assert_eq!(text.parse(), Ok(Amount::new(count)), "{text}");
        }
        for text in ["", "M", "-1", "1.5", "1e9", "1.2.3", "1,5k", "99999999999G"] {
            assert!(
                text.parse::<Amount>()
                    .unwrap_err()
                    .contains(&format!("`{text}`"))
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(256))]

        #[test]
        fn whatever_is_read_is_shown_as_the_same_amount(text in "[0-9._]{0,30}[ kMGiBé]{0,3}") {
            if let Ok(amount) = text.parse::<Amount>() {
                prop_assert_eq!(amount.to_string().parse(), Ok(amount));
            }
        }
    }
}
