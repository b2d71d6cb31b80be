//! A team's maps: handing them in, listing them and withdrawing them.

use super::bodies::{self, FRAMING_BYTES};
use super::caller::{App, Caller, ForTeam};
use super::map_editor;
use super::reply::{self, Reply, blocking, playing};
use crate::referee::intake::Node;
use crate::server::answers::{Done, HandedInMap, MapNotes, TeamMaps};
use crate::server::ledger::Delivery;
use crate::server::maps;
use crate::server::refusal::Refusal;
use crate::server::register::Register;
use crate::server::team::{MapId, Team, TeamId};
use crate::server::upload::{MAX_UPLOAD_BYTES, Upload};
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header;
use axum::http::request::Parts;
use axum::response::IntoResponse;

pub async fn kit(State(app): State<App>) -> Reply {
    map_editor::kit(app.live.final_rules(), &app.live.ground)
}

pub async fn work(State(app): State<App>, caller: Caller, request: Parts, body: Body) -> Reply {
    app.typing.take(caller.account())?;
    map_editor::work(
        app.live.final_rules(),
        &app.live.pool,
        caller.account(),
        request,
        body,
    )
    .await
}

/// Maps keep the hours of submissions, but not their limit for each hour.
fn delivery(app: &App, caller: Caller, team: TeamId) -> Result<Delivery, Refusal> {
    let moment = app.live.ledger.now();
    app.live.ledger.register().team(team)?.check_not_removed()?;
    let is_by_staff = caller == Caller::Staff;
    if !is_by_staff {
        moment.check_open()?;
    }
    Ok(Delivery {
        team,
        moment,
        request_key: None,
        is_by_staff,
    })
}

pub async fn hand_in(
    State(app): State<App>,
    caller: Caller,
    ForTeam(team): ForTeam,
    request: Parts,
    body: Body,
) -> Reply {
    let _under_way = app.effort.begin(team)?;
    let (bytes, _room) = bodies::read(body, MAX_UPLOAD_BYTES, FRAMING_BYTES).await?;
    let delivery = delivery(&app, caller, team)?;
    let upload = Upload::of_files(bodies::files(request, bytes).await?);
    let upload = upload.map_err(|error| Refusal::malformed(error.to_string()))?;
    let app = app.clone();
    let maps = blocking(move || {
        let live = &app.live;
        maps::hand_in(
            &live.ledger,
            live.final_rules(),
            &delivery,
            &upload,
            &mut live.worker_for(team),
        )
    });
    reply::ok(MapNotes { maps: maps.await? })
}

fn map_id(word: &str) -> Result<MapId, Refusal> {
    word.parse().map_err(|_| Refusal::not_found("map"))
}

pub async fn withdraw(
    State(app): State<App>,
    caller: Caller,
    ForTeam(team): ForTeam,
    Path(id): Path<String>,
) -> Reply {
    let (delivery, id) = (delivery(&app, caller, team)?, map_id(&id)?);
    blocking(move || maps::withdraw(&app.live.ledger, &delivery, id)).await?;
    reply::ok(Done {})
}

/// The teams whose maps the caller may see.
fn visible<'a>(
    app: &App,
    register: &'a Register,
    caller: Caller,
) -> impl Iterator<Item = &'a Team> + use<'a> {
    let are_public = app.live.shares_maps || register.hours.is_revealed;
    register.teams.values().filter(move |team| {
        [Caller::Staff, Caller::Team(team.id)].contains(&caller)
            || are_public && !team.status.is_removed
    })
}

pub async fn list(State(app): State<App>, caller: Caller) -> Reply {
    app.typing.take(caller.account())?;
    let mut maps = Vec::new();
    for team in visible(&app, &app.live.ledger.register(), caller) {
        maps.extend(team.maps.iter().map(|map| HandedInMap {
            id: map.id,
            name: map.name.clone(),
            author: team.name.clone(),
            is_own: caller == Caller::Team(team.id),
            time_ms: map.time_ms,
            objection: None,
        }));
    }
    maps.sort_by_key(|map| !map.is_own);
    let pool = app.live.pool.clone();
    playing(&pool, caller.account(), move |worker| {
        for map in maps.iter_mut().filter(|map| map.is_own) {
            let json = app.live.ledger.database().map_file(map.id)?;
            map.objection = match app.live.final_rules().team_maps() {
                Some(rules) => {
                    rules
                        .judge(&Node::in_memory("map.json", json.as_bytes()), worker)?
                        .objection
                }
                None => Some(maps::NO_MAPS.to_owned()),
            };
        }
        reply::ok(TeamMaps {
            maps,
            are_shared: app.live.shares_maps,
        })
    })
    .await
}

/// Gives the map's file.
pub async fn file(State(app): State<App>, caller: Caller, Path(id): Path<String>) -> Reply {
    app.typing.take(caller.account())?;
    let id = map_id(&id)?;
    let has_it = |team: &Team| team.maps.iter().any(|map| map.id == id);
    if !visible(&app, &app.live.ledger.register(), caller).any(has_it) {
        return Err(Refusal::not_found("map"));
    }
    let json = blocking(move || app.live.ledger.database().map_file(id)).await?;
    Ok(([(header::CONTENT_TYPE, reply::JSON)], json).into_response())
}
