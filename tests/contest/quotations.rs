//! No message that others see quotes an entry's source. Its owner still sees it.

use crate::harness::*;
use crate::support::Folder;

const MARK: &str = "SecretPlan";
/// Each message would quote the mark.
const QUOTED: [(&str, &str); 8] = [
    ("block.lua", "local x, [[line one\nSecretPlan 'two'\n]] = 1"),
    ("open.lua", "local text = 'SecretPlan\nfunction step() end"),
    ("name.lua", "function step() return 1 SecretPlan end"),
    (
        "field.lua",
        "function step() local t = {} return t['SecretPlan is this'].x end",
    ),
    (
        "chunk.lua",
        "function step() assert(load('SecretPlan = = 1')) end",
    ),
    (
        "module/main.lua",
        "function step() local _, why = pcall(require, 'part') error(why) end",
    ),
    ("letter.rhai", "fn step() { 'SecretPlan' }"),
    (
        "number.rhai",
        "fn step() { #{ \"SecretPlan a\": 1, \"SecretPlan a\": 2 } }",
    ),
];

fn has_mark(path: &std::path::Path) -> bool {
    let has = |file: &std::path::PathBuf| {
        String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(MARK)
    };
    files_under(path).iter().any(has)
}

#[test]
fn the_results_and_rivals_packets_quote_nothing_and_the_owner_s_packet_does() {
    let folder = Folder::new();
    folder
        .write(
            "contest.toml",
            dynalab_file("['bots', 'naive+rows']", "seeds = 1"),
        )
        .write("bots/module/part.lua", "return 1 'SecretPlan'")
        .write(
            "bots/text.wat",
            "(module (func (export \"step\") SecretPlan))",
        );
    for (name, source) in QUOTED {
        folder.write(&format!("bots/{name}"), source);
        let strategy = name.trim_end_matches("/main.lua");
        let own = folder.json(&format!("check bots/{strategy} --game dynalab"));
        assert!(own["faults"].to_string().contains(MARK), "{own}");
    }
    let ran = folder.minos("tournament contest.toml");
    ran.expect(0, &["<name> expected near '…'"]);
    assert!(!ran.stdout.contains(MARK) && !has_mark(&folder.path("results")));
    folder.minos("verify results contest.toml").expect(0, &[]);

    let report = folder.json("report results contest.toml --out packets");
    let packet = |entry: &str| {
        let mut packets = report["packets"].as_array().unwrap().iter();
        folder.path(
            packets.find(|packet| packet["entry"] == entry).unwrap()["folder"]
                .as_str()
                .unwrap(),
        )
    };
    assert!(!has_mark(&packet("naive+rows")));
    let page = std::fs::read_to_string(packet("module").join("index.html")).unwrap();
    assert!(page.contains("near &#x27;&#x27;SecretPlan"), "{page}");
}

#[test]
#[ignore = "needs Python 3.10 and Landlock"]
fn a_message_that_release_0_2_0_stored_is_replaced_when_its_contest_is_played_again() {
    let folder = copy_of("tests/formats/contest-python-v2");
    let leaks = || folder.read("results/games.csv").contains("a block that");
    assert!(leaks());
    folder.minos("tournament contest.toml").expect(0, &[]);
    assert!(!leaks());
    let stored = std::fs::read(folder.path("results/results.sqlite")).unwrap();
    assert!(!String::from_utf8_lossy(&stored).contains("only its owner"));
}
