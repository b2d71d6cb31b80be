//! `minos test`

use crate::support::Folder;

fn lua_folder() -> Folder {
    let folder = Folder::new();
    folder
        .write(
            "bot/main.lua",
            "print('main ran') function step() return WAIT end",
        )
        .write(
            "bot/heap.lua",
            "function test_not_in_a_test_file() error() end return {size = 0}",
        )
        .write(
            "bot/tests/heap.lua",
            "local heap = require 'heap'
             function test_fresh() heap.size = heap.size + 1 assert(heap.size == 1) end
             function test_fresh_again() test_fresh() assert(gcd(4, 6) == 2 and turn() == 1) end
             function test_wrong()
               local size = heap.size
               assert(size == 5, 'too small')
             end
             -- function test_in_a_comment() end
             local function test_hidden() end
             test_data = {}",
        )
        .write(
            "bot/main_test.lua",
            "require 'main' test_waits = function() assert(step() == WAIT) end",
        )
        .write(
            "bot/test_loop.lua",
            "function test_endless() while true do end end",
        );
    folder
}

#[test]
fn each_lua_test_runs_in_a_fresh_instance_and_a_failure_reads_like_a_fault() {
    let ran = lua_folder().minos("test bot --step-fuel 10k");
    assert_eq!(
        ran.stdout,
        "passed  test_waits in bot/main_test.lua\n\
         FAILED  test_endless in bot/test_loop.lua\n\
         passed  test_fresh in bot/tests/heap.lua\n\
         passed  test_fresh_again in bot/tests/heap.lua\n\
         FAILED  test_wrong in bot/tests/heap.lua\n\
         5 tests: 3 passed, 2 failed.\n"
    );
    ran.expect(
        1,
        &[
            "error: too small",
            "test_wrong at bot/tests/heap.lua:6",
            "size = 0",
            "out of fuel",
            "`test_hidden` is not run",
        ],
    );
    assert_eq!(ran.stderr.matches("main ran").count(), 1);
}

#[test]
fn a_filter_picks_tests_and_json_lists_them() {
    let ran = lua_folder().minos("test bot fresh --json");
    let result = ran.expect(0, &[]).json();
    assert!(
        result["passed"] == 2
            && result["failed"] == 0
            && result["tests"][1]["name"] == "test_fresh_again"
    );
}

#[test]
fn rhai_tests_have_assert_and_the_functions_of_their_game() {
    let folder = Folder::new();
    folder
        .write("bot/main.rhai", "fn step() {} fn transform() {}")
        .write("bot/grid.rhai", "fn last() { cell_count() - 1 }")
        .write(
            "bot/tests/grid.rhai",
            "import \"grid\" as grid;
             fn test_both_roles() { set_wall_on(1); assert(is_wall(1) && position() == 0 && grid::last() > 0); }
             fn test_wrong() {
                 let last = 3;
                 assert(last == grid::last(), `not ${last}`);
             }",
        );
    folder.minos("test bot").expect(
        1,
        &[
            "1 passed, 1 failed",
            "error: not 3",
            "test_wrong at bot/tests/grid.rhai:5",
            "last = 3",
        ],
    );
    folder
        .minos("test bot --game timing")
        .expect(1, &["0 passed, 2 failed"]);
}

#[test]
fn running_no_test_is_never_a_pass() {
    let folder = lua_folder();
    folder
        .minos("test bot nothing")
        .expect(2, &["of its 5 tests, none has `nothing`"]);
    folder
        .minos("test explorer")
        .expect(2, &["there are no tests"]);
    folder.minos("test champion").expect(2, &["Lua or Rhai"]);
    folder.write("bot/test_loop.lua", "function test_broken()\n1 end");
    folder
        .minos("test bot loop")
        .expect(1, &["error[load]", "bot/test_loop.lua:2"]);
}
