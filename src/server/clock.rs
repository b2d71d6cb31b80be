//! The time of day, in milliseconds since 1970.

use jiff::Timestamp;
use std::path::PathBuf;
use std::sync::LazyLock;

/// Names a file that holds the time, so that a test can stop the clock and move it.
pub const TEST_VARIABLE: &str = "MINOS_TEST_CLOCK";

static TEST_FILE: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os(TEST_VARIABLE).map(PathBuf::from));

pub fn is_real() -> bool {
    TEST_FILE.is_none()
}

pub fn now_ms() -> i64 {
    let read = |file| std::fs::read_to_string(file).ok()?.trim().parse().ok();
    let now = TEST_FILE.as_ref().and_then(read);
    now.unwrap_or_else(Timestamp::now).as_millisecond()
}

/// Writes a time as RFC 3339, in UTC and to the second.
pub fn shown(time_ms: i64) -> String {
    Timestamp::from_second(time_ms.div_euclid(1000))
        .unwrap_or(Timestamp::MAX)
        .to_string()
}

pub fn parse(word: &str) -> Result<i64, String> {
    const EXAMPLE: &str = "2027-01-15T18:00:00-05:00";
    match word.parse::<Timestamp>() {
        Ok(time) => Ok(time.as_millisecond()),
        Err(_) if word.parse::<jiff::civil::DateTime>().is_ok() => Err(format!(
            "`{word}` has no offset from UTC, so it is another moment in each place; write it like \
             {EXAMPLE}"
        )),
        Err(_) => Err(format!(
            "`{word}` is not a date and a time with an offset, like {EXAMPLE}"
        )),
    }
}
