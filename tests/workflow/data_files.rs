//! `read_data`: the text files of a strategy's own folder.

use crate::support::{Folder, zip_of};
use minos::Plugin;

const LUA: &str = "print(read_data('weights.txt'), read_data('data/' .. 'book.csv')) function step() return WAIT end";
const RHAI: &str =
    "print(read_data(\"weights.txt\"), read_data(\"data/\" + \"book.csv\")); fn step() { WAIT }";
const DATA: [(&str, &str); 2] = [("weights.txt", "1 2"), ("data/book.csv", "a,é")];
const PLAY: &str = "--size 9x9 --max-turns 1";

fn folder_with(main: &str, source: &str) -> Folder {
    let folder = Folder::new();
    for (path, content) in DATA.into_iter().chain([(main, source)]) {
        folder.write(&format!("bot/{path}"), content);
    }
    folder
}

fn hash(folder: &Folder, path: &str) -> String {
    Plugin::load(folder.path(path)).unwrap().hash().to_owned()
}

#[test]
fn a_folder_and_its_zip_give_the_same_data_and_hash() {
    for (main, source) in [("main.lua", LUA), ("main.rhai", RHAI)] {
        let folder = folder_with(main, source);
        let inner = format!("team/{main}");
        let saved_on_windows = [
            (&*inner, source),
            ("team/weights.txt", "\u{feff}1 2"),
            ("team/data/book.csv", "a,é"),
            ("team/report.txt", "not data"),
        ];
        folder.write("bot.zip", zip_of(&saved_on_windows));
        for strategy in ["bot", "bot.zip"] {
            folder
                .minos(&format!("run {strategy} {PLAY}"))
                .expect(0, &["1 2\ta,é"]);
        }
        assert_eq!(hash(&folder, "bot"), hash(&folder, "bot.zip"));
        folder.write("bot/data/book.csv", "b");
        assert_ne!(hash(&folder, "bot"), hash(&folder, "bot.zip"));
    }
}

#[test]
fn a_strategy_that_does_not_call_the_host_s_read_data_keeps_its_hash() {
    for source in [
        "print('weights.txt')",
        "local function read_data(path) end read_data('weights.txt')",
    ] {
        let folder = folder_with("main.lua", source);
        folder.write("alone.lua", source);
        assert_eq!(hash(&folder, "bot"), hash(&folder, "alone.lua"));
    }
}

#[test]
fn reading_is_paid_for_by_the_byte_and_counts_against_memory() {
    for (main, source) in [
        ("main.lua", "read_data('a') function step() return WAIT end"),
        (
            "main.rhai",
            "let text = read_data(\"a\"); fn step() { WAIT }",
        ),
    ] {
        let folder = folder_with(main, source);
        folder.write("bot/a", "x".repeat(800_000));
        let fuel = folder.json(&format!("run bot {PLAY}"))["fuel"]["setup"].take();
        assert!(
            (200_000..400_000).contains(&fuel.as_u64().unwrap()),
            "{fuel}"
        );
        folder
            .minos("run bot --memory 500KiB")
            .expect(1, &["error[memory]"]);
    }
}

#[test]
fn a_file_that_is_not_data_is_explained() {
    let read = |path: &str| {
        let folder = folder_with("main.lua", &format!("read_data({path})"));
        folder
            .write("bot/data/net.bin", [1, 0, 2, 3])
            .write("outside.txt", "secret");
        #[cfg(unix)]
        std::os::unix::fs::symlink("../../outside.txt", folder.path("bot/data/link.txt")).unwrap();
        folder.minos("run bot")
    };
    read("'data/bok.csv'").expect(
        1,
        &[
            "there is no data file `data/bok.csv`",
            "did you mean `data/book.csv`?",
        ],
    );
    for path in ["'data/net.bin'", "'weights' .. '.txt'", "'../outside.txt'"] {
        read(path).expect(1, &["is a text file", "files are data/book.csv, main.lua"]);
    }
    read("'data/link.txt'").expect(1, &["there is no data file"]);

    let folder = folder_with("main.lua", LUA);
    folder.write("bot/data/huge.txt", "x".repeat(2 << 20));
    folder
        .minos("run bot")
        .expect(2, &["huge.txt", "larger than the limit of 1MiB"]);
}
