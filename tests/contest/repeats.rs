//! In practice, a game that no seed can change counts once.

use crate::harness::*;
use crate::support::Folder;
use serde_json::{Value, json};

fn with_map() -> Folder {
    let folder = Folder::new();
    folder.minos("map new --size 8x8 -o a.json").expect(0, &[]);
    folder
        .write("wanderer.lua", WANDERER)
        .write("idler.lua", IDLER);
    // It draws on the seed, and is never moved by it.
    folder.write("fidget.lua", "function step() random(4) return WAIT end");
    folder
}

#[test]
fn compare_gives_the_exact_figures_of_few_games_and_declares_no_winner_on_one() {
    let folder = with_map();
    for old in ["idler.lua", "fidget.lua"] {
        let result = folder.json(&format!(
            "compare {old} explorer --maze a.json -r 5 --max-turns 300"
        ));
        assert_eq!(
            (&result["pairs"], &result["verdict"]),
            (&json!(1), &json!("undecided"))
        );
        let scores = json!([0.0, result["new"]["score"]]);
        assert_eq!(
            result["exact"],
            json!([{"opponent": "a", "setting": "radius 5", "scores": scores}])
        );
    }
    folder
        .minos("compare idler.lua explorer --maze a.json --maze easy -r 5,9")
        .expect(0, &["only 4 pairs", "easy, radius 9", "these maps alone"]);
}

#[test]
fn a_strategy_that_the_seed_moves_is_still_sampled() {
    let result =
        with_map().json("compare wanderer.lua explorer --maze a.json -r 5 --max-turns 300");
    assert_eq!(
        (&result["verdict"], &result["exact"]),
        (&json!("better"), &Value::Null)
    );
}

#[test]
fn a_fixed_map_among_random_ones_counts_once() {
    let flags = "--maze a.json --random-maps 1 --size 8x8 -r 5 --max-turns 300";
    let folder = with_map();
    let row = &folder.json(&format!("bench explorer {flags}"))["rows"][0];
    assert_eq!((&row["games"], &row["exact"]), (&json!(11), &Value::Null));
    folder.write(
        "picky.lua",
        "function step() return param('way', WAIT) + (maze_width() == 8 and 0 or nil) end",
    );
    let flags = flags.replace("8x8", "9x9");
    let compared = folder.json(&format!("compare idler.lua picky.lua {flags} --pairs 30"));
    assert_eq!(
        (&compared["pairs"], &compared["new"]["faults"]),
        (&json!(30), &json!(29))
    );
}

#[test]
fn sweep_and_bench_give_no_interval_and_confirm_nothing_on_the_same_games() {
    let folder = with_map();
    let swept = folder.json("sweep explorer --param patience=1,16 --maze a.json -r 2,5");
    assert_eq!(
        [
            &swept["games"],
            &swept["confirmed"],
            &swept["confirmation"],
            &swept["settings"][0]["score_interval"]
        ],
        [&json!(2), &json!(false), &Value::Null, &Value::Null]
    );
    let row = &folder.json("bench explorer --maze a.json --maze easy -r 5")["rows"][0];
    assert_eq!(
        (&row["games"], &row["median_time_interval"]),
        (&json!(2), &Value::Null)
    );
    let alone = folder.json("run explorer --maze easy -r 5");
    assert_eq!(
        (&row["exact"][1]["map"], row["exact"][1]["time"].as_f64()),
        (&json!("easy"), alone["turns"].as_f64())
    );
    folder
        .minos("bench explorer --maze a.json -r 5")
        .expect(0, &["1/1", "these maps alone"]);
}
