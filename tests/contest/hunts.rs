//! `minos map hunt`

use crate::support::{Folder, repo};

const SMALL: &str = "--size 8x8 -r 2 --max-turns 2000";

#[test]
fn a_seed_gives_one_map_with_any_number_of_workers_and_the_figures_are_its_game_s() {
    let folder = Folder::new();
    let hunt = |flags: &str| {
        let found = folder.json(&format!(
            "map hunt explorer {SMALL} --games 96 -o hard.json {flags}"
        ));
        (found, folder.read("hard.json"))
    };
    let other_seed = hunt("-s 8");
    let one = hunt("-s 7 -j 1");
    assert_eq!(one, hunt("-s 7 -j 3"));
    assert_ne!(one.1, other_seed.1);
    let (found, _) = one;
    assert_eq!(found["games"], 96);
    let game = folder.json(
        found["command"]
            .as_str()
            .unwrap()
            .strip_prefix("minos ")
            .unwrap(),
    );
    for key in ["outcome", "turns", "par"] {
        assert_eq!(game[key], found[key], "{key}");
    }
    folder.minos("map check hard.json").expect(0, &[]);
}

#[test]
fn a_fault_is_found_and_its_map_is_shrunk() {
    let folder = Folder::new();
    let explorer = std::fs::read_to_string(repo("scripts/timing/explorer.lua")).unwrap();
    let planted = "local walk = step\nfunction step() assert(start_dx() < 3, 'too far left') return walk() end";
    folder.write("bot.lua", format!("{explorer}\n{planted}"));
    let found = folder.json(&format!("map hunt bot.lua {SMALL} -o small.json"));
    assert_eq!(found["outcome"], "fault");
    let [width, height] = ["width", "height"].map(|key| found[key].as_u64().unwrap());
    assert!(
        width * height <= 10 && found["max_frequency"] == 1,
        "{found}"
    );
    folder
        .minos("run bot.lua --maze small.json -r 2")
        .expect(1, &["too far left"]);
}

#[test]
fn a_designer_s_own_map_is_hardened_and_mistakes_are_explained() {
    let folder = Folder::new();
    folder
        .minos("map new --size 8x8 -s 3 -o mine.json")
        .expect(0, &[]);
    let loss = |game: serde_json::Value| {
        game["turns"].as_f64().unwrap() / game["par"].as_f64().unwrap().max(8.0)
    };
    let before = loss(folder.json("run explorer --maze mine.json -r 2"));
    let after =
        loss(folder.json("map hunt explorer --from mine.json -r 2 --games 160 -o harder.json"));
    assert!(after > before, "{after} {before}");
    folder.write("notes.txt", "mine");
    for (flags, phrase) in [
        ("nobody -o a.json", "nobody"),
        ("explorer -o missing/a.json", "no such folder"),
        ("explorer -o notes.txt", "notes.txt"),
        ("explorer --from mine.json -m 1 -o a.json", "mine.json"),
    ] {
        folder
            .minos(&format!("map hunt {flags}"))
            .expect(2, &[phrase]);
    }
    assert_eq!(folder.read("notes.txt"), "mine");
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_hunt_keeps_its_best() {
    let folder = Folder::new();
    let mut command = folder.command(&format!(
        "map hunt explorer {SMALL} --games 100000000 -j 1 -o best.json --json"
    ));
    let child = command
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    // It has read many games' records once it has read this much.
    crate::harness::wait_for(|| {
        let counts = std::fs::read_to_string(format!("/proc/{}/io", child.id())).unwrap();
        let read: u64 = counts.split_whitespace().nth(1).unwrap().parse().unwrap();
        (read > 1 << 19).then_some(())
    });
    folder
        .program("kill")
        .args(["-INT", &child.id().to_string()])
        .status()
        .unwrap();
    let found: serde_json::Value =
        serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(found["interrupted"], true);
    assert_eq!(
        folder.json("run explorer --maze best.json -r 2")["turns"],
        found["turns"]
    );
}
