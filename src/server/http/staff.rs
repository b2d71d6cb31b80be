//! The routes that only staff may use.

use super::bodies::JsonBody;
use super::caller::{App, Staff};
use super::reply::{self, Reply, blocking};
use crate::server::answers::{
    Done, Job, NewClose, Overview, Pass, Progress, Space, SubmissionState, TeamLine, TeamLink,
    TeamLinks, Work,
};
use crate::server::hours::{Moment, Phase};
use crate::server::ledger::{EarlierTokens, Ledger};
use crate::server::live::Live;
use crate::server::refusal::Refusal;
use crate::server::register::{Event, Publicity, Register};
use crate::server::team::{Submission, Team, TeamId, TeamStatus};
use crate::server::{clock, folder, lookalikes, names, tokens};
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::IntoResponse;
use serde::Deserialize;
use std::collections::HashSet;

/// The longest extension, which is a year.
const MOST_MINUTES: u32 = 525_600;

pub async fn overview(State(app): State<App>, _: Staff) -> Reply {
    blocking(move || reply::ok(describe(&app.live))).await
}

fn describe(live: &Live) -> Overview {
    live.ledger.now();
    let on_the_ladder = live.ladder.progress();
    let job = |team: &Team, submission: &Submission| {
        let (work, progress) = match on_the_ladder.get(&submission.id) {
            Some(progress) => (Work::Ladder, *progress),
            None if team.to_check().any(|each| each.id == submission.id) => {
                (Work::Check, Progress::default())
            }
            None => return None,
        };
        let has_begun = progress.played > 0;
        Some(Job {
            team: team.name.clone(),
            submission: submission.id,
            work,
            state: if has_begun {
                SubmissionState::Playing
            } else {
                SubmissionState::Queued
            },
            progress,
        })
    };
    let on_roster: Option<HashSet<_>> = live.roster.as_ref().map(|roster| {
        roster
            .teams
            .iter()
            .map(|name| names::folded(name))
            .collect()
    });
    let line = |team: &Team| TeamLine {
        name: team.name.clone(),
        submissions: team.submissions.len(),
        counts: team.entry().map(|entry| entry.id),
        is_removed: team.status.is_removed,
        has_signed_in: team.status.has_signed_in,
        has_link: team.status.token_hash.is_some(),
        is_off_roster: on_roster.as_ref().is_some_and(|on_roster| {
            let mut own = team.former_names.iter().chain([&team.name]);
            !own.any(|name| on_roster.contains(&names::folded(name)))
        }),
        last_ms: team.submissions.last().map(|last| last.time_ms),
    };
    let space = Space {
        used: folder::files_in(&live.folder)
            .iter()
            .map(|(_, bytes)| bytes)
            .sum(),
        left: fs4::available_space(&live.folder).ok(),
    };
    let latest = live.ladder.latest();
    let twins = latest.iter().flat_map(|ranked| ranked.twins());
    let house_names = &live.ledger.policy.house_names;
    let playing_alike: Vec<_> = twins
        .filter_map(|twins| lookalikes::playing_alike(twins, house_names))
        .collect();
    let r#final = live.finale.describe();
    let register = live.ledger.register();
    let jobs = register
        .competing_teams()
        .flat_map(|team| team.submissions.iter().filter_map(|each| job(team, each)));
    Overview {
        teams: register.teams.values().map(line).collect(),
        queue: jobs.collect(),
        workers: live.pool.size(),
        r#final,
        join_code: live.join_code().map(str::to_owned),
        roster: live.roster.as_ref().map(|roster| roster.summary.clone()),
        seed: live.secret.clone(),
        rules: live.finale.setting.contest.rules.shown(),
        warnings: live.warnings.clone(),
        problem: live.ledger.problems.latest(),
        events: register.events.clone(),
        space,
        lookalikes: lookalikes::joined_together(&register)
            .into_iter()
            .chain(playing_alike)
            .collect(),
    }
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
        let name = app.live.ledger.add_team(&form.name, status, None)?;
        let pass = Pass::new(token);
        Ok(reply::with_status(
            StatusCode::CREATED,
            TeamLink { name, pass },
        ))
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

/// Makes a link for every team that has none. One that has been sent may be about to be opened.
pub async fn links(State(app): State<App>, _: Staff) -> Reply {
    blocking(move || {
        let ledger = &app.live.ledger;
        let absent = |team: &Team| team.status.token_hash.is_none().then_some(team.id);
        let teams: Vec<_> = ledger
            .register()
            .competing_teams()
            .filter_map(absent)
            .collect();
        let links = teams.into_iter().map(|team| replace_token(ledger, team));
        let links = links.collect::<Result<_, _>>()?;
        reply::ok(TeamLinks { links })
    })
    .await
}

fn replace_token(ledger: &Ledger, team: TeamId) -> Result<TeamLink, Refusal> {
    let token = tokens::new()?;
    ledger.replace_token(team, &token)?;
    Ok(TeamLink {
        name: ledger.register().team(team)?.name.clone(),
        pass: Pass::new(token),
    })
}

/// Replaces every link that staff have had. It lies directly in `api/`, since it sets the cookie.
pub async fn replace_own_link(State(app): State<App>, _: Staff, request: Parts) -> Reply {
    let ledger = app.live.ledger.clone();
    let token = blocking(move || ledger.new_staff_token(EarlierTokens::Revoke)).await?;
    let cookie = app.cookie(&request, Some(&token));
    Ok((cookie, reply::ok(Pass::new(token))).into_response())
}

#[derive(Deserialize)]
pub struct Removal {
    team: String,
    removed: bool,
}

pub async fn remove(State(app): State<App>, _: Staff, JsonBody(form): JsonBody<Removal>) -> Reply {
    let team = app.live.ledger.register().team_named(&form.team)?.id;
    blocking(move || {
        app.live.ledger.change_team(team, |status, team, hours| {
            hours.check_not_revealed()?;
            let verb = if form.removed { "removed" } else { "restored" };
            let event = Event::now(format!("Staff {verb} {}.", team.name), Publicity::Staff);
            let is_news = status.is_removed != form.removed;
            status.is_removed = form.removed;
            Ok(is_news.then_some(event))
        })?;
        app.live.checker.wake(team);
        reply::ok(Done {})
    })
    .await
}

#[derive(Deserialize)]
pub struct Renaming {
    team: String,
    name: String,
}

pub async fn rename(State(app): State<App>, _: Staff, JsonBody(form): JsonBody<Renaming>) -> Reply {
    let team = app.live.ledger.register().team_named(&form.team)?.id;
    blocking(move || app.live.ledger.rename(team, &form.name)).await?;
    reply::ok(Done {})
}

#[derive(Deserialize)]
pub struct Union {
    team: String,
    into: String,
}

pub async fn join_teams(
    State(app): State<App>,
    _: Staff,
    JsonBody(form): JsonBody<Union>,
) -> Reply {
    let id_of = |name| Ok::<_, Refusal>(app.live.ledger.register().team_named(name)?.id);
    let (team, heir) = (id_of(&form.team)?, id_of(&form.into)?);
    blocking(move || {
        app.live.ledger.join_teams(team, heir)?;
        app.live.checker.wake(heir);
        reply::ok(Done {})
    })
    .await
}

#[derive(Deserialize)]
pub struct JoiningOrder {
    closed: bool,
}

pub async fn joining(
    State(app): State<App>,
    _: Staff,
    JsonBody(form): JsonBody<JoiningOrder>,
) -> Reply {
    blocking(move || app.live.ledger.set_joining_closed(form.closed)).await?;
    reply::ok(Done {})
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
    move_close(app, move |Moment { time_ms, hours }, _| {
        let from_ms = match hours.has_closed {
            true => time_ms,
            false => hours.closes_ms.unwrap_or(hours.opens_ms).max(time_ms),
        };
        Ok(from_ms + i64::from(form.minutes) * 60_000)
    })
    .await
}

pub async fn close(State(app): State<App>, _: Staff) -> Reply {
    move_close(app, |now, _| match now.phase() {
        Phase::Before => Err(Refusal::conflict("the contest has not opened")),
        _ => Ok(now.hours.closes_ms.unwrap_or(now.time_ms).min(now.time_ms)),
    })
    .await
}

#[derive(Deserialize)]
pub struct Closing {
    closes_ms: i64,
}

pub async fn close_at(
    State(app): State<App>,
    _: Staff,
    JsonBody(Closing { closes_ms }): JsonBody<Closing>,
) -> Reply {
    move_close(app, move |now, register| {
        let latest_ms = now.time_ms + i64::from(MOST_MINUTES) * 60_000;
        if closes_ms <= now.hours.opens_ms || closes_ms > latest_ms {
            return Err(Refusal::malformed(
                "the close must be after the opening, and within a year from now",
            ));
        }
        let mut sent = register.teams.values().flat_map(|team| &team.submissions);
        if closes_ms <= now.time_ms && sent.any(|submission| submission.time_ms >= closes_ms) {
            return Err(Refusal::conflict(
                "submissions have been accepted since that time",
            ));
        }
        Ok(closes_ms)
    })
    .await
}

async fn move_close(
    app: App,
    closes_ms: impl FnOnce(Moment, &Register) -> Result<i64, Refusal> + Send + 'static,
) -> Reply {
    let change = |now: &mut Moment, register: &Register| {
        let closes_ms = closes_ms(*now, register)?;
        let had_closed = now.hours.has_closed;
        now.hours.close_at(Some(closes_ms), now.time_ms);
        let close = clock::shown(closes_ms);
        Ok(match (had_closed, now.hours.has_closed) {
            (true, false) => format!("Staff reopened the contest until {close}."),
            (false, false) => format!("Staff moved the close to {close}."),
            (_, true) => "Staff closed the contest.".to_owned(),
        })
    };
    let closes_ms = blocking(move || app.live.ledger.change_hours(change))
        .await?
        .closes_ms;
    reply::ok(NewClose { closes_ms })
}

#[derive(Deserialize)]
pub struct Thaw {
    #[serde(default)]
    confirm: bool,
}

/// Publishes all that the freeze has hidden. Within the freeze's hours, the board then freezes again.
pub async fn thaw(State(app): State<App>, _: Staff, JsonBody(form): JsonBody<Thaw>) -> Reply {
    if !form.confirm {
        let message = "a thaw shows everyone the hidden standings, for good; send `confirm: true`";
        return Err(Refusal::malformed(message));
    }
    let change = |now: &mut Moment, _: &_| match now.hours.frozen_since_ms.take() {
        Some(_) => Ok("Staff thawed the board.".to_owned()),
        None => Err(Refusal::conflict("the board is not frozen")),
    };
    blocking(move || app.live.ledger.change_hours(change)).await?;
    reply::ok(Done {})
}

pub async fn reveal(State(app): State<App>, _: Staff) -> Reply {
    blocking(move || {
        app.live.finale.reveal()?;
        if let Err(error) = app.live.keep_revealed_seed() {
            app.live.ledger.problems.report(error);
        }
        reply::ok(Done {})
    })
    .await
}
