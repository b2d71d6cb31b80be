//! A class's submissions as a course site exports them, and `tournament --list`.

use crate::harness::*;
use crate::support::{Folder, seeded_cases, zip_of};
use minos::{Language, Plugin};
use proptest::prelude::*;
use serde_json::{Value, json};

const SMALL: &str = "--size 4x4 --random-maps 1 -r 3 --max-turns 20";
const WITH_MODULES: &str = "require('heap') require('part-2') function step() return WAIT end";

type Files = Vec<(&'static str, Vec<u8>)>;

fn canvas() -> Files {
    let text = |content: &str| content.as_bytes().to_vec();
    vec![
        ("group1_12345_999_bot.lua", text(IDLER)),
        ("group1_LATE_12345_1000_bot-1.lua", text(WANDERER)),
        ("group1_LATE_12345_1001_report.pdf", text("")),
        ("leeann_201_700_main.lua", text("an old draft")),
        ("leeann_201_710_main-1.lua", text(WITH_MODULES)),
        ("leeann_201_711_heap-1.lua", text("return 1")),
        ("leeann_201_712_part-2.lua", text("return 2")),
        (
            "kimbo_202_720_final.zip",
            zip_of(&[("final/bot/main.lua", WANDERER), ("__MACOSX/x", "")]),
        ),
        ("kimbo_202_721_levels.zip", zip_of(&[("easy.json", "{}")])),
        ("kimbo_203_730_bot.lua.txt", text(IDLER)),
        ("nocode_204_740_report.pdf", text("")),
        ("typed_205_text.html", text("")),
        ("cut_206_750_bot.lua", text(IDLER)),
        ("cut_206_751_bot.zip", text("PK")),
        ("._group1_12345_999_bot.lua", text("")),
        ("Thumbs.db", text("")),
    ]
}

fn moodle() -> Files {
    let text = |content: &str| content.as_bytes().to_vec();
    vec![
        (
            "Ann Lee_1003_assignsubmission_file/bot.zip",
            zip_of(&[("mybot/main.lua", WANDERER)]),
        ),
        ("Ann Lee_1003_assignsubmission_file/report.pdf", text("")),
        (
            "Ann Lee_1003_assignsubmission_onlinetext/onlinetext.html",
            text(""),
        ),
        (
            "Zoë Roy_1004_assignsubmission_file_/walker.lua",
            text(IDLER),
        ),
        (
            "Flat Form_1005_assignsubmission_file_main.lua",
            text(WITH_MODULES),
        ),
        (
            "Flat Form_1005_assignsubmission_file_heap.lua",
            text("return 1"),
        ),
        (
            "Flat Form_1005_assignsubmission_file_part-2.lua",
            text("return 2"),
        ),
        ("Two Bots_1006_assignsubmission_file/a.lua", text(IDLER)),
        ("Two Bots_1006_assignsubmission_file/b.lua", text(WANDERER)),
        (
            "Only Text_1007_assignsubmission_onlinetext/onlinetext.html",
            text(""),
        ),
    ]
}

/// The export as the folder `export` and as `export.zip`.
fn exported(files: &Files) -> Folder {
    let folder = Folder::new();
    for (path, content) in files {
        folder.write(&format!("export/{path}"), content);
    }
    folder.write("export.zip", zip_of(files));
    folder
}

/// Each entry's hash, or else the reason why it has none.
fn entries(listed: &Value) -> Value {
    let pair = |entry: &Value| {
        let content = entry["plugin"].get("hash").unwrap_or(&entry["reason"]);
        (entry["entry"].as_str().unwrap().to_owned(), content.clone())
    };
    listed["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(pair)
        .collect()
}

/// Each file's name, with the kind of its reason.
fn left_out(listed: &Value) -> Value {
    let pair = |file: &Value| {
        let name = file["path"].as_str().unwrap().rsplit('/').next().unwrap();
        (name.to_owned(), file["kind"].clone())
    };
    listed["left_out"]
        .as_array()
        .unwrap()
        .iter()
        .map(pair)
        .collect()
}

fn hash(source: &str) -> String {
    Plugin::from_bytes("", Language::Lua, source)
        .hash()
        .to_owned()
}

fn hash_with_modules() -> String {
    let files = [
        ("main.lua", WITH_MODULES),
        ("heap.lua", "return 1"),
        ("part-2.lua", "return 2"),
    ];
    Plugin::from_upload("a.zip", &zip_of(&files))
        .unwrap()
        .hash()
        .to_owned()
}

#[test]
fn canvas_gives_one_entry_a_person_with_the_latest_upload() {
    let folder = exported(&canvas());
    let nothing = "there is no .lua, .rhai, .wasm, .wat or .py file in what was handed in";
    for given in ["export", "export.zip"] {
        let listed = folder.json(&format!("tournament {given} --list"));
        assert_eq!(
            entries(&listed),
            json!({
                "group1": hash(WANDERER),
                "leeann": hash_with_modules(),
                "kimbo_202": hash(WANDERER),
                "kimbo_203": hash(IDLER),
                "nocode": format!("{nothing}: report.pdf"),
                "typed": format!("{nothing}: text.html"),
                "cut": "bot.zip: this is not a zip, or it is damaged or cut short",
            })
        );
        assert_eq!(
            left_out(&listed),
            json!({
                "._group1_12345_999_bot.lua": "hidden",
                "Thumbs.db": "system",
                "group1_12345_999_bot.lua": "superseded",
                "group1_LATE_12345_1001_report.pdf": "document",
                "kimbo_202_721_levels.zip": "unused",
                "leeann_201_700_main.lua": "superseded",
                "typed_205_text.html": "unused",
            })
        );
        let late = listed["entries"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|entry| entry["late"] == true);
        assert_eq!(
            late.map(|entry| &entry["entry"]).collect::<Vec<_>>(),
            ["group1"]
        );
    }
    folder.minos("tournament export.zip --list").expect(
        0,
        &[
            "export.zip/kimbo_202_720_final.zip/final/bot/main.lua",
            "Entries: 7, of which 3 cannot be read",
        ],
    );
    assert!(!folder.path("results").exists());
}

#[test]
fn moodle_gives_one_entry_a_person() {
    let folder = exported(&moodle());
    for given in ["export", "export.zip"] {
        assert_eq!(
            entries(&folder.json(&format!("tournament {given} --list"))),
            json!({
                "Ann Lee": hash(WANDERER),
                "Zoë Roy": hash(IDLER),
                "Flat Form": hash_with_modules(),
                "Two Bots": "2 files could be the strategy: a.lua, b.lua; keep one, or put a main file at the top",
                "Only Text": "there is no .lua, .rhai, .wasm, .wat or .py file in what was handed in: onlinetext",
            })
        );
    }
    let twice = entries(&folder.json("tournament export export.zip --list"));
    assert!(
        twice["Flat Form"]
            .as_str()
            .unwrap()
            .contains("more than one export")
    );
}

#[test]
fn an_export_is_the_same_however_it_is_wrapped_or_named() {
    let files = canvas();
    let folder = exported(&canvas());
    let paths: Vec<_> = files
        .iter()
        .map(|(path, _)| format!("week 3/{path}"))
        .collect();
    let mut wrapped: Vec<_> = paths
        .iter()
        .map(String::as_str)
        .zip(files.iter().map(|(_, content)| &content[..]))
        .collect();
    wrapped.push(("__MACOSX/week 3/._Thumbs.db", b""));
    folder.write("downloads/wrapped.zip", zip_of(&wrapped));
    let expanded: Vec<_> = files
        .iter()
        .filter(|(path, _)| !path.starts_with('.'))
        .map(|(path, _)| format!("export/{path}"))
        .collect();
    let expected = entries(&folder.json("tournament export --list"));
    for given in [
        "downloads/wrapped.zip",
        "downloads",
        "'*.zip'",
        "'export/*'",
        &expanded.join(" "),
        "export ./export.zip",
    ] {
        assert_eq!(
            entries(&folder.json(&format!("tournament {given} --list"))),
            expected,
            "{given}"
        );
    }
}

#[test]
fn an_export_is_played_and_verified_and_its_ids_and_junk_are_not_published() {
    let folder = exported(&canvas());
    folder.write(
        "contest.toml",
        timing_file("'export.zip'", "random_maps = 1\nradius = 3"),
    );
    let result = folder.json("tournament contest.toml");
    assert_eq!(
        (
            result["standings"].as_array().unwrap().len(),
            counts(&result)
        ),
        (7, [4, 0])
    );
    assert!(line(&result, "leeann")["reason"].is_null());
    folder.minos("verify results contest.toml").expect(0, &[]);
    let manifest: String = store(&folder)
        .query_row("SELECT manifest FROM contest", [], |row| row.get(0))
        .unwrap();
    assert!(
        ["group1_", "Thumbs", "export.zip"]
            .iter()
            .all(|private| !manifest.contains(private)),
        "{manifest}"
    );
    folder
        .minos("tournament contest.toml")
        .expect(0, &["7 files left out", "--list"]);
}

#[test]
fn a_zip_is_one_entry_or_many_and_never_ranked_for_being_unreadable() {
    let folder = Folder::new();
    let ann = zip_of(&[
        ("bot/main.lua", WANDERER),
        ("maps/a.json", ""),
        ("report.pdf", ""),
    ]);
    folder
        .write("ann.zip", &ann)
        .write("cut.zip", &ann[..ann.len() / 2]);
    folder.write(
        "class.zip",
        zip_of(&[
            ("class/ann.zip", &ann[..]),
            ("class/bo/w.lua", IDLER.as_bytes()),
            ("class/notes.md", b""),
        ]),
    );
    let listed = |given: &str| entries(&folder.json(&format!("tournament {given} --list")));
    assert_eq!(listed("ann.zip"), json!({"ann": hash(WANDERER)}));
    assert_eq!(
        listed("class.zip"),
        json!({"ann": hash(WANDERER), "bo": hash(IDLER)})
    );
    assert!(
        listed("ann.zip cut.zip")["cut.zip"]
            .as_str()
            .unwrap()
            .contains("cut short")
    );
    folder
        .minos(&format!("tournament cut.zip greedy {SMALL}"))
        .expect(2, &["cut.zip", "cut short"]);
    folder
        .write("junk/report.pdf", "")
        .minos(&format!("tournament junk {SMALL}"))
        .expect(2, &["no entries", "--list"]);
    assert!(!folder.path("results").exists());
}

#[test]
fn the_entries_table_settles_the_rest() {
    let folder = exported(&[canvas(), moodle()].concat());
    let listed = |table: &str| {
        folder.write(
            "contest.toml",
            format!("game = 'timing'\n[entries]\n{table}"),
        );
        folder.minos("tournament contest.toml --list --json")
    };
    assert_eq!(
        entries(&listed("'the-house' = 'export/group1_12345_999_bot.lua'\nb = 'export.zip/kimbo_202_720_final.zip'").json()),
        json!({"the-house": hash(IDLER), "b": hash(WANDERER)})
    );
    let result = listed(
        "'*' = ['export.zip', 'greedy']\n\
         'Two Bots' = 'export.zip/Two Bots_1006_assignsubmission_file/b.lua'\n\
         'On Time' = 'export.zip/group1_12345_999_bot.lua'\n\
         cut = 'explorer'\n\
         typed = false",
    )
    .json();
    let entries = entries(&result);
    let left_out = left_out(&result);
    assert_eq!(
        [&entries["Two Bots"], &entries["On Time"]],
        [&hash(WANDERER), &hash(IDLER)]
    );
    assert_eq!(entries["cut"], Plugin::load("explorer").unwrap().hash());
    assert!(
        entries.get("group1").is_none()
            && entries.get("typed").is_none()
            && entries.get("greedy").is_some()
    );
    assert_eq!(left_out["group1_LATE_12345_1000_bot-1.lua"], "overridden");
    assert!(left_out.get("group1_12345_999_bot.lua").is_none());

    listed("a = 'nowhere.lua'").expect(2, &["contest.toml", "`a` in [entries]", "matches no file"]);
    listed("a = 'export.zip/nowhere'").expect(
        2,
        &["`a` in [entries]", "no such file or folder in the zip"],
    );
    listed("'*' = 'export'\ntypde = false").expect(2, &["did you mean `typed`?"]);
    listed("a = ['x', 'y']").expect(2, &["line 3", "one path"]);
}

#[test]
fn one_owner_s_files_are_one_folder_in_which_the_strategy_defines_the_entry_point() {
    let bot = "local heap = require 'heap'\nlocal weights = read_data('weights.txt')\nfunction step() return WAIT end";
    let heap = "local step = 1\nstep = step + 1\nreturn { step = function() end }";
    let files = [("bot.lua", bot), ("heap.lua", heap), ("weights.txt", "1 2")];
    let whole =
        Plugin::from_upload("a.zip", &zip_of(&[("main.lua", bot), files[1], files[2]])).unwrap();
    let folder = Folder::new();
    for (number, (name, content)) in (700..).zip(files) {
        folder
            .write(&format!("canvas/ann_201_{number}_{name}"), content)
            .write(
                &format!("moodle/ann_7_assignsubmission_file/{name}"),
                content,
            )
            .write(&format!("plain/ann/{name}"), content)
            .write(
                &format!("blackboard/Project_1_ann_attempt_2023-10-01-23-59-00_{name}"),
                content,
            );
    }
    folder.write("zipped/ann.zip", zip_of(&files));
    for given in [
        "canvas",
        "moodle",
        "plain",
        "plain/ann",
        "blackboard",
        "zipped",
        "zipped/ann.zip",
    ] {
        let listed = folder.json(&format!("tournament {given} --list"));
        assert_eq!(entries(&listed), json!({"ann": whole.hash()}), "{given}");
        assert_eq!(left_out(&listed), json!({}), "{given}");
    }
    folder.minos("check plain/ann").expect(0, &[]);
    // Classmates are never merged because only one of them wrote `step`.
    folder.write(
        "class.zip",
        zip_of(&[("ann.lua", IDLER), ("bo.lua", "function stpe() end")]),
    );
    assert_eq!(
        entries(&folder.json("tournament class.zip --list"))
            .as_object()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn blackboard_gives_each_user_s_latest_attempt() {
    let name = |user: &str, day: u32, file: &str| {
        format!("Project_1_{user}_attempt_2023-10-{day:02}-23-59-00{file}")
    };
    let files = [
        (name("20231001", 9, "_bot.lua"), IDLER),
        (name("20231001", 10, "_better_bot.lua"), WANDERER),
        (name("20231001", 10, ".txt"), ""),
        (name("20231002", 1, "_bot.lua"), IDLER),
        (name("bo_kim", 1, ".txt"), ""),
    ];
    let folder = Folder::new();
    folder.write(
        "export.zip",
        zip_of(&files.each_ref().map(|(name, text)| (name.as_str(), *text))),
    );
    let listed = folder.json("tournament export.zip --list");
    let nothing =
        "there is no .lua, .rhai, .wasm, .wat or .py file in what was handed in: its receipt";
    assert_eq!(
        entries(&listed),
        json!({"20231001": hash(WANDERER), "20231002": hash(IDLER), "bo_kim": nothing})
    );
    assert_eq!(left_out(&listed)[&files[0].0], "superseded");
}

#[test]
fn gradescope_s_entries_are_named_by_its_metadata_which_is_not_ranked() {
    let metadata = "---\nsubmission_1001:\n  :submitters:\n  - :name: Zoë Roy\n    :sid: '7'\n  - :name: Ann Lee\n  \
        :created_at: 2023-12-02 02:52:07.938335000 Z\n  :history: []\n\
        submission_1002:\n  :submitters:\n  - :name: 'Bo: Kim'\n";
    let text = |content: &str| content.as_bytes().to_vec();
    let folder = exported(&vec![
        (
            "assignment_7_export/submission_1001/bot.lua",
            text(WANDERER),
        ),
        ("assignment_7_export/submission_1002/bot.lua", text(IDLER)),
        (
            "assignment_7_export/submission_metadata.yml",
            text(metadata),
        ),
    ]);
    for given in [
        "export",
        "export.zip",
        "export/assignment_7_export",
        "'export/*/*'",
    ] {
        let listed = folder.json(&format!("tournament {given} --list"));
        assert_eq!(
            entries(&listed),
            json!({"Ann Lee & Zoë Roy": hash(WANDERER), "Bo: Kim": hash(IDLER)}),
            "{given}"
        );
    }
    folder.write(
        "export/assignment_7_export/submission_metadata.yml",
        "a:\n  - [",
    );
    folder.minos("tournament export --list").expect(
        2,
        &[
            "submission_metadata.yml",
            "line 2",
            "export it from Gradescope again",
        ],
    );
}

#[test]
fn brightspace_s_resubmissions_never_both_play() {
    let text = |content: &str| content.as_bytes().to_vec();
    let folder = exported(&vec![
        (
            "101-55 - Ann Lee - Oct 9, 2023 1159 PM/bot.lua",
            text(IDLER),
        ),
        (
            "101-55 - Ann Lee - Oct 10, 2023 101 AM/bot.lua",
            text(WANDERER),
        ),
        (
            "102-55 - Bo Kim - 9 oct. 2023 2359 - my - bot.lua",
            text(IDLER),
        ),
        ("index.html", text("")),
    ]);
    let listed = entries(&folder.json("tournament export.zip --list"));
    assert_eq!(
        (listed.as_object().unwrap().len(), &listed["Bo Kim"]),
        (2, &json!(hash(IDLER)))
    );
    assert!(
        listed["Ann Lee"]
            .as_str()
            .unwrap()
            .contains("more than once")
    );
    let table = "'*' = 'export'\n'Ann Lee' = 'export/101-55 - Ann Lee - Oct 10, 2023 101 AM'";
    folder.write(
        "contest.toml",
        format!("game = 'timing'\n[entries]\n{table}"),
    );
    let settled = entries(&folder.json("tournament contest.toml --list"));
    assert_eq!(
        settled,
        json!({"Ann Lee": hash(WANDERER), "Bo Kim": hash(IDLER)})
    );
}

proptest! {
    #![proptest_config(seeded_cases(12))]

    #[test]
    fn nothing_depends_on_the_order_of_an_export(shuffled in Just([canvas(), moodle()].concat()).prop_shuffle()) {
        let list = |files: &Files| Folder::new().write("export.zip", zip_of(files)).json("tournament export.zip --list");
        prop_assert_eq!(list(&shuffled), list(&[canvas(), moodle()].concat()));
    }
}
