//! `minos report`

use crate::harness::*;
use crate::pages::{everything, game_pages, replay_in};
use crate::support::{Folder, repo};
use serde_json::Value;
use std::path::PathBuf;

/// Its log, its drawings and its source each have a word that nothing else has.
fn player(name: &str, mistake: &str) -> String {
    format!(
        "function step() print('{name}' .. 'ran') plot('{name}' .. 'drew', 1) route_add(2 + random(2))\n\
         {mistake} -- {name}source\n\
         end function transform() print('{name}' .. 'kept') end"
    )
}

fn duels() -> Folder {
    let folder = Folder::new();
    folder
        .write(
            "bots/ann.lua",
            player("ann", "assert(turn() < 3 or random(8) > 0, 'slipped')"),
        )
        .write("bots/bob.lua", player("bob", ""))
        .write("bots/cyd.lua", player("cyd", ""))
        .write("mine.java", "")
        .write(
            "contest.toml",
            dynalab_file("['bots', 'mine.java']", "seeds = 3"),
        );
    folder
}

fn packet(folder: &Folder, report: &Value, entry: &str) -> PathBuf {
    let packets = report["packets"].as_array().unwrap();
    let found = packets
        .iter()
        .find(|packet| packet["entry"] == entry)
        .unwrap();
    folder.path(found["folder"].as_str().unwrap())
}

fn front_page(packet: PathBuf) -> String {
    std::fs::read_to_string(packet.join("index.html")).unwrap()
}

#[test]
fn a_packet_has_its_own_logs_and_nothing_of_anyone_elses() {
    let folder = duels();
    for flags in ["", "--publish logs,source"] {
        folder
            .minos(&format!("tournament contest.toml {flags}"))
            .expect(0, &[]);
        let public = everything(&folder.path("results"));
        let report = folder.json("report results contest.toml --out packets");
        for owner in ["ann", "bob", "cyd"] {
            let text = everything(&packet(&folder, &report, owner));
            assert!(!text.contains(SECRET));
            for name in ["ann", "bob", "cyd"] {
                let has = |what: &str| text.contains(&format!("{name}{what}"));
                assert_eq!(
                    ["ran", "drew", "kept"].map(has),
                    [name == owner; 3],
                    "{name} in {owner}'s"
                );
                assert!(name == owner || !has("source"), "{name} in {owner}'s");
            }
        }
        assert_eq!(everything(&folder.path("results")), public);
        let ann = front_page(packet(&folder, &report, "ann"));
        assert!(
            ann.contains("main.lua, line 2") && ann.contains("class=\"at-fault\">assert(turn()")
        );
        assert!(ann.contains("[turn 1] annran"));
        assert!(front_page(packet(&folder, &report, "mine.java")).contains("did not load: "));
    }
    for (path, _) in game_pages(&folder.path("packets")).iter().step_by(5) {
        folder.write("game.minos", replay_in(path).unwrap());
        folder
            .minos("verify game.minos")
            .expect(0, &["true replay"]);
    }
}

#[test]
fn a_packet_has_the_worst_games_and_loses_those_no_longer_wanted() {
    let folder = timing();
    folder.write("bots/wanderer.lua", format!("print('hello') {WANDERER}"));
    folder
        .minos("tournament contest.toml --replays 0")
        .expect(0, &[]);
    let mut games = rows(&folder, "results/games.csv");
    games.retain(|game| game["entry"] == "wanderer");
    let score = |game: &Row| game["score"].parse::<f64>().unwrap();
    games.sort_by(|one, other| score(one).total_cmp(&score(other)));
    for worst in [7, 2] {
        let report = folder.json(&format!(
            "report results contest.toml --out packets --worst {worst}"
        ));
        let packet = packet(&folder, &report, "wanderer");
        let pages = game_pages(&packet);
        assert_eq!(pages.len(), worst);
        for (_, replay) in pages {
            assert!(
                games[..worst]
                    .iter()
                    .any(|game| replay["record"]["digest"] == game["digest"])
            );
            assert_eq!(replay["record"]["journal"]["log"][0]["text"], "hello");
        }
        let is_log = |path: &&PathBuf| path.extension().is_some_and(|suffix| suffix == "txt");
        assert_eq!(files_under(&packet).iter().filter(is_log).count(), worst);
    }
    std::fs::rename(
        folder.path("bots/wanderer.lua"),
        folder.path("bots/renamed.lua"),
    )
    .unwrap();
    folder
        .minos("tournament contest.toml --replays 0")
        .expect(0, &[]);
    folder
        .minos("report results contest.toml --out packets")
        .expect(0, &["wanderer-", "is an earlier packet"]);
}

#[test]
fn another_contest_a_public_place_and_other_peoples_files_are_refused() {
    let folder = duels();
    folder
        .minos("tournament contest.toml --replays 0")
        .expect(0, &[]);
    let file = folder.read("contest.toml");
    for (old, new, cause) in [
        (SECRET, "another secret", "commitment"),
        ("seeds = 3", "seeds = 2", "rules"),
        ("'bots'", "'bots/ann.lua', 'bots/bob.lua'", "the entry cyd"),
    ] {
        folder.write("other.toml", file.replace(old, new));
        folder
            .minos("report results other.toml --out packets")
            .expect(2, &["other.toml: this is not the contest", cause]);
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("results", folder.path("link")).unwrap();
    let through_link = cfg!(unix).then_some("link/private");
    for out in ["results", "results/a/b", "new/../results/a"]
        .into_iter()
        .chain(through_link)
    {
        folder
            .minos(&format!("report results contest.toml --out {out}"))
            .expect(2, &["which are public"]);
    }
    assert!(!folder.path("packets").exists());

    let report = folder.json("report results contest.toml --out packets");
    let bob = packet(&folder, &report, "bob");
    std::fs::write(bob.join("games/0123456789abcdef.txt"), "a marker's note").unwrap();
    folder
        .minos("report results contest.toml --out packets")
        .expect(0, &["4 packets"]);
    assert!(bob.join("games/0123456789abcdef.txt").exists());
    std::fs::write(bob.join("index.html"), "mine").unwrap();
    folder
        .minos("report results contest.toml --out packets")
        .expect(2, &["not replaced"]);
    assert_eq!(front_page(bob), "mine");

    store(&folder)
        .execute("DELETE FROM games WHERE rowid = 1", [])
        .unwrap();
    folder
        .minos("report results contest.toml --out more")
        .expect(2, &["1 of 18 games are not played"]);
}

#[test]
fn the_first_releases_results_give_packets() {
    let folder = Folder::new();
    let sample = repo("tests/formats/contest-timing-v1");
    let report = folder.json(&format!(
        "report '{sample}/results' '{sample}/contest.toml' --out packets"
    ));
    assert_eq!(game_pages(&packet(&folder, &report, "greedy")).len(), 5);
    assert!(front_page(packet(&folder, &report, "map.json")).contains("did not load"));
}
