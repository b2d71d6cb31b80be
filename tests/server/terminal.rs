//! `minos submit`

use crate::harness::*;
use crate::support::Ran;

#[test]
fn it_sends_a_strategy_and_reports_its_check() {
    let folder = contest(TIMING, "submissions_per_hour = 3");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    let token = team.read("api/team")["token"].take();
    let site = format!("http://{}", team.address);
    let token = token.as_str().unwrap();
    let submit = |arguments: &str, variable: Option<&str>| {
        let mut command = folder.command(&format!("submit {arguments}"));
        command
            .env("NO_PROXY", "127.0.0.1")
            .env_remove("MINOS_TOKEN");
        Ran::from(command.envs(variable.map(|token| ("MINOS_TOKEN", token))))
    };
    folder
        .write("mine/main.lua", "require(read_data('module.txt'))")
        .write("mine/module.txt", "walk")
        .write("mine/walk.lua", WALKER);
    folder
        .write("mine/diary.txt", "private")
        .write("bad.lua", BROKEN.replace("private", "\\27[2J"));

    submit(&format!("mine --to {site}/"), Some(token)).expect(0, &["#1 passed its check"]);
    assert_eq!(
        texts(&team.read("api/submissions/1/source")["files"], "name"),
        ["main.lua", "module.txt", "walk.lua"]
    );
    let failed = submit(&format!("bad.lua --to {site}/enter?token={token}"), None);
    failed.expect(1, &["#2 failed its check", "main.lua:2", "\\u{1b}[2J"]);
    let json = submit(&format!("bad.lua --to {site} --token {token} --json"), None).json();
    assert!(json["id"] == 3 && json["state"] == "rejected" && json["fault"]["line"] == 2);

    for (arguments, token, phrase) in [
        (
            format!("mine --to {site}"),
            Some(token),
            "refused: the limit on submissions is 3 an hour",
        ),
        (
            format!("mine --to {site}"),
            Some("0123"),
            "token or link is wrong",
        ),
        (format!("mine --to {site}"), None, "there is no token"),
        (
            format!("missing.lua --to {site}"),
            Some(token),
            "missing.lua",
        ),
        (
            format!("mine --to {}", team.address),
            Some(token),
            "is not an address",
        ),
        // This server speaks no TLS, so the handshake must begin and fail.
        (
            format!("mine --to https://{}", team.address),
            Some(token),
            "cannot reach",
        ),
    ] {
        submit(&arguments, token).expect(2, &[phrase]);
    }
}
