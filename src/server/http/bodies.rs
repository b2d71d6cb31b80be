//! Reading what a request brings, within limits on its size and its time.

use crate::server::refusal::Refusal;
use crate::text;
use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, Multipart, Query, Request};
use axum::http::{StatusCode, Uri, request::Parts};
use serde::de::DeserializeOwned;
use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout_at};

const MAX_FORM_BYTES: usize = 16 << 10;
/// What multipart may add to the files that it holds.
pub const FRAMING_BYTES: usize = 64 << 10;
const MOST_PARTS: usize = 200;
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
const BODY_TIME: Duration = Duration::from_secs(120);
/// So much of each body takes nothing from [`MEMORY`], so that large uploads never
/// keep a script out.
const FREE_BYTES: usize = 64 << 10;

/// The bytes that all bodies together may hold.
static MEMORY: Semaphore = Semaphore::const_new(64 << 20);

/// A body's share of the memory, which is given back when this is dropped.
#[derive(Default)]
pub struct Room(Option<SemaphorePermit<'static>>);

pub fn too_large(limit: usize) -> Refusal {
    let limit = match limit >> 20 {
        0 => format!("{}KiB", limit >> 10),
        mebibytes => format!("{mebibytes}MiB"),
    };
    let message = format!("this is larger than the limit of {limit}");
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
}

/// Reads a body of up to `limit` bytes and `slack` more. A refusal names only the limit.
pub async fn read(mut body: Body, limit: usize, slack: usize) -> Result<(Vec<u8>, Room), Refusal> {
    if body.size_hint().lower() > (limit + slack) as u64 {
        return Err(too_large(limit));
    }
    let deadline = Instant::now() + BODY_TIME;
    let mut bytes = Vec::new();
    let mut room = Room::default();
    loop {
        let next = poll_fn(|context| Pin::new(&mut body).poll_frame(context));
        let frame = timeout_at(deadline.min(Instant::now() + LONGEST_SILENCE), next).await;
        let Some(frame) = frame.map_err(|_| too_slow())? else {
            return Ok((bytes, room));
        };
        let frame = frame.map_err(|_| Refusal::malformed("the request was cut short"))?;
        let Some(more) = frame.data_ref() else {
            continue;
        };
        if bytes.len() + more.len() > limit + slack {
            return Err(too_large(limit));
        }
        if bytes.len() > FREE_BYTES {
            room.take(more.len())?;
        }
        bytes.extend_from_slice(more);
    }
}

impl Room {
    fn take(&mut self, bytes: usize) -> Result<(), Refusal> {
        let message = "the server is taking too many large uploads at once; try again";
        let more = MEMORY.try_acquire_many(bytes as u32).map_err(|_| Refusal {
            retry_after: Some(Duration::from_secs(5)),
            ..Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message)
        })?;
        match &mut self.0 {
            Some(held) => held.merge(more),
            None => self.0 = Some(more),
        }
        Ok(())
    }
}

fn too_slow() -> Refusal {
    let whole = BODY_TIME.as_secs();
    let silence = LONGEST_SILENCE.as_secs();
    let message = format!("a request must arrive within {whole} s, with no pause of {silence} s");
    Refusal::new(StatusCode::REQUEST_TIMEOUT, message)
}

pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(bytes).map_err(|error| {
        let cause = text::shortened(&error.to_string(), 300);
        Refusal::malformed(format!(
            "this is not the JSON that the route takes: {cause}"
        ))
    })
}

/// A small JSON body.
pub struct JsonBody<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Result<Self, Refusal> {
        let (bytes, _) = read(request.into_body(), MAX_FORM_BYTES, 0).await?;
        parse_json(&bytes).map(Self)
    }
}

/// The value of a key in the address's query.
pub fn query(uri: &Uri, key: &str) -> Option<String> {
    let Query(pairs) = Query::<Vec<(String, String)>>::try_from_uri(uri).ok()?;
    let mut pairs = pairs.into_iter();
    pairs.find(|(name, _)| name == key).map(|(_, value)| value)
}

/// The name and content of each part called `file`, in a multipart body that has been read.
pub async fn files(head: Parts, body: Vec<u8>) -> Result<Vec<(String, Vec<u8>)>, Refusal> {
    let malformed = |cause: &str| {
        Refusal::malformed(format!(
            "{cause}; send multipart/form-data, with the strategy in a field called `file`"
        ))
    };
    let request = Request::from_parts(head, Body::from(body));
    let parts = Multipart::from_request(request, &()).await;
    let mut parts = parts.map_err(|_| malformed("this is not a form"))?;
    let damaged = |_| malformed("the form is damaged or cut short");
    let mut files = Vec::new();
    for _ in 0..=MOST_PARTS {
        match parts.next_field().await.map_err(damaged)? {
            Some(part) if part.name() == Some("file") => {
                let name = part.file_name().unwrap_or_default().to_owned();
                files.push((name, part.bytes().await.map_err(damaged)?.into()));
            }
            Some(_) => {}
            None if files.is_empty() => return Err(malformed("there is no file")),
            None => return Ok(files),
        }
    }
    let message = format!("a form may have {MOST_PARTS} parts; send more files as a zip");
    Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message))
}
