//! The routes that anyone may use.

use super::bodies::{self, JsonBody};
use super::caller::{App, Caller};
use super::reply::{self, Reply, blocking};
use super::{files, origin, throttle};
use crate::contest::MapRules;
use crate::seed;
use crate::server::answers::{
    self, Admission, Done, Front, Limits, Pass, PastContest, TeamLink, You,
};
use crate::server::board::{Board, Part};
use crate::server::hours::Phase;
use crate::server::quota::KEPT_BYTES;
use crate::server::refusal::Refusal;
use crate::server::settings::Joining;
use crate::server::team::{Arrival, TeamStatus, View};
use crate::server::tokens;
use crate::server::upload::MAX_UPLOAD_BYTES;
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Redirect};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use std::sync::Arc;

pub async fn contest(State(app): State<App>, request: Parts) -> Reply {
    let live = &app.live;
    let contest = &live.finale.setting.contest;
    let kind = contest.kind();
    let now = live.ledger.now();
    let is_revealed = now.hours.is_revealed;
    let visitor = app.visitor(&request);
    let board = board(&app, &request, Part::Standings, now.phase());
    let register = live.ledger.register();
    let you = match visitor {
        Some(Caller::Team(team)) => Some(You::Team {
            name: register.team(team)?.name.clone(),
            id: team,
        }),
        Some(Caller::Staff) => Some(You::Staff),
        None => None,
    };
    let past = live.past.iter().map(|results| PastContest {
        number: results.number,
        name: results.name.clone(),
        url: format!("contests/{}/", results.number),
        commitment: results.commitment.clone(),
        seed: results.seed.clone(),
        events: results.events.clone(),
    });
    reply::ok(answers::Contest {
        front: Front {
            name: contest.manifest.name.clone(),
            playground: false,
            game: kind.name,
            game_title: kind.title,
            roles: kind.roles.iter().map(|role| role.name).collect(),
            phase: now.phase(),
            now_ms: now.time_ms,
            closes_ms: now.hours.closes_ms,
            freezes_ms: now.hours.freezes_ms(),
            you,
        },
        opens_ms: now.hours.opens_ms,
        is_frozen: now.hours.is_frozen(),
        commitment: contest.commitment().to_owned(),
        rules: if is_revealed {
            contest.rules.shown()
        } else {
            contest.rules.announced()
        },
        explanation: board.explanation().to_owned(),
        joining: match live.joining {
            Joining::Roster(_) => Admission::Roster,
            _ if register.is_joining_closed => Admission::Closed,
            Joining::Code(_) => Admission::Code,
            Joining::Open | Joining::Unsaid => Admission::Open,
        },
        limits: Limits {
            upload_bytes: MAX_UPLOAD_BYTES,
            kept_bytes: KEPT_BYTES,
            submissions_per_hour: live.ledger.policy.submissions_per_hour,
            maps: contest.rules.format.map_rules().map(MapRules::limits),
        },
        events: register.public_events(),
        past: past.collect(),
        seed: is_revealed.then(|| live.secret.clone()),
        final_url: is_revealed.then_some("final/"),
    })
}

pub async fn kit(State(app): State<App>) -> Reply {
    reply::ok(app.live.ground.kit())
}

fn board(app: &App, request: &Parts, part: Part, phase: Phase) -> Arc<Board> {
    let showing = app.live.boards.showing();
    let is_revealed = phase == Phase::Revealed;
    let is_for_staff =
        || app.visitor(request) == Some(Caller::Staff) && !has_flag(&request.uri, "public");
    match &showing.of_final {
        // The history is always the ladder's, since the final has none.
        Some(board) if is_revealed && part != Part::History => board.clone(),
        _ if is_revealed || is_for_staff() => showing.of_ladder(View::Live),
        _ => showing.of_ladder(View::Public),
    }
}

fn has_flag(uri: &Uri, key: &str) -> bool {
    bodies::query(uri, key).is_some_and(|value| value != "0")
}

fn send(app: &App, request: &Parts, part: Part) -> Reply {
    // The phase is read first, so that a board that is called revealed is the final's.
    let phase = app.live.ledger.now().phase();
    let document = board(app, request, part, phase).document(part, phase);
    Ok(reply::cached(
        &request.headers,
        &document.hash,
        reply::JSON,
        || document.json.clone(),
    ))
}

pub async fn standings(State(app): State<App>, request: Parts) -> Reply {
    let is_brief = has_flag(&request.uri, "brief");
    send(
        &app,
        &request,
        if is_brief {
            Part::Brief
        } else {
            Part::Standings
        },
    )
}

pub async fn history(State(app): State<App>, request: Parts) -> Reply {
    send(&app, &request, Part::History)
}

#[derive(Deserialize)]
pub struct Application {
    name: String,
    join_code: Option<String>,
}

pub async fn join(
    State(app): State<App>,
    request: Parts,
    JsonBody(form): JsonBody<Application>,
) -> Reply {
    origin::check(&request, false)?;
    let now = app.live.ledger.now();
    now.check_not_closed()?;
    if app.live.ledger.register().is_joining_closed {
        return Err(Refusal::forbidden(
            "staff have closed joining; ask them to add your team",
        ));
    }
    match &app.live.joining {
        Joining::Open | Joining::Unsaid => {}
        Joining::Roster(_) => {
            return Err(Refusal::forbidden(
                "staff make the teams; ask for your link",
            ));
        }
        Joining::Code(code) => {
            // A code is read aloud or off a slide, so its case does not count.
            let hash = |code: &str| tokens::hash(&code.trim().to_lowercase());
            let is_right = hash(code) == hash(&form.join_code.unwrap_or_default());
            app.code_guesses.admit(&request, is_right)?;
            if !is_right {
                return Err(Refusal::forbidden("the join code is wrong"));
            }
        }
    }
    let token = tokens::new()?;
    let status = TeamStatus {
        token_hash: Some(tokens::hash(&token)),
        has_signed_in: true,
        ..TeamStatus::default()
    };
    let address = throttle::address(&request).to_string();
    let [a, b, c, d, ..] =
        *seed::hash_of(&[app.live.secret.as_bytes(), address.as_bytes()]).as_bytes();
    let arrival = Arrival {
        time_ms: now.time_ms,
        address: u32::from_le_bytes([a, b, c, d]),
    };
    let ledger = app.live.ledger.clone();
    let name = blocking(move || ledger.add_team(&form.name, status, Some(arrival))).await?;
    let cookie = app.cookie(&request, Some(&token));
    let pass = Pass::new(token);
    Ok((
        cookie,
        reply::with_status(StatusCode::CREATED, TeamLink { name, pass }),
    )
        .into_response())
}

/// Sends a link on into `api/`, from where the cookie must be set. The link itself is kept short.
pub async fn follow_link(uri: Uri) -> Redirect {
    Redirect::to(&format!("api/enter?{}", uri.query().unwrap_or_default()))
}

pub async fn enter(State(app): State<App>, request: Parts) -> Reply {
    let token = bodies::query(&request.uri, "token").unwrap_or_default();
    let accepted = reply::header_text(&request.headers, "accept").unwrap_or_default();
    let page = match app.recognise(&request, &token) {
        // Staff who try a team's link stay staff, and see its page.
        Ok(Caller::Team(team)) if app.visitor(&request) == Some(Caller::Staff) => {
            let register = app.live.ledger.register();
            let name = utf8_percent_encode(&register.team(team)?.name, NON_ALPHANUMERIC);
            return Ok(Redirect::to(&format!("../team?team={name}")).into_response());
        }
        Ok(Caller::Team(_)) => "../team",
        Ok(Caller::Staff) => "../staff",
        // A person who follows a stale link should be told on a page, and not in JSON.
        Err(_) if accepted.contains("text/html") => {
            return Ok(Redirect::to("../#bad-link").into_response());
        }
        Err(refusal) => return Err(refusal),
    };
    Ok((app.cookie(&request, Some(&token)), Redirect::to(page)).into_response())
}

pub async fn sign_out(State(app): State<App>, request: Parts) -> Reply {
    origin::check(&request, false)?;
    Ok((app.cookie(&request, None), reply::ok(Done {})).into_response())
}

/// Serves the final's folder under `final/`, and for the sake of the staff's cookie
/// under `api/final/`.
pub async fn final_results(State(app): State<App>, request: Parts) -> Reply {
    let live = &app.live;
    let is_staff = app.visitor(&request) == Some(Caller::Staff);
    let is_revealed = live.ledger.now().hours.is_revealed;
    if !is_staff && !is_revealed {
        return Err(Refusal::forbidden("the final has not been revealed"));
    }
    if live.finale.describe().url.is_none() {
        return Err(Refusal::conflict(match is_revealed {
            true => "the final's pages are being made again; try again soon",
            false => "the final has not been played yet",
        }));
    }
    let (_, path) = request.uri.path().split_once("/final/").unwrap_or_default();
    let path = path.to_owned();
    files::result(&live.finale.results_folder(), &path, request).await
}
