//! Answers and refusals, as JSON.

use crate::error::Error;
use crate::server::problems::ProblemLog;
use crate::server::refusal::Refusal;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

/// The version of every answer. Keys may be added without changing it.
const VERSION: u32 = 1;
pub const JSON: &str = "application/json";

pub type Reply = Result<Response, Refusal>;

pub fn with_status(status: StatusCode, mut object: Value) -> Response {
    object["version"] = VERSION.into();
    (status, [(header::CONTENT_TYPE, JSON)], object.to_string()).into_response()
}

pub fn ok(object: Value) -> Reply {
    Ok(with_status(StatusCode::OK, object))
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
    // A proxy that compresses puts a mark before the tag.
    if header_text(request, "if-none-match").is_some_and(|known| known.contains(&tag)) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    (headers, [(header::CONTENT_TYPE, content_type)], body()).into_response()
}

pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = with_status(self.status, json!({"error": self.message}));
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
    // Tokio's task is then compiled once for each kind of result, and not once for each caller.
    let work: Box<dyn FnOnce() -> Result<T, Refusal> + Send> = Box::new(work);
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(Error::new)?
}
