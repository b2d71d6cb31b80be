;; Asks about 10,000 doors.
(module
  (import "minos" "door" (func $door (param i32 i32 i32) (result i32)))
  (func (export "step") (result i32) (local $dx i32) (local $dy i32) (local $dir i32)
    (local.set $dx (i32.const -25))
    (loop $columns
      (local.set $dy (i32.const -25))
      (loop $cells
        (local.set $dir (i32.const 0))
        (loop $sides
          (drop (call $door (local.get $dx) (local.get $dy) (local.get $dir)))
          (br_if $sides (i32.lt_s (local.tee $dir (i32.add (local.get $dir) (i32.const 1))) (i32.const 4))))
        (br_if $cells (i32.lt_s (local.tee $dy (i32.add (local.get $dy) (i32.const 1))) (i32.const 25))))
      (br_if $columns (i32.lt_s (local.tee $dx (i32.add (local.get $dx) (i32.const 1))) (i32.const 25))))
    (i32.const -1)))
