//! The pages, and the final's results folder.

use super::reply::{self, Reply};
use crate::server::pages;
use crate::server::refusal::Refusal;
use axum::body::{Body, Bytes, HttpBody};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use hyper::body::{Frame, SizeHint};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::pin::Pin;
use std::task::{Context, Poll};

const CHUNK_BYTES: u64 = 64 << 10;
/// The content type of each suffix. Nothing else is served from the results folder, where a
/// scheduler may also have left its logs.
const RESULT_TYPES: [(&str, &str); 9] = [
    ("html", "text/html; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("css", "text/css; charset=utf-8"),
    ("csv", "text/csv; charset=utf-8"),
    ("txt", "text/plain; charset=utf-8"),
    ("xlsx", "application/octet-stream"),
    ("json", reply::JSON),
    ("minos", "application/octet-stream"),
    ("sqlite", "application/octet-stream"),
];

/// Serves a page or one of its files. `path` has no leading slash.
pub fn page(request: &HeaderMap, path: &str) -> Reply {
    let asset = pages::find(path).ok_or_else(|| Refusal::not_found("page or route"))?;
    let tag = blake3::hash(asset.body.as_bytes()).to_hex();
    let response = reply::cached(request, &tag[..32], asset.content_type, || asset.body);
    Ok(([(header::CONTENT_SECURITY_POLICY, asset.policy)], response).into_response())
}

/// Serves a file of the final. `path` is as the address has it, since the site's names
/// need no escapes.
pub fn result(folder: &Path, path: &str) -> Reply {
    let path = if path.is_empty() { "index.html" } else { path };
    let is_plain = |part: &str| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        part.starts_with(|c| c != '.') && part.chars().all(is_allowed)
    };
    let open = || {
        let (_, suffix) = path.rsplit_once('.')?;
        let (_, content_type) = RESULT_TYPES.iter().find(|(known, _)| *known == suffix)?;
        if !path.split('/').all(is_plain) {
            return None;
        }
        let file = File::open(folder.join(path)).ok()?;
        let size = file.metadata().ok().filter(|found| found.is_file())?.len();
        Some((*content_type, FileBody(file.take(size))))
    };
    let (content_type, body) = open().ok_or_else(|| Refusal::not_found("file"))?;
    Ok(([(header::CONTENT_TYPE, content_type)], Body::new(body)).into_response())
}

/// A file that is sent a piece at a time, since a store can be larger than the memory.
struct FileBody(io::Take<File>);

impl HttpBody for FileBody {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let mut chunk = Vec::new();
        let read = self.0.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk);
        let frame = read.map(|size| (size > 0).then(|| Frame::data(chunk.into())));
        Poll::Ready(frame.transpose())
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.0.limit())
    }
}
