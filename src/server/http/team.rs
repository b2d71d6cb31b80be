//! What a team does: practising, submitting, following its submissions and choosing among them.

use super::bodies::{self, FRAMING_BYTES, JsonBody};
use super::caller::{App, Caller, ForTeam};
use super::editor;
use super::reply::{self, Reply, blocking};
use crate::server::refusal::Refusal;
use crate::server::register::{LadderFigures, Submission, SubmissionId, Team};
use crate::server::upload::{MAX_UPLOAD_BYTES, Upload};
use crate::server::{clock, tokens};
use crate::sync::lock;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::Deserialize;
use serde_json::json;

pub async fn practice(State(app): State<App>, caller: Caller, body: Body) -> Reply {
    let live = &app.live;
    if let Caller::Team(team) = caller {
        live.ledger.register().team(team)?.check_not_removed()?;
    }
    let _under_way = app.effort.begin(caller.account())?;
    let order = editor::read_order(body).await?;
    editor::run(
        live.ground.clone(),
        &live.prompt_crew,
        caller.account(),
        order,
    )
    .await
}

pub async fn submit(
    State(app): State<App>,
    ForTeam(team): ForTeam,
    request: Parts,
    body: Body,
) -> Reply {
    // This spares a hopeless upload the wait. The ledger judges it again, by the time of
    // its last byte.
    app.live.ledger.check_may_submit(team, clock::now_ms())?;
    let _under_way = app.effort.begin(team)?;
    let (bytes, _room) = bodies::read(body, MAX_UPLOAD_BYTES, FRAMING_BYTES).await?;
    let time_ms = clock::now_ms();
    let files = bodies::files(request, bytes).await?;
    if files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > MAX_UPLOAD_BYTES {
        return Err(bodies::too_large(MAX_UPLOAD_BYTES));
    }
    let app = app.clone();
    // The check is queued here too, since this work goes on even if the client goes away.
    let id = blocking(move || {
        let upload = Upload::of_files(files);
        let upload = upload.map_err(|error| Refusal::malformed(error.to_string()))?;
        let receipt = app.live.ledger.submit(team, time_ms, upload)?;
        app.live.queue_check(receipt);
        Ok(receipt.submission)
    });
    let answer = json!({"id": id.await?});
    Ok(reply::with_status(StatusCode::ACCEPTED, answer))
}

pub async fn overview(State(app): State<App>, ForTeam(id): ForTeam, request: Parts) -> Reply {
    let progress = lock(&app.live.ladder_view).progress.clone();
    let is_own = app.visitor(&request) == Some(Caller::Team(id));
    let register = app.live.ledger.register();
    let team = register.team(id)?;
    let mut submissions = Vec::new();
    let mut last_figures = None;
    for submission in &team.submissions {
        let mut line = team.describe(submission);
        let figures = submission.figures.as_ref();
        line["progress"] = json!(progress.get(&submission.id));
        line["change"] = json!(figures.zip(last_figures).map(change));
        submissions.push(line);
        last_figures = figures.or(last_figures);
    }
    submissions.reverse();
    let per_hour = app.live.ledger.submissions_per_hour;
    // Only hashes are kept, but a team has just sent its token, and may need it for a teammate
    // or a terminal.
    let token = app.token(&request).filter(|_| is_own);
    reply::ok(json!({
        "name": team.name,
        "token": token,
        "link": token.map(tokens::link),
        "counts": team.entry().map(|entry| entry.id),
        "chosen": team.status.chosen,
        "notices": notices(team),
        "submissions_left": team.submissions_left(per_hour, clock::now_ms()),
        "submissions": submissions,
    }))
}

/// How much each figure has moved since the submission before.
fn change((now, before): (&LadderFigures, &LadderFigures)) -> LadderFigures {
    let difference = |(key, value): (&String, &f64)| Some((key.clone(), value - before.get(key)?));
    now.iter().filter_map(difference).collect()
}

/// Whatever makes a team's entry other than its latest upload.
fn notices(team: &Team) -> Vec<String> {
    if team.status.is_removed {
        return vec!["Staff have removed this team, so none of its submissions counts.".into()];
    }
    let number = |submission: &Submission| team.number_of(submission.id);
    let entry = team.entry().map(number);
    let mut notices = Vec::new();
    if let Some(latest) = team.submissions.last()
        && latest.fault().is_some()
    {
        let outcome = match entry {
            Some(entry) => format!("#{entry} still counts"),
            None => "you have no entry yet".to_owned(),
        };
        notices.push(format!(
            "#{} failed its check, so {outcome}.",
            number(latest)
        ));
    }
    if let Some((entry, newer)) = entry.zip(team.latest_passed().map(number))
        && entry != newer
    {
        notices.push(format!(
            "You chose #{entry}, so the newer #{newer} does not count."
        ));
    }
    notices
}

#[derive(Deserialize)]
pub struct EntryChoice {
    id: Option<SubmissionId>,
}

pub async fn choose(
    State(app): State<App>,
    ForTeam(team): ForTeam,
    JsonBody(EntryChoice { id }): JsonBody<EntryChoice>,
) -> Reply {
    let now_ms = clock::now_ms();
    blocking(move || {
        app.live.ledger.change_team(team, |status, team, hours| {
            hours.check_open(now_ms)?;
            team.check_not_removed()?;
            if let Some(id) = id {
                let chosen = team
                    .submission(id)
                    .ok_or_else(|| Refusal::not_found("submission"))?;
                if !chosen.has_passed() {
                    let message = "only a submission that has passed its check can count";
                    return Err(Refusal::conflict(message));
                }
            }
            status.chosen = id;
            Ok(())
        })?;
        reply::ok(json!({"chosen": id}))
    })
    .await
}
