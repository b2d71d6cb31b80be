//! Code from an older Lua, another language or a word processor gets a hint that says
//! what to write.

use crate::support::{Folder, Ran};

/// Plays a script whose second line is `line`.
fn run(suffix: &str, line: &str) -> Ran {
    let source = match suffix {
        "lua" => format!("function step()\n{line}\nend"),
        _ => format!("fn step() {{\n{line}\n}}"),
    };
    let file = format!("a.{suffix}");
    Folder::new()
        .write(&file, source)
        .minos(&format!("run {file} --size 9x9 --json"))
}

#[track_caller]
fn assert_hint(suffix: &str, line: &str, phrase: &str) {
    let fault = run(suffix, line).json()["fault"].take();
    let hint = fault["hint"].as_str().unwrap_or_default();
    assert!(
        hint.contains(phrase) && fault["line"] == 2,
        "{line}: {fault}"
    );
}

#[test]
fn what_lua_has_dropped_has_its_replacement() {
    for (line, phrase) in [
        ("for i = 1, 3 do i = i + 1 end", "`local i = i`"),
        (
            "for key, value in pairs({}) do key = 1 end",
            "`local key = key`",
        ),
        ("return unpack({1})", "`table.unpack`"),
        ("local unpack = unpack return unpack({1})", "`table.unpack`"),
        ("return math.pow(2, 3)", "`x ^ y`"),
        ("local pow = math.pow return pow(2, 3)", "`x ^ y`"),
        ("return math.mod(2, 3)", "`x % y`"),
        ("return math.log10(2)", "`math.log(x, 10)`"),
        ("return math.atan2(2, 3)", "`math.atan(y, x)`"),
        ("return table.getn({})", "`#list`"),
        ("table.foreach({}, print)", "pairs(t)"),
        ("string.gfind('a', 'a')", "`string.gmatch`"),
        ("return bit32.band(1, 3)", "`a & b`"),
        ("local bit = require 'bit'", "`a & b`"),
        ("loadstring('')", "`load`"),
        ("setfenv(1, {})", "`_ENV`"),
        ("module('a')", "returns a table"),
        ("dofile('a.lua')", "`require`"),
        ("io.open('a.txt')", "`read_data(path)`"),
        ("return os.time()", "no clock"),
        ("debug.traceback()", "--break"),
    ] {
        assert_hint("lua", line, phrase);
    }
}

#[test]
fn a_script_s_own_names_get_no_such_hint() {
    for line in ["local limit <const> = 1 limit = 2", "local t = {} t.pow(2)"] {
        let fault = run("lua", line).json()["fault"].take();
        assert!(fault["line"] == 2 && fault["hint"].is_null(), "{fault}");
    }
}

#[test]
fn rhai_s_switch_on_a_constant_and_its_clock_are_explained() {
    assert_hint(
        "rhai",
        "switch turn() { LEFT => 1, _ => 2 }",
        "`if dir == LEFT",
    );
    assert_hint("rhai", "let began = timestamp();", "no clock");
}

#[test]
fn a_pasted_character_is_named_and_pointed_at() {
    for suffix in ["lua", "rhai"] {
        for (line, column, name) in [
            ("print(“hello”)", 7, "a curly quote (U+201C)"),
            ("print(\"é ’ \", ‘a’)", 15, "a curly quote (U+2018)"),
            ("print(\"hello”)", 13, "a curly quote (U+201D)"),
            ("  print(1,\u{a0}2)", 11, "a no-break space (U+00A0)"),
            ("\u{a0}\u{a0}", 1, "a no-break space (U+00A0)"),
            ("print(1\u{200b})", 8, "an invisible character (U+200B)"),
            ("print(2 – 1)", 9, "a dash (U+2013)"),
        ] {
            let caret = format!("|{}^", " ".repeat(column));
            let ran = run(suffix, line);
            ran.expect(1, &[&format!("a.{suffix}:2:{column}\n"), name, &caret]);
        }
        let innocent = run(suffix, "print(\"“a”\" 1)").json()["fault"].take();
        assert!(
            innocent["kind"] == "load" && innocent["hint"].is_null(),
            "{innocent}"
        );
    }
}

#[test]
fn an_error_in_math_random_has_its_line() {
    for line in [
        "return math.random(1, 0)",
        "local n = math.random(1, 0)",
        "return math.randomseed({})",
    ] {
        run("lua", line).expect(
            1,
            &["bad argument #1 to 'random", "a.lua:2", "step at a.lua:2"],
        );
    }
}
