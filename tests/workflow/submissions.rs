//! One strategy as it really arrives: zipped, nested, renamed and among junk.

use crate::support::{Folder, seeded_cases, zip_of};
use minos::{Language, Plugin};
use proptest::prelude::*;
use std::io::Cursor;

const WALKER: &str = "function step() return random(4) end";
const WITH_MODULE: &str = "local pick = require('lib.pick') function step() return pick() end";
const MODULE: &str = "return function() return random(4) end";
const EMPTY_WASM: &str = "\0asm\x01\0\0\0";

/// The hash or the error, which must be the same for a folder, a zip on disk and an upload.
#[track_caller]
fn read(files: &[(&str, &str)]) -> Result<String, String> {
    let folder = Folder::new();
    let zip = zip_of(files);
    for (path, content) in files {
        folder.write(&format!("team/{path}"), content);
    }
    folder.write("team.zip", &zip);
    let results = [
        Plugin::load(folder.path("team")),
        Plugin::load(folder.path("team.zip")),
        Plugin::from_upload("team.zip", &zip),
    ];
    let [unpacked, zipped, uploaded] = results.map(|result| match result {
        Ok(plugin) => {
            assert_eq!(plugin.name(), "team");
            Ok(plugin.hash().to_owned())
        }
        Err(error) => Err(error.to_string().split_once(": ").unwrap().1.to_owned()),
    });
    assert_eq!([&unpacked, &zipped], [&uploaded; 2]);
    uploaded
}

fn hash_of(language: Language, source: &str) -> Result<String, String> {
    Ok(Plugin::from_bytes("", language, source).hash().to_owned())
}

#[track_caller]
fn refused(zip: &[u8], phrase: &str) {
    let message = Plugin::from_upload("up.zip", zip).unwrap_err().to_string();
    assert!(
        message.starts_with("up.zip") && message.contains(phrase),
        "{message}"
    );
}

/// Changes the size that a zip's last file claims to have.
fn with_stated_size(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    let header = zip
        .windows(4)
        .rposition(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    zip[header + 24..][..4].copy_from_slice(&size.to_le_bytes());
    zip
}

#[test]
fn the_only_candidate_is_found_at_any_depth_and_among_junk() {
    let junk = [
        ("report.pdf", ""),
        ("Thumbs.db", ""),
        ("helper.py", ""),
        ("__MACOSX/mybot/main.lua", ""),
        ("._walker.lua", ""),
        ("node_modules/redis/lock.lua", ""),
        ("venv/lib/tool.wasm", ""),
        ("myenv/pyvenv.cfg", ""),
        ("myenv/lib/tool.rhai", ""),
    ];
    for path in [
        "a/mybot/main.lua",
        "a/Main.Lua",
        "walker.lua",
        "a/b/bot.lua.txt",
        "a/main.lua.TXT",
    ] {
        let files = [&junk[..], &[(path, WALKER)]].concat();
        assert_eq!(read(&files), hash_of(Language::Lua, WALKER), "{path}");
    }
    assert_eq!(
        read(&[
            ("MAIN.WASM", EMPTY_WASM),
            ("build.sh", ""),
            ("out/copy.wasm", "")
        ]),
        hash_of(Language::Wasm, EMPTY_WASM)
    );
}

#[test]
fn a_main_file_brings_the_modules_beside_it() {
    let plain = read(&[("main.lua", WITH_MODULE), ("lib/pick.lua", MODULE)]);
    assert_ne!(plain, hash_of(Language::Lua, WITH_MODULE));
    for files in [
        [("v2/main.lua", WITH_MODULE), ("v2/lib/pick.lua", MODULE)],
        [("main.lua.txt", WITH_MODULE), ("lib/pick.lua.txt", MODULE)],
    ] {
        assert_eq!(read(&files), plain);
    }
    // Some Windows tools write backslashes.
    let zip = zip_of(&[
        (r".\bot\main.lua", WITH_MODULE),
        (r"bot\lib\pick.lua", MODULE),
    ]);
    let folder = Folder::new();
    folder.write("outer.zip", zip_of(&[("inner.zip", zip)]));
    for path in ["outer.zip", "outer.zip/inner.zip/bot"] {
        assert_eq!(
            Ok(Plugin::load(folder.path(path)).unwrap().hash().to_owned()),
            plain
        );
        folder
            .minos(&format!("run {path} --size 3x3"))
            .expect(0, &["reached the target"]);
    }
}

#[test]
fn several_candidates_are_listed_and_none_is_said() {
    let several = read(&[
        ("walker.lua", WALKER),
        ("pick.lua", MODULE),
        ("old/main.lua", WALKER),
        ("old/heap.lua", ""),
        ("b.rhai", "fn step() { WAIT }"),
    ]);
    assert!(
        several
            .unwrap_err()
            .contains("3 files could be the strategy: b.rhai, old/main.lua, walker.lua;")
    );
    assert!(read(&[("report.pdf", "")]).unwrap_err().contains("no .lua"));
    assert!(
        read(&[("build.sh", "")])
            .unwrap_err()
            .contains("run the folder's build.sh")
    );
    assert!(
        read(&[("main.lua", ""), ("main.rhai", "")])
            .unwrap_err()
            .contains("both")
    );
}

/// The hash is the one that version 0.1.0 gave this folder.
#[test]
fn a_folder_keeps_its_hash() {
    let files = [
        ("main.lua", WITH_MODULE),
        ("lib/pick.LUA", MODULE),
        ("notes.lua.txt", "not a module"),
        ("node_modules/redis/lock.lua", "return 1"),
        (".minos/minos.lua", "hidden"),
    ];
    assert_eq!(
        read(&files).unwrap(),
        "d77d1d7de1c8e6d31bcfa38edc308e2839e383af26eb700f999e0c12b39395a0"
    );
}

#[test]
fn junk_counts_against_no_limit() {
    let upload = |folder: &str| {
        let paths: Vec<_> = (0..10_001)
            .map(|number| format!("{folder}/{number}.js"))
            .collect();
        let mut files: Vec<_> = paths.iter().map(|path| (path.as_str(), "")).collect();
        files.push(("main.lua", WALKER));
        zip_of(&files)
    };
    let plugin = Plugin::from_upload("up.zip", &upload("node_modules")).unwrap();
    assert_eq!(Ok(plugin.hash().to_owned()), hash_of(Language::Lua, WALKER));
    refused(&upload("sources"), "10,000 files");
    let large = " ".repeat(2 << 20);
    assert_eq!(
        read(&[("main.lua", WALKER), ("venv/large.lua", &large)]),
        hash_of(Language::Lua, WALKER)
    );
}

#[test]
fn a_zip_whose_paths_climb_out_or_are_links_is_refused() {
    for path in [
        "../x.lua",
        "a/../../x",
        r"..\x",
        "/tmp/x.lua",
        r"C:\x.lua",
        "venv/../../x",
    ] {
        refused(
            &zip_of(&[("main.lua", WALKER), (path, "")]),
            "leads out of the zip",
        );
    }
    refused(
        &zip_of(&[("main.lua", WALKER), ("./main.lua", "")]),
        "`main.lua` twice",
    );
    let with_link = |path: &str| {
        let mut zip =
            zip::ZipWriter::new_append(Cursor::new(zip_of(&[("main.lua", WALKER)]))).unwrap();
        zip.add_symlink(
            path,
            "../contest.toml",
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        zip.finish().unwrap().into_inner()
    };
    refused(&with_link("lib/spy.lua"), "may not hold a link");
    Plugin::from_upload("up.zip", &with_link("venv/bin/python")).unwrap();
}

#[test]
fn a_zip_that_inflates_past_a_limit_is_refused() {
    let stating =
        |path: &str, size: u32| with_stated_size(zip_of(&[("a.py", "x"), (path, WALKER)]), size);
    refused(
        &stating("main.lua", 2 << 20),
        "larger than the limit of 1MiB",
    );
    refused(
        &stating("main.wasm", 17 << 20),
        "larger than the limit of 16MiB",
    );
    refused(&stating("inner.zip", 257 << 20), "256MiB");
    refused(
        &with_stated_size(
            zip_of(&[("main.lua", WALKER), ("data.bin", "")]),
            u32::MAX - 1,
        ),
        "4GiB",
    );
    refused(&stating("main.lua", 5), "does not have its stated size");
    let nested = (0..17).fold(zip_of(&[("main.lua", WALKER)]), |inner, _| {
        zip_of(&[("a.zip", inner)])
    });
    refused(&nested, "16 zips");
}

#[test]
#[cfg(unix)]
fn a_candidate_may_not_be_a_link_out_of_its_folder() {
    let folder = Folder::new();
    folder
        .write("secret.lua", WALKER)
        .write("team/deep/notes.txt", "");
    std::os::unix::fs::symlink("../../secret.lua", folder.path("team/deep/bot.lua")).unwrap();
    folder
        .minos("run team")
        .expect(2, &["team/deep/bot.lua", "not a link out of it"]);
}

proptest! {
    #![proptest_config(seeded_cases(500))]

    #[test]
    fn a_damaged_zip_is_refused_or_gives_what_was_zipped(
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        lost in prop_oneof![9 => Just(0), 1 => 0..100_usize],
    ) {
        let mut zip = zip_of(&[("bot.lua", WALKER), ("report.pdf", "%PDF")]);
        for (place, byte) in edits {
            *place.get_mut(&mut zip) = byte;
        }
        if let Ok(plugin) = Plugin::from_upload("up.zip", &zip[..zip.len() - lost]) {
            prop_assert_eq!(Ok(plugin.hash().to_owned()), hash_of(Language::Lua, WALKER));
        }
    }
}
