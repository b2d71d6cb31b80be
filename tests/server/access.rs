//! Who may use each route, and how teams come by their tokens.

use crate::harness::*;
use crate::support::repo;
use serde_json::{Value, json};

/// The method, the route, and the status for anyone, a rival, the owner and staff. `{id}` is the
/// owner's submission. Each request is sent with a body that does no harm, so a 400 or a 409 means
/// that the caller was let in.
const ROUTES: &[(&str, &str, [u16; 4])] = &[
    ("GET", "api/contest", [200; 4]),
    ("GET", "api/kit", [200; 4]),
    ("GET", "api/standings", [200; 4]),
    ("GET", "api/history", [200; 4]),
    ("GET", "enter", [303; 4]),
    ("GET", "api/enter", [401; 4]),
    ("POST", "api/teams", [400; 4]),
    ("POST", "api/sign-out", [200; 4]),
    ("GET", "final", [303; 4]),
    ("GET", "final/", [403, 403, 403, 409]),
    ("GET", "final/{*file}", [403, 403, 403, 409]),
    ("GET", "api/final/", [403, 403, 403, 409]),
    ("GET", "api/final/{*file}", [403, 403, 403, 409]),
    ("POST", "api/practice", [401, 400, 400, 400]),
    ("POST", "api/syntax", [401, 400, 400, 400]),
    ("POST", "api/compare", [401, 400, 400, 400]),
    ("GET", "api/draft", [401, 200, 200, 200]),
    ("POST", "api/draft", [401, 400, 400, 403]),
    ("GET", "api/drafts", [401, 200, 200, 200]),
    ("GET", "api/drafts/{id}", [401, 404, 404, 404]),
    ("GET", "api/maps", [401, 200, 200, 200]),
    ("GET", "api/maps/{id}", [401, 404, 404, 404]),
    ("GET", "api/team/news", [401, 200, 200, 200]),
    ("POST", "api/submissions/{id}/score", [401, 404, 200, 200]),
    ("GET", "api/submissions/{id}/workings", [401, 404, 200, 200]),
    ("POST", "api/submissions", [401, 400, 400, 400]),
    ("GET", "api/team", [401, 200, 200, 200]),
    ("POST", "api/team/choice", [401, 200, 200, 200]),
    ("GET", "api/submissions/{id}", [401, 404, 200, 200]),
    ("GET", "api/submissions/{id}/source", [401, 404, 200, 200]),
    ("GET", "api/submissions/{id}/games", [401, 404, 200, 200]),
    (
        "GET",
        "api/submissions/{id}/games/{game}",
        [401, 404, 200, 200],
    ),
    ("GET", "api/staff", [401, 403, 403, 200]),
    ("POST", "api/staff/teams", [401, 403, 403, 400]),
    ("POST", "api/staff/link", [401, 403, 403, 400]),
    ("POST", "api/staff/links", [401, 403, 403, 200]),
    ("POST", "api/staff/remove", [401, 403, 403, 400]),
    ("POST", "api/staff/extend", [401, 403, 403, 400]),
    ("POST", "api/staff/close-at", [401, 403, 403, 400]),
    ("POST", "api/staff/rename", [401, 403, 403, 400]),
    ("POST", "api/staff/join-teams", [401, 403, 403, 400]),
    ("GET", "api/staff/grades.csv", [401, 403, 403, 200]),
    ("GET", "api/submissions/{id}/file", [401, 404, 200, 200]),
    ("GET", "api/packets/{*file}", [401, 404, 404, 404]),
    ("GET", "contests/{*file}", [404; 4]),
    ("POST", "api/staff/thaw", [401, 403, 403, 400]),
    ("POST", "api/staff/joining", [401, 403, 403, 400]),
    ("POST", "api/staff/reveal", [401, 403, 403, 409]),
    ("POST", "api/staff/close", [401, 403, 403, 200]),
    ("POST", "api/staff-link", [401, 403, 403, 200]),
];

/// These answer otherwise in a game without maps, and `maps.rs` tries them for each role.
const MAP_ROUTES: [&str; 3] = ["api/map-kit", "api/map/{task}", "api/maps/{id}/withdraw"];

#[test]
fn the_table_here_has_every_route() {
    let source = std::fs::read_to_string(repo("src/server/http/routes.rs")).unwrap();
    let (source, _) = source.split_once("fn for_race").unwrap();
    let routes: Vec<_> = source.split(".route(").skip(1).collect();
    assert!(routes.len() >= ROUTES.len());
    for route in routes
        .iter()
        .map(|rest| &rest.split('"').nth(1).unwrap()[1..])
    {
        let is_listed = ROUTES.iter().any(|(_, listed, _)| *listed == route);
        assert!(
            is_listed || MAP_ROUTES.contains(&route) || route.is_empty(),
            "{route}"
        );
    }
}

#[test]
fn every_route_answers_each_role_as_it_should_in_both_games() {
    for (game, script) in [(TIMING, WALKER), (DYNALAB, DUELLIST)] {
        let folder = contest(game, "");
        let server = Server::start(&folder);
        let (owner, id) = server.ranked_team("Owner", &format!("print('private')\n{script}"));
        let rival = server.join("Rival");
        let games = owner.read(&format!("api/submissions/{id}/games"));
        let roles = [&server.anyone, &rival, &owner, &server.staff];
        for (method, route, statuses) in ROUTES {
            let path = route
                .replace("{id}", &id.to_string())
                .replace("{game}", &games["games"][0]["number"].to_string())
                .replace("{*file}", "games.csv");
            let body = if *method == "POST" { "{}" } else { "" };
            let answers =
                roles.map(|role| role.send(method, &format!("{path}?team=Owner"), body.as_bytes()));
            assert_eq!(
                answers.each_ref().map(|answer| answer.status),
                *statuses,
                "{route}"
            );
            for outsider in &answers[..2] {
                let text = outsider.text();
                let is_leak = ["private", "bot.lua", SECRET].map(|secret| text.contains(secret));
                assert_eq!(is_leak, [false; 3], "{route}");
            }
            if route.ends_with("source") || route.ends_with("{game}") {
                assert!(
                    answers[2..]
                        .iter()
                        .all(|answer| answer.text().contains("private"))
                );
            }
        }
    }
}

#[test]
fn a_team_joins_with_the_code_under_a_name_that_is_free_and_visible() {
    let folder = contest(TIMING, "join_code = 'Open Sesame'");
    let server = Server::start(&folder);
    let join = |name: &str, code: &str| {
        server
            .anyone
            .post("api/teams", json!({"name": name, "join_code": code}))
    };
    join("Ann", "open says me").is_refused(403, "the join code is wrong");
    assert_eq!(
        join("  Zoë  &  Bo ", " open sesame").json(201)["name"],
        "Zoë & Bo"
    );
    for taken in ["ZOË & BO", "Zoe\u{308} & Bo", "Greedy", "ｇｒｅｅｄｙ"] {
        join(taken, "open sesame").is_refused(409, "is taken");
    }
    for bad in ["", "..", &"a".repeat(61)] {
        join(bad, "open sesame").is_refused(400, "a letter or a digit");
    }
    for unseen in [
        "a\u{1b}[2J",
        "a\u{202e}b",
        "a\u{200b}",
        "a\u{3164}",
        "a\u{fe0f}",
    ] {
        join(unseen, "open sesame").is_refused(400, "invisible character");
    }
    assert!(!server.anyone.get("api/contest").text().contains("Sesame"));
}

#[test]
fn staff_hand_out_a_roster_s_links_and_can_replace_any_token() {
    let folder = contest(TIMING, "roster = 'teams.csv'");
    folder.write(
        "teams.csv",
        "\u{feff}Name,Team\r\nAnn,Owls\r\nBo,owls\r\n,\r\nCy,\"Larks, Ltd\"\r\n",
    );
    let server = Server::start(&folder);
    let stranger = server.anyone.post("api/teams", json!({"name": "Crows"}));
    stranger.is_refused(403, "ask for your link");
    let links = server.order("links", Value::Null)["links"].take();
    assert_eq!(texts(&links, "name"), ["Owls", "Larks, Ltd"]);
    let holder = |pass: &Value| server.anyone.with_token(pass["token"].as_str().unwrap());
    assert_eq!(holder(&links[0]).read("api/team")["link"], links[0]["link"]);
    assert_eq!(server.order("links", Value::Null)["links"], json!([]));
    let larks_link = format!("api/{}", links[1]["link"].as_str().unwrap());
    assert_eq!(server.anyone.send("HEAD", &larks_link, b"").status, 303);
    let tried = server.staff.get(&larks_link);
    assert!(
        tried.header("set-cookie").is_none()
            && tried
                .header("location")
                .unwrap()
                .starts_with("../team?team=Larks")
    );
    assert_eq!(
        server.staff.read("api/staff")["teams"][1]["has_signed_in"],
        false
    );

    let replaced = server.order("link", json!({"team": "owls"}));
    holder(&links[0])
        .get("api/team")
        .is_refused(401, "replaced");
    assert_eq!(holder(&replaced).read("api/team")["name"], "Owls");
    assert_eq!(
        server.staff.read("api/team?team=Owls")["token"],
        Value::Null
    );
    let own = server.staff.post("api/staff-link", Value::Null).json(200);
    server.staff.get("api/staff").is_refused(401, "replaced");
    let added = holder(&own)
        .post("api/staff/teams", json!({"name": "Crows"}))
        .json(201);
    assert_eq!(holder(&added).read("api/team")["name"], "Crows");

    let files = std::fs::read_dir(folder.path("data")).unwrap();
    let bytes: Vec<_> = files
        .flat_map(|file| std::fs::read(file.unwrap().path()).unwrap())
        .collect();
    let stored = String::from_utf8_lossy(&bytes);
    assert!(stored.contains("Crows") && !stored.contains(SECRET));
    for pass in [&replaced, &own, &added] {
        assert!(!stored.contains(pass["token"].as_str().unwrap()));
    }
}

#[test]
fn staff_can_close_joining_and_a_removed_team_frees_its_place() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let join = |server: &Server, name: &str| server.anyone.post("api/teams", json!({"name": name}));
    for number in 0..1000 {
        join(&server, &format!("Puppet {number}")).json(201);
    }
    join(&server, "Owls").is_refused(403, "full");
    server.order("joining", json!({"closed": true}));
    server.order("remove", json!({"team": "Puppet 7", "removed": true}));
    drop(server);
    let server = Server::start(&folder);
    join(&server, "Owls").is_refused(403, "closed joining");
    server
        .staff
        .post("api/staff/teams", json!({"name": "Owls"}))
        .json(201);
}

#[cfg(target_os = "linux")]
#[test]
fn workers_get_none_of_the_server_s_secrets() {
    let folder = contest(TIMING, "");
    let mut command = folder.command(&format!("{SERVE} -j 1"));
    command.env("GRADES_PASSWORD", "swordfish");
    let server = Server::run(&folder, command);
    server.ranked_team("Owls", WALKER);
    let read = |id| std::fs::read_to_string(format!("/proc/{id}/environ")).ok();
    let environments: String = server.processes().into_iter().filter_map(read).collect();
    assert!(environments.contains("RUST_BACKTRACE") && !environments.contains("swordfish"));
}
