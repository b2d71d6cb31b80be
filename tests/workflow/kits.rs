//! Folders whose `main.wasm` is built: their toolchains, the warning that one is stale,
//! and `--watch`.

use crate::support::{Folder, Ran};
use std::fs::File;
use std::time::{Duration, SystemTime};

const IDLE: &str = r#"(module (func (export "step") (result i32) i32.const -1))"#;

fn build(folder: &Folder) {
    let built = Ran::from(folder.program("sh").arg("mine/build.sh"));
    assert!(
        !built.expect(0, &[]).stderr.contains("warning"),
        "{built:?}"
    );
}

fn c_kit() -> Folder {
    let folder = Folder::new();
    folder.minos("new mine --lang c").expect(0, &[]);
    folder
}

#[test]
#[ignore = "needs clang, with wasi-libc and libc++ for wasm"]
fn a_cpp_walker_has_streams_and_a_clock_that_repeats() {
    let source = r#"
        #include <chrono>
        #include <cstdio>
        #include <cstdlib>
        #include <ctime>
        #include <iostream>
        #include <string>
        #include <unistd.h>
        #include "minos.h"
        static std::string greeting = std::string("made before") + " the game";
        MINOS_EXPORT(setup) void setup() {
          std::string word;
          std::cout << greeting << ": " << time(0) << ' ' << !(std::cin >> word) << !fopen("minos.h", "r") << !getenv("PATH") << std::endl;
          sleep(90);
          std::cerr << "slept until " << std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()) << '\n';
        }
        MINOS_EXPORT(step) int32_t step() { return MINOS_WAIT; }"#;
    let folder = c_kit();
    std::fs::remove_file(folder.path("mine/main.c")).unwrap();
    build(folder.write("mine/main.cpp", source));
    folder
        .minos("run mine --max-turns 1")
        .expect(0, &["made before the game: 0 111", "slept until 90"]);
}

/// The library's own declarations give each import its type.
#[test]
#[ignore = "needs clang, with wasi-libc"]
fn every_function_that_wasi_libc_declares_links() {
    let folder = c_kit();
    folder.write("mine/main.c", "#include <wasi/api.h>");
    let header =
        Ran::from(
            folder
                .program("clang")
                .args(["--target=wasm32-wasi", "-E", "mine/main.c"]),
        );
    let functions: Vec<_> = header
        .stdout
        .lines()
        .filter_map(|line| line.strip_suffix('(')?.rsplit(' ').next())
        .filter(|name| name.starts_with("__wasi_"))
        .collect();
    assert!(functions.len() >= 45, "{functions:?}");
    let source = format!(
        "#include <wasi/api.h>\n#include \"minos.h\"\nvoid *volatile functions[] = {{ {} }};
         MINOS_EXPORT(step) int step(void) {{ return functions[minos_turn()] ? MINOS_WAIT : 9; }}",
        functions.join(", ")
    );
    build(folder.write("mine/main.c", source));
    let module = std::fs::read(folder.path("mine/main.wasm")).unwrap();
    let imports = String::from_utf8_lossy(&module)
        .matches("wasi_snapshot_preview1")
        .count();
    assert!(imports >= functions.len(), "{imports}");
    folder.minos("run mine --max-turns 1").expect(0, &[]);
}

#[test]
#[ignore = "needs npm"]
fn assemblyscript_s_console_reaches_the_log() {
    let source = r#"export function step(): i32 {
        console.debug("a"); console.info("b"); console.warn("c"); console.error("d");
        console.assert(true, "unseen"); console.assert(false, "e"); console.assert(false);
        trace("f"); trace("g", 2, 1.5, 2, 3);
        console.time(); console.timeLog(); console.timeEnd();
        console.log(`${Date.now()} ${performance.now() > 0}`);
        return -1;
    }"#;
    let folder = Folder::new();
    folder
        .minos("new mine --lang assemblyscript")
        .expect(0, &[]);
    build(folder.write("mine/main.ts", source));
    let ran = folder.minos("run mine --max-turns 1");
    let log: Vec<_> = ran
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix("[turn 1] "))
        .collect();
    assert_eq!(
        log,
        [
            "a",
            "b",
            "c",
            "d",
            "Assertion failed: e",
            "Assertion failed",
            "f",
            "g 1.5 2",
            "0 true"
        ]
    );
}

#[cfg(unix)]
#[test]
fn the_c_kit_takes_wasi_sdk_s_clang_and_the_newest_target_that_it_has() {
    use std::os::unix::fs::PermissionsExt;
    // Like clang, it gives a library's path if it has the library, and otherwise only its name.
    let clang = r#"#!/bin/sh
        library="$WASI_SDK_PATH/${1#--target=}/libc.a"
        if [ "$2" != -print-file-name=libc.a ]; then echo "$@"; elif [ -f "$library" ]; then echo "$library"; else echo libc.a; fi"#;
    let folder = c_kit();
    folder.write("my sdk/bin/clang", clang);
    std::fs::set_permissions(
        folder.path("my sdk/bin/clang"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    for target in ["wasm32-wasi", "wasm32-wasip1"] {
        folder.write(&format!("my sdk/{target}/libc.a"), "");
        let mut sh = folder.program("sh");
        sh.arg("mine/build.sh")
            .env("WASI_SDK_PATH", folder.path("my sdk"));
        Ran::from(&mut sh).expect(0, &[&format!("--target={target} "), "./main.c"]);
    }
}

fn write_aged(folder: &Folder, path: &str, content: &str, seconds_old: u64) {
    let file = File::options()
        .write(true)
        .open(folder.write(path, content).path(path));
    let then = SystemTime::now() - Duration::from_secs(seconds_old);
    file.unwrap().set_modified(then).unwrap();
}

#[test]
fn every_command_that_plays_a_module_warns_once_if_it_is_stale() {
    let folder = Folder::new();
    write_aged(&folder, "mine/build.sh", "", 300);
    write_aged(&folder, "mine/main.wasm", IDLE, 200);
    for unrelated in [
        "notes.txt",
        "target/made.rs",
        "node_modules/a/b.ts",
        ".main.c",
    ] {
        write_aged(&folder, &format!("mine/{unrelated}"), "", 100);
    }
    let commands = [
        "run mine",
        "check mine",
        "tournament mine greedy",
        "bench mine",
    ];
    for (age, warnings) in [(300, 0), (100, 1)] {
        write_aged(&folder, "mine/plan/route.go", "", age);
        for command in commands {
            let ran = folder.minos(&format!("{command} --size 3x3 --max-turns 2"));
            let found = ran
                .expect(0, &[])
                .stderr
                .matches("route.go is newer than main.wasm")
                .count();
            assert_eq!(found, warnings, "{command}: {}", ran.stderr);
            assert_eq!(ran.stderr.matches("is newer").count(), warnings);
        }
    }
}

#[test]
fn a_class_of_stale_modules_gets_a_few_warnings_and_a_count() {
    let folder = Folder::new();
    for entry in 0..8 {
        write_aged(&folder, &format!("class/{entry}/main.wasm"), IDLE, 200);
        write_aged(&folder, &format!("class/{entry}/src/lib.rs"), "", 100);
    }
    let ran = folder.minos("tournament class --size 3x3 --max-turns 1");
    ran.expect(0, &["in 3 other folders"]);
    assert_eq!(ran.stderr.matches("is newer").count(), 5);
}

#[cfg(unix)]
#[test]
fn watch_builds_a_kit_once_for_each_save_of_its_source() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    // This kit's compiler only copies. Like a real one, it also writes files that are no saves.
    let script = "echo built >>builds.log; mkdir -p target; echo >target/made.rs; echo >bindings.h
        grep -q module src/main.c || { echo 'main.c: no module here'; exit 3; }
        cp src/main.c main.wasm";
    let waits_until = |turn| {
        format!(
            r#"(module (import "minos" "turn" (func $turn (result i32))) (func (export "step") (result i32)
                 (select (i32.const -1) (i32.const 2) (i32.lt_s (call $turn) (i32.const {turn})))))"#
        )
    };
    let map = r#"{"frequencies": [[[0, 0, 1, 0]], [[1, 0, 0, 0]]], "start_pos": [0, 0], "end_pos": [1, 0]}"#;
    let folder = Folder::new();
    folder
        .write("mine/build.sh", script)
        .write("mine/bindings.h", "\n");
    folder.write("mine/src/main.c", "").write("map.json", map);
    let mut command = folder.command("run mine --maze map.json --watch");
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let stderr = BufReader::new(child.stderr.take().unwrap());
    let (sender, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        stderr
            .lines()
            .try_for_each(|line| sender.send(line.unwrap()))
    });
    let until_it_waits = || {
        std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(60)).ok())
            .take_while(|line| !line.contains("Waiting for a save"))
            .collect::<String>()
    };

    let mut shown = vec![(until_it_waits(), "no main.wasm yet")];
    let saves = [
        ("mine/src/main.c", waits_until(9), "Running"),
        ("mine/src/main.c", "oops".to_owned(), "no module here"),
        ("mine/src/main.c", waits_until(5), "turns 9 → 5"),
        ("map.json", map.to_owned(), "turns 5 → 5"),
    ];
    for (file, content, phrase) in saves {
        std::fs::rename(
            folder.write("saving", content).path("saving"),
            folder.path(file),
        )
        .unwrap();
        shown.push((until_it_waits(), phrase));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    for (output, phrase) in &shown {
        assert!(output.contains(phrase), "no `{phrase}` in {shown:#?}");
    }
    assert_eq!(folder.read("mine/builds.log").lines().count(), 3);
}
