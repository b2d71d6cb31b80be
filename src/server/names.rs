//! Team names, which are text as people write it, and the folders that stand for them.

use crate::referee::intake::Node;
use crate::seed;
use icu_normalizer::ComposingNormalizerBorrowed as Normalizer;
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup};
use icu_properties::{CodePointMapData, CodePointSetData};

const MOST_CHARACTERS: usize = 60;
/// This is a symbol, but shows nothing.
const BLANK_BRAILLE: char = '\u{2800}';
/// A folder's name may have these on any system.
const PLAIN_PUNCTUATION: &str = " -_'&!(),";
const MOST_FOLDER_BYTES: usize = 160;
/// Intake takes a folder with this in its name for one of Moodle's.
const MOODLE_MARK: &str = "_assignsubmission_";

/// The name in Unicode's normal form and with single spaces, or why it cannot be one.
pub fn team_name(given: &str) -> Result<String, String> {
    let spaced = given.split_whitespace().collect::<Vec<_>>().join(" ");
    let name = Normalizer::new_nfc().normalize(&spaced).into_owned();
    if let Some((position, unseen)) = (1..).zip(name.chars()).find(|&(_, c)| is_invisible(c)) {
        let code = u32::from(unseen);
        return Err(format!(
            "a team's name cannot have an invisible character, and character {position} is U+{code:04X}"
        ));
    }
    if name.chars().count() > MOST_CHARACTERS || !name.contains(char::is_alphanumeric) {
        return Err(format!(
            "a team's name has up to {MOST_CHARACTERS} characters, with a letter or a digit among them"
        ));
    }
    Ok(name)
}

fn is_invisible(c: char) -> bool {
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    GeneralCategoryGroup::Other.contains(category)
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
        || c == BLANK_BRAILLE
}

/// What is the same for two names that differ only in case or form.
pub fn folded(name: &str) -> String {
    let normal = |text: &str| Normalizer::new_nfkc().normalize(text).into_owned();
    normal(&normal(name).to_uppercase().to_lowercase()).replace(['’', '‘'], "'")
}

pub fn are_alike(one: &str, other: &str) -> bool {
    match one.is_ascii() && other.is_ascii() {
        true => one.eq_ignore_ascii_case(other),
        false => folded(one) == folded(other),
    }
}

/// The name of a team's folder, which every system can keep and `minos tournament` reads as one
/// entry. It is the team's own name where that will do.
pub fn folder_name(team: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || PLAIN_PUNCTUATION.contains(c);
    let is_junk = Node::gathered(team, Vec::new()).junk().is_some();
    let is_reserved = is_junk || is_device(team) || team.contains(MOODLE_MARK);
    let begins_well = team.starts_with(char::is_alphanumeric);
    if team.chars().all(is_plain) && begins_well && team.len() <= MOST_FOLDER_BYTES && !is_reserved
    {
        return team.to_owned();
    }
    let words: Vec<_> = team
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let start: String = words.join("-").chars().take(30).collect();
    format!("{start}-{}", &seed::digest_of(&[team.as_bytes()])[..8])
}

/// Whether Windows takes a file of this name, with any suffix, for a device.
pub fn is_device(file_name: &str) -> bool {
    let stem = file_name.split('.').next().unwrap_or_default();
    let stem = stem.to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    let is_digit = |rest: &str| rest.chars().count() == 1 && rest.starts_with(char::is_numeric);
    ["con", "prn", "aux", "nul"].contains(&stem.as_str()) || port.is_some_and(is_digit)
}
