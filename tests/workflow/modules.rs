//! `require` and `import` as people write them.

use crate::support::{Folder, Ran};

/// Plays a folder whose main file has these top-level statements.
fn play(suffix: &str, top_level: &str, modules: &[(&str, &str)]) -> Ran {
    let step = if suffix == "lua" {
        "function step() return WAIT end"
    } else {
        "fn step() { WAIT }"
    };
    let folder = Folder::new();
    folder.write(
        &format!("bot/main.{suffix}"),
        format!("{top_level}\n{step}"),
    );
    for (path, source) in modules {
        folder.write(&format!("bot/{path}.{suffix}"), source);
    }
    folder.minos("run bot --size 9x9 --max-turns 1")
}

#[track_caller]
fn lua_prints(top_level: &str, modules: &[(&str, &str)]) -> String {
    let ran = play("lua", top_level, modules);
    ran.expect(0, &[])
        .stderr
        .replace("[pre-game] ", "")
        .trim_end()
        .to_owned()
}

#[test]
fn a_module_that_is_missing_or_broken_can_be_caught() {
    assert_eq!(
        lua_prints("print(pcall(require, 'optional'))", &[]),
        "false\tmodule 'optional' not found"
    );
    let broken = [("broken", "return {\n1 1}")];
    assert!(
        lua_prints("print(pcall(require, 'broken'))", &broken).starts_with("false\tbroken.lua:2:")
    );
    play("lua", "require 'broken'", &broken).expect(1, &["error[load]", "bot/broken.lua:2"]);
}

#[test]
fn the_standard_libraries_can_be_required_unless_the_strategy_has_its_own() {
    let same =
        "for _, name in ipairs{'math', 'string', 'table', 'utf8', 'coroutine', 'package', '_G'} do
                  assert(require(name) == _G[name] and package.loaded[name] == _G[name], name)
                end print(require('debug').traceback('why'), debug)";
    assert_eq!(lua_prints(same, &[]), "why\tnil");
    let own = [
        ("math", "return 'own math'"),
        ("debug", "return 'own debug'"),
    ];
    assert_eq!(
        lua_prints("print(require 'math', require 'debug')", &own),
        "own math\town debug"
    );
}

#[test]
fn relative_names_and_siblings_are_found_and_loaded_once() {
    let modules = [
        ("heap", "return 'top heap'"),
        ("lib/heap", "return 'lib heap'"),
        ("lib/queue", "print('loading', ...) return {}"),
        ("lib/tail", "return require 'queue'"),
        (
            "lib/init",
            "print(require './heap', require '../heap', require 'heap', pcall(require, './queue'))",
        ),
    ];
    let main = "print(require './heap', require './heap.lua') require 'lib'
                print(require 'lib.tail' == require 'lib.queue')";
    assert_eq!(
        lua_prints(main, &modules),
        "top heap\ttop heap\nloading\tlib.queue\tlib/queue.lua\nlib heap\ttop heap\ttop heap\ttrue\t{}\ntrue"
    );
    let modules = [
        ("heap", "export const NAME = \"top\";"),
        ("lib/heap", "export const NAME = \"lib\";"),
        (
            "lib/user",
            "import \"./heap\" as a; import \"../heap\" as b; print(a::NAME, b::NAME);",
        ),
    ];
    play("rhai", "import \"./lib/user\" as user;", &modules).expect(0, &["lib\ttop"]);
}

#[test]
fn the_usual_lines_about_package_work() {
    let modules = [
        ("vendor/json", "return 'json'"),
        ("counter", "runs = (runs or 0) + 1"),
        (
            "early",
            "local M = {} package.loaded[...] = M M.same = require 'early' == M",
        ),
    ];
    let main = "package.path = package.path .. ';./vendor/?.lua' print(require 'json')
                package.path = '/home/me/?.lua' package.cpath = package.cpath .. ';?.so'
                require 'counter' require 'counter' package.loaded.counter = nil print(require 'counter', runs)
                package.preload.made = function(name) return name .. '!' end
                print(require 'made', require('early').same, package.config:sub(1, 1))";
    assert_eq!(lua_prints(main, &modules), "json\ntrue\t2\nmade!\ttrue\t/");
}

#[test]
fn a_library_may_take_io_stdout_as_it_loads() {
    let modules = [
        ("plain", "return io"),
        (
            "utils",
            "local stdout = io.stdout stdout:write('a', 1, '\\n')",
        ),
    ];
    let main = "print(require 'plain', io) require 'utils' print((io.open('main.lua')))";
    assert_eq!(lua_prints(main, &modules), "true\tnil\na1\nnil");
}

#[test]
fn a_cycle_is_named() {
    play(
        "lua",
        "require 'a'",
        &[("a", "return require 'b'"), ("b", "require 'a'")],
    )
    .expect(1, &["a cycle: a.lua → b.lua → a.lua", "bot/b.lua:1"]);
    play(
        "rhai",
        "import \"a\";",
        &[("a", "import \"b\";"), ("b", "import \"a\";")],
    )
    .expect(1, &["a cycle: a.rhai → b.rhai → a.rhai"]);
    let guarded = [(
        "a",
        "if not begun then begun = true require 'a' end return 7",
    )];
    assert_eq!(lua_prints("print(require 'a')", &guarded), "7");
    let twice = "try { import \"a\"; } catch {} import \"a\";";
    play("rhai", twice, &[("a", "throw \"its own error\";")]).expect(1, &["error: its own error"]);
}

#[test]
fn a_miss_gives_the_near_name_or_what_is_there() {
    for (suffix, load, in_lib) in [
        ("lua", "require \"NAME\"", "lib.queue"),
        ("rhai", "import \"NAME\";", "lib/queue"),
    ] {
        let modules = [("heap", ""), ("lib/queue", "")];
        let miss = |name, modules| play(suffix, &load.replace("NAME", name), modules);
        miss("haep", &modules).expect(1, &["did you mean `heap`?"]);
        miss("queue", &modules).expect(1, &[&format!("did you mean `{in_lib}`?")]);
        let far = miss("planner", &modules);
        far.expect(1, &[&format!("are heap, {in_lib}")]);
        assert!(!far.stderr.contains("pass the folder"));
        miss("planner", &[]).expect(1, &["pass the folder"]);
    }
}
