//! Files that are cut, edited, newer or saved in another way; and the writing of replays and pages.

use crate::harness::{DUEL, PLAYER, RUN, edited, folder, record, saved};
use crate::support::{Folder, Ran};
use flate2::{Compression, write::GzEncoder};
use minos::Replay;
use serde_json::json;
use std::io::Write;

#[track_caller]
fn check_refused(content: impl AsRef<[u8]>, cause: &str) {
    let folder = Folder::new();
    folder.write("bad.minos", content);
    for command in ["verify bad.minos", "view bad.minos -o page.html"] {
        folder.minos(command).expect(2, &["bad.minos: ", cause]);
    }
    assert!(!folder.path("page.html").exists());
}

#[test]
fn a_replay_cut_at_any_byte_is_refused() {
    let folder = folder();
    let json = record(&folder, RUN).to_string().into_bytes();
    for file in [saved(&folder), json] {
        for length in 2..file.len() {
            let message = Replay::from_bytes(&file[..length]).unwrap_err().to_string();
            assert!(
                message.starts_with("the replay is cut short"),
                "at {length}: {message}"
            );
        }
        check_refused(&file[..file.len() / 2], "cut short");
    }
}

#[test]
fn damage_and_additions_are_noticed() {
    let folder = folder();
    let replay = record(&folder, DUEL);
    let mut file = saved(&folder);
    check_refused([&file[..], b"more"].concat(), "damaged");
    file[200] ^= 1;
    check_refused(file, "damaged");
    check_refused(
        edited(&replay, &[("/players/0/name", json!("me"))]).to_string(),
        "has been edited",
    );
    check_refused(
        edited(&replay, &[("/checksum", json!(null))]).to_string(),
        "has been edited",
    );
    check_refused(
        edited(&replay, &[("/version", json!(null))]).to_string(),
        "it has no version",
    );
}

#[test]
fn a_newer_replay_asks_for_a_newer_minos_whatever_else_it_holds() {
    let newer = json!({"format": "minos-replay", "version": 4, "game": "chess", "record": 7});
    check_refused(
        newer.to_string(),
        "is version 4, and this Minos reads up to 3: it needs a newer Minos",
    );
}

#[test]
fn other_files_are_said_not_to_be_replays() {
    check_refused(folder().read("corridor.json"), "this is not a Minos replay");
    check_refused(PLAYER, "this is not a Minos replay");
    check_refused("[".repeat(100_000), "this is not a Minos replay");
    check_refused("", "the file is empty");
    Folder::new()
        .minos("view absent.minos")
        .expect(2, &["absent.minos: there is no such file"]);
}

#[test]
fn a_file_that_unpacks_to_over_the_limit_is_refused() {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&vec![b' '; 1 << 20]).unwrap();
    check_refused(
        packer.finish().unwrap().repeat(513),
        "unpacks to more than the limit of 512MiB",
    );
}

#[test]
fn a_replay_still_verifies_after_it_is_unpacked_laid_out_and_saved_on_windows() {
    let folder = folder();
    let replay = record(&folder, &format!("{DUEL} -s café"));
    let pretty = format!("{replay:#}").replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{pretty}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let latin1 = pretty.chars().map(|letter| letter as u8).collect();
    for file in [format!("\u{feff}{pretty}").into_bytes(), utf16, latin1] {
        folder
            .write("game.json", file)
            .minos("verify game.json one.lua two.lua")
            .expect(0, &["is a true replay"]);
    }
}

#[test]
fn a_replay_replaces_an_older_one_whole_and_leaves_nothing_else() {
    let folder = folder();
    record(&folder, DUEL);
    let before = saved(&folder);
    let files = || std::fs::read_dir(folder.path("")).unwrap().count();
    // A link keeps the old content only if the file is replaced, and not written over.
    std::fs::hard_link(folder.path("game.minos"), folder.path("link.minos")).unwrap();
    let count = files();
    assert_eq!(record(&folder, RUN)["game"], "timing");
    assert_eq!(
        (std::fs::read(folder.path("link.minos")).unwrap(), files()),
        (before, count)
    );
    folder
        .minos(&format!("{RUN} --replay absent/game.minos"))
        .expect(2, &["on turn 8", "absent/game.minos: cannot write"]);
}

#[test]
fn a_replay_is_written_even_if_nobody_reads_the_result() {
    for command in [RUN, DUEL] {
        let (folder, (reader, writer)) = (folder(), std::io::pipe().unwrap());
        drop(reader);
        Ran::from(
            folder
                .command(&format!("{command} --replay game.minos"))
                .stdout(writer),
        )
        .expect(0, &[]);
        folder.minos("verify game.minos").expect(0, &[]);
    }
}

#[test]
fn a_forgotten_file_name_costs_no_plugin_and_no_replay() {
    let folder = folder();
    folder
        .minos("duel --replay one.lua two.lua naive+switch")
        .expect(2, &["one.lua: the replay would replace a plugin"]);
    assert_eq!(folder.read("one.lua"), PLAYER);
    record(&folder, RUN);
    folder
        .minos("view game.minos -o ./game.minos")
        .expect(2, &["would replace the replay"]);
    folder.minos("verify game.minos").expect(0, &[]);
}

#[test]
fn only_timing_games_on_one_map_are_overlaid() {
    let folder = folder();
    for (name, command) in [
        ("a", RUN),
        ("b", "run greedy --maze corridor.json"),
        ("c", "run greedy --size 6x1"),
        ("d", DUEL),
    ] {
        folder
            .minos(&format!("{command} --replay {name}"))
            .expect(0, &[]);
    }
    folder.minos("view a b -o page.html").expect(0, &[]);
    assert_eq!(
        folder
            .read("page.html")
            .matches("<script type=\"application/x-minos-replay\">")
            .count(),
        2
    );
    for pair in ["a c", "a d", "d d"] {
        folder
            .minos(&format!("view {pair} -o page.html"))
            .expect(2, &["not Timing maze games on the same map"]);
    }
}
