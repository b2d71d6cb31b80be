//! The figures, checked against the games by other means.

use crate::harness::*;
use crate::support::Folder;
use serde_json::Value;

#[track_caller]
fn assert_close(value: &Value, expected: f64) {
    assert!(
        (value.as_f64().unwrap() - expected).abs() < 1e-6,
        "{value} is not {expected}"
    );
}

#[test]
fn a_timing_score_is_the_mean_of_par_over_turns_overall_and_in_each_part() {
    let folder = timing();
    let result = folder.json("tournament contest.toml");
    let games = rows(&folder, "results/games.csv");
    for entry in ["explorer", "greedy", "wanderer"] {
        let mean = |column: &str, value: &str| {
            let part: Vec<_> = games
                .iter()
                .filter(|game| game["entry"] == entry && game[column] == value)
                .collect();
            let number = |game: &Row, column: &str| game[column].parse::<f64>().unwrap();
            let arrivals = part.iter().filter(|game| game["outcome"] == "reached");
            arrivals
                .map(|game| number(game, "par") / number(game, "turns"))
                .sum::<f64>()
                / part.len() as f64
        };
        let line = line(&result, entry);
        assert_close(&line["score"], mean("entry", entry));
        assert_close(&line["by_map"]["random/5/4"], mean("map", "random/5/4"));
        assert_close(&line["by_radius"]["9"], mean("radius", "9"));
        assert_close(&line["by_max_frequency"]["map"], mean("max_frequency", "5"));
        let [low, score, high] = [
            &line["score_interval"][0],
            &line["score"],
            &line["score_interval"][1],
        ]
        .map(Value::as_f64);
        assert!(low <= score && score <= high && low < high);
    }
    assert_eq!(
        [
            &line(&result, "explorer")["rank"],
            &line(&result, "wanderer")["rank"]
        ],
        [1, 3]
    );
}

#[test]
fn a_line_of_games_csv_is_enough_to_play_its_game_again() {
    let folder = timing();
    folder.minos("tournament contest.toml").expect(0, &[]);
    for game in rows(&folder, "results/games.csv")
        .iter()
        .filter(|game| game["entry"] == "wanderer")
        .step_by(5)
    {
        let [seed, radius, told] = ["seed", "radius", "max_frequency"].map(|column| &game[column]);
        let flags = format!(
            "--size 5x5 -m 5 --max-turns 200 -s {seed} -r {radius} --tell-max-frequency {told}"
        );
        assert_eq!(
            folder.json(&format!("run bots/wanderer.lua {flags}"))["digest"],
            game["digest"]
        );
        assert_eq!(seed.len(), 64);
    }
}

#[test]
fn ties_share_a_rank() {
    let folder = timing();
    folder
        .write("bots/twin.lua", format!("{WANDERER} -- a twin"))
        .write("bots/idler.lua", IDLER);
    folder.minos("tournament contest.toml").expect(0, &[]);
    let ranks: Vec<_> = rows(&folder, "results/standings.csv")
        .iter()
        .map(|row| format!("{} {}", row["rank"], row["entry"]))
        .collect();
    assert_eq!(
        ranks,
        ["1 explorer", "2 greedy", "3 twin", "3 wanderer", "5 idler"]
    );
}

#[test]
fn many_random_maps_share_a_column_for_each_l() {
    let result =
        Folder::new().json("tournament greedy --size 4x4 --random-maps 21 -m 2,3 -r 1 --replays 0");
    let columns: Vec<_> = line(&result, "greedy")["by_map"]
        .as_object()
        .unwrap()
        .keys()
        .collect();
    assert_eq!(
        (columns, counts(&result)),
        (
            vec![&"random/2".to_owned(), &"random/3".to_owned()],
            [42, 0]
        )
    );
}

#[test]
fn dynalab_standings_are_those_of_a_duel_on_the_same_seed() {
    let folder = Folder::new();
    folder.write(
        "sealer.lua",
        "function transform() for cell = 1, cell_count() - 2 do set_wall_on(cell) end end",
    );
    let players = "naive+switch odds+rows sleuth+rings odds+sealer.lua";
    let result = folder.json(&format!(
        "tournament {players} --size 5 --max-turns 12 --seeds 1"
    ));
    let seed = &rows(&folder, "results/games.csv")[0]["seed"];
    let duel = folder.json(&format!("duel {players} --size 5 --max-turns 12 -s {seed}"));
    for standing in duel["standings"].as_array().unwrap() {
        let line = line(&result, standing["player"].as_str().unwrap());
        for key in [
            "points",
            "runner_placing",
            "runner_mean_time",
            "keeper_score",
        ] {
            assert_close(&line[key], standing[key].as_f64().unwrap());
        }
        assert_eq!(
            (&line["rank"], &line["points_interval"]),
            (&line["runner_placing_rank"], &Value::Null)
        );
    }
    let sealer = line(&result, "odds+sealer");
    assert_eq!(
        [
            &sealer["keeper_score_rank"],
            &sealer["faults"],
            &line(&result, "odds+rows")["faults"]
        ],
        [4, 3, 0]
    );
}

#[test]
fn the_head_to_head_table_adds_up_to_the_points() {
    let folder = dynalab();
    let result = folder.json("tournament contest.toml");
    for own in result["standings"].as_array().unwrap() {
        let shares = own["head_to_head"].as_object().unwrap();
        assert_close(
            &own["points"],
            shares
                .values()
                .map(|share| share.as_f64().unwrap() * 4.0)
                .sum(),
        );
        for (rival, share) in shares {
            assert_close(
                &line(&result, rival)["head_to_head"][own["entry"].as_str().unwrap()],
                1.0 - share.as_f64().unwrap(),
            );
        }
    }
    folder
        .minos("tournament contest.toml")
        .expect(0, &["Runner's time", "Keeper's score", "Points"]);
}

#[test]
#[cfg(unix)]
fn names_and_messages_are_inert_in_a_spreadsheet_and_a_terminal() {
    let folder = timing();
    folder
        .write(
            "bots/=1+1.lua",
            "function step() error('a;=cmd() \\27[2J', 0) end",
        )
        .write("bots/@a,\"b\n.java", "");
    let ran = folder.minos("tournament contest.toml");
    assert!(!ran.expect(0, &["=1+1"]).stdout.contains('\x1b'));
    let cells: Vec<_> = ["standings", "games"]
        .iter()
        .flat_map(|name| rows(&folder, &format!("results/{name}.csv")))
        .flat_map(Row::into_values)
        .collect();
    assert!(cells.contains(&"'=1+1".to_owned()) && cells.contains(&"'@a,\"b\\n.java".to_owned()));
    let mut parts = cells.iter().flat_map(|cell| cell.split(';'));
    assert!(parts.all(|part| !part.starts_with(['=', '+', '-', '@']) && !part.contains(char::is_control)));
}

#[test]
fn a_void_map_leaves_the_standings_in_the_open_and_keeps_the_commitment() {
    let folder = timing();
    let before = folder.json("tournament contest.toml");
    let file = folder.read("contest.toml");
    folder.write("contest.toml", format!("{file}void = ['random/5/6']"));
    let after = folder.json("tournament contest.toml");
    assert_eq!(
        (&after["commitment"], counts(&after)),
        (&before["commitment"], [0, GAMES])
    );
    assert_eq!(after["void"], serde_json::json!(["random/5/6"]));
    assert_eq!(
        after["standings"],
        folder.json("tournament contest.toml --void random/5/6 --out again")["standings"]
    );
    assert_eq!(
        rows(&folder, "results/games.csv")
            .iter()
            .filter(|game| game["void"] == "true")
            .count(),
        12
    );
    assert!(folder.read("results/index.html").contains("id=\"void\""));
    folder.minos("verify results contest.toml").expect(0, &[]);

    folder
        .write("contest.toml", &file)
        .minos("verify results contest.toml")
        .expect(1, &["rules or maps"]);
    assert_eq!(
        after["standings"],
        folder.json("tournament contest.toml --random-maps 5 --out five")["standings"]
    );
    folder.write("contest.toml", format!("void = 'random/5/7'\n{file}"));
    folder
        .minos("tournament contest.toml")
        .expect(2, &["no map `random/5/7`", "did you mean"]);
}

#[test]
fn new_columns_follow_those_of_the_first_release() {
    for name in ["timing", "dynalab"] {
        let folder = sample(name);
        let headings = || {
            ["standings.csv", "games.csv"].map(|table| {
                let text = folder.read(&format!("results/{table}"));
                let all = text.lines().next().unwrap().split(',');
                all.map(|heading| heading.split(':').next().unwrap().to_owned())
                    .collect::<Vec<_>>()
            })
        };
        let before = headings();
        folder.minos("tournament contest.toml").expect(0, &[]);
        assert!(
            headings()
                .iter()
                .zip(&before)
                .all(|(now, before)| now.starts_with(before)),
            "{:?}",
            headings()
        );
    }
    let folder = timing();
    folder.minos("tournament contest.toml").expect(0, &[]);
    let told = |game: &Row| {
        (
            game["max_frequency_setting"].clone(),
            game["max_frequency"].clone(),
        )
    };
    let settings: Vec<_> = rows(&folder, "results/games.csv")[..2]
        .iter()
        .map(told)
        .collect();
    assert_eq!(
        settings,
        [("map".into(), "5".into()), ("1000".into(), "1000".into())]
    );
}

#[test]
fn entries_that_move_alike_are_noted_whatever_their_fuel() {
    let folder = timing();
    let greedy = folder.minos("list greedy").stdout;
    folder.write("bots/copy.lua", format!("for _ = 1, 9 do end\n{greedy}"));
    folder
        .write("bots/twin.rhai", "fn step() { random(4) }")
        .write("bots/idler.lua", IDLER);
    let result = folder.json("tournament bots explorer --size 6x6 --random-maps 3 --max-turns 99");
    let expected = serde_json::json!([
        {"role": "walker", "entries": ["copy"], "built_in": "greedy"},
        {"role": "walker", "entries": ["twin", "wanderer"], "built_in": null},
    ]);
    assert_eq!(result["same_moves"], expected);
    assert!(!folder.read("results/standings.json").contains("same_moves"));
}
