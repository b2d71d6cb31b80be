//! wasmtime's own fuel is the reference: with the same prices, the two meters must
//! agree to the unit.

use crate::runtime::wasm::{counter, engine};
use crate::seed::Stream;
use wasmtime::{Config, Engine, Instance, Module, OperatorCost, Store};

const PLENTY: i64 = 1 << 40;
const FUNCTIONS: u64 = 4;

/// `$draw` gives a number below its argument. Loops and calls spend `$leash`, so that
/// every program ends.
const PRELUDE: &str = r#"
    (type $pair (func (param i32) (result i32 i64)))
    (memory 1 2) (table 8 funcref) (data $bytes "abcdefgh") (elem $functions func $f0 $f1 $f2 $f3)
    (elem (i32.const 0) $f0 $f1 $f2 $f3)
    (global $state (mut i32) (i32.const 1)) (global $leash (mut i32) (i32.const 300))
    (func $draw (param i32) (result i32)
      (global.set $state (i32.add (i32.mul (global.get $state) (i32.const 1664525)) (i32.const 1013904223)))
      (i32.rem_u (i32.shr_u (global.get $state) (i32.const 16)) (local.get 0)))
    (func (export "run") (result i32) (call $f0 (i32.const 1)) drop drop (global.get $state))"#;
const TUG: &str = "(global.set $leash (i32.sub (global.get $leash) (i32.const 1)))
    (if (i32.lt_s (global.get $leash) (i32.const 0)) (then (return (i32.const 0) (i64.const 0))))";

/// `L` stands for any label in reach, `F` for any function, `N` for a number from 0 to 3, and `S`
/// for more statements.
const SIMPLE: &[&str] = &[
    "nop",
    "(local.set 0 (i32.add (local.get 0) (i32.const 3)))",
    "(br_if L (i32.eqz N))",
    "(br_if L N)",
    "(br L)",
    "(br_table L L L N)",
    "(br_on_null L (table.get (i32.mul N (i32.const 2)))) drop",
    "(call $fF N) drop drop",
    "(call_indirect (type $pair) (i32.const 0) N) drop drop",
    "(call_ref $pair N (ref.func $fF)) drop drop",
    "(if (i32.eqz N) (then (return_call $fF N)))",
    "(if (i32.eqz N) (then (return_call_indirect (type $pair) N N)))",
    "(if (i32.eqz N) (then (return_call_ref $pair N (ref.func $fF))))",
    "(memory.fill N N N) (memory.copy N N (i32.const 500))",
    "(memory.init $bytes N N N) (drop (memory.grow N))",
    "(table.init $functions (i32.const 4) (i32.const 0) N) (table.copy (i32.const 4) (i32.const 0) \
     N)",
    "(table.fill (i32.const 4) (ref.null func) N) (drop (table.grow (ref.null func) N))",
];
/// A block that takes no values can be branched to, and so is a label in reach.
const NESTING: &[&str] = &[
    "(block $label S)",
    "(block $label S)",
    "(loop $label TUG S)",
    "(if $label N (then S))",
    "(if $label N (then S) (else S))",
    "(drop (block (result i32) S (drop (br_if 0 (i32.const 1) N)) S N))",
    "(drop (block (result (ref func)) S (br_on_non_null 0 (table.get (i32.mul N (i32.const 2)))) S \
     (ref.func $fF)))",
];

fn expand(template: &str, stream: &mut Stream, labels: &[String], depth: u32) -> String {
    let mut labels = labels.to_vec();
    labels.extend(template.contains("$label").then(|| format!("$at{depth}")));
    let mut text = String::new();
    for letter in template
        .replace("$label", &format!("$at{depth}"))
        .replace("TUG", TUG)
        .chars()
    {
        match letter {
            'L' => text += &labels[stream.below(labels.len() as u64) as usize],
            'F' => text += &stream.below(FUNCTIONS).to_string(),
            'N' => text += "(call $draw (i32.const 4))",
            'S' => {
                for _ in 0..=stream.below(4) {
                    let choices = if depth < 4 && stream.chance(0.4) {
                        NESTING
                    } else {
                        SIMPLE
                    };
                    let statement = choices[stream.below(choices.len() as u64) as usize];
                    text += &format!(" {}", expand(statement, stream, &labels, depth + 1));
                }
            }
            _ => text.push(letter),
        }
    }
    text
}

fn random_module(seed: u32) -> Vec<u8> {
    let stream = &mut Stream::new(&seed.to_string(), "module");
    let body = "TUG (loop $label TUG S) (i32.const 1) (i64.const 2) (br_if 0 N) (block $label S)";
    let functions = (0..FUNCTIONS).map(|index| {
        format!(
            "(func $f{index} (type $pair) {})",
            expand(body, stream, &[], 0)
        )
    });
    wat::parse_str(format!(
        "(module {PRELUDE} {})",
        functions.collect::<String>()
    ))
    .unwrap()
}

/// What `run` gives, and its fuel, by wasmtime's count.
fn reference(binary: &[u8]) -> (i32, i64) {
    let mut costs = OperatorCost::new();
    costs.MemoryGrow = 200;
    costs.TableGrow = 200;
    costs.RefFunc = 20;
    costs.MemoryInit = 20;
    costs.TableInit = 20;
    costs.TableCopy = 20;
    costs.TableFill = 20;
    costs.variable.table_init_per_element = 8;
    costs.variable.table_copy_per_element = 8;
    let engine = Engine::new(Config::new().consume_fuel(true).operator_cost(costs)).unwrap();
    let store = &mut Store::new(&engine, ());
    store.set_fuel(PLENTY as u64).unwrap();
    let instance = Instance::new(&mut *store, &Module::new(&engine, binary).unwrap(), &[]).unwrap();
    store.set_fuel(PLENTY as u64).unwrap();
    let result = instance
        .get_typed_func(&mut *store, "run")
        .unwrap()
        .call(&mut *store, ())
        .unwrap();
    (result, PLENTY - store.get_fuel().unwrap() as i64)
}

/// What `run` gives unless it traps, and the counter afterwards.
fn metered(module: &Module, fuel: i64) -> (Option<i32>, i64) {
    let store = &mut Store::new(module.engine(), ());
    let instance = Instance::new(&mut *store, module, &[]).unwrap();
    let counter = instance.get_memory(&mut *store, counter::EXPORT).unwrap();
    counter
        .write(
            &mut *store,
            0,
            [fuel, counter::STACK_BYTES]
                .map(i64::to_le_bytes)
                .as_flattened(),
        )
        .unwrap();
    let result = instance
        .get_typed_func(&mut *store, "run")
        .unwrap()
        .call(&mut *store, ())
        .ok();
    (
        result,
        i64::from_le_bytes(counter.data(store)[..8].try_into().unwrap()),
    )
}

#[test]
fn random_programs_cost_what_wasmtime_counts_and_stop_when_they_cannot_pay() {
    let mut long_runs = 0;
    for seed in 0..150 {
        let binary = random_module(seed);
        let (result, cost) = reference(&binary);
        let module = Module::new(
            engine::shared().unwrap(),
            super::add(&binary, None).unwrap().binary,
        )
        .unwrap();
        assert_eq!(metered(&module, cost), (Some(result), 0), "seed {seed}");
        assert!(metered(&module, cost - 1).1 < 0, "seed {seed}");
        if cost > 10_000 {
            assert_eq!(metered(&module, cost / 2), (None, -1), "seed {seed}");
            long_runs += 1;
        }
    }
    assert!(long_runs > 30, "{long_runs}");
}

#[test]
fn a_guest_cannot_reach_what_the_meter_adds() {
    let cheats = [
        "(func (i64.store (i32.const 0) (i64.const 9)))",
        "(memory 1) (func (i64.store 1 (i32.const 0) (i64.const 9)))",
        "(memory 1) (memory 1)",
        r#"(export "memory" (memory 0))"#,
        r#"(data (i32.const 0) "12345678")"#,
        "(func (local.set 0 (i64.const 9)))",
        "(func (br 1))",
        "(tag $tag) (func (block (try_table (catch_all 0) (throw $tag))))",
    ];
    for cheat in cheats {
        assert!(
            super::add(&wat::parse_str(format!("(module {cheat})")).unwrap(), None).is_err(),
            "{cheat}"
        );
    }
}

#[test]
fn only_functions_that_cannot_go_deep_are_shallow() {
    let shallow = |functions: &str| {
        let module =
            format!(r#"(module (import "a" "b" (func $host)) (table 1 funcref) {functions})"#);
        let metered = super::add(&wat::parse_str(module).unwrap(), None).unwrap();
        super::depth::shallow_functions(&metered.shapes)
    };
    let tree = "(func call $b call $c) (func $b call $c call $c) (func $c call $host)";
    assert_eq!(shallow(tree), [true; 3]);
    let circle = "(func call $b) (func $b call $d call $c) (func $c return_call $b) (func $d)";
    assert_eq!(shallow(circle), [false, false, false, true]);
    let indirect = "(func call $b) (func $b (return_call_indirect (i32.const 0)))";
    assert_eq!(shallow(indirect), [false; 2]);

    // The smallest frames count for 1,342 bytes each, so 781 of them fit in a shallow
    // function's 1 MiB.
    let chain: String = (0..1000)
        .map(|index| format!("(func call {index})"))
        .collect();
    assert_eq!(
        shallow(&chain).iter().position(|is_shallow| !is_shallow),
        Some(781)
    );
}
