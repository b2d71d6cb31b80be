//! Files as people save them give the same game.

use crate::support::{Folder, repo};

/// The text with a byte-order mark, in UTF-16 both ways, with CRLF and in Latin-1.
fn savings(text: &str) -> [Vec<u8>; 5] {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    let latin1 = text.chars().map(|letter| letter as u8).collect();
    [
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.replace('\n', "\r\n").into(),
        latin1,
    ]
}

#[test]
fn a_script() {
    for (suffix, comment) in [("lua", "--"), ("rhai", "//"), ("wat", ";;")] {
        let source =
            std::fs::read_to_string(repo(&format!("scripts/timing/greedy.{suffix}"))).unwrap();
        let play = |file: &str, bytes: &[u8]| {
            Folder::new()
                .write(file, bytes)
                .json(&format!("run '{file}' --max-turns 30"))
        };
        let clean = play(&format!("a.{suffix}"), source.as_bytes());
        for saved in savings(&format!("{comment} café\n{source}")) {
            assert_eq!(
                play(
                    &format!("mes élèves/Zoé v2.{}", suffix.to_uppercase()),
                    &saved
                ),
                clean
            );
        }
    }
}

#[test]
fn a_map() {
    let map = "{\n\"name\": \"café\", \"frequencies\": [[[0, 0, 3, 0]], [[2, 0, 0, 0]]],\n\"start_pos\": [0, 0], \"end_pos\": [1, 0]}\n";
    let play = |bytes: &[u8]| {
        Folder::new()
            .write("ma carte é.JSON", bytes)
            .minos("run greedy --maze 'ma carte é.JSON'")
            .stdout
    };
    let clean = play(map.as_bytes());
    assert!(clean.contains("turn 6") && clean.contains("café"));
    for saved in savings(map)
        .into_iter()
        .chain([map.replace("3,", "3.0,").replace("[1,", "[1.0,").into()])
    {
        assert_eq!(play(&saved), clean);
    }
}

#[test]
fn a_whole_number_may_be_a_float() {
    let play = |source: &str| {
        Folder::new()
            .write("a.lua", source)
            .json("run a.lua --max-turns 50")["position"]
            .take()
    };
    let whole = "function step() return can_move(2) and 2 or 3 end";
    let float = "function step() return can_move(4 / 2) and 2.0 or 3.0 end";
    assert_eq!(play(float), play(whole));
    assert_ne!(play(float), play("function step() return WAIT end"));
}
