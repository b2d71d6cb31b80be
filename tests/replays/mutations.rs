//! No file, however it was made, causes a panic or takes much more memory than it holds.

use crate::harness::{resealed, unpacked};
use crate::support::{Folder, repo, seeded_cases};
use minos::Replay;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// The largest grid that the rules allow, a million cells, needs about half of this.
const MOST_BYTES: isize = 16 << 20;

thread_local! {
    /// This thread's heap, now and at its peak.
    static HEAP: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Measuring;

#[global_allocator]
static ALLOCATOR: Measuring = Measuring;

// SAFETY: both calls go to the system's allocator unchanged.
unsafe impl GlobalAlloc for Measuring {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP.with(|heap| {
            heap.update(|(now, peak)| {
                (
                    now + layout.size() as isize,
                    peak.max(now + layout.size() as isize),
                )
            })
        });
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HEAP.with(|heap| heap.update(|(now, peak)| (now - layout.size() as isize, peak)));
        unsafe { System.dealloc(block, layout) }
    }
}

/// Reads and verifies a file within `most_bytes`, and says whether it is a true replay.
#[track_caller]
fn check(file: &[u8], most_bytes: isize) -> bool {
    HEAP.set((0, 0));
    let is_true = Replay::from_bytes(file)
        .and_then(|replay| replay.verify())
        .is_ok();
    let (_, peak) = HEAP.get();
    assert!(peak <= most_bytes, "it took {peak} bytes");
    is_true
}

fn sample(game: &str) -> Vec<u8> {
    std::fs::read(repo(&format!("tests/formats/replay-{game}-v1.minos"))).unwrap()
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item))
            .collect(),
        Value::Object(keys) => keys.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    let below = children
        .into_iter()
        .flat_map(|(key, item)| pointers(item, &format!("{at}/{key}")));
    [at.to_owned()].into_iter().chain(below).collect()
}

/// Values of the same type that lie at or past some limit.
fn extremes(value: &Value) -> Vec<Value> {
    let wholes = [
        0,
        1,
        2,
        6,
        24,
        25,
        255,
        1000,
        2000,
        65_536,
        (1 << 31) - 1,
        (1 << 32) - 1,
        1 << 61,
        u64::MAX,
    ];
    let numbers = wholes.map(Value::from).into_iter().chain([
        json!(-1),
        json!(i32::MIN),
        json!(0.5),
        json!(1e300),
    ]);
    match value {
        Value::Number(_) | Value::Null => numbers.collect(),
        Value::Bool(flag) => vec![json!(!flag)],
        Value::String(text) => {
            let words = [
                "",
                "é",
                "!",
                "unlimited",
                "one",
                "fault",
                "escaped",
                "keeper-fault",
                "runner-fault",
            ];
            words
                .map(Value::from)
                .into_iter()
                .chain([json!(text.repeat(2)), json!(text.replace('0', "1"))])
                .collect()
        }
        Value::Array(items) => {
            vec![
                json!([]),
                json!(items[items.len() / 2..]),
                json!([&items[..], &items[..]].concat()),
            ]
        }
        Value::Object(_) => vec![Value::Null],
    }
}

/// A sample with some of its values replaced and its checksum mended, if it still has a
/// replay's shape.
fn forgeries() -> impl Strategy<Value = Vec<u8>> {
    let samples = ["timing", "dynalab"].map(|game| unpacked(&sample(game)));
    (
        select(samples.to_vec()),
        prop::collection::vec(any::<(Index, Index)>(), 1..4),
    )
        .prop_filter_map("not a replay's shape", |(mut replay, edits)| {
            for (place, choice) in edits {
                let pointers = pointers(&replay, "");
                let value = replay.pointer_mut(place.get::<String>(&pointers))?;
                *value = choice.get(&extremes(value)).clone();
            }
            resealed(&replay)
        })
}

proptest! {
    #![proptest_config(seeded_cases(1500))]

    #[test]
    fn forged_replays_are_judged_without_a_panic_or_much_memory(file in forgeries()) {
        check(&file, MOST_BYTES);
    }

    #[test]
    fn a_replay_with_any_byte_changed_is_refused_or_the_same(
        game in select(&["timing", "dynalab"][..]), packed: bool, place: Index, byte: u8
    ) {
        let original = sample(game);
        let mut file = if packed { original.clone() } else { unpacked(&original).to_string().into_bytes() };
        *place.get_mut(&mut file) = byte;
        if check(&file, MOST_BYTES) {
            let [changed, original] = [file, original].map(|file| Replay::from_bytes(&file).unwrap().to_bytes().unwrap());
            prop_assert_eq!(changed, original);
        }
    }
}

#[cfg(target_os = "linux")]
proptest! {
    #![proptest_config(seeded_cases(100))]

    #[test]
    fn view_shows_a_forged_replay_only_if_it_verifies_and_within_256_mib(file in forgeries()) {
        let folder = Folder::new();
        let script = r#"ulimit -v 262144 && exec "$0" view forged.minos -o page.html"#;
        let mut command = folder.write("forged.minos", &file).program("sh");
        let ran = crate::support::Ran::from(command.args(["-c", script, crate::support::MINOS]));
        ran.expect(if check(&file, MOST_BYTES) { 0 } else { 2 }, &[]);
    }
}

#[test]
fn every_value_of_a_timing_replay_and_of_a_duels_rules_can_be_pushed_to_each_limit() {
    for (game, part) in [
        ("timing", ""),
        ("dynalab", "/rules"),
        ("dynalab", "/budgets"),
    ] {
        let replay = unpacked(&sample(game));
        let mut verdicts = Vec::new();
        for pointer in pointers(replay.pointer(part).unwrap(), part) {
            for extreme in extremes(replay.pointer(&pointer).unwrap()) {
                let mut forged = replay.clone();
                *forged.pointer_mut(&pointer).unwrap() = extreme;
                verdicts.extend(resealed(&forged).map(|file| check(&file, MOST_BYTES)));
            }
        }
        assert!(verdicts.contains(&true) && verdicts.contains(&false));
    }
}

#[test]
fn a_flood_of_small_values_takes_no_memory_to_refuse() {
    let json = unpacked(&sample("timing")).to_string();
    for item in ["0,", "[],", r#"{"a":0},"#] {
        let flooded = json.replacen(
            '{',
            &format!(r#"{{"flood":[{}0],"#, item.repeat(200_000)),
            1,
        );
        assert!(!check(flooded.as_bytes(), 64 << 10));
    }
}
