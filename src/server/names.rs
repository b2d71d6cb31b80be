//! Team names. Each becomes a folder, which every system must keep and `minos tournament` must read
//! as that team's entry.

use crate::referee::intake::Node;
use crate::text;

const MOST_CHARACTERS: usize = 40;
const PUNCTUATION: &str = " -_'&!(),";
/// Intake takes a folder with this in its name for one of Moodle's.
const MOODLE_MARK: &str = "_assignsubmission_";

/// The name with single spaces, or why it cannot be one.
pub fn team_name(given: &str) -> Result<String, String> {
    let name = given.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_allowed = |c: char| c.is_alphanumeric() || PUNCTUATION.contains(c);
    if name.chars().count() > MOST_CHARACTERS
        || !name.starts_with(char::is_alphanumeric)
        || !name.chars().all(is_allowed)
    {
        return Err(format!(
            "a team's name has up to {MOST_CHARACTERS} letters, digits, spaces and any of {}, and \
             begins with a letter or a digit",
            PUNCTUATION.trim()
        ));
    }
    let is_junk = Node::gathered(&name, Vec::new()).junk().is_some();
    if is_junk || is_device(&name) || name.contains(MOODLE_MARK) {
        let name = text::one_line(&name);
        return Err(format!("the name `{name}` is reserved; choose another"));
    }
    Ok(name)
}

/// Whether two names differ only in case, since some file systems take such names for one.
pub fn are_alike(one: &str, other: &str) -> bool {
    let folded = |name: &str| name.to_uppercase().to_lowercase();
    folded(one) == folded(other)
}

/// Whether Windows takes a file of this name, with any suffix, for a device.
pub fn is_device(file_name: &str) -> bool {
    let stem = file_name.split('.').next().unwrap_or_default();
    let stem = stem.to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    let is_digit = |rest: &str| rest.chars().count() == 1 && rest.starts_with(char::is_numeric);
    ["con", "prn", "aux", "nul"].contains(&stem.as_str()) || port.is_some_and(is_digit)
}
