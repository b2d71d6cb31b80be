//! Cookies, origins and what a proxy changes.

use crate::harness::*;
use serde_json::json;

#[test]
fn a_link_signs_in_by_relative_redirects_and_a_cookie_with_no_path() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let link = server.join("Owls").read("api/team")["link"].take();
    let first = server.anyone.get(link.as_str().unwrap());
    let inner = first.header("location").unwrap();
    assert!(inner.starts_with("api/enter?token="));
    let entered = server.anyone.get(inner);
    assert_eq!(entered.header("location"), Some("../team"));
    let (cookie, attributes) = entered
        .header("set-cookie")
        .unwrap()
        .split_once(';')
        .unwrap();
    assert!(attributes.ends_with("; HttpOnly; SameSite=Lax") && !attributes.contains("Path"));
    let behind_tls = server.anyone.with("X-Forwarded-Proto", "https").get(inner);
    assert!(
        behind_tls
            .header("set-cookie")
            .unwrap()
            .ends_with("; Secure")
    );

    let browser = server.anyone.with("Cookie", &format!("other=1; {cookie}"));
    assert_eq!(
        browser.read("api/contest")["you"],
        json!({"role": "team", "name": "Owls", "id": 1})
    );
    let signed_out = browser.post("api/sign-out", json!({}));
    assert!(
        signed_out
            .header("set-cookie")
            .unwrap()
            .contains("=; Max-Age=0;")
    );
}

#[test]
fn a_change_by_cookie_needs_the_page_s_own_origin() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let joined = server.anyone.post("api/teams", json!({"name": "Owls"}));
    let cookie = joined
        .header("set-cookie")
        .unwrap()
        .split(';')
        .next()
        .unwrap();
    let own = format!("http://{}", server.anyone.address);
    let public = "https://contest.example";
    let cases: [(&[(&str, &str)], u16); 8] = [
        (&[("Origin", &own)], 200),
        (
            &[("Origin", public), ("X-Forwarded-Host", "contest.example")],
            200,
        ),
        (
            &[("Origin", public), ("Sec-Fetch-Site", "same-origin")],
            200,
        ),
        (&[], 403),
        (&[("Origin", public)], 403),
        (&[("Origin", "null")], 403),
        (&[("Origin", "http://127.0.0.1:1")], 403),
        (&[("Origin", &own), ("Sec-Fetch-Site", "same-site")], 403),
    ];
    for (headers, status) in cases {
        let browser = server.anyone.with("Cookie", cookie);
        let browser = headers
            .iter()
            .fold(browser, |so_far, (name, value)| so_far.with(name, value));
        assert_eq!(
            browser.post("api/team/choice", json!({})).status,
            status,
            "{headers:?}"
        );
    }
    // Debian's nginx passes on the host without its port.
    let behind_nginx = server
        .anyone
        .with("Cookie", cookie)
        .with("Host", "contest.example");
    let behind_nginx = behind_nginx.with("Origin", "http://contest.example:8000");
    for (content_type, status) in [("application/json", 200), ("text/plain", 403)] {
        let browser = behind_nginx.with("Content-Type", content_type);
        assert_eq!(browser.post("api/team/choice", json!({})).status, status);
    }
    let elsewhere = server.anyone.with("Origin", public);
    elsewhere
        .post("api/teams", json!({"name": "Crows"}))
        .is_refused(403, "own pages");
}

#[test]
fn pages_have_a_policy_and_what_is_unchanged_is_not_sent_again() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    server.anyone.wait_for_board(&["greedy"]);
    for path in ["", "board", "api/standings", "api/history"] {
        let first = server.anyone.get(path);
        assert_eq!(first.header("x-content-type-options"), Some("nosniff"));
        let policy = first.header("content-security-policy");
        assert!(path.starts_with("api") || policy.unwrap().starts_with("default-src 'none'"));
        let tag = first.header("etag").unwrap();
        // These are the tag itself, and what nginx and Apache make of it when they compress.
        for known in [
            tag.to_owned(),
            format!("W/{tag}"),
            format!("{}-gzip\"", &tag[..tag.len() - 1]),
        ] {
            let again = server.anyone.with("If-None-Match", &known);
            assert_eq!([first.status, again.get(path).status], [200, 304], "{path}");
        }
    }
}
