//! Why a request was not done, in words for whoever made it.

use crate::error::Error;
use axum::http::StatusCode;
use std::time::Duration;

#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
    pub retry_after: Option<Duration>,
    /// What failed on the server's side. It may name a path, so only staff are told.
    pub cause: Option<Error>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
            retry_after: None,
            cause: None,
        }
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    pub fn dropped() -> Self {
        let message =
            "this submission's files were dropped, to make room for the team's newer ones";
        Self::new(StatusCode::GONE, message)
    }

    /// Refuses a request for now. `limit` is a sentence that states the limit.
    pub fn too_often(limit: &str, wait: Duration) -> Self {
        let wait = Duration::from_secs(wait.as_secs_f64().ceil().max(1.0) as u64);
        let message = match wait.as_secs() {
            seconds @ ..120 => format!("{limit}; try again in {seconds} s"),
            seconds => format!("{limit}; try again in {} minutes", seconds.div_ceil(60)),
        };
        Self {
            retry_after: Some(wait),
            ..Self::new(StatusCode::TOO_MANY_REQUESTS, message)
        }
    }

    pub fn caused_by(mut self, cause: Error) -> Self {
        self.cause = Some(cause);
        self
    }
}

impl From<Error> for Refusal {
    fn from(cause: Error) -> Self {
        let message = "the server has a problem of its own, and staff have been told";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message).caused_by(cause)
    }
}

/// In work that no request waits for, a refusal is an ordinary error.
impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        refusal.cause.unwrap_or_else(|| Self::new(refusal.message))
    }
}
