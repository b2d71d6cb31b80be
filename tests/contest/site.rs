//! What the results folder holds, and what it must not. tests/browser/site.test.js
//! looks at the pages.

use crate::harness::*;
use crate::pages::{everything, game_pages, replay_in};
use crate::support::Folder;
use std::collections::BTreeSet;
use std::path::PathBuf;

fn replays(folder: &Folder) -> Vec<Vec<u8>> {
    let paths = files_under(&folder.path("results/games"));
    paths.iter().filter_map(|path| replay_in(path)).collect()
}

fn map_scripts(folder: &Folder) -> Vec<PathBuf> {
    let mut paths = files_under(&folder.path("results/games"));
    paths.retain(|path| {
        path.file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with("map-")
    });
    paths
}

#[test]
fn the_secret_is_nowhere_and_logs_and_source_only_when_asked_for() {
    let folder = timing();
    folder.write(
        "bots/wanderer.lua",
        format!("print('private' .. 'log') -- privatesource\n{WANDERER}"),
    );
    let published = |flags: &str| {
        let ran = folder.minos(&format!("tournament contest.toml --json {flags}"));
        let text = everything(&folder.path("results"))
            + ran.expect(0, &[]).stdout.as_str()
            + ran.stderr.as_str();
        [SECRET, "privatelog", "privatesource"].map(|word| text.contains(word))
    };
    assert_eq!(published(""), [false, false, false]);
    assert_eq!(published("--publish source"), [false, false, true]);
    assert_eq!(published("--publish logs,source"), [false, true, true]);
    assert_eq!(published(""), [false, false, false]);
}

#[test]
fn the_viewer_pages_hold_true_replays_and_their_number_is_as_asked() {
    for (folder, games) in [(timing(), 72), (dynalab(), 24)] {
        for (flag, count) in [("unlimited", games), ("0", 0), ("2", 6)] {
            folder
                .minos(&format!("tournament contest.toml --replays {flag}"))
                .expect(0, &[]);
            assert_eq!(replays(&folder).len(), count);
        }
        for replay in replays(&folder) {
            folder
                .write("game.minos", replay)
                .minos("verify game.minos")
                .expect(0, &["true replay"]);
        }
    }
}

#[test]
fn a_folder_of_other_things_is_not_written_over() {
    let folder = timing();
    folder.write("www/index.html", "mine");
    folder
        .minos("tournament contest.toml --out www")
        .expect(2, &["not a results folder"]);
    assert_eq!(folder.read("www/index.html"), "mine");
    folder
        .minos("tournament contest.toml --out contest.toml")
        .expect(2, &["cannot make the folder contest.toml"]);
}

#[test]
fn pages_share_each_map_and_only_stale_files_of_ours_are_removed() {
    let folder = timing();
    folder.minos("tournament contest.toml").expect(0, &[]);
    assert_eq!(
        (replays(&folder).len(), map_scripts(&folder).len()),
        (72, 6)
    );
    let theirs = [
        "map-0123456789abcdef.js",
        "0123456789abcdef.html",
        "0123456789abcdef.txt",
    ]
    .map(|name| format!("results/games/{name}"));
    for name in &theirs {
        folder.write(name, "mine");
    }
    folder
        .minos("tournament contest.toml --replays 0")
        .expect(0, &[]);
    let left: BTreeSet<_> = files_under(&folder.path("results/games"))
        .into_iter()
        .collect();
    let viewer = "results/games/viewer.js".to_owned();
    assert_eq!(
        left,
        theirs
            .iter()
            .chain([&viewer])
            .map(|name| folder.path(name))
            .collect()
    );
}

#[test]
fn a_page_keeps_its_address_when_others_change_and_is_never_out_of_date() {
    let folder = timing();
    let pages = |flags: &str| {
        folder
            .minos(&format!("tournament contest.toml --replays 9 {flags}"))
            .expect(0, &[]);
        let mut pages = game_pages(&folder.path("results"));
        pages.retain(|(_, replay)| replay["walkers"][0]["plugin"]["name"] == "wanderer");
        pages
            .into_iter()
            .map(|(path, _)| path)
            .collect::<BTreeSet<_>>()
    };
    let before = pages("");
    assert_eq!(before.len(), 9);
    let page = before.first().unwrap();
    let map = map_scripts(&folder).remove(0);
    let right = [page, &map].map(|path| std::fs::read_to_string(path).unwrap());
    std::fs::write(page, right[0].replace("Standings", "Old links")).unwrap();
    std::fs::write(&map, &right[1][..40]).unwrap();
    folder
        .write("bots/a-twin.lua", WANDERER)
        .write("bots/an-idler.lua", IDLER);
    assert_eq!(pages(""), before);
    assert_eq!(
        [page, &map].map(|path| std::fs::read_to_string(path).unwrap()),
        right
    );
    assert_eq!(pages("--publish logs"), before);
}

#[test]
fn a_few_pages_are_enough_for_each_fault_and_the_worst_game() {
    let folder = Folder::new();
    let rare = "local luck = random(20)
        function step() assert(luck ~= 0)
        assert(luck ~= 1) return random(4) end";
    folder.write("rare.lua", rare).write(
        "contest.toml",
        timing_file("'rare.lua'", "random_maps = 80\nradius = 2"),
    );
    folder
        .minos("tournament contest.toml --replays 3")
        .expect(0, &[]);
    let pages = game_pages(&folder.path("results"));
    let lines: BTreeSet<_> = pages
        .iter()
        .map(|(_, replay)| replay["record"]["fault"]["line"].as_u64())
        .collect();
    assert_eq!(lines, [None, Some(2), Some(3)].into());
    assert!(
        pages
            .iter()
            .any(|(_, replay)| replay["record"]["outcome"] == "turn-limit")
    );
}

#[test]
fn the_workbook_keeps_text_as_text_and_replaces_no_other() {
    let folder = timing();
    for name in ["=1+Zoë & <co>", "007"] {
        folder.write(&format!("bots/{name}.lua"), IDLER);
    }
    folder
        .minos("tournament contest.toml --replays 0")
        .expect(0, &[]);
    let file = std::fs::File::open(folder.path("results/tables.xlsx")).unwrap();
    let mut workbook = zip::ZipArchive::new(file).unwrap();
    let [sheet, games] = [1, 2].map(|number| {
        let part = workbook.by_name(&format!("xl/worksheets/sheet{number}.xml"));
        std::io::read_to_string(part.unwrap()).unwrap()
    });
    assert_eq!(games.matches("<row ").count(), 1 + 5 * 24);
    assert_eq!(sheet.matches("<row ").count(), 6);
    for cell in [
        ">=1+Zoë &amp; &lt;co&gt;</t>",
        "<t>007</t>",
        r#"<c r="A2"><v>1</v></c>"#,
    ] {
        assert!(sheet.contains(cell), "no {cell} in {sheet}");
    }
    assert!(folder.read("results/standings.csv").starts_with("rank,"));
    assert!(folder.read("results/games.csv").starts_with("entry,"));

    folder.write("results/tables.xlsx", "PK and my marks");
    folder
        .minos("tournament contest.toml")
        .expect(2, &["tables.xlsx", "not replaced"]);
    assert_eq!(folder.read("results/tables.xlsx"), "PK and my marks");
}
