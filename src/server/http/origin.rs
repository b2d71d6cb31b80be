//! Keeping other sites from using a visitor's browser against the server.

use super::reply::{self, header_text};
use crate::server::refusal::Refusal;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use std::net::IpAddr;

/// Whether a browser says that one of the server's own pages made the request. A
/// program says nothing.
fn is_from_own_page(request: &Parts) -> Option<bool> {
    let header = |name| header_text(&request.headers, name);
    // This one is true behind any proxy, but is sent only to https and to loopback.
    if let Some(site) = header("sec-fetch-site") {
        return Some(site == "same-origin");
    }
    let Some((_, origin)) = header("origin")?.split_once("://") else {
        return Some(false);
    };
    // Some proxies drop the port from `Host`. A page on another port of this machine could then
    // pass for ours, but only with a request such as a form can make.
    let needs_leave =
        header("content-type") == Some(reply::JSON) || header("idempotency-key").is_some();
    let without_port = origin.parse::<Authority>().ok().filter(|_| needs_leave);
    let is_origin = |host: &str| {
        host == origin
            || without_port
                .as_ref()
                .is_some_and(|origin| origin.host() == host)
    };
    Some(
        ["host", "x-forwarded-host"]
            .into_iter()
            .filter_map(header)
            .any(is_origin),
    )
}

/// Refuses a change that another site's page asks for. A browser adds its cookie to any site's
/// request, so a change made by cookie must prove where it comes from.
pub fn check(request: &Parts, is_by_cookie: bool) -> Result<(), Refusal> {
    if request.method.is_safe() || is_from_own_page(request).unwrap_or(!is_by_cookie) {
        return Ok(());
    }
    Err(Refusal::forbidden(
        "a browser may make changes only from this server's own pages, and a program must send its \
         token as `Authorization: Bearer TOKEN`",
    ))
}

/// Refuses any host name but loopback's. Another site could point its own name at loopback, and
/// would then be the playground's origin.
pub fn check_is_local(request: &Parts) -> Result<(), Refusal> {
    let is_local = |host: &Authority| {
        let address = host.host().trim_matches(['[', ']']).parse::<IpAddr>();
        host.host().eq_ignore_ascii_case("localhost") || address.is_ok_and(|ip| ip.is_loopback())
    };
    match header_text(&request.headers, "host").map(str::parse) {
        Some(Ok(host)) if is_local(&host) => Ok(()),
        _ => Err(Refusal::forbidden(
            "the playground answers only at localhost or a loopback address",
        )),
    }
}
