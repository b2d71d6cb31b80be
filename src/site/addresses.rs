//! The names of the site's files. Each is safe in a URL and on any file system, and the same
//! from run to run.

use crate::contest::{Contest, Fixture, LOGS_MARK};
use crate::{seed, text};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const LEAST_HASH_DIGITS: usize = 12;

pub const ENTRIES: &str = "entries";
pub const GAMES: &str = "games";
pub const FRONT_PAGE: &str = "index.html";
pub const VIEWER_SCRIPT: &str = "viewer.js";

/// Gives the entry's name as far as it is plain, and a hash of all of it.
fn entry_stem(entry: &str) -> String {
    stem(entry, |c| c.is_ascii_alphanumeric())
}

/// The name of an entry's packet. It is in no address, so it keeps the letters of any script.
pub fn packet_name(entry: &str) -> String {
    stem(entry, |c| {
        c.is_ascii_alphanumeric() || !c.is_ascii() && !c.is_control() && !c.is_whitespace()
    })
}

fn stem(entry: &str, is_kept: fn(char) -> bool) -> String {
    let plain = |c: char| {
        if is_kept(c) {
            c.to_ascii_lowercase()
        } else {
            '-'
        }
    };
    let slug: String = text::printable(entry).chars().take(40).map(plain).collect();
    let hash = &seed::digest_of(&[entry.as_bytes()])[..LEAST_HASH_DIGITS];
    format!("{}-{hash}", slug.trim_matches('-'))
        .trim_start_matches('-')
        .to_owned()
}

/// The address of an entry's page, from the front page.
pub fn entry_page_address(entry: &str) -> String {
    format!("{ENTRIES}/{}", entry_page(entry))
}

pub fn entry_page(entry: &str) -> String {
    format!("{}.html", entry_stem(entry))
}

/// A game's name depends only on the game and on who played it. Entries with the same content share
/// a key, but not a page.
pub fn game_stem(contest: &Contest, fixture: &Fixture) -> String {
    let key = contest.key(fixture);
    let title = contest.describe(fixture);
    seed::digest_of(&[key.trim_end_matches(LOGS_MARK).as_bytes(), title.as_bytes()])
}

pub fn map_script(content: &[u8]) -> String {
    format!("map-{}.js", seed::digest_of(&[content]))
}

/// Whether one of the functions here could have given this name, less its suffix.
pub fn is_our_stem(stem: &str) -> bool {
    let hash = stem.rsplit('-').next().unwrap_or_default();
    hash.len() >= LEAST_HASH_DIGITS && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Gives what follows the address of an entry's page, to show only its games against a rival.
pub fn rival_fragment(rival: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    format!("#against={}", utf8_percent_encode(rival, ENCODED))
}
