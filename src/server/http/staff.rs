//! The routes that only staff may use.

use super::bodies::JsonBody;
use super::caller::{App, Staff};
use super::reply::{self, Reply, blocking};
use crate::server::hours::{Hours, Phase};
use crate::server::ladder::Progress;
use crate::server::ledger::{EarlierTokens, Ledger};
use crate::server::refusal::Refusal;
use crate::server::register::{Submission, Team, TeamId, TeamStatus};
use crate::server::settings::Joining;
use crate::server::{clock, tokens};
use crate::sync::lock;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};

/// The longest extension, which is a year.
const MOST_MINUTES: u32 = 525_600;

pub async fn overview(State(app): State<App>, _: Staff) -> Reply {
    let live = &app.live;
    let on_the_ladder = lock(&live.ladder_view).progress.clone();
    let register = live.ledger.register();
    let work = |team: &Team, submission: &Submission| {
        let (work, Progress { played, games }) = match on_the_ladder.get(&submission.id) {
            Some(progress) => ("ladder", *progress),
            None if submission.check.is_none() => ("check", Progress::default()),
            None => return None,
        };
        Some(json!({
            "team": team.name,
            "submission": submission.id,
            "work": work,
            "state": if played > 0 { "playing" } else { "queued" },
            "played": played,
            "games": games,
        }))
    };
    let mut teams = Vec::new();
    let mut queue = Vec::new();
    for team in register.teams.values() {
        queue.extend(team.submissions.iter().filter_map(|each| work(team, each)));
        teams.push(json!({
            "name": team.name,
            "submissions": team.submissions.len(),
            "counts": team.entry().map(|entry| entry.id),
            "is_removed": team.status.is_removed,
            "has_signed_in": team.status.has_signed_in,
            "last_ms": team.submissions.last().map(|last| last.time_ms),
        }));
    }
    let mut the_final = live.finale.overview(&register);
    let is_done = live.finale.is_done(&register);
    drop(register);
    the_final["url"] = json!(is_done.then_some("api/final/"));
    reply::ok(json!({
        "teams": teams,
        "queue": queue,
        "workers": live.workers,
        "final": the_final,
        "join_code": match &live.joining {
            Joining::Code(code) => Some(code),
            _ => None,
        },
        "seed": live.secret,
        "rules": live.finale.contest.rules.shown(),
        "problem": live.problems.latest(),
    }))
}

#[derive(Deserialize)]
pub struct NewTeam {
    name: String,
}

pub async fn add_team(
    State(app): State<App>,
    _: Staff,
    JsonBody(form): JsonBody<NewTeam>,
) -> Reply {
    blocking(move || {
        let token = tokens::new()?;
        let status = TeamStatus {
            token_hash: Some(tokens::hash(&token)),
            ..TeamStatus::default()
        };
        let name = app.live.ledger.add_team(&form.name, status)?;
        let pass = tokens::pass(&name, &token);
        Ok(reply::with_status(StatusCode::CREATED, pass))
    })
    .await
}

#[derive(Deserialize)]
pub struct Named {
    team: String,
}

pub async fn link(State(app): State<App>, _: Staff, JsonBody(form): JsonBody<Named>) -> Reply {
    let team = app.live.ledger.register().team_named(&form.team)?.id;
    blocking(move || reply::ok(replace_token(&app.live.ledger, team)?)).await
}

/// Makes a new link for every team that has never signed in.
pub async fn links(State(app): State<App>, _: Staff) -> Reply {
    blocking(move || {
        let ledger = &app.live.ledger;
        let absent = |team: &Team| (!team.status.has_signed_in).then_some(team.id);
        let teams: Vec<_> = ledger
            .register()
            .competing_teams()
            .filter_map(absent)
            .collect();
        let links = teams.into_iter().map(|team| replace_token(ledger, team));
        reply::ok(json!({"links": links.collect::<Result<Vec<_>, _>>()?}))
    })
    .await
}

fn replace_token(ledger: &Ledger, team: TeamId) -> Result<Value, Refusal> {
    let token = tokens::new()?;
    ledger.change_team(team, |status, _, _| {
        status.token_hash = Some(tokens::hash(&token));
        Ok(())
    })?;
    Ok(tokens::pass(&ledger.register().team(team)?.name, &token))
}

/// Replaces every link that staff have had. It lies directly in `api/`, since it sets the cookie.
pub async fn replace_own_link(State(app): State<App>, _: Staff, request: Parts) -> Reply {
    let ledger = app.live.ledger.clone();
    let token = blocking(move || ledger.new_staff_token(EarlierTokens::Revoke)).await?;
    let answer = reply::ok(json!({"token": token, "link": tokens::link(&token)}));
    Ok((app.cookie(&request, Some(&token)), answer).into_response())
}

#[derive(Deserialize)]
pub struct Removal {
    team: String,
    removed: bool,
}

pub async fn remove(State(app): State<App>, _: Staff, JsonBody(form): JsonBody<Removal>) -> Reply {
    let team = app.live.ledger.register().team_named(&form.team)?.id;
    blocking(move || {
        app.live.ledger.change_team(team, |status, _, hours| {
            status.is_removed = form.removed;
            check_not_revealed(hours)
        })?;
        reply::ok(json!({}))
    })
    .await
}

fn check_not_revealed(hours: &Hours) -> Result<(), Refusal> {
    match hours.is_revealed {
        true => Err(Refusal::conflict(
            "the final is revealed, and cannot change",
        )),
        false => Ok(()),
    }
}

#[derive(Deserialize)]
pub struct Extension {
    minutes: u32,
}

/// Moves the close later. A contest that has closed, or has no close, runs that long from now.
pub async fn extend(
    State(app): State<App>,
    _: Staff,
    JsonBody(form): JsonBody<Extension>,
) -> Reply {
    if !(1..=MOST_MINUTES).contains(&form.minutes) {
        let message = format!("minutes must be from 1 to {MOST_MINUTES}");
        return Err(Refusal::malformed(message));
    }
    move_close(app, move |hours, now_ms| {
        let from_ms = hours.closes_ms.unwrap_or(hours.opens_ms).max(now_ms);
        Ok(from_ms + i64::from(form.minutes) * 60_000)
    })
    .await
}

pub async fn close(State(app): State<App>, _: Staff) -> Reply {
    move_close(app, |hours, now_ms| match hours.phase(now_ms) {
        Phase::Before => Err(Refusal::conflict("the contest has not opened")),
        _ => Ok(hours.closes_ms.unwrap_or(now_ms).min(now_ms)),
    })
    .await
}

async fn move_close(
    app: App,
    closes_ms: impl FnOnce(&Hours, i64) -> Result<i64, Refusal> + Send + 'static,
) -> Reply {
    blocking(move || {
        app.live.ledger.change_hours(|hours, _| {
            check_not_revealed(hours)?;
            hours.closes_ms = Some(closes_ms(hours, clock::now_ms())?);
            Ok(())
        })?;
        reply::ok(json!({"closes_ms": app.live.ledger.hours().closes_ms}))
    })
    .await
}

pub async fn reveal(State(app): State<App>, _: Staff) -> Reply {
    blocking(move || app.live.finale.reveal()).await?;
    reply::ok(json!({}))
}
