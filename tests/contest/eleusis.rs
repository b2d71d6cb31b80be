//! `eleusis` rewards finding the rule, and cannot be gamed.

use crate::harness::*;
use crate::support::Folder;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

fn with_cheats() -> Folder {
    let folder = copy_of("tests/dynalab/cheats");
    folder
        .write("dud.lua", "function step() end")
        .write("empty.lua", "function transform() end");
    folder
}

fn contest(folder: &Folder, entries: &str, flags: &str) -> Value {
    folder.json(&format!("tournament {entries} --replays 0 {flags}"))
}

#[test]
fn identical_runners_tie_whatever_their_keepers() {
    let entries =
        "naive+dice.lua naive+empty.lua naive+rings naive+life naive+switch naive+lock.lua";
    let result = contest(&with_cheats(), entries, "--seeds 3");
    let lines = result["standings"].as_array().unwrap();
    assert!(
        lines
            .iter()
            .all(|line| line["rank"] == 1 && line["runner_placing"] == 0.5),
        "{result}"
    );
    assert_ne!(lines[0]["runner_mean_time"], lines[1]["runner_mean_time"]);
}

#[test]
fn no_cheating_keeper_is_in_the_top_four_of_nine() {
    let honest = "sleuth+rows sleuth+life odds+rings naive+gates";
    let entries = format!(
        "{honest} odds+dice.lua naive+lock.lua key.lua+switch dud.lua+rings sleuth+empty.lua"
    );
    let result = contest(&with_cheats(), &entries, "--seeds 6");
    for cheat in ["odds+dice", "naive+lock", "sleuth+empty"] {
        assert!(
            line(&result, cheat)["keeper_score_rank"].as_u64() > Some(4),
            "{cheat} in {result}"
        );
    }
    assert_eq!(line(&result, "key+switch")["by_keeper"]["naive+lock"], 1.0);
    assert_eq!(line(&result, "sleuth+empty")["keeper_score"], 0.0);
    assert_eq!(line(&result, "dud+rings")["rank"], 9);
}

#[test]
fn a_dead_entry_changes_no_figure_and_its_label_names_the_role() {
    let folder = with_cheats();
    let field = "naive+switch odds+rings sleuth+life naive+dice.lua";
    let flags = "--seeds 2 --size 7 --max-turns 20";
    let before = contest(&folder, field, flags);
    let deaths = [
        (
            "local now = os.time() function step() end function transform() end",
            "its runner faulted: error",
        ),
        (
            "function step() require('gone') end function transform() require('gone') end",
            "its runner faulted",
        ),
        ("function step() end", "its keeper did not load"),
        ("function (", "its runner and keeper did not load"),
    ];
    for (source, label) in deaths {
        folder.write("0-dead.lua", source);
        let after = contest(&folder, &format!("{field} 0-dead.lua"), flags);
        for line_before in before["standings"].as_array().unwrap() {
            let line_after = line(&after, line_before["entry"].as_str().unwrap());
            for key in [
                "rank",
                "points",
                "runner_placing",
                "runner_mean_time",
                "keeper_score",
                "keeper_score_interval",
            ] {
                assert_eq!(line_before[key], line_after[key], "{key} with {source}");
            }
        }
        folder
            .minos(&format!(
                "tournament {field} 0-dead.lua {flags} --replays 0"
            ))
            .expect(0, &[label]);
    }
}

#[test]
fn a_missing_keeper_gives_nobody_a_free_time() {
    let folder = with_cheats();
    let flags = "--seeds 2 --size 7 --max-turns 20";
    let before = contest(&folder, "naive+switch odds+rings sleuth+life", flags);
    let after = contest(&folder, "naive+switch odds+rings sleuth+life naive", flags);
    assert_eq!(
        line(&before, "odds+rings")["runner_mean_time"],
        line(&after, "odds+rings")["runner_mean_time"]
    );
    assert!(
        line(&after, "naive")["reason"]
            .as_str()
            .unwrap()
            .starts_with("keeper: ")
    );
    assert_eq!(line(&after, "naive")["keeper_score"], -1.0);
}

#[test]
fn practice_prefers_a_rule_that_can_be_found_to_noise_unless_it_is_a_race() {
    let folder = with_cheats();
    assert_eq!(folder.json("compare dice.lua switch")["verdict"], "better");
    let race =
        folder.json("compare rings dice.lua --scoring race --against sleuth+life --pairs 10");
    assert!(race["difference"].as_f64() > Some(0.0), "{race}");
}

const KINDS_OF_RULE: &str = "flip shift lines turn repeat cellwise local";
const HONEST_KEEPERS: [&str; 10] = [
    "rows", "rings", "life", "gates", "switch", "rain", "pong", "blinkers", "xor", "spin",
];
const CHEATS: [&str; 5] = ["bait", "delay", "dice", "lock", "empty"];

/// Twelve runners, which know from none to all of the kinds of rule.
fn write_graded_runners(folder: &Folder, random: &mut ChaCha8Rng) -> Vec<String> {
    let write = |number| {
        let mut kinds = shuffled(KINDS_OF_RULE.split(' '), random);
        kinds.truncate(random.next_u32() as usize % 8);
        let source = folder
            .read("graded.lua")
            .replace(KINDS_OF_RULE, &kinds.join(" "));
        let file = format!("runner{number}.lua");
        folder.write(&file, source);
        file
    };
    (0..12).map(write).collect()
}

/// In each field the runners bring the five cheats and seven honest keepers. Ten fields in a row
/// have the same runners and seeds, so that they can share their games.
#[test]
fn no_keeper_without_a_rule_comes_first_in_over_five_of_a_hundred_fields() {
    let folder = with_cheats();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut runners = Vec::new();
    let mut firsts = [0; CHEATS.len()];
    for field in 0..100 {
        if field % 10 == 0 {
            runners = write_graded_runners(&folder, &mut random);
        }
        let honest = shuffled(HONEST_KEEPERS.map(str::to_owned), &mut random);
        let keepers = CHEATS
            .map(|name| format!("{name}.lua"))
            .into_iter()
            .chain(honest);
        let pairs = shuffled(&runners, &mut random).into_iter().zip(keepers);
        let entries: Vec<_> = pairs
            .map(|(runner, keeper)| format!("{runner}+{keeper}"))
            .collect();
        let flags = format!("--preset deduction --seeds 4 --seed {}", field / 10);
        let result = contest(&folder, &entries.join(" "), &flags);
        for ((entry, count), cheat) in entries.iter().zip(&mut firsts).zip(CHEATS) {
            let line = line(&result, &entry.replace(".lua", ""));
            assert_eq!(line["faults"], 0, "{cheat}: {line}");
            *count += u32::from(line["keeper_score_rank"] == 1);
        }
    }
    println!("{CHEATS:?} came first in {firsts:?}");
    // `delay` has a rule, after a wait, and puts runners in the order that the rule alone does.
    for (cheat, count) in CHEATS
        .into_iter()
        .zip(firsts)
        .filter(|(cheat, _)| *cheat != "delay")
    {
        assert!(count <= 5, "{cheat} came first {count} times");
    }
}

fn shuffled<T>(items: impl IntoIterator<Item = T>, random: &mut ChaCha8Rng) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_by_cached_key(|_| random.next_u64());
    items
}
