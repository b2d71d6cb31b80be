//! Players in Minos's own style, in every command.

use super::{SMALL_OPEN_MAP, play};
use crate::support::{Folder, zip_of};
use minos::{Language, Maze, Plugin, Replay, TimingGame};

const WAITER: &str = "def step():\n    return -1\n";

fn moves_in(folder: &Folder, file: &str) -> String {
    match Replay::load(folder.path(file)).unwrap() {
        Replay::Timing(replay) => replay.record.moves,
        _ => panic!("{file} is not of the Timing maze"),
    }
}

#[test]
#[ignore = "needs Python 3.10"]
fn the_starter_makes_the_moves_of_the_lua_one_and_its_replay_verifies() {
    let folder = Folder::new();
    for lang in ["lua", "python"] {
        folder
            .minos(&format!("new {lang} --lang {lang}"))
            .expect(0, &[]);
        let result = folder.json(&format!(
            "run {lang} --size 30x30 -r 4 --replay {lang}.minos"
        ));
        assert_eq!(result["outcome"], "reached");
        assert_eq!(result["timed"], lang == "python");
    }
    assert_eq!(
        moves_in(&folder, "python.minos"),
        moves_in(&folder, "lua.minos")
    );
    folder
        .minos("verify python.minos python")
        .expect(0, &["true replay", "not fuel"]);
    folder.write("other.py", WAITER);
    folder
        .minos("verify python.minos other.py")
        .expect(1, &["does not verify"]);
    folder
        .minos("view python.minos --out page.html")
        .expect(0, &[]);
}

#[test]
#[ignore = "needs Python 3.10"]
fn the_dynalab_starter_plays_both_roles_as_the_lua_one_does() {
    let folder = Folder::new();
    let labyrinths = ["lua", "python"].map(|lang| {
        folder
            .minos(&format!("new {lang} --lang {lang} --game dynalab"))
            .expect(0, &[]);
        let duel = format!(
            "duel {lang} naive+rows --preset deduction --max-turns 4 --replay {lang}.minos"
        );
        assert_eq!(folder.json(&duel)["timed"], lang == "python");
        let Ok(Replay::Dynalab(replay)) = Replay::load(folder.path(format!("{lang}.minos"))) else {
            panic!("no duel of {lang}");
        };
        let ends = replay
            .labyrinths
            .iter()
            .map(|each| (each.record.grid(), each.record.position));
        ends.collect::<Vec<_>>()
    });
    assert_eq!(labyrinths[0], labyrinths[1]);
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_role_without_memory_keeps_nothing_from_one_call_to_the_next() {
    let keeper =
        "calls = 0\ndef transform():\n    global calls\n    calls += 1\n    print('call', calls)\n";
    let ran = Folder::new()
        .write("keeper.py", keeper)
        .write("idler.lua", "function step() end function transform() end")
        .minos("duel idler.lua+keeper.py idler.lua --preset newcomer --max-turns 3");
    assert_eq!(ran.stderr.matches("call 1").count(), 3, "{ran:?}");
}

#[test]
#[ignore = "needs Python 3.10"]
fn the_practice_commands_and_swap_take_python() {
    let folder = Folder::new();
    folder.write(
        "bot.py",
        "from minos import *\ndef step():\n    return param('way', WAIT)\n",
    );
    let small = "--size 5x5 --max-turns 3";
    for command in [
        "check bot.py",
        "bench bot.py --seeds 2",
        "compare bot.py greedy --pairs 2",
        "sweep bot.py --param way=0,1 --games 2",
    ] {
        folder.minos(&format!("{command} {small}")).expect(0, &[]);
    }
    let swapped = folder.json(&format!("run bot.py {SMALL_OPEN_MAP} --swap 3:explorer"));
    assert_eq!(
        (&swapped["outcome"], &swapped["tally"]["waited"]),
        (&"reached".into(), &2.into())
    );
    let swapped_in = folder.json("run explorer --maze easy --swap 2:bot.py --max-turns 9");
    assert!(
        swapped_in["tally"]["waited"].as_u64() >= Some(8),
        "{swapped_in}"
    );
}

#[test]
#[ignore = "needs Python 3.10"]
fn values_cross_both_ways_as_they_are() {
    let source = r#"
from minos import *
def step():
    print([param("a", 1), param("b", 1.5), param("c", True), param("d", "é\n"), param("e", float("inf"))])
    queue_push(0, -2**63, 2**63 - 1)
    view = read_view()
    centre = (-view_top() * view_width() - view_left()) * 4
    print(queue_pop(0), type(view).__name__, view[centre + UP] == door(0, 0, UP))
    return 2.0
"#;
    play(source, "--param a=7 --param c=false").expect(
        0,
        &[
            "[7, 1.5, False, 'é\\n', inf]",
            "9223372036854775807 bytes True",
        ],
    );
}

#[test]
#[ignore = "needs Python 3.10"]
fn all_printing_goes_to_the_log_and_none_reaches_the_result() {
    let source = r#"
import logging, os, sys, threading
print("at the", "top", sep="-")
def step():
    logging.warning("by logging")
    sys.stderr.write("half a line")
    sys.stdout.buffer.write(b"\xff bytes\n")
    os.write(1, b"{not json\n")
    thread = threading.Thread(target=print, args=["by a thread \ud800 \x1b[2J"])
    thread.start()
    thread.join()
    return -1
"#;
    let ran = play(source, "");
    ran.expect(
        0,
        &[
            "at the-top",
            "WARNING:root:by logging",
            "half a line",
            " bytes",
            "by a thread \\ud800",
        ],
    );
    assert_eq!(ran.json()["outcome"], "turn-limit");
    assert!(!ran.stderr.contains('\x1b'));
}

#[test]
#[ignore = "needs Python 3.10"]
fn random_numbers_and_hashes_follow_the_seed_but_do_not_give_a_long_one_away() {
    let source = format!(
        "import os, random\nprint(random.random(), hash('a'), os.environ['PYTHONHASHSEED'])\n{WAITER}"
    );
    let [one, same, other] =
        ["secret", "secret", "another"].map(|seed| play(&source, &format!("-s {seed}")).stderr);
    assert_eq!(one, same);
    assert!(
        one.split(' ')
            .zip(other.split(' '))
            .filter(|(one, other)| one != other)
            .count()
            == 3,
        "{one}{other}"
    );
    // This is what Python's `random.Random(2)` begins with.
    play(&source, "-s 2").expect(0, &["0.9560342718892494"]);
}

#[test]
#[ignore = "needs Python 3.10"]
fn modules_come_from_the_folder_a_zip_beside_the_file_and_the_working_folder() {
    let main = "from lib import way\ndef step():\n    return way.WAY\nif __name__ == '__main__':\n    raise Exception\n";
    let files = [("main.py", main), ("lib/way.py", "WAY = -1")];
    let folder = Folder::new();
    folder.write("bot.zip", zip_of(&files));
    for (path, source) in files {
        folder.write(&format!("bot/{path}"), source);
    }
    folder
        .write("bot/alone.py", main)
        .write("far/off.py", main.replace("from lib", "from bot.lib"));
    for strategy in ["bot", "bot.zip", "bot/alone.py", "far/off.py"] {
        let result = folder.json(&format!("run {strategy} {SMALL_OPEN_MAP} --max-turns 2"));
        assert_eq!(result["outcome"], "turn-limit", "{strategy}: {result}");
    }
    assert!(!folder.path("bot/lib/__pycache__").exists());
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_file_as_windows_saves_it_plays_alike() {
    let source = "# -*- coding: utf-8 -*-\nprint('café')\ndef step():\n    return -1\n"
        .replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{source}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [format!("\u{feff}{source}").into_bytes(), utf16] {
        let ran = Folder::new()
            .write("BOT.PY", bytes)
            .minos("run BOT.PY --size 3x3 --max-turns 1");
        ran.expect(0, &["café"]);
    }
}

#[test]
fn the_debugger_and_test_refuse_python() {
    let folder = Folder::new();
    folder.write("bot.py", WAITER);
    folder
        .minos("run greedy --swap 2:bot.py --break 1")
        .expect(2, &["a game with Python in it may not repeat"]);
    folder
        .minos("test bot.py")
        .expect(2, &["only a strategy in Lua or Rhai"]);
}

#[test]
fn a_python_tool_beside_a_metered_strategy_is_not_a_second_strategy() {
    let lua = "function step() return WAIT end";
    for strategy in ["main.lua", "bot.lua", "deep/bot.lua"] {
        let folder = Folder::new();
        folder
            .write(&format!("mine/{strategy}"), lua)
            .write("mine/main.py", WAITER)
            .write("mine/plot.py", "");
        assert_eq!(
            Plugin::load(folder.path("mine")).unwrap().language(),
            Language::Lua,
            "{strategy}"
        );
    }
}

#[test]
#[ignore = "needs Python 3.10"]
fn the_library_plays_python_of_its_own_but_never_an_upload() {
    let play = |walker| {
        let mut game = TimingGame::new(Maze::random(3, 3, 2, "a").unwrap(), walker);
        game.rules.max_turns = 2;
        game.play().unwrap().record
    };
    assert_eq!(
        play(Plugin::from_bytes("own", Language::Python, WAITER)).moves,
        ".."
    );
    let refused = play(Plugin::from_upload("bot.py", WAITER.as_bytes()).unwrap());
    assert_eq!(refused.fault.unwrap().message, "Python is not allowed here");
}
