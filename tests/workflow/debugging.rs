//! Seeing a script's state: `print`, a fault's local variables, and `--break`.

use crate::support::{Folder, Ran};
use serde_json::{Value, json};
use std::fs::File;

const MAZE: &str = "--size 9x9 --max-turns 6";

const LUA: &str = "local seen, count = {}, 0
local function look(name)
  for i = 1, 3 do
    local left = fuel_left()
    if turn() == 4 and i == 2 then error(left) end
  end
end
function step()
  count = count + 1 seen[count] = turn() print('hi')
  local here = {1, 2}
  look('abc')
  return WAIT
end";

const RHAI: &str = "let seen = []; let count = 0;
fn look(name) {
  for i in 1..4 {
    let left = fuel_left();
    if turn() == 4 && i == 2 { throw left; }
  }
}
fn step() {
  count += 1; seen.push(turn()); print(\"hi\");
  let here = [1, 2];
  look(\"abc\");
  WAIT
}";

/// Each script, and the brackets of its lists.
const SCRIPTS: [(&str, &str, [char; 2]); 2] =
    [("a.lua", LUA, ['{', '}']), ("a.rhai", RHAI, ['[', ']'])];

fn typing(folder: &Folder, command: &str, lines: &[&str]) -> Ran {
    folder.write("typed", lines.join("\n"));
    Ran::from(
        folder
            .command(command)
            .stdin(File::open(folder.path("typed")).unwrap()),
    )
}

/// Each frame's variables, as `name=value` with spaces between.
fn locals(fault: &Value) -> Vec<String> {
    let of_frame = |frame: &Value| {
        let locals = frame["locals"].as_array().into_iter().flatten();
        let shown = locals.map(|local| {
            format!(
                "{}={}",
                local["name"].as_str().unwrap(),
                local["value"].as_str().unwrap()
            )
        });
        shown.collect::<Vec<_>>().join(" ")
    };
    fault["stack"]
        .as_array()
        .unwrap()
        .iter()
        .map(of_frame)
        .collect()
}

fn lua_prints(values: &str) -> String {
    let folder = Folder::new();
    folder.write(
        "a.lua",
        format!("local t = {{}} t.self = t print({values}) function step() return WAIT end"),
    );
    let ran = folder.minos(&format!("run a.lua {MAZE}"));
    ran.expect(0, &[])
        .stderr
        .replace("[pre-game] ", "")
        .trim_end()
        .to_owned()
}

#[test]
fn lua_prints_what_a_table_holds() {
    for (values, shown) in [
        ("{}, 'a', 1.0, nil", "{}\ta\t1.0\tnil"),
        ("{1, 'two\\n', {3.5}}", "{1, \"two\\n\", {3.5}}"),
        (
            "{y = 1, x = print, [9] = true, ['a b'] = 0, 7}",
            "{7, [9] = true, [\"a b\"] = 0, x = <function>, y = 1}",
        ),
        ("t, {t}", "{self = <cycle>}\t{{self = <cycle>}}"),
        ("{{{{{1}}}}}", "{{{{{…}}}}}"),
        (
            "setmetatable({1}, {__tostring = function() return 'own' end})",
            "own",
        ),
        (
            "setmetatable({1}, {__index = error, __pairs = error})",
            "{1}",
        ),
    ] {
        assert_eq!(lua_prints(values), shown);
    }
    assert!(
        lua_prints("{('x'):rep(5000):byte(1, -1)}")
            .ends_with(&format!("{{{}…}}", "120, ".repeat(100)))
    );
}

#[test]
fn a_fault_shows_each_frame_s_variables_and_offers_the_debugger() {
    for (file, source, [open, close]) in SCRIPTS {
        let folder = Folder::new();
        let ran = folder
            .write(file, source)
            .minos(&format!("run {file} {MAZE} --json"));
        ran.expect(
            1,
            &[
                "name = \"abc\", i = 2",
                &format!("debug: minos run {file} {MAZE} --break 4\n"),
            ],
        );
        let fault = ran.json()["fault"].take();
        // The same fuel shows that Rhai's second playing is the same game.
        let left = fault["message"].as_str().unwrap();
        assert_eq!(
            locals(&fault),
            [
                format!("name=\"abc\" i=2 left={left}"),
                format!("here={open}1, 2{close}")
            ]
        );
    }
}

#[test]
fn variables_are_those_of_the_moment_of_any_fault() {
    let cases: [(&str, &str, &[&str]); 9] = [
        (
            "a.lua",
            "function step() local n = 1 n = 2 door(0, 0, 9) end",
            &["n=2"],
        ),
        (
            "a.lua",
            "function step() local s = ('x'):rep(99) while true do end end",
            &["s=\"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx…\""],
        ),
        (
            "a.lua",
            "function step() local n = 5 local s = ('x'):rep(1 << 30) end",
            &["n=5"],
        ),
        (
            "a.rhai",
            "fn step() {\nlet n = 1;\nif true { n = 2; }\ndoor(0, 0, 9);\n}",
            &["n=2"],
        ),
        (
            "a.rhai",
            "fn step() {\nlet a = [1, 1]; let i = 0;\nwhile a[i] > 0 {\ni += 1;\n}\n}",
            &["a=[1, 1] i=2"],
        ),
        (
            "a.rhai",
            "fn step() {\nlet n = 7;\nloop { n = 8; }\n}",
            &["n=8"],
        ),
        (
            "a.rhai",
            "fn f(n) { if n == 0 { 1 } else { f(n - 1) / (n - 1) } }\nfn step() { f(2) }",
            &["n=1", "n=2", ""],
        ),
        (
            "a.rhai",
            "fn step() {\nlet k = 0;\n[5].map(|x| x / k);\n}",
            &["k=0 x=5", "", "k=0"],
        ),
        (
            "a.rhai",
            "fn step() {\nlet d = 1;\nswitch d { 1 => { let e = 2; throw 0; } }\n}",
            &["d=1 e=2"],
        ),
    ];
    for (file, source, expected) in cases {
        let result = Folder::new()
            .write(file, source)
            .json(&format!("run {file} {MAZE} --step-fuel 10k"));
        assert_eq!(locals(&result["fault"]), expected, "{source}");
    }
}

#[test]
fn a_long_rhai_loop_shows_the_variables_of_its_last_round() {
    let last_round = |source: &str| {
        let result = Folder::new()
            .write("a.rhai", source)
            .json(&format!("run a.rhai {MAZE} --step-fuel 1M --overdraft 0"));
        locals(&result["fault"])
    };
    let busy_to_the_end = "fn spin(n) {\nwhile n { }\n}\nfn step() {\nloop { let late = fuel_left() < 500; spin(late); }\n}";
    assert_eq!(last_round(busy_to_the_end), ["n=true", "late=true"]);
    let in_a_helper = "fn spin(n) {\nloop { n = 8; }\n}\nfn step() {\nlet kept = 3;\nspin(7);\n}";
    assert_eq!(last_round(in_a_helper), ["n=8", "kept=3"]);

    // The outer line is busy, and its last round begins long before the fuel ends. It shows
    // nothing, and not the values of an earlier round.
    let stuck_at_last = "fn work(n) {\nwhile n == 5000 { }\n}\nfn step() {\nfor round in 0..9000 { work(round); }\n}";
    assert_eq!(last_round(stuck_at_last), ["n=5000", ""]);
}

#[test]
fn a_contest_publishes_variables_only_with_the_logs() {
    for (publish, expected) in [
        ("[]", json!(null)),
        ("['logs']", json!([{"name": "secret", "value": "41"}])),
    ] {
        let folder = Folder::new();
        folder
            .write("a.lua", "function step() local secret = 41 error('no') end")
            .write(
                "contest.toml",
                format!("game = 'timing'\nseed = 's'\nentries = ['a.lua']\npublish = {publish}"),
            )
            .minos("tournament contest.toml --size 9x9 -r 5 --out results")
            .expect(0, &[]);
        let store = rusqlite::Connection::open(folder.path("results/results.sqlite")).unwrap();
        let fault: String = store
            .query_row("SELECT fault FROM games", [], |row| row.get(0))
            .unwrap();
        assert_eq!(
            serde_json::from_str::<Value>(&fault).unwrap()["stack"][0]["locals"],
            expected
        );
    }
}

#[test]
fn the_prompt_sees_top_level_variables_and_moves_through_the_game() {
    for (file, source, [open, close]) in SCRIPTS {
        let folder = Folder::new();
        let lines = [
            "seen",
            "count = 50",
            "count + turn()",
            "step",
            "count",
            "break 1",
            "count",
            "quit",
            "count",
        ];
        let ran = typing(
            folder.write(file, source),
            &format!("run {file} {MAZE} --break 3"),
            &lines,
        );
        ran.expect(
            0,
            &[
                "Before turn 3: `step` of a",
                "Before turn 4",
                "Before turn 1",
            ],
        );
        assert_eq!(ran.stdout, format!("{open}1, 2{close}\n53\n3\n0\n"));
    }
}

#[test]
fn nothing_that_is_typed_changes_the_game_or_ends_the_prompt() {
    for ((file, source, _), endless) in SCRIPTS.into_iter().zip(["while true do end", "loop {}"]) {
        let folder = Folder::new();
        let command = format!("run {file} {MAZE} --step-fuel 10k");
        let plain = folder.write(file, source).minos(&command);
        let lines = [
            "1 +",
            "cuont + 1",
            "door(0, 0, 9)",
            endless,
            "break x",
            "count = 9",
            "print(count)",
            "continue",
        ];
        let ran = typing(&folder, &format!("{command} --break 2"), &lines);
        ran.expect(
            1,
            &[
                "did you mean `count`?",
                "`dir` must be",
                "out of fuel",
                "`break TURN`",
            ],
        );
        assert_eq!(ran.stdout, format!("9\n{}", plain.stdout));
        assert!(
            ran.stderr
                .ends_with(plain.stderr.strip_prefix("[turn 1] hi\n").unwrap()),
            "{}",
            ran.stderr
        );
        assert_eq!(ran.stderr.matches("[turn 1] hi").count(), 1);
    }
}

#[test]
fn a_duel_stops_in_each_role_of_one_s_own_scripts() {
    let folder = Folder::new();
    folder.write("a.lua", "local calls = 0 function step() calls = calls + 1 end function transform() calls = calls - 1 end");
    let lines = ["calls", "step", "calls", "continue", "calls"];
    let ran = typing(
        &folder,
        "duel a.lua sleuth+rain --break 2 --keeper-may memory --stride 1",
        &lines,
    );
    ran.expect(
        0,
        &[
            "Before turn 3: `step` of a, with a in the labyrinth of sleuth+rain",
            "Before turn 2: `transform` of a",
        ],
    );
    assert_eq!(ran.stdout, "1\n2\n-1\n");

    folder.write(
        "b.rhai",
        "fn step() {} fn transform() { let walls = 3; throw 0; }",
    );
    folder
        .minos("duel b.rhai naive+rain --seeds 2")
        .expect(1, &["walls = 3", "--seeds 2 --seeds 1 --seed 0 --break 1"]);
    typing(
        &folder,
        "duel b.rhai naive+rain --seeds 2 --seeds 1 --seed 0 --break 1",
        &["cell_count() > 0"],
    )
    .expect(0, &["true"]);
}

#[test]
fn a_break_that_cannot_stop_says_so() {
    let folder = Folder::new();
    folder
        .minos(&format!("run greedy {MAZE} --break 7"))
        .expect(0, &["--break 7 stopped nothing", "did not arrive"]);
    folder.write("a.wat", "(func (export \"step\") unreachable)");
    folder
        .minos("run a.wat --break 1")
        .expect(2, &["Lua or Rhai"]);
    assert!(!folder.minos("run a.wat").stderr.contains("--break"));
}
