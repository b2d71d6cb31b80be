//! Minos replaces only what it wrote, of the same kind, and refuses before it plays.

use crate::harness::*;
use crate::support::Folder;

#[test]
fn a_rerun_clears_away_its_own_old_pages_and_nothing_else() {
    let folder = timing();
    folder
        .minos("tournament contest.toml --replays 1")
        .expect(0, &[]);
    folder
        .minos("run greedy --size 5x5 --replay game.minos")
        .expect(0, &[]);
    folder
        .minos("view game.minos -o results/games/best.html")
        .expect(0, &[]);
    let own = [
        "entries/notes.html",
        "entries/team-0123456789ab.html",
        "games/.minos-notes",
        "games/0123456789abcdef.html",
    ];
    own.iter()
        .for_each(|name| _ = folder.write(&format!("results/{name}"), "mine"));
    let pages = || files_under(&folder.path("results/entries")).len();
    let before = pages();
    std::fs::remove_file(folder.path("bots/wanderer.lua")).unwrap();
    folder.write("bots/.keep", "").write(
        "contest.toml",
        folder.read("contest.toml").replace("'bots', ", ""),
    );
    folder
        .minos("tournament contest.toml --replays 0")
        .expect(0, &[]);
    assert!(
        own.iter()
            .all(|name| folder.read(&format!("results/{name}")) == "mine")
    );
    assert!(folder.path("results/games/best.html").exists() && pages() == before - 1);
}

#[test]
fn an_empty_store_does_not_make_someone_s_folder_a_results_folder() {
    let folder = timing();
    folder
        .write("www/index.html", "mine")
        .write("www/results.sqlite", "");
    for flags in ["", "--shard 1/2"] {
        folder
            .minos(&format!("tournament contest.toml --out www {flags}"))
            .expect(2, &["not a results folder"]);
    }
    assert_eq!(files_under(&folder.path("www")).len(), 2);
}

#[test]
fn a_file_of_someone_s_own_in_a_results_folder_stops_the_run_before_any_game() {
    for name in ["index.html", "standings.csv", "standings.json", "games.csv"] {
        let folder = timing();
        folder
            .minos("tournament contest.toml --random-maps 1 --replays 0")
            .expect(0, &[]);
        folder.write(&format!("results/{name}"), "mine");
        for command in [
            "tournament contest.toml",
            "tournament contest.toml --shard 1/2",
            "merge results",
        ] {
            folder.minos(command).expect(2, &[name, "is not replaced"]);
        }
        let games: u32 = store(&folder)
            .query_row("SELECT count(*) FROM games", [], |row| row.get(0))
            .unwrap();
        assert_eq!(
            (folder.read(&format!("results/{name}")).as_str(), games),
            ("mine", 12)
        );
    }
}

#[test]
fn each_output_replaces_its_own_kind_and_no_other() {
    let folder = Folder::new();
    let writers = [
        ("a.minos", "run greedy --size 5x5 --replay"),
        ("b.minos", "duel naive+rows naive+rings --size 4 --replay"),
        ("a.json", "map new --size 4x4 -o"),
        ("a.html", "view a.minos -o"),
        ("a.svg", "map draw a.json -o"),
        ("a.png", "map draw a.json -o"),
    ];
    for (file, command) in writers {
        folder.write(file, "");
        (0..2).for_each(|_| _ = folder.minos(&format!("{command} {file}")).expect(0, &[]));
    }
    let suffix = |file: &'static str| &file[2..];
    for (file, command) in writers {
        for (other, _) in writers
            .iter()
            .filter(|(other, _)| suffix(other) != suffix(file))
        {
            let bytes = std::fs::read(folder.path(other)).unwrap();
            let name = format!("other.{}", suffix(file));
            let ran = folder
                .write(&name, &bytes)
                .minos(&format!("{command} {name}"));
            assert_eq!(ran.expect(2, &[&name, "is not replaced"]).stdout, "");
            assert_eq!(std::fs::read(folder.path(&name)).unwrap(), bytes);
        }
    }
}

#[test]
#[cfg(unix)]
fn a_pipe_is_refused_wherever_a_contest_would_wait_on_it() {
    for (pipe, cause) in [
        ("maps/b.json", "must be a file"),
        ("results/results.sqlite", "not a Minos results store"),
    ] {
        let folder = timing();
        folder.write("maps/.keep", "").write("results/.keep", "");
        folder
            .minos("map new --size 4x4 -o maps/a.json")
            .expect(0, &[]);
        assert!(
            folder
                .program("mkfifo")
                .arg(pipe)
                .status()
                .unwrap()
                .success()
        );
        for maps in ["maps", "'maps/*.json'"] {
            folder
                .minos(&format!("tournament contest.toml --maze {maps}"))
                .expect(2, &[pipe, cause]);
        }
    }
}
