//! With the contest file, nothing in a store can be changed so as to change the standings unseen.

use crate::harness::*;
use crate::support::{Folder, seeded_cases};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, TestRunner};
use rusqlite::types::Value as Cell;
use serde_json::{Value, json};
use std::io::Read;

const VERIFY: &str = "verify results contest.toml -j 1";

/// A small contest that has something of everything: a map file, faults, a rejected entry,
/// logs and source.
fn played(game: &str) -> Folder {
    let folder = Folder::new();
    folder.write("bots/huge.lua", " ".repeat(2 << 20));
    let file = if game == "timing" {
        folder.write("bots/wanderer.lua", format!("print('hello') {WANDERER}"));
        folder.write(
            "bots/faulty.lua",
            "function step() return turn() < 3 and RIGHT or nil end",
        );
        folder
            .minos("map new --size 3x3 -m 2 -o map.json")
            .expect(0, &[]);
        timing_file(
            "['bots', 'greedy']",
            "maps = 'map.json'\nrandom_maps = 1\nradius = 2",
        )
        .replace("200", "30")
    } else {
        let runner = "function step() route_shortest(position(), cell_count() - 1) end";
        folder.write(
            "bots/still.lua",
            format!("{runner} function transform() print(turn()) end"),
        );
        folder.write("bots/half.lua", runner).write(
            "bots/dud.lua",
            "function step() end function transform() end",
        );
        dynalab_file("['bots', 'bots/half.lua+rings']", "seeds = 1").replace("12", "4")
    };
    folder.write(
        "contest.toml",
        format!("publish = ['logs', 'source']\n{file}"),
    );
    folder
        .minos("tournament contest.toml --replays 0")
        .expect(0, &[]);
    folder
}

fn edit_manifest(folder: &Folder, edit: impl FnOnce(&mut Value)) {
    let json: String = store(folder)
        .query_row("SELECT manifest FROM contest", [], |row| row.get(0))
        .unwrap();
    let mut manifest = serde_json::from_str(&json).unwrap();
    edit(&mut manifest);
    let version = manifest["version"].as_i64();
    store(folder)
        .pragma_update(None, "user_version", version)
        .unwrap();
    store(folder)
        .execute("UPDATE contest SET manifest = ?", [manifest.to_string()])
        .unwrap();
}

#[test]
fn a_manifest_must_follow_from_the_contest_file() {
    type Forgery = fn(&mut Value);
    fn list<'a>(manifest: &'a mut Value, key: &str) -> &'a mut Vec<Value> {
        manifest[key].as_array_mut().unwrap()
    }
    let forgeries: [(Forgery, &str); 8] = [
        (
            |manifest| manifest["version"] = 1.into(),
            "never wrote results of version 1",
        ),
        (
            |manifest| list(manifest, "entries").swap(1, 2),
            "out of order",
        ),
        (
            |manifest| manifest["entries"][0] = manifest["entries"][1].clone(),
            "greedy is listed twice",
        ),
        (
            |manifest| list(manifest, "rejected").push(json!({"name": "x", "reason": "cheated"})),
            "rejection of x",
        ),
        (
            |manifest| manifest["rejected"][0]["reason"] = "cheated".into(),
            "rejection of huge",
        ),
        (
            |manifest| list(manifest, "rejected").clear(),
            "rejection of huge",
        ),
        (
            |manifest| manifest["entries"][0]["source"]["main.lua"] = "-- copied".into(),
            "source is not its own",
        ),
        (
            |manifest| manifest["name"] = "The final".into(),
            "name is not the file's",
        ),
    ];
    for (forge, finding) in forgeries {
        let folder = played("timing");
        edit_manifest(&folder, forge);
        folder.minos("merge results --replays 0");
        folder.minos(VERIFY).expect(1, &[finding]);
    }
}

#[test]
fn entries_that_swap_places_and_games_do_not_swap_ranks_unseen() {
    let folder = played("timing");
    let games = rows(&folder, "results/games.csv");
    let keys = |entry: &'static str| {
        games
            .iter()
            .filter(move |game| game["entry"] == entry)
            .map(|game| &game["key"])
    };
    for (one, other) in keys("greedy").zip(keys("wanderer")) {
        for (from, to) in [(one.as_str(), "spare"), (other, one), ("spare", other)] {
            store(&folder)
                .execute("UPDATE games SET key = ? WHERE key = ?", [to, from])
                .unwrap();
        }
    }
    edit_manifest(&folder, |manifest| {
        manifest["entries"].as_array_mut().unwrap().swap(1, 2)
    });
    assert_eq!(
        folder.json("merge results")["standings"][0]["entry"],
        "wanderer"
    );
    folder.minos(VERIFY).expect(1, &["does not verify"]);
}

#[test]
fn tables_with_windows_line_ends_are_still_true() {
    let folder = played("timing");
    for name in
        ["standings.csv", "standings.json", "games.csv"].map(|name| format!("results/{name}"))
    {
        folder.write(&name, folder.read(&name).replace('\n', "\r\n"));
    }
    folder.minos(VERIFY).expect(0, &[]);
    folder
        .minos("tournament contest.toml")
        .expect(0, &["0 played"]);
}

/// The JSON pointer of every value inside this one.
fn places(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(fields) => fields
            .iter()
            .map(|(key, child)| (key.replace('/', "~1"), child))
            .collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(index, child)| (index.to_string(), child))
            .take(4)
            .collect(),
        _ => Vec::new(),
    };
    let inner = children
        .into_iter()
        .flat_map(|(step, child)| places(child, &format!("{at}/{step}")));
    [at.to_owned()].into_iter().chain(inner).collect()
}

fn changed(value: &Value, how: usize) -> Value {
    let mut value = value.clone();
    match (&mut value, how) {
        (_, 0) => return Value::Null,
        (Value::Number(number), _) => {
            let whole = number.as_i64().unwrap_or(1);
            return json!([whole + 1, whole - 1, 0, u32::MAX.into()][how - 1]);
        }
        (Value::Bool(flag), _) => *flag = !*flag,
        (Value::String(text), 1) => text.push('0'),
        (Value::String(text), _) => *text = ["", "reached", "human"][how - 2].into(),
        (Value::Array(items), 1) => items.reverse(),
        (Value::Array(items), 2) => items.extend(items.first().cloned()),
        (Value::Array(items), 3) => drop(items.pop()),
        (Value::Object(fields), 1..=3) => fields.retain(|key, _| key.len() % 3 != how - 1),
        _ => return json!(1),
    }
    value
}

/// Edits one cell of a table, or one value of the JSON in it.
fn edit_one_field(folder: &Folder, table: &str, [row, column, place]: [Index; 3], how: usize) {
    let connection = store(folder);
    let mut all = connection
        .prepare(&format!("SELECT rowid, * FROM {table}"))
        .unwrap();
    let column = 1 + column.index(all.column_count() - 1);
    let name = all.column_name(column).unwrap().to_owned();
    let cells = all
        .query_map([], |row| {
            Ok((row.get::<_, i64>(0)?, row.get::<_, Cell>(column)?))
        })
        .unwrap();
    let cells: Vec<_> = cells.map(Result::unwrap).collect();
    let Some((id, cell)) = cells.get(row.index(cells.len().max(1))) else {
        return;
    };
    let edit_json = |mut json: Value| {
        let field = json
            .pointer_mut(place.get(&places(&json, "")).clone().as_str())
            .unwrap();
        *field = changed(field, how);
        json.to_string()
    };
    let plain = |value: Value| match changed(&value, how) {
        Value::Null => Cell::Null,
        Value::String(text) => Cell::Text(text),
        other => Cell::Integer(other.as_i64().unwrap()),
    };
    let edited = match cell {
        Cell::Blob(packed) => {
            let mut json = Vec::new();
            if flate2::read::GzDecoder::new(&packed[..])
                .read_to_end(&mut json)
                .is_err()
            {
                json.clone_from(packed);
            }
            Cell::Blob(edit_json(serde_json::from_slice(&json).unwrap()).into())
        }
        Cell::Text(text) if text.starts_with('{') => {
            Cell::Text(edit_json(serde_json::from_str(text).unwrap()))
        }
        Cell::Text(text) => plain(json!(text)),
        Cell::Integer(number) => plain(json!(number)),
        Cell::Real(number) => plain(json!(*number as i64)),
        Cell::Null => plain(Value::Null),
    };
    // SQLite itself refuses some edits.
    connection
        .execute(
            &format!("UPDATE {table} SET {name} = ? WHERE rowid = {id}"),
            [edited],
        )
        .ok();
}

fn check_edits_of_one_field(game: &str) {
    let folder = played(game);
    let names = [
        "results.sqlite",
        "standings.csv",
        "standings.json",
        "games.csv",
    ]
    .map(|name| format!("results/{name}"));
    let true_files = names
        .each_ref()
        .map(|name| std::fs::read(folder.path(name)).unwrap());
    let true_tables = tables(&folder, "results");
    let table = prop::sample::select(
        &[
            "contest", "contest", "contest", "games", "games", "games", "rounds", "maps",
        ][..],
    );
    let refusals = std::cell::Cell::new(0);
    let check = |(table, indices, how): (&str, [Index; 3], usize)| {
        names
            .iter()
            .zip(&true_files)
            .for_each(|(name, bytes)| _ = folder.write(name, bytes));
        edit_one_field(&folder, table, indices, how);
        prop_assert!([0, 2].contains(&folder.minos("merge results --replays 0 -j 1").status));
        match folder.minos(VERIFY).status {
            0 => prop_assert_eq!(&tables(&folder, "results"), &true_tables),
            1 | 2 => refusals.set(refusals.get() + 1),
            other => prop_assert!(false, "status {other}"),
        }
        Ok(())
    };
    TestRunner::new(Config {
        max_shrink_iters: 0,
        ..seeded_cases(200)
    })
    .run(&(table, any::<[Index; 3]>(), 0..5usize), check)
    .unwrap();
    assert!((100..200).contains(&refusals.get()), "{}", refusals.get());
}

#[test]
fn an_edit_to_any_field_of_a_timing_store_is_refused_or_changes_no_table() {
    check_edits_of_one_field("timing");
}

#[test]
fn an_edit_to_any_field_of_a_dynalab_store_is_refused_or_changes_no_table() {
    check_edits_of_one_field("dynalab");
}
