//! Teams that may be one. Puppets can lift a Dynalab runner, by keepers that suit it alone.

use super::answers::Lookalikes;
use super::register::Register;
use crate::contest::twins::Twins;

/// Teams that join from one address, each within this long of the last, joined together.
const TOGETHER_MS: i64 = 60_000;

pub fn joined_together(register: &Register) -> Vec<Lookalikes> {
    let teams = register.competing_teams();
    let mut arrivals: Vec<_> = teams
        .filter_map(|team| Some((team.arrival?, &team.name)))
        .collect();
    arrivals.sort_by_key(|(arrival, _)| (arrival.address, arrival.time_ms));
    let groups = arrivals.chunk_by(|(one, _), (next, _)| {
        one.address == next.address && next.time_ms - one.time_ms <= TOGETHER_MS
    });
    let groups = groups.filter(|group| group.len() > 1).map(|group| {
        let seconds = (group[group.len() - 1].0.time_ms - group[0].0.time_ms) / 1000 + 1;
        Lookalikes {
            teams: group.iter().map(|(_, name)| (*name).clone()).collect(),
            reason: format!("They joined from one address, within {seconds} s."),
        }
    });
    groups.collect()
}

/// Teams that play as a house player does are not thereby one, unless there are several.
pub fn playing_alike(twins: &Twins, house_names: &[String]) -> Option<Lookalikes> {
    let mut teams = twins.entries.clone();
    teams.retain(|name| !house_names.contains(name));
    (teams.len() > 1).then(|| Lookalikes {
        teams,
        reason: format!(
            "As {}, they have the same result in every game of the ladder.",
            twins.role
        ),
    })
}
