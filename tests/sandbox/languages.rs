//! Authors keep a full language, and nothing beyond it.

use crate::run;
use crate::support::Folder;

#[test]
fn lua_has_its_libraries_and_no_way_out() {
    let script = r#"
        local co = coroutine.wrap(function() for _, code in utf8.codes("é") do coroutine.yield(code, turn()) end end)
        function step()
          print(table.concat({ ("a,b"):gsub(",", ";") }, "|"), math.floor(2.5), pcall(error, "caught"))
          print(co())
          print(os, io, debug, package.loadlib, dofile, loadfile, load("return 7")(), (load(string.dump(step))))
          return WAIT
        end"#;
    run("a.lua", script, "--max-turns 1").expect(
        0,
        &[
            "a;b|1\t2\tfalse\tcaught",
            "233\t1",
            "nil\tnil\tnil\tnil\tnil\tnil\t7\tnil",
        ],
    );
}

#[test]
fn rhai_has_its_packages_and_no_way_out() {
    let script = r#"
        let stack = [3, 1, 2];
        fn step() {
            stack.sort();
            let caught = "";
            try { throw "caught"; } catch (error) { caught = error; }
            let m = #{a: [1], b: 2};
            print(stack.pop(), stack.filter(|x| x > 1), "a b".split(" "), m.remove("a"), m.take().to_json(), caught);
            WAIT
        }"#;
    run("a.rhai", script, "--max-turns 1")
        .expect(0, &["3\t[2]\t[\"a\", \"b\"]\t[1]\t{\"b\":2}\tcaught"]);
    for denied in [
        "timestamp()",
        "sleep(1)",
        "eval(\"1\")",
        "const A = [1]; A.pop()",
        "const A = 1; A.take()",
    ] {
        run(
            "a.rhai",
            format!("fn step() {{ {denied}; WAIT }}"),
            "--max-turns 1",
        )
        .expect(1, &[]);
    }
}

#[test]
fn rhai_sorts_stably_by_any_comparison_and_hides_no_error_in_one() {
    let sorted = |call: &str| {
        run(
            "a.rhai",
            format!("fn step() {{\n let a = [31, 12, 35, 11, 20];\n {call}; print(a); WAIT }}"),
            "--max-turns 1",
        )
    };
    for comparison in [
        "x / 10 - y / 10",
        "(x / 10 - y / 10) * 0.5",
        "x / 10 < y / 10",
    ] {
        sorted(&format!("a.sort(|x, y| {comparison})")).expect(0, &["[12, 11, 20, 31, 35]"]);
    }
    sorted("print(a.order(|x, y| y - x))")
        .expect(0, &["[35, 31, 20, 12, 11]", "[31, 12, 35, 11, 20]"]);
    sorted("a.dedup(|x, y| x > y)").expect(0, &["[31, 35]"]);
    for method in ["sort", "order", "dedup"] {
        sorted(&format!("a.{method}(|x, y| [][x])")).expect(1, &["out of bounds", "a.rhai:3"]);
    }
    sorted("a.sort(|x, y| \"less\")").expect(1, &["a number or a boolean"]);
}

/// What Rhai prints for these statements.
fn rhai_prints(statements: &str) -> String {
    let ran = run(
        "a.rhai",
        format!("fn step() {{ {statements}; WAIT }}"),
        "--max-turns 1",
    );
    let lines = ran
        .expect(0, &[])
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix("[turn 1] "));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn rhai_s_power_and_switch_mean_what_they_do_in_rhai() {
    let cases = [
        (
            "print(2 ** 3 ** 2, -2 ** 2, 2 * 3 ** 2, 2 ** 1 << 2)",
            "512\t4\t18\t16",
        ),
        (
            "print(4.0 ** 0.5, 4 ** 0.5, 2.0**-1, 2 **/* why */ 2)",
            "2.0\t2.0\t0.5\t4",
        ),
        (
            "let a = [2, 2.0]; a[0] **= 1 + 2; a[1] **= -1 | 0; print(a)",
            "[8, 0.5]",
        ),
        (
            "print(\"é\\\"**\" + #\"switch **\"# + `**${2 ** 2}** ${`${3 ** 2}`} switch`)",
            "é\"**switch ****4** 9 switch",
        ),
        (
            "print(switch 1 + 2 > 2 || false { true => switch [1] { [1] => 7 }, _ => 0 })",
            "7",
        ),
        (
            "print(switch -5 { -9..0 => 1, _ => 2 }, switch \"a\" { \"a\" if true => 3 })",
            "1\t3",
        ),
    ];
    for (statements, expected) in cases {
        assert_eq!(rhai_prints(statements), expected);
    }
    for (statements, phrase) in [
        ("2 ** 64", "overflow"),
        ("2 ** -1", "negative power"),
        ("() ** 2", "Function not found: ** ((), i64)"),
        ("2 ** 2; 1 @ 2", "@"),
        ("2 ** 2 ** nothing", "a.rhai:1:23"),
    ] {
        run("a.rhai", format!("fn step() {{ {statements}; WAIT }}"), "").expect(1, &[phrase]);
    }
}

#[test]
fn rhai_drains_and_retains_by_any_test() {
    let cases = [
        ("a.drain(|x| x % 2 == 0)", "[2, 4]\t[1, 3, 5]"),
        ("a.retain(|x, index| index > 2)", "[1, 2, 3]\t[4, 5]"),
        ("a.drain(|| { this *= 2; this > 6 })", "[8, 10]\t[2, 4, 6]"),
        ("a.retain(\"is_odd\")", "[2, 4]\t[1, 3, 5]"),
        (
            "{ try { a.drain(|x| x == 2 || x == 4 && { throw 0 }); } catch {} 0 }",
            "0\t[1, 3, 4, 5]",
        ),
    ];
    for (call, expected) in cases {
        assert_eq!(
            rhai_prints(&format!(
                "let a = [1, 2, 3, 4, 5]; let gone = {call}; print(gone, a)"
            )),
            expected
        );
    }
    let on_maps = "let m = #{a: 1, b: 2, c: 3}; print(m.drain(|key| key == \"a\"), m.retain(|key, n| n > 2)); print(m)";
    assert_eq!(
        rhai_prints(on_maps),
        "#{\"a\": 1}\t#{\"b\": 2}\n#{\"c\": 3}"
    );
}

#[test]
fn rhai_parses_json() {
    let parsed =
        rhai_prints(r#"print(parse_json(`{"a": [-1, 2.5, null, true], "b": {"c": "sleep(1)"}}`))"#);
    assert_eq!(
        parsed,
        r#"#{"a": [-1, 2.5, (), true], "b": #{"c": "sleep(1)"}}"#
    );
}

#[test]
fn a_finaliser_that_calls_the_host_spoils_no_view() {
    let script = r#"
        function step()
          local whole, metatable, finalised, spoilt = table.concat(read_view()), {}, 0, 0
          metatable.__gc = function() param("a", "xy") finalised = finalised + 1 setmetatable({}, metatable) end
          setmetatable({}, metatable)
          for _ = 1, 200 do spoilt = spoilt + (table.concat(read_view()) == whole and 0 or 1) end
          print("spoilt", spoilt, finalised > 10)
          return WAIT
        end"#;
    run("a.lua", script, "--max-turns 1").expect(0, &["spoilt\t0\ttrue"]);
}

/// A folder whose main file takes its answer from the module `name`, with modules inside it
/// and beside it.
fn folder_using(suffix: &str, name: &str) -> Folder {
    let (main, module) = match suffix {
        "lua" => (
            format!("local m = require({name:?}) function step() return m.answer() end"),
            "return {answer = function() return UP end}",
        ),
        _ => (
            format!("import {name:?} as m; fn step() {{ m::answer() }}"),
            "fn answer() { UP }",
        ),
    };
    let folder = Folder::new();
    folder
        .write(&format!("bot/main.{suffix}"), main)
        .write(&format!("bot/lib/inner.{suffix}"), module);
    folder.write(&format!("outer.{suffix}"), module);
    folder
}

#[test]
fn modules_come_from_inside_the_folder_only() {
    for suffix in ["lua", "rhai"] {
        folder_using(suffix, "lib/inner")
            .minos("run bot --max-turns 2")
            .expect(0, &["0 waited"]);
        for name in ["../outer", "outer", "lib/../../outer", "link"] {
            let folder = folder_using(suffix, name);
            #[cfg(unix)]
            std::os::unix::fs::symlink(
                format!("../outer.{suffix}"),
                folder.path(format!("bot/link.{suffix}")),
            )
            .unwrap();
            folder
                .minos("run bot")
                .expect(1, &[name, "inside the strategy's folder"]);
        }
    }
}

#[test]
fn a_module_counts_in_the_hash_and_its_errors_name_its_file() {
    for (suffix, broken) in [
        ("lua", "return {answer = function()\nerror('no') end}"),
        ("rhai", "fn answer() {\nthrow \"no\"; }"),
    ] {
        let folder = folder_using(suffix, "lib/inner");
        let hash = || {
            minos::Plugin::load(folder.path("bot"))
                .unwrap()
                .hash()
                .to_owned()
        };
        let before = hash();
        folder.write(&format!("bot/lib/inner.{suffix}"), broken);
        assert_ne!(before, hash());
        folder
            .minos("run bot")
            .expect(1, &[&format!("inner.{suffix}:2")]);
    }
}

#[test]
fn a_host_fault_cannot_be_caught() {
    run(
        "a.lua",
        "function step() pcall(door, 0, 0, 9) return WAIT end",
        "",
    )
    .expect(1, &["`dir` must be LEFT"]);
    run(
        "a.rhai",
        "fn step() { try { door(0, 0, 9); } catch {} WAIT }",
        "",
    )
    .expect(1, &["`dir` must be LEFT"]);
}

#[test]
fn a_wrong_import_is_a_load_fault_that_says_what_is_right() {
    let module = |import: &str| {
        format!(r#"(module (import {import}) (func (export "step") (result i32) (i32.const 0)))"#)
    };
    run("a.wat", module(r#""minos" "dor" (func)"#), "").expect(1, &["did you mean `door`?"]);
    run("a.wat", module(r#""minos" "turn" (func)"#), "").expect(1, &["`turn` must be", "i32"]);
    run("a.wat", module(r#""gojs" "runtime.wasmExit" (func)"#), "")
        .expect(1, &["gojs", "WASI preview 1"]);
}
