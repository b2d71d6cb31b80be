//! A fault reads like a compiler's error.

use crate::support::{Folder, Ran};

fn run(file: &str, source: &str) -> Ran {
    Folder::new().write(file, source).minos(&format!("run {file} -r 3"))
}

#[test]
fn an_error_shows_the_line_the_stack_the_turn_a_near_name_and_the_command() {
    let scripts = [
        (
            "a.lua",
            "local function look()\n  return can_mvoe(UP) or false\nend\nfunction step()\n  if turn() == 7 then look() end\n  return WAIT\nend",
        ),
        (
            "a.rhai",
            "fn look() {\n  return can_mvoe(UP) || false;\n}\nfn step() {\n  if turn() == 7 { look(); }\n  WAIT\n}",
        ),
    ];
    for (file, source) in scripts {
        let stack = [format!("look at {file}:2"), format!("step at {file}:5"), format!("minos run {file} -r 3")];
        let ran = run(file, source);
        ran.expect(1, &["2 |   return can_mvoe(UP)", "|          ^^^^^^^^ on turn 7", "did you mean `can_move`?"]);
        ran.expect(1, &stack.each_ref().map(String::as_str));
    }
}

#[test]
fn a_syntax_error_shows_its_line() {
    run("a.lua", "function step()\n  return 1 +\nend").expect(1, &["error[load]", "a.lua:3", "3 | end"]);
    run("a.rhai", "fn step() {\n  let = 1;\n}").expect(1, &["error[load]", "a.rhai:2", "2 |   let = 1;"]);
    run("a.wat", "(module\n  (fnuc))").expect(1, &["error[load]", "a.wat:2", "2 |   (fnuc))"]);
}

#[test]
fn a_bad_answer_shows_the_value_the_turn_and_the_valid_answers() {
    let scripts = [
        ("a.lua", "function step() if turn() == 7 then return \"lfet\" end return WAIT end"),
        ("a.rhai", "fn step() { if turn() == 7 { \"lfet\" } else { WAIT } }"),
    ];
    for (file, source) in scripts {
        run(file, source).expect(1, &["bad-answer", "returned \"lfet\"", "turn 7", "RIGHT (2)", "did you mean LEFT"]);
    }
    for (file, source) in
        [("a.lua", "function step() end"), ("a.rhai", "fn step() {}"), ("a.wat", "(func (export \"step\"))")]
    {
        run(file, source).expect(1, &["returned nothing", "return WAIT"]);
    }
    run("a.lua", "function step() return 4 end").expect(1, &["returned 4"]);
    run("a.lua", "function step() return 0.5 end").expect(1, &["returned 0.5"]);
}

#[test]
fn a_wrong_argument_is_named() {
    run("a.lua", "function step() door(0, 0) end")
        .expect(1, &["door(dx, dy, dir): `dir` must be a whole number, not nothing"]);
    run("a.rhai", "fn step() { door(0, 0) }").expect(1, &["call it as `door(dx, dy, dir)`"]);
    run("a.rhai", "fn step() { door(0, \"a\", 0) }").expect(1, &["`dy` must be a whole number, not \"a\""]);
}
