//! `minos submit`

use crate::harness::*;
use crate::support::Ran;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener};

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

/// Stands before a server, and gives each request in turn one of these answers. An empty one passes
/// the request on, and loses its answer.
fn unreliable_proxy(server: &Server, answers: &'static [&'static str]) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let upstream = server.anyone.clone();
    std::thread::spawn(move || {
        for (number, client) in listener.incoming().enumerate() {
            let mut client = client.unwrap();
            let mut onward = upstream.connect();
            let (mut from, mut to) = (client.try_clone().unwrap(), onward.try_clone().unwrap());
            match answers.get(number) {
                Some(answer) if !answer.is_empty() => {
                    assert!(client.read(&mut [0; 4096]).unwrap() > 0);
                    write!(
                        client,
                        "HTTP/1.1 {answer}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
                    )
                    .unwrap();
                    continue;
                }
                _ => std::thread::spawn(move || std::io::copy(&mut from, &mut to)),
            };
            if number < answers.len() {
                let mut lines = BufReader::new(onward).lines();
                assert!(lines.any(|line| line.unwrap().contains("202")));
                client.shutdown(Shutdown::Both).unwrap();
            } else {
                std::thread::spawn(move || std::io::copy(&mut onward, &mut client));
            }
        }
    });
    format!("http://{address}")
}

#[test]
fn it_tries_again_until_it_knows_and_explains_a_proxy_s_answers() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    let team = server.join("Owls");
    let token = team.read("api/team")["token"].take();
    let submit = |answers| {
        let site = unreliable_proxy(&server, answers);
        let mut command = folder.command(&format!(
            "submit greedy --to {site} --token {}",
            token.as_str().unwrap()
        ));
        for name in ["no_proxy", "http_proxy", "all_proxy"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        // Plain http must not go through this, which nothing listens at.
        Ran::from(command.env("https_proxy", "http://127.0.0.1:1"))
    };
    submit(&["", "502 Bad Gateway"]).expect(0, &["#1 passed"]);
    assert_eq!(
        team.read("api/team")["submissions"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    submit(&["413 Too Large"]).expect(2, &["a proxy", "too large"]);
    submit(&["308 Moved\r\nLocation: https://example.org/maze/api/submissions"])
        .expect(2, &["redirects to https://example.org/maze;"]);
}
