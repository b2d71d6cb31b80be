//! The pages, and the final's results folder.

use super::reply::{self, Reply};
use crate::server::pages::{self, NONCE, POLICY};
use crate::server::refusal::Refusal;
use crate::server::tokens;
use axum::body::Body;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, Request, StatusCode, header};
use axum::response::IntoResponse;
use std::path::Path;
use tower_http::services::ServeDir;

/// Nothing else is served from a results folder, where a scheduler may also have left its logs.
const RESULT_SUFFIXES: [&str; 9] = [
    "html", "js", "css", "csv", "txt", "xlsx", "json", "minos", "sqlite",
];

/// Serves a page or one of its files. `path` has no leading slash.
pub fn page(request: &HeaderMap, path: &str) -> Reply {
    let asset = pages::find(path).ok_or_else(|| Refusal::not_found("page or route"))?;
    if asset.content_type.starts_with("text/html") && asset.body.contains(NONCE) {
        let nonce = tokens::new()?;
        let policy = POLICY.replace("style-src", &format!("style-src 'nonce-{nonce}'"));
        let headers = [
            (header::CONTENT_SECURITY_POLICY, policy.as_str()),
            (header::CONTENT_TYPE, asset.content_type),
            // Unlike `no-store`, this lets Back show the page as it was left.
            (header::CACHE_CONTROL, "private, no-cache"),
        ];
        return Ok((headers, asset.body.replace(NONCE, &nonce)).into_response());
    }
    let tag = blake3::hash(asset.body.as_bytes()).to_hex();
    let response = reply::cached(request, &tag[..32], asset.content_type, || asset.body);
    Ok(([(header::CONTENT_SECURITY_POLICY, POLICY)], response).into_response())
}

/// Serves a file of a results folder. `path` is as the address has it, with no leading slash.
pub async fn result(folder: &Path, path: &str, mut request: Parts) -> Reply {
    let missing = || Refusal::not_found("file");
    let path = if path.is_empty() { "index.html" } else { path };
    let (_, suffix) = path.rsplit_once('.').ok_or_else(missing)?;
    if !RESULT_SUFFIXES.contains(&suffix) {
        return Err(missing());
    }
    request.uri = format!("/{path}").parse().map_err(|_| missing())?;
    let mut files = ServeDir::new(folder).append_index_html_on_directories(false);
    let response = files.try_call(Request::from_parts(request, ())).await;
    let mut response = response.map_err(|_| missing())?;
    if response.status() == StatusCode::NOT_FOUND {
        return Err(missing());
    }
    let headers = response.headers_mut();
    if let Some(text) =
        reply::header_text(headers, "content-type").filter(|kind| kind.starts_with("text/"))
        && let Ok(with_charset) = HeaderValue::try_from(format!("{text}; charset=utf-8"))
    {
        headers.insert(header::CONTENT_TYPE, with_charset);
    }
    Ok(response.map(Body::new))
}
