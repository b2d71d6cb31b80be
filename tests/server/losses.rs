//! Backups, and files that are damaged or lost.

use crate::harness::*;
use crate::support::Folder;
use serde_json::{Value, json};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A folder in which a server starts on a copy of these files.
fn elsewhere(folder: &Folder, data: &str) -> Folder {
    let other = Folder::new();
    other.write("contest.toml", folder.read("contest.toml"));
    set_time(&other, "17:00:00");
    copy_into(&other, folder.path(data).to_str().unwrap(), "data");
    other
}

#[test]
fn twenty_backups_in_a_rush_each_have_all_that_was_acknowledged_before_them() {
    let folder = contest(TIMING, "submissions_per_hour = 3600");
    let server = Server::start(&folder);
    let acknowledged = Mutex::new(Vec::new());
    let is_over = AtomicBool::new(false);
    let rush = |name| {
        let team = server.join(name);
        for number in (0..200).take_while(|_| !is_over.load(Relaxed)) {
            let script = format!("{IDLER} -- {name} {number} {}", "x".repeat(number * 100));
            let id = team.submit(&script);
            acknowledged.lock().unwrap().push((id, script));
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    };
    let counts: Vec<_> = std::thread::scope(|scope| {
        for name in ["Owls", "Crows", "Larks"] {
            scope.spawn(move || rush(name));
        }
        let back_up = |number| {
            let count = wait_for("uploads", || {
                Some(acknowledged.lock().unwrap().len()).filter(|&count| count > number)
            });
            folder
                .minos(&format!("backup data copies/{number}"))
                .expect(0, &["Wrote"]);
            count
        };
        let counts = (0..20).map(back_up).collect();
        is_over.store(true, Relaxed);
        counts
    });
    drop(server);
    let acknowledged = acknowledged.into_inner().unwrap();
    for (number, count) in counts.into_iter().enumerate() {
        let copy = elsewhere(&folder, &format!("copies/{number}"));
        let server = Server::start(&copy);
        for (id, _) in &acknowledged[..count] {
            server.staff.read(&format!("api/submissions/{id}"));
        }
        let (id, script) = &acknowledged[count - 1];
        assert_eq!(
            server.staff.read(&format!("api/submissions/{id}/source"))["files"][0]["text"],
            *script
        );
    }
    folder
        .minos("backup data copies/0")
        .expect(2, &["not replaced"]);
    folder
        .minos("backup copies new")
        .expect(2, &["not a server's folder"]);
}

#[cfg(unix)]
#[test]
fn after_any_stop_the_database_alone_gives_the_whole_contest() {
    for signal in ["TERM", "INT", "KILL"] {
        let folder = contest(TIMING, "");
        let mut server = Server::start(&folder);
        server.ranked_team("Owls", WALKER);
        server.close_and_reveal();
        let board = server.anyone.read("api/standings");
        let kill = format!("kill -{signal} {}", server.child.id());
        assert!(
            folder
                .program("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(server.child.wait().unwrap().success(), signal != "KILL");
        folder.write(
            "alone/server.sqlite",
            std::fs::read(folder.path("data/server.sqlite")).unwrap(),
        );
        let copy = elsewhere(&folder, "alone");
        let server = Server::start(&copy);
        assert_eq!(server.anyone.read("api/standings"), board);
        server.wait_for_final("done");
        assert_eq!(
            server.anyone.get("final/games.csv").text(),
            folder.read("data/final/games.csv")
        );
    }
}

#[test]
fn a_database_that_is_damaged_or_incomplete_is_refused() {
    let folder = contest(TIMING, "");
    Server::start(&folder).ranked_team("Owls", &format!("{WALKER}-- {}", "padding ".repeat(3000)));
    folder.minos("backup data whole").expect(0, &[]);
    let whole = std::fs::read(folder.path("whole/server.sqlite")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole
        .windows(8)
        .rposition(|bytes| bytes == b"padding ")
        .unwrap()] = b'P';
    let mut zeroed = whole.clone();
    zeroed[4096..8192].fill(0);
    for damaged in [
        flipped,
        zeroed,
        whole[..whole.len() - 4096].to_vec(),
        Vec::new(),
    ] {
        let copy = elsewhere(&folder, "whole");
        copy.write("data/server.sqlite", damaged);
        assert_does_not_start(&copy, "server.sqlite: the data is damaged");
    }
}

#[test]
fn a_damaged_ladder_is_played_again() {
    for harmed in [0..100, 4096..usize::MAX] {
        let folder = contest(DYNALAB, "");
        let (owls, id) = Server::start(&folder).ranked_team("Owls", DUELLIST);
        folder.minos("backup data whole").expect(0, &[]);
        let copy = elsewhere(&folder, "whole");
        let mut bytes = std::fs::read(copy.path("data/ladder.sqlite")).unwrap();
        let end = harmed.end.min(bytes.len());
        bytes[harmed.start..end].fill(7);
        copy.write("data/ladder.sqlite", bytes);
        let server = Server::start(&copy);
        server.ranked_team("Crows", IDLE_DUELLIST);
        assert_eq!(server.anyone.line_of("Owls")["games"], 4);
        assert_eq!(
            owls.at(&server)
                .read(&format!("api/submissions/{id}/games"))["games"]
                .as_array()
                .unwrap()
                .len(),
            8
        );
        assert!(
            copy.read("warnings")
                .contains("ladder.sqlite: it was damaged")
        );
    }
}

const IDLE_DUELLIST: &str = "function step() end function transform() end";

#[test]
fn a_final_that_is_damaged_or_deleted_is_made_again_before_or_after_the_reveal() {
    let folder = contest(TIMING, "");
    let server = Server::start(&folder);
    server.ranked_team("Owls", WALKER);
    server.order("close", Value::Null);
    server.wait_for_final("done");
    let files = ["index.html", "games.csv"];
    let whole = files.map(|name| folder.read(&format!("data/final/{name}")));
    std::fs::remove_dir_all(folder.path("data/final")).unwrap();
    server
        .staff
        .post("api/staff/reveal", json!({}))
        .is_refused(409, "has been played");
    server.close_and_reveal();
    let wait_until_whole = || {
        wait_for("the final", || {
            let served = files.map(|name| server.anyone.get(&format!("final/{name}")).text());
            (served == whole
                && server
                    .anyone
                    .get("final/results.sqlite")
                    .body
                    .starts_with(b"SQLite"))
            .then_some(())
        });
    };
    for name in ["index.html", "games.csv", "results.sqlite"] {
        let path = format!("data/final/{name}");
        folder.write(
            &path,
            vec![b'x'; std::fs::read(folder.path(&path)).unwrap().len()],
        );
        wait_until_whole();
    }
    assert!(folder.read("warnings").contains("being made again"));
    folder.minos("backup data copy").expect(0, &[]);
    folder
        .minos("verify copy/final")
        .expect(0, &["is a true contest"]);
}
