;; Counts to 40,000 by 70,000 calls, none of them recursive.
(module
  (func $add_1 (param i32) (result i32) (i32.add (local.get 0) (i32.const 1)))
  (func $add_2 (param i32) (result i32) (call $add_1 (call $add_1 (local.get 0))))
  (func $add_4 (param i32) (result i32) (call $add_2 (call $add_2 (local.get 0))))
  (func (export "step") (result i32) (local $count i32)
    (loop $counting
      (br_if $counting (i32.lt_u (local.tee $count (call $add_4 (local.get $count))) (i32.const 40000))))
    (i32.sub (local.get $count) (i32.const 40001))))
