//! The maps that teams hand in. Each is judged as it arrives, and only a sound one is kept, as a
//! plain map file.

use super::ledger::{Delivery, Ledger};
use super::names;
use super::refusal::Refusal;
use super::register::{Event, Publicity};
use super::team::{MapId, MapNote, TeamMap};
use super::upload::Upload;
use crate::contest::{JudgedMap, MapRules, Rulebook};
use crate::referee::Worker;
use crate::referee::intake::{self, Node};
use crate::text::{self, counted};

/// How many files of one upload are read beyond those that a team may have, and how many are named.
const SPARE_TRIES: usize = 5;
const MOST_NAMED: usize = 50;
pub const NO_MAPS: &str = "this contest takes no maps";

/// Takes the maps of an upload that is nothing else.
pub fn hand_in(
    ledger: &Ledger,
    rules: &Rulebook,
    delivery: &Delivery,
    upload: &Upload,
    worker: &mut Worker,
) -> Result<Vec<MapNote>, Refusal> {
    let rules = rules
        .team_maps()
        .ok_or_else(|| Refusal::conflict(NO_MAPS))?;
    let root = upload
        .root()
        .map_err(|error| Refusal::malformed(error.to_string()))?;
    let files = intake::map_files(intake::maps_folders(&root).first().unwrap_or(&root));
    if files.is_empty() {
        return Err(Refusal::malformed(
            "there is no .json map and no map script in it",
        ));
    }
    take(ledger, rules, delivery, &files, false, worker)
}

/// Takes the maps in a submission's folder `maps/`, and says of any other map why it is not taken.
pub fn take_from_submission(
    ledger: &Ledger,
    rules: &Rulebook,
    delivery: &Delivery,
    upload: &Upload,
    worker: &mut Worker,
) -> Result<Vec<MapNote>, Refusal> {
    // The check will say what is wrong with an upload that cannot be opened.
    let (Ok(root), Some(_)) = (upload.root(), rules.format.map_rules()) else {
        return Ok(Vec::new());
    };
    let folder = intake::maps_folders(&root).into_iter().next();
    let files = folder
        .iter()
        .flat_map(intake::map_files)
        .collect::<Vec<_>>();
    let mut strays = intake::stray_maps(&root, folder.as_ref());
    let mut notes = Vec::new();
    let mut reason = "it is not in the folder maps/";
    match rules.team_maps() {
        Some(_) if files.is_empty() => {}
        Some(rules) => notes = take(ledger, rules, delivery, &files, true, worker)?,
        None => {
            strays.extend(files);
            reason = NO_MAPS;
        }
    }
    notes.extend(strays.iter().take(MOST_NAMED).map(|file| MapNote {
        name: name_of(file),
        reason: Some(reason.to_owned()),
    }));
    Ok(notes)
}

fn name_of(file: &Node) -> String {
    names::folder_name(&text::shortened(file.stem_of_map(), 60))
}

/// A map takes the place of any with its name. Those of a submission also replace those of the last.
fn take(
    ledger: &Ledger,
    rules: &dyn MapRules,
    delivery: &Delivery,
    files: &[Node],
    is_from_submission: bool,
    worker: &mut Worker,
) -> Result<Vec<MapNote>, Refusal> {
    let allowed = rules.limits().count as usize;
    let (tried, untried) = files.split_at(files.len().min(allowed + SPARE_TRIES));
    let judged = tried
        .iter()
        .map(|file| Ok((name_of(file), rules.judge(file, worker)?)));
    let judged: Vec<_> = judged.collect::<Result<_, Refusal>>()?;

    let mut database = ledger.database();
    let register = ledger.register();
    register.hours.check_not_revealed()?;
    let team = register.team(delivery.team)?;
    let is_sent_again = |map: &TeamMap| {
        judged
            .iter()
            .any(|(name, _)| names::are_alike(name, &map.name))
    };
    let mut kept = team.maps.clone();
    // One that is sent again and fails keeps its earlier version.
    let gives_way =
        |map: &mut TeamMap| is_from_submission && map.is_from_submission && !is_sent_again(map);
    let mut dropped: Vec<_> = kept.extract_if(.., gives_way).collect();
    let mut notes: Vec<_> = dropped
        .iter()
        .map(|map| MapNote {
            name: map.name.clone(),
            reason: Some("it is no longer in the folder, so it is withdrawn".to_owned()),
        })
        .collect();
    let mut added: Vec<(TeamMap, String)> = Vec::new();
    for (
        name,
        JudgedMap {
            json,
            layout,
            objection,
            ..
        },
    ) in judged
    {
        let is_namesake = |map: &TeamMap| names::are_alike(&map.name, &name);
        let is_doubled = added.iter().any(|(map, _)| is_namesake(map));
        let others = kept.iter().filter(|map| !is_namesake(map));
        let others: Vec<_> = others.chain(added.iter().map(|(map, _)| map)).collect();
        let reason = objection.or_else(|| match others.iter().find(|map| map.layout == layout) {
            Some(original) => Some(format!("it is a copy of {}", original.name)),
            None if is_doubled => Some("another file has its name".to_owned()),
            None if others.len() >= allowed => Some(too_many(allowed)),
            None => None,
        });
        let reason = reason.map(|reason| match kept.iter().any(is_namesake) {
            true => format!("{reason}; its earlier version stays"),
            false => reason,
        });
        if let (None, Some(json)) = (&reason, json) {
            dropped.extend(kept.extract_if(.., |map| is_namesake(map)));
            let map = TeamMap {
                id: 0,
                name: name.clone(),
                time_ms: delivery.moment.time_ms,
                is_from_submission,
                layout,
            };
            added.push((map, json));
        }
        notes.push(MapNote { name, reason });
    }
    let unread = |file| MapNote {
        name: name_of(file),
        reason: Some(too_many(allowed)),
    };
    notes.extend(untried.iter().take(MOST_NAMED).map(unread));
    let event =
        staff_event(delivery, &team.name).filter(|_| !added.is_empty() || !dropped.is_empty());
    drop(register);

    let ids = database.write_if_room(|change| {
        dropped.iter().try_for_each(|map| change.drop_map(map.id))?;
        event.iter().try_for_each(|event| change.add_event(event))?;
        added
            .iter()
            .map(|(map, json)| change.add_map(delivery.team, map, json))
            .collect::<Result<Vec<_>, _>>()
    })?;
    kept.extend(
        added
            .into_iter()
            .zip(ids)
            .map(|((map, _), id)| TeamMap { id, ..map }),
    );
    note_maps(ledger, delivery, kept, event);
    Ok(notes)
}

fn too_many(allowed: usize) -> String {
    format!(
        "a team may hand in {}; withdraw one, or give this one its name",
        counted(allowed, "map")
    )
}

pub fn withdraw(ledger: &Ledger, delivery: &Delivery, id: MapId) -> Result<(), Refusal> {
    let mut database = ledger.database();
    let register = ledger.register();
    register.hours.check_not_revealed()?;
    let team = register.team(delivery.team)?;
    let mut kept = team.maps.clone();
    let position = kept.iter().position(|map| map.id == id);
    kept.remove(position.ok_or_else(|| Refusal::not_found("map"))?);
    let event = staff_event(delivery, &team.name);
    drop(register);
    database.write(|change| {
        event.iter().try_for_each(|event| change.add_event(event))?;
        change.drop_map(id)
    })?;
    note_maps(ledger, delivery, kept, event);
    Ok(())
}

fn staff_event(delivery: &Delivery, team: &str) -> Option<Event> {
    let event = || {
        Event::now(
            format!("Staff changed the maps of {team}."),
            Publicity::AtTheReveal,
        )
    };
    delivery.is_by_staff.then(event)
}

fn note_maps(ledger: &Ledger, delivery: &Delivery, maps: Vec<TeamMap>, event: Option<Event>) {
    let mut register = ledger.register();
    register.events.extend(event);
    if let Some(team) = register.teams.get_mut(&delivery.team) {
        team.maps = maps;
    }
}
