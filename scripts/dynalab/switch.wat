;; Keeper: every wall opens and every open cell becomes a wall, on every turn.
;; Legal in every preset, but hunter and stepwise refuse so many changes, so there it stands still.
(module
  (import "minos" "cell_count" (func $cell_count (result i32)))
  (import "minos" "changes_left" (func $changes_left (result i32)))
  (import "minos" "random" (func $random (param i32) (result i32)))
  (import "minos" "set_wall_on" (func $set_wall_on (param i32)))
  (import "minos" "switch_wall" (func $switch_wall (param i32)))
  (import "minos" "fill_holes" (func $fill_holes))

  ;; Scatters walls at random, as far as the rules allow.
  (func (export "initiate")
    (local $throws i32)
    (local.set $throws (call $cell_count))
    (loop $scatter
      (if (i32.gt_s (call $changes_left) (i32.const 0))
        (then (call $set_wall_on (call $random (call $cell_count)))))
      (br_if $scatter (local.tee $throws (i32.sub (local.get $throws) (i32.const 1)))))
    (call $fill_holes))

  (func (export "transform")
    (local $cell i32)
    (local.set $cell (call $cell_count))
    (loop $cells
      (call $switch_wall (local.tee $cell (i32.sub (local.get $cell) (i32.const 1))))
      (br_if $cells (local.get $cell)))
    (call $fill_holes)))
