//! Brightspace's export: a folder `USER-ASSIGNMENT - Name - TIME` for each submission, or those
//! words before each file's name.
//!
//! D2L publishes no rule for these names, and the time follows the course's language. So the
//! times are only told apart, and staff choose among an owner's submissions.

use super::owned::{Attempt, OwnedFile};
use super::submission::Owner;
use crate::referee::intake::Node;

pub fn recognise(node: &Node) -> Option<OwnedFile> {
    let parts: Vec<_> = node.name.split(" - ").collect();
    let (user, assignment) = parts[0].split_once('-')?;
    user.parse::<u64>().and(assignment.parse::<u64>()).ok()?;
    // A group's name may stand before its member's, and only the time has several numbers.
    let is_time = |part: &&str| {
        part.split(|c: char| !c.is_ascii_digit())
            .filter(|digits| !digits.is_empty())
            .count()
            >= 3
    };
    let time = 2 + parts.get(2..)?.iter().position(is_time)?;
    let own_name = match &parts[time + 1..] {
        [] => node.name.clone(),
        original => original.join(" - "),
    };
    Some(OwnedFile {
        attempt: Attempt::Unordered(parts[time].to_owned()),
        ..OwnedFile::upload(Owner::new(parts[1], user)?, node.clone().renamed(&own_name))
    })
}
