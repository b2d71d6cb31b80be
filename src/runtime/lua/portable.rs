//! What the edited VM calls in place of the C library, where one C library differs from another.

use super::meter::meter;
use std::ffi::{CStr, c_char, c_int};

macro_rules! portable_maths {
    ($($export:ident = $function:ident($($arg:ident),+);)+) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $export($($arg: f64),+) -> f64 {
            meter().charge(10);
            libm::$function($($arg),+)
        }
    )+};
}

portable_maths! {
    minos_sin = sin(x);
    minos_cos = cos(x);
    minos_tan = tan(x);
    minos_asin = asin(x);
    minos_acos = acos(x);
    minos_exp = exp(x);
    minos_log = log(x);
    minos_log2 = log2(x);
    minos_log10 = log10(x);
    minos_atan2 = atan2(y, x);
    minos_pow = pow(x, y);
}

/// `snprintf` for one `%a` or `%A`.
#[unsafe(no_mangle)]
unsafe extern "C" fn minos_hex_float(
    buffer: *mut u8,
    size: usize,
    format: *const c_char,
    number: f64,
) -> c_int {
    // SAFETY: Lua passes a C string, and a buffer of that size.
    unsafe {
        let text = hex_float(&CStr::from_ptr(format).to_string_lossy(), number);
        let length = text.len().min(size - 1);
        buffer.copy_from(text.as_ptr(), length);
        buffer.add(length).write(0);
        length as c_int
    }
}

/// C leaves the first digit and the number of digits open. These are the GNU library's choices.
fn hex_float(format: &str, number: f64) -> String {
    let options = format.trim_matches(['%', 'a', 'A']);
    let sizes = options.trim_start_matches(['-', '+', ' ', '#', '0']);
    let has_flag = |flag| options[..options.len() - sizes.len()].contains(flag);
    let count = |digits: &str| digits.parse().unwrap_or(0);
    let (width, precision) = match sizes.split_once('.') {
        Some((width, precision)) => (count(width), Some(count(precision))),
        None => (count(sizes), None),
    };
    let sign = match number.is_sign_negative() {
        true => "-",
        false if has_flag('+') => "+",
        false if has_flag(' ') => " ",
        false => "",
    };
    let text = if number.is_finite() {
        let digits = hex_digits(number.abs(), precision, has_flag('#'));
        let is_padded = has_flag('0') && !has_flag('-');
        let padded_width = if is_padded { width } else { 0 };
        let zeros = padded_width.saturating_sub(sign.len() + "0x".len());
        format!("{sign}0x{digits:0>zeros$}")
    } else {
        format!("{sign}{}", if number.is_nan() { "nan" } else { "inf" })
    };
    let text = if has_flag('-') {
        format!("{text:<width$}")
    } else {
        format!("{text:>width$}")
    };
    if format.ends_with('A') {
        text.to_uppercase()
    } else {
        text
    }
}

/// All that follows `0x`, for a number that is finite and not negative.
fn hex_digits(number: f64, precision: Option<usize>, keeps_point: bool) -> String {
    const FRACTION_DIGITS: usize = 13;
    const ONE: u64 = 1 << (4 * FRACTION_DIGITS);
    let bits = number.to_bits();
    let (mut mantissa, exponent) = match bits / ONE {
        0 if bits == 0 => (0, 0),
        0 => (bits, -1022),
        biased => (ONE + bits % ONE, biased as i64 - 1023),
    };
    if let Some(precision @ ..FRACTION_DIGITS) = precision {
        // A tie goes to the even digit.
        let last_place = ONE >> (4 * precision);
        mantissa += last_place / 2 - 1 + mantissa / last_place % 2;
    }
    let fraction = format!("{:013x}", mantissa % ONE);
    let fraction = match precision {
        Some(precision) => format!("{fraction:0<precision$.precision$}"),
        None => fraction.trim_end_matches('0').to_owned(),
    };
    let point = if keeps_point || !fraction.is_empty() {
        "."
    } else {
        ""
    };
    format!("{}{point}{fraction}p{exponent:+}", mantissa / ONE)
}

#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::ffi::CString;

    proptest! {
        #![proptest_config(crate::seeded_cases(3000))]

        #[test]
        fn hexadecimal_floats_are_those_of_the_gnu_library(
            format in "%[-+ #0]{0,3}([1-3][0-9])?(\\.1?[0-9]?)?[aA]",
            number in prop_oneof![prop::num::f64::ANY, (0..4096).prop_map(|n| f64::from(n) / 64.0)],
        ) {
            let (mut buffer, c_format) = ([0; 120], CString::new(format.as_str()).unwrap());
            // SAFETY: the format takes one double, and the buffer has that size.
            let expected = unsafe {
                libc::snprintf(buffer.as_mut_ptr(), buffer.len(), c_format.as_ptr(), number);
                CStr::from_ptr(buffer.as_ptr())
            };
            prop_assert_eq!(hex_float(&format, number), expected.to_str().unwrap());
        }
    }
}
