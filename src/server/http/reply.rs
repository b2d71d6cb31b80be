//! Answers and refusals, as JSON.

use crate::error::Error;
use crate::referee::{self, Claim, Pool, Priority, Worker};
use crate::server::answers::{self, Refused};
use crate::server::problems::ProblemLog;
use crate::server::refusal::Refusal;
use crate::server::team::TeamId;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use std::sync::Arc;
use tokio::sync::oneshot;

pub const JSON: &str = "application/json";

pub type Reply = Result<Response, Refusal>;

pub fn with_status(status: StatusCode, answer: impl Serialize) -> Response {
    (
        status,
        [(header::CONTENT_TYPE, JSON)],
        answers::to_json(&answer),
    )
        .into_response()
}

pub fn ok(answer: impl Serialize) -> Reply {
    Ok(with_status(StatusCode::OK, answer))
}

/// Spares a client what it has already. `tag` must change whenever the body does.
pub fn cached<Body: IntoResponse>(
    request: &HeaderMap,
    tag: &str,
    content_type: &str,
    body: impl FnOnce() -> Body,
) -> Response {
    let tag = format!("\"{tag}\"");
    let headers = [
        (header::ETAG, tag.as_str()),
        (header::CACHE_CONTROL, "private, no-cache"),
    ];
    // A proxy that compresses puts a mark before the tag, or at its end inside the quotes.
    let opening = tag.trim_end_matches('"');
    if header_text(request, "if-none-match").is_some_and(|known| known.contains(opening)) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    (headers, [(header::CONTENT_TYPE, content_type)], body()).into_response()
}

pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = with_status(
            self.status,
            Refused {
                error: self.message,
            },
        );
        let headers = response.headers_mut();
        if let Some(wait) = self.retry_after {
            headers.insert(header::RETRY_AFTER, wait.as_secs().into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        if let Some(cause) = self.cause {
            response.extensions_mut().insert(cause);
        }
        response
    }
}

/// The last step of every answer.
pub async fn finish(State(problems): State<ProblemLog>, mut response: Response) -> Response {
    if let Some(cause) = response.extensions().get::<Error>() {
        problems.report(cause);
    }
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        let header = response.headers_mut().entry(name);
        header.or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Does work that may wait for the disk, without holding up other requests.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(Error::new)?
}

/// Does work that plays games, on a thread of its own. They are stopped if the asker goes away.
pub async fn playing<T: Send + 'static>(
    pool: &Pool,
    team: TeamId,
    work: impl FnOnce(&mut Worker) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    with_pool(pool, Priority::Awaited, team, |pool| {
        work(&mut pool.worker())
    })
    .await
}

/// [`playing`], for work that takes its own workers.
pub async fn with_pool<T: Send + 'static>(
    pool: &Pool,
    priority: Priority,
    team: TeamId,
    work: impl FnOnce(&Pool) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let asker = Arc::new(());
    let still_there = Arc::downgrade(&asker);
    let claim = Claim::new(priority, team);
    let pool = pool.under(claim.only_while(move || still_there.strong_count() > 0));
    let (sender, answer) = oneshot::channel();
    referee::spawn(move || _ = sender.send(work(&pool)))?;
    let answer = answer.await.map_err(Error::new)?;
    drop(asker);
    answer
}
