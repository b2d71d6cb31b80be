//! What a team does: practising, submitting, following its submissions and choosing among them.

use super::bodies::{self, FRAMING_BYTES, JsonBody};
use super::caller::{App, Caller, ForTeam};
use super::reply::{self, Reply, blocking};
use super::{editor, term};
use crate::contest::GameKind;
use crate::seed;
use crate::server::answers::{self, Accepted, Chosen, SubmissionStatus};
use crate::server::ledger::Delivery;
use crate::server::maps;
use crate::server::practice::PracticeOrder;
use crate::server::refusal::Refusal;
use crate::server::register::{Event, Publicity};
use crate::server::team::View;
use crate::server::team::{LadderFigures, Submission, SubmissionId, Team};
use crate::server::tokens;
use crate::server::upload::{MAX_UPLOAD_BYTES, Upload};
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::Deserialize;

pub async fn practice(State(app): State<App>, caller: Caller, body: Body) -> Reply {
    let live = &app.live;
    if let Caller::Team(team) = caller {
        live.ledger.register().team(team)?.check_not_removed()?;
    }
    let _under_way = app.effort.begin(caller.account())?;
    let order: PracticeOrder = editor::read_order(body).await?;
    let mut upload = None;
    if let Some(id) = order.submission {
        if live.ledger.register().submission(id)?.0.id != caller.account() {
            return Err(Refusal::not_found("submission"));
        }
        let ledger = live.ledger.clone();
        upload = Some(blocking(move || ledger.database().upload(id)).await?);
    }
    editor::run(
        live.ground.clone(),
        &live.pool,
        caller.account(),
        order,
        upload,
    )
    .await
}

pub async fn submit(
    State(app): State<App>,
    caller: Caller,
    ForTeam(team): ForTeam,
    request: Parts,
    body: Body,
) -> Reply {
    let request_key = request
        .headers
        .get("idempotency-key")
        .filter(|key| !key.is_empty());
    let request_key = request_key.map(|key| seed::digest_of(&[key.as_bytes()]));
    let ledger = &app.live.ledger;
    // This spares a hopeless upload the wait. The ledger judges it again, by the time of
    // its last byte.
    let mut delivery = Delivery {
        team,
        moment: ledger.now(),
        request_key,
        is_by_staff: caller == Caller::Staff,
    };
    let first = ledger.check_may_submit(&delivery)?;
    let _under_way = app.effort.begin(team)?;
    let (bytes, _room) = bodies::read(body, MAX_UPLOAD_BYTES, FRAMING_BYTES).await?;
    if let Some(id) = first {
        return Ok(reply::with_status(StatusCode::ACCEPTED, Accepted { id }));
    }
    delivery.moment = ledger.now();
    let files = bodies::files(request, bytes).await?;
    if files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > MAX_UPLOAD_BYTES {
        return Err(bodies::too_large(MAX_UPLOAD_BYTES));
    }
    let app = app.clone();
    // The check is queued here too, since this work goes on even if the client goes away.
    let id = blocking(move || {
        let upload = Upload::of_files(files);
        let upload = upload.map_err(|error| Refusal::malformed(error.to_string()))?;
        let live = &app.live;
        if let Some(first) = live.ledger.check_may_submit(&delivery)? {
            return Ok(first);
        }
        // The maps go first, so that a submission that has been stored has lost none.
        let maps = maps::take_from_submission(
            &live.ledger,
            live.final_rules(),
            &delivery,
            &upload,
            &mut live.worker_for(team),
        )?;
        let id = live.ledger.submit(delivery, upload, maps)?;
        app.live.checker.wake(team);
        Ok(id)
    });
    let id = id.await?;
    Ok(reply::with_status(StatusCode::ACCEPTED, Accepted { id }))
}

pub async fn overview(State(app): State<App>, ForTeam(id): ForTeam, request: Parts) -> Reply {
    let now_ms = app.live.ledger.now().time_ms;
    let progress = app.live.ladder.progress();
    let is_own = app.visitor(&request) == Some(Caller::Team(id));
    let finals = term::finals_of(&app.live, id);
    let register = app.live.ledger.register();
    let team = register.team(id)?;
    let earlier = team
        .earlier
        .iter()
        .rev()
        .map(|each| SubmissionStatus::of(team, each));
    let kind = app.live.ground.kind();
    let submissions = team
        .submissions
        .iter()
        .rev()
        .map(|submission| answers::Submission {
            status: SubmissionStatus::of(team, submission),
            progress: progress.get(&submission.id).copied(),
            change: team
                .entry()
                .and_then(|entry| change(kind, submission, entry)),
            is_being_scored: submission.is_to_score_again,
        });
    let per_hour = app.live.ledger.policy.submissions_per_hour;
    // Only hashes are kept, but a team has just sent its token, and may need it for a teammate
    // or a terminal.
    let token = app.token(&request).filter(|_| is_own);
    reply::ok(answers::Team {
        name: team.name.clone(),
        token: token.map(str::to_owned),
        link: token.map(tokens::link),
        counts: team.entry().map(|entry| entry.id),
        chosen: team.status.chosen,
        notices: notices(team),
        submissions_left: team.submissions_left(per_hour, now_ms),
        submissions: submissions.collect(),
        earlier_submissions: earlier.collect(),
        finals,
    })
}

/// A submission's figures less the entry's. Against other rivals they would not compare.
fn change(kind: &GameKind, submission: &Submission, entry: &Submission) -> Option<LadderFigures> {
    let met_the_same = kind.rivals_in_a_game() == 0 || submission.field? == entry.field?;
    if submission.id == entry.id || !met_the_same {
        return None;
    }
    let (own, entry) = (submission.figures.as_ref()?, entry.figures.as_ref()?);
    let difference = |(key, value): (&String, &f64)| Some((key.clone(), value - entry.get(key)?));
    Some(own.iter().filter_map(difference).collect())
}

/// Whatever makes a team's entry other than its latest upload.
fn notices(team: &Team) -> Vec<String> {
    if team.status.is_removed {
        return vec!["Staff have removed this team, so none of its submissions counts.".into()];
    }
    let number = |submission: &Submission| team.number_of(submission);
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

/// Staff may also choose for a team after the close, and the reveal says that they did.
pub async fn choose(
    State(app): State<App>,
    caller: Caller,
    ForTeam(team): ForTeam,
    JsonBody(EntryChoice { id }): JsonBody<EntryChoice>,
) -> Reply {
    let now = app.live.ledger.now();
    if caller != Caller::Staff {
        now.check_open()?;
    }
    blocking(move || {
        app.live.ledger.change_team(team, |status, team, hours| {
            hours.check_not_revealed()?;
            team.check_not_removed()?;
            let chosen = id.map(|id| choosable(team, id)).transpose()?;
            let is_news = caller == Caller::Staff && status.chosen != id;
            status.chosen = id;
            Ok(is_news
                .then(|| Event::now(describe_substitution(team, chosen), Publicity::AtTheReveal)))
        })?;
        app.live.checker.wake(team);
        reply::ok(Chosen { chosen: id })
    })
    .await
}

fn choosable(team: &Team, id: SubmissionId) -> Result<&Submission, Refusal> {
    match team.submission(id) {
        None => Err(Refusal::not_found("submission")),
        Some(found) if !found.has_passed() && (found.check.is_some() || !found.is_dormant) => Err(
            Refusal::conflict("only a submission that has passed its check can count"),
        ),
        Some(found) if found.kept_bytes.is_none() => Err(Refusal::dropped()),
        Some(found) => Ok(found),
    }
}

fn describe_substitution(team: &Team, chosen: Option<&Submission>) -> String {
    let name = &team.name;
    let Some(chosen) = chosen else {
        return format!("Staff made the latest submission of {name} count.");
    };
    let replaced = team.awaited_in(View::Live).or(team.entry());
    let [number, replaced] = [chosen, replaced.unwrap_or(chosen)].map(|each| team.number_of(each));
    if number == replaced {
        return format!("Staff made submission #{number} of {name} count.");
    }
    format!("Staff made submission #{number} of {name} count, in place of #{replaced}.")
}
