//! The routes that anyone may use.

use super::bodies::{self, JsonBody};
use super::caller::{App, Caller};
use super::reply::{self, Reply, blocking};
use super::{files, origin};
use crate::server::board::{Board, Document};
use crate::server::hours::Phase;
use crate::server::refusal::Refusal;
use crate::server::register::TeamStatus;
use crate::server::settings::Joining;
use crate::server::upload::MAX_UPLOAD_BYTES;
use crate::server::{clock, tokens};
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

pub async fn contest(State(app): State<App>, request: Parts) -> Reply {
    let live = &app.live;
    let contest = &live.finale.contest;
    let kind = contest.kind();
    let now_ms = clock::now_ms();
    let hours = live.ledger.hours();
    let you = match app.visitor(&request) {
        Some(Caller::Team(team)) => {
            json!({"role": "team", "name": live.ledger.register().team(team)?.name})
        }
        Some(Caller::Staff) => json!({"role": "staff"}),
        None => Value::Null,
    };
    let mut answer = json!({
        "name": contest.manifest.name,
        "playground": false,
        "game": kind.name,
        "game_title": kind.title,
        "roles": kind.roles.iter().map(|role| role.name).collect::<Vec<_>>(),
        "phase": hours.phase(now_ms).word(),
        "now_ms": now_ms,
        "opens_ms": hours.opens_ms,
        "closes_ms": hours.closes_ms,
        "freezes_ms": hours.freezes_ms(),
        "commitment": contest.commitment(),
        "rules": contest.rules.announced(),
        "explanation": board(&app, &request, BoardPart::Standings).explanation(),
        "joining": match live.joining {
            Joining::Open => "open",
            Joining::Code(_) => "code",
            Joining::Roster(_) => "roster",
        },
        "limits": {
            "upload_bytes": MAX_UPLOAD_BYTES,
            "submissions_per_hour": live.ledger.submissions_per_hour,
        },
        "you": you,
    });
    if hours.is_revealed {
        answer["rules"] = json!(contest.rules.shown());
        answer["seed"] = live.secret.as_str().into();
        answer["final_url"] = "final/".into();
    }
    reply::ok(answer)
}

pub async fn kit(State(app): State<App>) -> Reply {
    reply::ok(app.live.ground.kit())
}

#[derive(PartialEq)]
enum BoardPart {
    Standings,
    /// The history is always the ladder's, since the final has none.
    History,
}

fn board(app: &App, request: &Parts, part: BoardPart) -> Arc<Board> {
    let showing = app.live.boards.showing();
    let is_revealed = app.live.ledger.hours().is_revealed;
    let is_for_staff =
        || app.visitor(request) == Some(Caller::Staff) && !has_flag(&request.uri, "public");
    match showing.of_final {
        Some(board) if is_revealed && part == BoardPart::Standings => board,
        _ if is_revealed || is_for_staff() => showing.live,
        _ => showing.public,
    }
}

fn has_flag(uri: &Uri, key: &str) -> bool {
    bodies::query(uri, key).is_some_and(|value| value != "0")
}

fn send(request: &Parts, phase: Phase, document: &Document) -> Reply {
    let tag = format!("{}-{}", phase.word(), document.hash);
    let body = || document.with_phase(phase.word());
    Ok(reply::cached(&request.headers, &tag, reply::JSON, body))
}

pub async fn standings(State(app): State<App>, request: Parts) -> Reply {
    // The phase is read first, so that a board that is called revealed is the final's.
    let phase = app.live.ledger.hours().phase(clock::now_ms());
    let board = board(&app, &request, BoardPart::Standings);
    match has_flag(&request.uri, "brief") {
        true => send(&request, phase, &board.brief),
        false => send(&request, phase, &board.standings),
    }
}

pub async fn history(State(app): State<App>, request: Parts) -> Reply {
    let phase = app.live.ledger.hours().phase(clock::now_ms());
    let board = board(&app, &request, BoardPart::History);
    send(&request, phase, &board.history)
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
    app.live.ledger.hours().check_not_closed(clock::now_ms())?;
    match &app.live.joining {
        Joining::Open => {}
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
    let ledger = app.live.ledger.clone();
    let name = blocking(move || ledger.add_team(&form.name, status)).await?;
    let answer = reply::with_status(StatusCode::CREATED, tokens::pass(&name, &token));
    Ok((app.cookie(&request, Some(&token)), answer).into_response())
}

/// Sends a link on into `api/`, from where the cookie must be set. The link itself is kept short.
pub async fn follow_link(uri: Uri) -> Redirect {
    Redirect::to(&format!("api/enter?{}", uri.query().unwrap_or_default()))
}

pub async fn enter(State(app): State<App>, request: Parts) -> Reply {
    let token = bodies::query(&request.uri, "token").unwrap_or_default();
    let accepted = reply::header_text(&request.headers, "accept").unwrap_or_default();
    let page = match app.admit(&request, &token).await {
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
    Ok((app.cookie(&request, None), reply::ok(json!({}))).into_response())
}

/// Serves the final's folder under `final/`, and for the sake of the staff's cookie
/// under `api/final/`.
pub async fn final_results(State(app): State<App>, request: Parts) -> Reply {
    let live = &app.live;
    let is_staff = app.visitor(&request) == Some(Caller::Staff);
    if !is_staff && !live.ledger.hours().is_revealed {
        return Err(Refusal::forbidden("the final has not been revealed"));
    }
    if !live.finale.is_done(&live.ledger.register()) {
        return Err(Refusal::conflict("the final has not been played yet"));
    }
    let (_, path) = request.uri.path().split_once("/final/").unwrap_or_default();
    files::result(&live.finale.results_folder, path)
}
